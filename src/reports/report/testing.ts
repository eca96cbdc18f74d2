import { runKey } from '../../core/evidence';
import type { Mission } from '../../core/mission';
import type { Assertion } from '../../core/plan';
import { assertionProof, assertionStatus, tally } from '../../core/status';
import { decidedHunks, unpinnedHunks } from '../../features/validation/model/hunks';
import type { CheckResult, Validation } from '../../features/validation/schema/state';
import { otherInputsOf } from '../../features/validation/view/proof-words';
import { proofTerms } from '../../features/validation/view/rehearsal';
import { english, grouped, plural, someOf } from '../../lib/text';
import { code, inline, list } from '../../lib/write-markdown';

/** The groups of assertions, by their proof or else their status. `passed` is for a check that 0.1.0 decided. */
const GROUPS = {
  'red-green': 'New, shown by a check that fails without this change (red-green):',
  observed: 'Confirmed by a reviewing model, which tried them as a user would (observed):',
  kept: 'Preserved, with a check that passes before and after this change (kept):',
  passed: 'Checked, and passing:',
  failed: '**Failing:**',
  pending: 'Not checked yet:',
  waived: 'Waived, so not proven:',
};

/** Returns the validation that the report is about: the gate that passed, or else the last to finish. */
export function reportedValidation({ proof, validation }: Mission): Validation | undefined {
  return proof ?? validation.history.findLast(({ end }) => end);
}

/** Sums up a passed gate in one sentence. */
export function proofSummary(mission: Mission, { trials, experiments }: Validation): string {
  const { finished, total } = tally(mission).assertions;
  const tests = trials.reduce((sum, each) => sum + (each.trial.kind === 'command' ? (each.testsPassed ?? 0) : 0), 0);
  const failing = experiments?.tests.failedBefore.length ?? 0;
  const parts = [
    finished < total
      ? `${finished} of ${plural(total, 'requirement')} ${finished === 1 ? 'is' : 'are'} met`
      : total === 1
        ? 'The requirement is met'
        : `All ${total} requirements are met`,
    tests > 0 &&
      `${counted(tests, 'passes', 'pass')}${failing > 0 ? ` (${counted(failing, 'fails', 'fail')} as before)` : ''}`,
  ];
  return `${parts.filter(Boolean).join(', and ')}.`;
}

/** Lists the assertions by how they were proven. */
export function behaviourText(mission: Mission): string {
  const groupOf = ({ id }: Assertion): string => assertionProof(mission, id) ?? assertionStatus(mission, id);
  return Object.entries(GROUPS)
    .flatMap(([group, heading]) => {
      const members = mission.plan.contract.assertions.filter((assertion) => groupOf(assertion) === group);
      return members.length > 0 ? [heading, list(members.map(({ title }) => inline(title)))] : [];
    })
    .join('\n\n');
}

/** Lists what was run and what it showed. Each further kind of evidence is one more item here. */
export function testingItems(mission: Mission): string {
  const validation = reportedValidation(mission);
  if (!validation) return '';
  const commands = validation.trials.filter(({ trial }) => trial.kind === 'command');
  // 0.1.0 ran the commands in the mission's folder, and recorded no experiments.
  const isInCheckout = validation.experiments !== undefined && mission.validation.place?.kind !== 'folder';
  const items = [
    ...commands.filter(({ ranAs }) => !ranAs).map((each) => commandItem(each, commands)),
    ...checkItems(validation, commands),
    isInCheckout && oldTestsItem(validation, commands),
    otherInputsItem(mission),
    pinnedItem(mission),
    ...sweepItems(mission),
    ...(validation.experiments?.tests.notes ?? []).map((note) => inline(note)),
    isInCheckout && validation.trials.length > 0 && 'The commands ran in a clean checkout.',
    ...proofTerms(mission, english).map((text) => inline(text)),
  ];
  return list(items.filter((item) => typeof item === 'string'));
}

