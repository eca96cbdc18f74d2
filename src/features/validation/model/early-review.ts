import type { Mission } from '../../../core/mission';
import { currentFeature } from '../../../core/queue';
import { type DecidedCheck, rewrittenTestFiles, type TestSummary } from '../schema/proof-record';
import type { Validation } from '../schema/state';
import { isWorthSecondCheckout } from './overlap';

/** What is known when a review begins early: the build and the checks have passed, and the rest is still to run. */
export interface InterimResults {
  /** The changed files that are tests. */
  testFiles: string[];
  /** The assertions whose checks run tests. */
  tested: string[];
}

/**
 * Whether Scrutiny should begin while the project's commands run. A failing command would waste its tokens, so that is
 * done only if the mission has nothing else to do, and the commands are slow.
 */
export function reviewsEarly(mission: Mission, validation: Validation): boolean {
  const isIdle = validation.isOverlapped === true && !validation.verdicts.scrutiny && !currentFeature(mission);
  return isIdle && isWorthSecondCheckout(mission, validation);
}

/** Whether the experiments have found changed tests that Acceptance must be told of, so that an early review cannot count. */
export function voidsEarlyReview({ tests, checks }: { tests: TestSummary; checks: DecidedCheck[] }): boolean {
  return tests.allowedTests.length + rewrittenTestFiles(tests).length > 0 || checks.some(({ bentTests }) => bentTests);
}
