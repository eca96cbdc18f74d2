import { openReview } from '../../core/calibration';
import { describeFailure, type Failure, type RaisedFinding } from '../../core/evidence';
import { openDoubts, openFindings, placeOf } from '../../core/findings';
import { featuresOf, type Mission } from '../../core/mission';
import { isUnfinished } from '../../core/plan';
import { notesOf } from '../../features/notes/schema/state';
import { termsOf } from '../../features/planning/model/files/terms';
import { droppedAssertions } from '../../features/planning/model/follow-up';
import { placeOfHunk } from '../../features/proof/model/hunks/place';
import type { Hunk } from '../../features/proof/schema/hunk';
import { bentTestsOf } from '../../features/validation/model/checks';
import { unpinnedHunks } from '../../features/validation/model/hunks';
import { standingSeals } from '../../features/validation/model/proving';
import { rewrittenTestFiles } from '../../features/validation/schema/proof-record';
import { untestedCaveats } from '../../features/validation/view/rehearsal';
import { someOf } from '../../lib/text';
import { likeness } from '../../lib/words';
import { code, inline, inlineList, list, section } from '../../lib/write-markdown';
import { circumstancesOf } from '../caveats';
import { reportedValidation } from './testing';

const MAX_NAMED = 20;
/** The share of words that two findings must have in common to count as one. */
const ALIKE = 0.6;
const ALIKE_ON_ONE_LINE = 0.25;

/** Returns what a reader must know before trusting the result. It comes right after the verdict. */
export function warningSections(mission: Mission): (string | false | undefined)[] {
  const { accepted, waivers } = mission.validation;
  const last = reportedValidation(mission);
  const unusable = (last?.trials ?? []).filter(({ outcome }) => outcome === 'unchecked');
  const titleOf = (id: string): string => mission.plan.contract.assertions.find((each) => each.id === id)?.title ?? '';
  const doubts = openDoubts(mission);
  const untested = untestedCaveats(mission);
  return [
    unreadAllowance(mission),
    ...untested.map((text) => `**Not tested.** ${inline(text)}`),
    untested.length === 0 &&
      unusable.length > 0 &&
      `**${named(unusable.map(({ trial }) => trial.command))} could not be used, and so did not check this change.**`,
    openReview(mission) && '**The owner has not reviewed the first slice yet.**',
    section('Assumptions to confirm', inlineList(unconfirmedAssumptions(mission))),
    section(
      'Open doubts',
      doubts.length > 0 && 'A reviewing model raised these, but did not show them with a command.',
      list(doubts.map(findingItem)),
    ),
    section(
      'Notes of unfinished work',
      list((mission.proof?.guards?.objections ?? []).filter(({ kind }) => kind === 'todo').map(failureItem)),
    ),
    section('Still failing', list((last?.end?.failures ?? []).map((failure) => inline(describeFailure(failure))))),
    section('Accepted by the owner', list([...accepted.values()].map(failureItem))),
    section('Waived by the owner', list([...waivers].map(([id, why]) => inline(`${id}: ${why} (${titleOf(id)})`)))),
  ];
}

/** Returns what Master assumed about the goal, unless a person saw that when they approved the plan. */
function unconfirmedAssumptions({ instructions, planning: { isUnread, survey } }: Mission): string[] {
  const unanswered = instructions.flatMap(({ kind, text }) => (kind === 'assumption' ? text : []));
  return isUnread ? [...unanswered, ...(survey?.doubts ?? [])] : [];
}

