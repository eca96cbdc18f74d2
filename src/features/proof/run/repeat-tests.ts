import { flakyTests, type OnNewSource, suspectsIn, worthRetrying } from '../model/flaky-tests';
import { isNamedAmong, isPassed, matchTests, testsIn } from '../model/match-tests';
import { unitsOf } from '../model/some-tests';
import type { ProofPlan, Results } from '../schema/proof';
import type { TestResult } from '../schema/test-run';
import type { Experiments, Job } from './experiments';

/** A command, and its results so far. */
export interface Subject {
  job: Job;
  results: Partial<Results>;
  isCheck?: boolean;
}

interface Search {
  experiments: Experiments;
  plan: ProofPlan;
  /** False if the checkout cannot hold the old tree. */
  canRunBaseline: boolean;
}

/** The fewest and the most repeats. Those beyond the fewest are made only until `SECONDS_FOR_REPEATS` are spent. */
type Count = readonly [number, number];

const ONE_RETRY: Count = [1, 1];
/** A test that passed on the old tree may have been flaky there, and can fail twice by chance. */
const RETRIES_OF_OLD_TESTS: Count = [1, 4];
const REPEATS_OF_SUSPECTS: Count = [4, 8];
const REPEATS_ON_BASELINE: Count = [3, 10];
const SECONDS_FOR_REPEATS = 15;

/**
 * Repeats the tests that failed in an experiment, and those that the plan knows to have been flaky. A test that both
 * passes and fails is then repeated on the baseline, to see whether it was flaky there too.
 */
export async function lookForFlakyTests(
  { experiments, plan: { flakyTests: known = [], excludedTests = [] }, canRunBaseline }: Search,
  { job, results, isCheck }: Subject,
  experiment: OnNewSource,
): Promise<void> {
  const { command } = job;
  const repeat = async (
    on: OnNewSource | 'baseline',
    tests: TestResult[],
    [fewest, most]: Count,
    isNeeded: () => boolean,
  ): Promise<void> => {
    const runs = ((results.repeats ??= {})[on] ??= []);
    for (let made = 0, seconds = 0; made < most && isNeeded(); made++) {
      if (made >= fewest && seconds >= SECONDS_FOR_REPEATS) return;
      const run = await experiments.run(on, job, { files: unitsOf(tests), attempt: runs.length + 1 });
      runs.push(run);
      seconds += run.seconds;
    }
  };
  const failing = (): TestResult[] =>
    worthRetrying(command, results, experiment, isCheck).filter(
      (test) => !isCheck || !isNamedAmong(test, excludedTests),
    );
  const madeFlaky = (): TestResult[] => flakyTests(command, results, isCheck).madeFlaky;

  const failed = failing();
  const suspects = suspectsIn(results[experiment], command, known);
  if (failed.length + suspects.length === 0) return;
  // A check that fails is often just not met yet. A baseline that is at hand tells that from a test that used to pass.
  const before = results.baseline ?? experiments.find('baseline', job);
  const hasPassedBefore = [...matchTests(failed, testsIn(before, command)).values()].some(isPassed);
  // Most failures are real, so the whole suite is retried only once.
  const isCheap = (): boolean => results.repeats?.[experiment]?.every(({ isSelection }) => isSelection) ?? true;
  await repeat(
    experiment,
    failed,
    hasPassedBefore ? RETRIES_OF_OLD_TESTS : ONE_RETRY,
    () => failing().length > 0 && isCheap(),
  );
  if (failing().length === 0 && suspects.length > 0)
    await repeat(experiment, suspects, REPEATS_OF_SUSPECTS, () => madeFlaky().length === 0);
  if (madeFlaky().length === 0 || !canRunBaseline) return;
  results.baseline ??= await experiments.run('baseline', job);
  const old = (): TestResult[] => [...matchTests(madeFlaky(), testsIn(results.baseline, command)).values()];
  await repeat('baseline', old(), REPEATS_ON_BASELINE, () => old().length > 0);
}
