import { checksOf } from '../../../core/checks';
import { runKey } from '../../../core/evidence';
import type { Mission } from '../../../core/mission';
import { currentFeature } from '../../../core/queue';
import { type DecidedCheck, rewrittenTestFiles, type TestSummary } from '../schema/proof-record';
import type { Validation } from '../schema/state';

/** The reviewer waits for commands that are quicker than this, and is then told their results. */
const MIN_SECONDS = 5;

/** What is known when a review begins early: the build and the checks have passed, and the rest is still to run. */
export interface InterimResults {
  /** The changed files that are tests. */
  testFiles: string[];
  /** The assertions whose checks run tests. */
  tested: string[];
}

/**
 * Whether Scrutiny should begin while the project's commands run. A failing command would waste its tokens, so that is
 * done only if the mission has nothing else to do, and the commands take longer than the install of a second checkout.
 */
export function reviewsEarly(mission: Mission, validation: Validation): boolean {
  if (!validation.isOverlapped || validation.verdicts.scrutiny || currentFeature(mission)) return false;
  const { baseline, timings } = mission.validation;
  const seconds = checksOf(mission, validation)
    .filter(({ kind, subject }) => kind === 'command' && !subject.startsWith('build'))
    .reduce((sum, check) => sum + (baseline?.runs.get(runKey(check))?.seconds ?? 0), 0);
  return seconds >= Math.max(MIN_SECONDS, timings.get(mission.plan.project.commands.install ?? '') ?? 0);
}

/** Whether the experiments have found changed tests that Acceptance must be told of, so that an early review cannot count. */
export function voidsEarlyReview({ tests, checks }: { tests: TestSummary; checks: DecidedCheck[] }): boolean {
  return tests.allowedTests.length + rewrittenTestFiles(tests).length > 0 || checks.some(({ bentTests }) => bentTests);
}