/** Lists what a reviewer should read with care. */
export function reviewItems(mission: Mission): string {
  const last = reportedValidation(mission);
  const tests = last?.experiments?.tests;
  const unpinned = unpinnedHunks(mission);
  const placesOf = (hunks: Hunk[]): string[] => hunks.map(placeOfHunk);
  const item = (label: string, names: string[] = []): string[] =>
    names.length > 0 ? [`${label}: ${named(names)}.`] : [];
  return list([
    ...item(
      "Commands of the project's that were not run, since the plan replaced them",
      Object.entries(mission.planning.replaced).flatMap(([name, command]) => (name === 'install' ? [] : command)),
    ),
    ...item('Existing test files that were edited or removed', rewrittenTestFiles(tests)),
    ...item('Existing tests that now expect something else or are gone, as the plan allows', tests?.allowedTests),
    ...(last?.guards?.testChanges ?? []).slice(0, 100).map((each) => `${failureItem(each)}, as the plan allows.`),
    ...item(
      'Tests of an earlier milestone that now expect something else, so Acceptance tried their assertions again',
      [...new Set(standingSeals(mission).flatMap((seal) => [...bentTestsOf(seal).values()].flat()))],
    ),
    ...item('Tests that were renamed or replaced, so check that as much is tested', tests?.replacedTests),
    ...item(
      'Changed lines that may need a test, since undoing them fails none',
      placesOf(unpinned.filter(({ onlyRan }) => !onlyRan)),
    ),
    ...item(
      'Changed lines that may need a test, since undoing them fails none of the nearest tests',
      placesOf(unpinned.filter(({ onlyRan }) => onlyRan)),
    ),
    ...item('Tests that failed before this change, and still do', tests?.failedBefore),
    ...item('Tests that were flaky before this change, and still are', tests?.flakyBefore),
    ...item('Changed after the last checks began, so not covered by them', mission.proof?.end?.changedSince),
    ...droppedAssertions(mission).map((text) => inline(text)),
    ...circumstancesOf(mission).map((text) => inline(text)),
  ]);
}

export function leftItems(mission: Mission): string {
  const unfinished = featuresOf(mission).filter(isUnfinished);
  const backlog = openFindings(mission).filter(({ weight }) => weight === 'backlog');
  return list([
    ...unfinished.map(({ description }) => `Not finished: ${inline(description, 300)}`),
    ...notesOf(mission, 'todo').map(({ text }) => inline(text)),
    ...withoutRepeats(backlog).map((finding) => `Noticed in review, and not fixed: ${findingItem(finding)}`),
  ]);
}

/** Keeps the first of the findings that different reviews made of one fault. */
function withoutRepeats(findings: RaisedFinding[]): RaisedFinding[] {
  const repeats = (later: RaisedFinding, earlier: RaisedFinding): boolean => {
    if (later.path !== earlier.path || (later.by === earlier.by && later.source === earlier.source)) return false;
    const isSameLine = later.line !== undefined && later.line === earlier.line;
    return likeness(later.text, earlier.text) >= (isSameLine ? ALIKE_ON_ONE_LINE : ALIKE);
  };
  return findings.filter((each, index) => !findings.slice(0, index).some((earlier) => repeats(each, earlier)));
}

/** With `--yes`, Master alone decided which tests may change. What the owner wrote in the goal or contract is theirs. */
function unreadAllowance({ plan, planning: { isUnread, given, confirmedTests } }: Mission): string | false {
  const owners = termsOf({ goal: plan.goal, contract: given.contract ? plan.contract : { text: '' } }).testsMayChange;
  const allowed = termsOf(plan).testsMayChange.filter((each) => ![...owners, ...confirmedTests].includes(each));
  return (
    isUnread === true &&
    allowed.length > 0 &&
    `**The plan allowed existing tests to change, and no person read it** (\`--yes\`): ${named(allowed)}.`
  );
}

function findingItem(finding: RaisedFinding): string {
  const { path, text, answer } = finding;
  return `${path ? `${code(placeOf(finding))}: ` : ''}${inline(text)}${answer ? ` Development answered: ${inline(answer, 300)}` : ''}`;
}

function failureItem(failure: Failure): string {
  return inline(describeFailure({ ...failure, evidence: [] }));
}

function named(names: string[]): string {
  return someOf(names.map(code), MAX_NAMED);
}
