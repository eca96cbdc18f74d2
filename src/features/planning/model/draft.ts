import { structuredPatch } from 'diff';
import { PLAN_FILES } from '../../../core/agent-folder';
import type { Mission } from '../../../core/mission';
import type { Contract, Feature, Plan } from '../../../core/plan';
import { isAdded } from '../../../core/queue';
import { refuseBadScope } from '../../../core/scope';
import { oneLine } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import type { Draft } from '../schema/events';
import { writeFeatures } from './files/features';
import { parseContract } from './files/read-plan';
import { termsOf, writeTerms } from './files/terms';
import { isSameAssertion } from './plan-documents';
import { refuseTrivialChecks, refuseUnlessReady } from './refusals';

/** The changes that Master asks for. A feature replaces the fields that it gives, or is added if its id is new. */
export interface Changes {
  summary: string;
  contract: { old: string; new: string }[];
  features: (Pick<Feature, 'id'> & Partial<Omit<Feature, 'id'>>)[];
  testsMayChange: string[];
}

/** Builds the draft of an amendment. Throws a UserError, for Master, if it changes nothing or leaves the plan unfit. */
export function draftOf(mission: Mission, changes: Changes): Omit<Draft, 'upTo'> {
  const { plan } = mission;
  const allowed = termsOf(plan).testsMayChange;
  const testsMayChange = changes.testsMayChange.filter((glob) => !allowed.includes(glob));
  refuseBadScope({ allow: testsMayChange, forbid: [] });
  const contract = parseContract(withTests(changes.contract.reduce(edited, plan.contract.text), testsMayChange));
  const features = changes.features.map((each) => featureFrom(mission, each));
  const amended = planWith(plan, { contract, features });
  const lacksTwin = (one: Contract, other: Contract): Contract['assertions'] =>
    one.assertions.filter((a) => !other.assertions.some((b) => a.id === b.id && isSameAssertion(a, b)));
  const written = lacksTwin(contract, plan.contract);
  refuseTrivialChecks(written);
  const assertions = [...new Set([...written, ...lacksTwin(plan.contract, contract)].map(({ id }) => id))];
  const featureIds = features.map(({ id }) => id);
  const diff = [
    ...diffOf(PLAN_FILES.contract, assertions, plan.contract.text, contract.text),
    ...diffOf(PLAN_FILES.features, featureIds, writeFeatures(plan.features), writeFeatures(amended.features)),
  ].join('\n');
  if (!diff) throw new UserError('That changes nothing. If the plan can stay as it is, say so in plain text.');
  return { summary: oneLine(changes.summary, 600), diff, contract, features, assertions, testsMayChange };
}

/** Applies a draft to the plan, whose features and scope may have changed since. Throws if the result is unfit. */
export function planWith(plan: Plan, { contract, features: changed }: Pick<Draft, 'contract' | 'features'>): Plan {
  const features = [...new Map([...plan.features, ...changed].map((each) => [each.id, each])).values()];
  refuseUnlessReady({ contract, features });
  return { ...plan, contract, features };
}

function edited(text: string, edit: Changes['contract'][number]): string {
  // Master is shown the contract with plain line ends.
  const asInFile = (part: string): string => (text.includes('\r\n') ? part.replace(/\r?\n/g, '\r\n') : part);
  if (edit.old === '') return text + asInFile(`\n${edit.new.trim()}\n`);
  const parts = text.split(asInFile(edit.old));
  if (parts.length === 2) return parts.join(asInFile(edit.new));
  throw new UserError(
    `"${oneLine(edit.old, 80)}" is in the contract ${parts.length - 1} times, and must be there once.`,
  );
}

/** Puts the line after any front matter and title, where it is part of no assertion. */
function withTests(text: string, testsMayChange: string[]): string {
  const [line] = writeTerms({ testsMayChange, testPaths: [], docs: true });
  if (!line) return text;
  const [, front = '', title = ''] = /^(---\r?\n[^]*?\n---\r?\n\s*)?(# .*\r?\n\s*\n)?/.exec(text) ?? [];
  const isAssertion = parseContract(text).assertions.some(({ id }) => title.includes(id));
  const at = front.length + (isAssertion ? 0 : title.length);
  return `${text.slice(0, at)}${line}\n\n${text.slice(at)}`;
}

function featureFrom(mission: Mission, change: Changes['features'][number]): Feature {
  const { id, milestone, description } = change;
  if (isAdded(mission, id)) throw new UserError(`"${id}" is a fix or a revision, which is not part of the plan.`);
  const known = mission.plan.features.find((each) => each.id === id);
  if (known) return { ...known, ...change };
  if (!milestone || !description) throw new UserError(`"${id}" is new, so it needs a milestone and a description.`);
  const lists = { dependsOn: [], preconditions: [], expectedBehavior: [], verificationSteps: [], fulfills: [] };
  return { ...lists, status: 'pending', ...change, milestone, description };
}

/** Lists a file's changed lines in context. Blank lines are left out, since matching them would split a change. */
function diffOf(name: string, ids: string[], before: string, after: string): string[] {
  const dense = (text: string): string => `${text.trim().replace(/\r?\n(\s*\n)?/g, '\n')}\n`;
  const { hunks } = structuredPatch(name, name, dense(before), dense(after), '', '', { context: 3 });
  return hunks.flatMap(({ lines }, index) => [
    index > 0 ? '  ...' : `${name}${ids.length > 0 ? ` (${ids.join(', ')})` : ''}`,
    ...lines.map((line) => `${line[0]} ${line.slice(1)}`),
  ]);
}