/** A command that ran only as a part of another has no result of its own, so it is named with that one. */
function commandItem({ trial, outcome, testsPassed, testsPassedBefore }: CheckResult, all: CheckResult[]): string {
  const { command, cwd } = trial;
  const parts = all.filter(({ ranAs }) => ranAs && runKey(ranAs) === runKey(trial));
  const including =
    parts.length > 0 ? `, which includes ${parts.map((part) => code(part.trial.command)).join(' and ')},` : '';
  const ending = {
    passed: 'passes',
    failed: '**fails**',
    failed_before: 'fails as it did before this change',
    unchecked: '**could not be used**',
  }[outcome];
  const before = testsPassedBefore === undefined ? '' : ` (${grouped(testsPassedBefore)} before)`;
  const count = outcome === 'passed' ? plural(testsPassed ?? 0, 'test') : counted(testsPassed ?? 0, 'passes', 'pass');
  return `${code(command)}${cwd ? ` in ${code(cwd)}` : ''}${including} ${ending}${testsPassed ? `: ${count}${before}` : ''}.`;
}

/** Names the checks that fail without the change, which a reviewer may want to run, and counts the others. */
function checkItems({ trials }: Validation, commands: CheckResult[]): string[] {
  const passed = trials.filter(({ trial, outcome }) => trial.kind === 'assertion' && outcome !== 'failed');
  const commandsOf = (checks: CheckResult[]): string[] => [...new Set(checks.map(({ trial }) => trial.command))];
  const red = commandsOf(passed.filter(({ proof }) => proof === 'red-green'));
  const others = commandsOf(passed).filter((each) => ![...red, ...commandsOf(commands)].includes(each));
  const isKept = passed.every(({ proof }) => proof !== undefined);
  const both = isKept ? ' on the old code and on the new' : '';
  const item = (checks: string[], one: string, many: string): string[] => {
    const [first] = checks;
    if (first === undefined) return [];
    if (checks.length === 1 && first.length <= 120) return [`${code(first)} ${one}.`];
    return [`${plural(checks.length, 'check')} ${checks.length === 1 ? one : many}.`];
  };
  return [
    ...item(red, 'fails on the old code, and passes on the new', 'fail on the old code, and pass on the new'),
    ...item(others, `passes${both}`, `pass${both}`),
  ];
}

function oldTestsItem({ experiments }: Validation, commands: CheckResult[]): string | false {
  const tried = commands.filter(({ oldTestsPass }) => oldTestsPass !== undefined);
  const isEdited = (experiments?.tests.editedTestFiles.length ?? 0) > 0;
  const isWeakened = experiments?.failures.some(({ kind }) => kind === 'weakened');
  const holds = tried.length > 0 && tried.every(({ oldTestsPass }) => oldTestsPass);
  return (
    isEdited &&
    holds &&
    !isWeakened &&
    'The test files as they were before this change were also run on the new code, and no test broke.'
  );
}

function otherInputsItem(mission: Mission): string | false {
  const tried = mission.plan.contract.assertions.filter(({ id }) => otherInputsOf(mission, id).length > 0);
  const titles = tried.map(({ title }) => `"${inline(title, 80)}"`);
  return tried.length > 0 && `A reviewing model also tried ${someOf(titles, 3)} with inputs that no test has.`;
}

function pinnedItem(mission: Mission): string | false {
  const tried = decidedHunks(mission).length;
  const pinned = tried - unpinnedHunks(mission).length;
  return (
    tried > 0 &&
    `In a sample of the diff, ${pinned} of ${plural(tried, 'change')} ${tried === 1 ? 'is' : 'are'} pinned by a test: undoing the change makes one fail.`
  );
}

function sweepItems({ proof, planning: { survey } }: Mission): string[] {
  const isClean = proof && !proof.guards?.objections.some(({ kind }) => kind === 'survey');
  return (survey?.sweeps ?? []).map(({ pattern, path, count }) => {
    const old = `the old pattern ${code(pattern)}${path ? ` in ${code(path)}` : ''}`;
    return isClean
      ? `A search finds nothing left of ${old}, which was on ${plural(count, 'line')}.`
      : `At the start, ${old} was on ${plural(count, 'line')}.`;
  });
}

function counted(tests: number, singular: string, pluralVerb: string): string {
  return `${plural(tests, 'test')} ${tests === 1 ? singular : pluralVerb}`;
}
