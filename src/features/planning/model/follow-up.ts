import type { Mission } from '../../../core/mission';
import type { Assertion, Contract, Goal } from '../../../core/plan';
import { didYouMean } from '../../../lib/suggestion';
import { plural } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { readContract, writeAssertion, writeContract } from './files/contract';
import { parseContract } from './files/read-plan';
import { dropsIn, termsOf, writeDrop, writeTerms } from './files/terms';
import { isSameAssertion } from './plan-documents';

/** The heading below which a follow-up's contract has the earlier assertions. */
const HEADING = '## Kept from earlier missions';
const SUFFIX = '-PREV';

/**
 * Adds the earlier assertions to a follow-up's own contract, except those that it repeats, and those that it or the goal
 * drops. An earlier one whose id is taken gets a suffix.
 */
export function withEarlier(own: Contract, goal: Goal, earlier: Assertion[]): Contract {
  const drops = [...dropsIn(goal.text), ...dropsIn(own.text)].map(({ id }) => id);
  const taken = new Set([...own.assertions, ...earlier].map(({ id }) => id));
  const freeId = (id: string): string => {
    let free = `${id}${SUFFIX}`;
    for (let number = 2; taken.has(free); number++) free = `${id}${SUFFIX}${number}`;
    taken.add(free);
    return free;
  };
  const kept = earlier
    .filter((each) => !drops.includes(each.id) && !own.assertions.some((other) => isSameClaim(each, other)))
    .map((each) => (own.assertions.some(({ id }) => id === each.id) ? { ...each, id: freeId(each.id) } : each));
  if (kept.length === 0) return own;
  const joined = (text: string): string => `${[text.trimEnd(), HEADING, ...kept.map(writeAssertion)].join('\n\n')}\n`;
  const wanted = [...own.assertions, ...kept];
  const { contract } = readContract(joined(own.text), () => undefined);
  const isWhole =
    contract.assertions.length === wanted.length &&
    contract.assertions.every((each, at) => each.id === wanted[at]?.id && isSameAssertion(each, wanted[at]));
  if (isWhole) return parseContract(contract.text);
  // The reader expects one layout in a file, so a contract that is a list or a table is rewritten with headings.
  const terms = writeTerms(termsOf({ goal: { text: '' }, contract: own }));
  return parseContract(joined(writeContract(own.assertions, [...terms, ...dropsIn(own.text).map(writeDrop)])));
}

export function refuseUnknownDrops(drops: { id: string }[], earlier: Assertion[]): void {
  const ids = earlier.map(({ id }) => id);
  const unknown = drops.find(({ id }) => !ids.includes(id))?.id;
  if (unknown !== undefined)
    throw new UserError(
      `"${unknown}" is not an earlier assertion, so it cannot be dropped.${didYouMean(unknown, ids)}`,
    );
}

/** Returns the contract's text without the earlier assertions. */
export function ownTextOf({ text }: Contract): string {
  return text.split(HEADING)[0] ?? '';
}

/** Returns the earlier assertions that Master may keep or drop. Once there is a contract, the owner's edits to it count. */
export function earlierAssertions({ plan: { contract }, planning: { after } }: Mission): Assertion[] {
  if (!after || !contract.text) return after?.assertions ?? [];
  const listed = readContract(contract.text.slice(ownTextOf(contract).length), () => undefined).contract.assertions;
  const own = contract.assertions.filter(({ id }) => !listed.some((each) => each.id === id));
  const drops = dropsIn(contract.text).map(({ id }) => id);
  const leftOut = after.assertions.filter(
    (each) =>
      !listed.some(({ id }) => id === each.id) &&
      (drops.includes(each.id) || own.some((other) => isSameClaim(each, other))),
  );
  return [...listed, ...leftOut];
}

/** Says what became of the earlier assertions, for the owner who approves the plan. */
export function followUpTerms(mission: Mission): string[] {
  const { after } = mission.planning;
  if (!after) return [];
  const dropped = droppedAssertions(mission);
  return [
    `Keeps ${plural(after.assertions.length - dropped.length, 'assertion')} of the mission ${after.id}`,
    ...dropped,
  ];
}

/** Describes each earlier assertion that a follow-up has dropped or changed. */
export function droppedAssertions({ plan, planning: { after } }: Mission): string[] {
  if (!after) return [];
  const drops = [...dropsIn(plan.goal.text), ...dropsIn(plan.contract.text)];
  return after.assertions
    .filter((each) => !plan.contract.assertions.some((other) => isSameClaim(each, other)))
    .map(({ id, title }) => {
      const reason = drops.find((each) => each.id === id)?.reason;
      return `No longer needs the earlier ${id} (${title})${reason ? `: ${reason}` : ''}`;
    });
}

function isSameClaim(a: Assertion, b: Assertion): boolean {
  return a.title === b.title && a.check === b.check && (a.description === b.description || a.check !== undefined);
}
