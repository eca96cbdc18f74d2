import { allChecks } from '../../../../core/checks';
import { type Failure, runKey } from '../../../../core/evidence';
import type { Mission } from '../../../../core/mission';
import { matcherOf } from '../../../../core/scope';
import { testsIn } from '../../../../lib/output/test-results';
import { termsOf } from '../../../planning/model/files/terms';
import type { CheckResult } from '../../schema/state';
import { outcomeOf } from '../checks';
import { describeLoss } from './lost-tests';
import type { TextChange } from './text-change';
import { isTestPath, weakeningsIn } from './weakening';

export interface AuthoredChange extends TextChange {
  /** False for what the owner changed. */
  isOurs: boolean;
  /** The text that the baseline's commands ran on, if a branch that was brought in has changed it. */
  unmerged?: string;
}

export type CheckRun = Pick<CheckResult, 'trial' | 'evidence'>;

/** How the mission has made the baseline's tests easier to pass: in their files, and in what these runs show. */
export function weakenedTests(
  mission: Mission,
  changes: AuthoredChange[],
  runs: CheckRun[],
  outputOf: (evidence: string) => string,
): { objections: Failure[]; testChanges: Failure[] } {
  const { testsMayChange } = termsOf(mission.plan);
  const mayChange = matcherOf(testsMayChange);
  const ours = changes.map((change) => (change.isOurs ? change : { ...change, before: change.after }));
  const inFiles = weakeningsIn(ours, pinnedCommands(mission)).map(({ path, line, text }): Failure => ({
    kind: 'weakened',
    subject: path,
    line,
    text,
    evidence: [],
  }));
  // A test may vanish from a file that the plan lets change, or that the owner or a merged branch changed.
  const free = changes.flatMap((change) => {
    const { path, isOurs, before, after, unmerged } = change;
    if (unmerged !== undefined) return { ...change, before: unmerged };
    return before !== after && (!isOurs || mayChange(path)) ? change : [];
  });
  const distinct = new Map(runs.map((run) => [runKey(run.trial), run]));
  return {
    objections: [
      ...inFiles.filter(({ subject }) => !mayChange(subject)),
      ...[...distinct.values()].flatMap((run) => unseenTests(mission, run, free, outputOf) ?? []),
    ],
    testChanges: inFiles.filter(({ subject }) => mayChange(subject)),
  };
}

export function pinnedCommands(mission: Mission): string[] {
  return allChecks(mission).map(({ command, cwd }) => (cwd ? `cd ${cwd} && ${command}` : command));
}

/** A run that fails is a failure already, and may have ended early. */
function unseenTests(
  mission: Mission,
  { trial, evidence }: CheckRun,
  free: AuthoredChange[],
  outputOf: (evidence: string) => string,
): Failure | undefined {
  const first = mission.validation.baseline?.runs.get(runKey(trial));
  if (!first || outcomeOf(mission, trial, evidence) === 'failed') return undefined;
  const [before, now] = [testsIn(outputOf(first.id)), testsIn(outputOf(evidence.id))];
  const text = describeLoss(before, now, free, mayShrink(mission, free));
  return text === undefined ? undefined : { kind: 'weakened', subject: trial.subject, text, evidence: [evidence.id] };
}

/** Master may say that tests will change. That there may be fewer takes a person, who wrote or approved the plan. */
function mayShrink(
  { plan, planning: { given, isUnread }, development: { touched } }: Mission,
  free: AuthoredChange[],
): boolean {
  const owners = termsOf({ goal: plan.goal, contract: given.contract ? plan.contract : { text: '', assertions: [] } });
  const isTheOwners = !isUnread || owners.testsMayChange.length > 0;
  return free.some(
    ({ path, unmerged }) => isTestPath(path) && (isTheOwners || !touched.has(path) || unmerged !== undefined),
  );
}
