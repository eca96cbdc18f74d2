import { type CheckCommand, type Evidence, runKey, succeeded } from '../../../core/evidence';
import type { Mission } from '../../../core/mission';
import { isNamedIn } from '../../../features/scope/model/fence/policy';

/** A check that failed before the code was changed, and passed at the gate. `failed` and `passed` are evidence ids. */
export interface Reproduction {
  trial: CheckCommand;
  failed: string;
  passed: string;
}

/**
 * Finds a check that shows the fault was reproduced and then fixed. A check that names a new file or a changed test
 * would fail on the starting tree anyway, so it counts only if it failed with those tests in place and no other change.
 */
export function reproductionOf(mission: Mission, isTest: (path: string) => boolean): Reproduction | undefined {
  const {
    proof,
    validation: { baseline, flaky },
    threads: { failedRuns },
  } = mission;
  const changes = proof?.end?.changes ?? [];
  if (!proof || changes.every(({ path }) => isTest(path))) return undefined;
  const needed = changes.filter(({ path, kind }) => kind === 'added' || isTest(path));
  const withTests = failedRuns
    .filter(({ written }) => written.every(isTest))
    .flatMap(({ evidence }) => mission.evidence.get(evidence) ?? []);
  for (const { trial, evidence, outcome } of proof.trials) {
    if (outcome !== 'passed' || flaky.has(trial.subject)) continue;
    const namesNew = needed.some(({ path }) => isNamedIn(trial.command, path));
    const first = namesNew ? undefined : baseline?.runs.get(runKey(trial));
    const failed = [first, ...withTests].find((run) => run && runKey(run) === runKey(trial) && showsFault(run));
    if (failed) return { trial, failed: failed.id, passed: evidence.id };
  }
  return undefined;
}

function showsFault(run: Evidence): boolean {
  return !succeeded(run) && !run.missing && !run.tainted && !run.stopped && !run.timedOut && !run.disturbed;
}
