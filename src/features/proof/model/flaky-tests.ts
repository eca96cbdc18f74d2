import type { Results, TestName } from '../schema/proof';
import type { TestResult, TestRun } from '../schema/test-run';
import { isFailed, isPartOf, isPassed, isSame, matchTests, testsIn } from './match-tests';

export type OnNewSource = 'final' | 'oldTests';

export interface FlakyTests {
  /** Both pass and fail on the new source, and are new or were steady on the old. */
  madeFlaky: TestResult[];
  flakyBefore: TestResult[];
}

type Outcomes = Set<TestResult['outcome']>;

/**
 * Finds the tests that both passed and failed on one tree of the new source. In a suite, any failure on the old tree
 * excuses such a test. A check is expected to fail there, so its test must have both failed and passed.
 */
export function flakyTests(command: string, results: Partial<Results>, isCheck = false): FlakyTests {
  const flaky: FlakyTests = { madeFlaky: [], flakyBefore: [] };
  for (const experiment of ['final', 'oldTests'] as const) {
    if (!results.repeats?.[experiment]?.length) continue;
    const tests = testsIn(results[experiment], command);
    const [now, before] = [
      outcomesOf(tests, command, results, experiment),
      outcomesOf(tests, command, results, 'baseline'),
    ];
    for (const test of tests.filter((each) => isMixed(now.get(each)))) {
      const isExcused = isCheck ? isMixed(before.get(test)) : before.get(test)?.has('failed');
      const list = isExcused ? flaky.flakyBefore : flaky.madeFlaky;
      if (!list.some(isSame(test))) list.push(test);
    }
  }
  return flaky;
}

/**
 * Returns the tests that have failed in every run of an experiment, and whose failure would count against the change.
 * On the old tests, that leaves out what the final tree has shown already.
 */
export function worthRetrying(
  command: string,
  results: Partial<Results>,
  experiment: OnNewSource,
  isCheck = false,
): TestResult[] {
  const run = results[experiment];
  if (!run || (run.problem && run.problem.kind !== 'incomplete')) return [];
  const tests = testsIn(run, command);
  const outcomes = outcomesOf(tests, command, results, experiment);
  const elsewhere = matchTests(tests, testsIn(experiment === 'final' ? results.baseline : results.final, command));
  return tests.filter((test) => {
    if (!isFailed(test) || outcomes.get(test)?.has('passed')) return false;
    const other = elsewhere.get(test)?.outcome;
    return experiment === 'final' ? isCheck || other !== 'failed' : other === 'passed';
  });
}

/** Returns the passed tests of a run that are among `known`, or share a file with one, since a test can be renamed. */
export function suspectsIn(run: TestRun | undefined, command: string, known: TestName[]): TestResult[] {
  const tests = known.length > 0 ? testsIn(run, command) : [];
  const wanted = known.map((test): TestResult => ({ ...test, outcome: 'passed' }));
  const matched = new Set(matchTests(wanted, tests).values());
  const isNear = (test: TestResult): boolean =>
    wanted.some((each) => (each.file !== undefined && each.file === test.file) || isPartOf(test, each));
  return tests.filter((test) => isPassed(test) && (matched.has(test) || isNear(test)));
}

/** Returns how each of these tests ended in an experiment's run and its repeats. */
function outcomesOf(
  tests: TestResult[],
  command: string,
  results: Partial<Results>,
  experiment: OnNewSource | 'baseline',
): Map<TestResult, Outcomes> {
  const outcomes = new Map(tests.map((test): [TestResult, Outcomes] => [test, new Set()]));
  for (const run of [results[experiment], ...(results.repeats?.[experiment] ?? [])]) {
    const others = testsIn(run, command);
    const matches = matchTests(tests, others);
    const matched = new Set(matches.values());
    const unmatched = others.filter((other) => !matched.has(other));
    const errors = experiment === 'baseline' ? [] : unmatched.filter(isFailed);
    for (const test of tests) {
      // A file that loads only sometimes is one failed test in one run, and its own tests in another.
      const other =
        matches.get(test) ??
        (isFailed(test) ? unmatched.find((each) => isPartOf(each, test)) : errors.find((each) => isPartOf(test, each)));
      if (other) outcomes.get(test)?.add(other.outcome);
    }
  }
  return outcomes;
}

function isMixed(outcomes: Outcomes | undefined): boolean {
  return outcomes !== undefined && outcomes.has('passed') && outcomes.has('failed');
}
