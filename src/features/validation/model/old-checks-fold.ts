import type { EventOf } from '../../../core/events';
import { type Failure, succeeded } from '../../../core/evidence';
import { assertDefined, type Mission } from '../../../core/mission';
import { isFaultOf } from '../../../lib/output/test-results';
import type { Validation } from '../schema/state';
import { describeResult } from './checks';

/** Folds a check's result from a journal that 0.1.0 wrote, which ran its checks in the mission's own folder. */
export function recordOldCheck(mission: Mission, validation: Validation, event: EventOf<'trial_decided'>): void {
  const { trial, flaky } = event;
  const evidence = assertDefined(mission.evidence.get(event.evidence), `evidence ${event.evidence}`);
  const { faults = [] } = evidence;
  const isExcluded = (fault: string): boolean => mission.validation.excluded.some((name) => isFaultOf(fault, name));
  const isExcused = faults.length > 0 && faults.every(isExcluded);
  const outcome = succeeded(evidence) ? 'passed' : isExcused ? 'failed_before' : 'failed';
  validation.trials.push({ trial, evidence, outcome });
  if (flaky) mission.validation.flaky.add(trial.subject);
  if (trial.kind !== 'assertion' || mission.proof) return;
  const result = { passed: outcome !== 'failed', validation, evidence: [evidence.id] };
  mission.validation.results.set(trial.subject, { ...result, reason: describeResult(evidence, outcome) });
}

/** 0.1.0 did not store that it excused a failed command. Such a command is missing from the validation's failures. */
export function excuseOldFailures({ trials }: Validation, failures: Failure[]): void {
  for (const check of trials.filter(({ trial, outcome }) => trial.kind === 'command' && outcome === 'failed')) {
    if (!failures.some(({ kind, subject }) => kind === 'command' && subject === check.trial.subject))
      check.outcome = 'failed_before';
  }
}
