import type { CheckCommand } from '../../../core/evidence';
import type { Mission } from '../../../core/mission';

/** A check that fails on the old source with the new tests, and passed at the gate. Both are evidence ids. */
export interface Reproduction {
  trial: CheckCommand;
  failed: string;
  passed: string;
}

/** Finds a check that shows the fault was reproduced and then fixed. One whose program was only missing does not. */
export function reproductionOf({ proof, evidence }: Mission): Reproduction | undefined {
  for (const { trial, red, flaky, evidence: passed } of proof?.trials ?? []) {
    const failed = evidence.get(red ?? '');
    if (failed && !failed.missing && !failed.timedOut && !flaky) return { trial, failed: failed.id, passed: passed.id };
  }
  return undefined;
}
