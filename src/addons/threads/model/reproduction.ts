import { type CheckCommand, type Evidence, runKey, succeeded } from '../../../core/evidence';
import type { Mission } from '../../../core/mission';
import { isNamedIn } from '../../../features/scope/model/fence';

/** A check that failed before the code was changed, and passed at the gate. Both are ids of evidence. */
export interface Reproduction {
  trial: CheckCommand;
  failed: string;
  passed: string;
}

/**
 * Whether the runner saw the fault, and saw it gone. A check that names a new file, or a changed test, fails on the
 * starting tree whatever the code does. It counts only by a run with those tests in place and nothing else changed.
 */
export function reproductionOf(mission: Mission, isTest: (path: string) => boolean): Reproduction | undefined {
  const {
    proof,
    validation: { baseline, flaky },
    threads: { redRuns },
  } = mission;
  const changes = proof?.end?.changes ?? [];
  if (!proof || changes.every(({ path }) => isTest(path))) return undefined;
  const needed = changes.filter(({ path, kind }) => kind === 'added' || isTest(path));
  const withTests = redRuns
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
