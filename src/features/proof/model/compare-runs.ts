import { linesOf, normalized } from '../../../lib/output/faults';
import type { Results } from '../schema/proof';
import type { TestResult, TestRun } from '../schema/test-run';
import { type FlakyTests, flakyTests } from './flaky-tests';
import {
  isPartOf,
  isSame,
  hasRun,
  isFailed,
  isNamedAmong,
  isPassed,
  matchTests,
  testsIn,
  whyUnusable,
} from './match-tests';
import { checksTypes } from './reports/chains';
import { isTestPath } from './split/test-paths';

/** What the experiments show about each test of one command. */
export interface Comparison extends FlakyTests {
  /** Passed on the baseline, and fail on the final tree or no longer load there. */
  regressions: TestResult[];
  /** Fail on the final tree, and did not run on the baseline. */
  failing: TestResult[];
  failedBefore: TestResult[];
  /** Fail or do not load in their old form on the new source, and are gone or pass in their new form. */
  changed: TestResult[];
  /** No longer run, because the tests were edited. */
  dropped: TestResult[];
  /** Those of `changed` that are gone, if fewer tests run. */
  removed: TestResult[];
  /** No longer run even in their old form, so the new source keeps them from running. */
  suppressed: TestResult[];
  /** Pass in their old form on the new source, and no test has their name now, although no fewer tests run. */
  replaced: TestResult[];
  /** Fail on the old source and pass on the new. Undefined without the Red experiment. */
  redGreen?: TestResult[];
}

export function compareRuns(command: string, results: Results, hasTestsInNewSource = false): Comparison {
  const baseline = testsIn(results.baseline, command);
  const final = testsIn(results.final, command);
  const oldTests = testsIn(results.oldTests, command);
  const flaky = flakyTests(command, results);
  const isSteady = (test: TestResult): boolean => ![...flaky.madeFlaky, ...flaky.flakyBefore].some(isSame(test));

  const before = matchTests(final, baseline);
  const failed = final.filter(isFailed).filter(isSteady);
  const failedWhere = (outcome: string): TestResult[] =>
    failed.filter((test) => (before.get(test)?.outcome ?? 'skipped') === outcome);
  const unloaded = notLoaded(baseline, final, results.final);
  const regressions = [
    ...failedWhere('passed'),
    ...unloaded.filter(isPassed),
    ...worseChecks(results.baseline, results.final),
  ];

  const inFinal = matchTests(oldTests, final);
  const oldUnloaded = results.oldTests ? notLoaded(baseline, oldTests, results.oldTests) : [];
  const oldBefore = matchTests(oldTests, baseline);
  const oldFailed = oldTests.filter(isFailed).filter((test) => {
    const now = inFinal.get(test);
    if (!now || !isFailed(now)) return true;
    // A renamed test may have been mistaken for another one that failed before.
    return oldBefore.get(test)?.outcome === 'passed' && before.get(now)?.outcome === 'failed';
  });
  // A type checker may be what runs the tests of types. A linter's view of the old test files promises nothing.
  const oldTypes = worseChecks(results.baseline, results.oldTests).filter(
    (check) => checksTypes(check.name) && !regressions.some(isSame(check)),
  );
  const changed = [...withoutLoadErrors(oldFailed, oldUnloaded, command).filter(isSteady), ...oldUnloaded, ...oldTypes];

  const isUnexplained = (test: TestResult): boolean => ![...unloaded, ...changed].some(isSame(test));
  const suppressed = results.oldTests ? keptFromRunning(baseline, oldTests, command).filter(isUnexplained) : [];
  if (endsEarlier(results)) suppressed.push(...baseline);
  const fullest = countRun(oldTests, command) > countRun(baseline, command) ? oldTests : baseline;
  const gone = noLongerRun(fullest, final, command);
  const dropped = gone.filter((test) => isUnexplained(test) && !suppressed.some(isSame(test)));
  return {
    regressions,
    failing: withoutLoadErrors(failedWhere('skipped'), unloaded, command),
    failedBefore: whyUnusable(results.final) ? [] : failedWhere('failed'),
    ...flaky,
    changed: changed.filter((test) => !unloaded.some(isSame(test))),
    dropped,
    removed: changed.filter((test) => gone.some(isSame(test))),
    suppressed,
    replaced: oldTests.filter(
      (test) => isPassed(test) && test.name !== command && !inFinal.has(test) && !dropped.some(isSame(test)),
    ),
    redGreen: results.red && redGreenTests(testsIn(results.red, command), final, baseline, hasTestsInNewSource),
  };
}

/** A linter or type checker inside the test command may go on failing, but only with the faults that it had before. */
export function worseChecks(baseline: TestRun | undefined, run: TestRun | undefined): TestResult[] {
  const unmatched = [...(baseline?.failedChecks ?? [])];
  const isOld = ({ command, faults }: NonNullable<TestRun['failedChecks']>[number]): boolean => {
    const at = unmatched.findIndex(
      (old) =>
        old.command === command &&
        // A command that has fallen silent may have crashed before it could name a fault.
        (faults.length > 0 || old.faults.length === 0) &&
        faults.every((fault) => old.faults.includes(fault)),
    );
    return at >= 0 && unmatched.splice(at, 1).length > 0;
  };
  return (run?.failedChecks ?? [])
    .filter((check) => !isOld(check))
    .map(({ command }) => ({ name: command, outcome: 'failed' }));
}

/** Returns the tests that ran on the baseline, and are missing from a run because their file or package broke. */
function notLoaded(baseline: TestResult[], tests: TestResult[], run: TestRun): TestResult[] {
  if (run.exitCode === 0 && !tests.some(isFailed)) return [];
  const matches = matchTests(baseline, tests);
  const known = new Set(matches.values());
  const errors = tests.filter((test) => isFailed(test) && !known.has(test));
  const missing = baseline.filter((test) => hasRun(test) && !matches.has(test));
  if (run.problem || tests.every(isFailed)) return missing;
  return missing.filter((test) => errors.some((error) => isPartOf(test, error)));
}

/** The tests that did not load name the loss better than the error does. */
function withoutLoadErrors(failed: TestResult[], unloaded: TestResult[], command: string): TestResult[] {
  return failed.filter((error) => !unloaded.some((test) => error.name === command || isPartOf(test, error)));
}

/** A command that names no tests and passes has one sign of an early exit: its output breaks off part of the way. */
function endsEarlier({ baseline, oldTests }: Results): boolean {
  if (!baseline || !oldTests) return false;
  if (![baseline, oldTests].every((run) => run.tests.length === 0 && hasPassed(run))) return false;
  const printed = ({ output }: TestRun): string[] => linesOf(output).map(normalized).filter(Boolean);
  const [before, after] = [printed(baseline), printed(oldTests)];
  return after.length < before.length && after.every((line, at) => line === before[at]);
}

/** Both runs have the same test files, so more tests in one file cannot make up for fewer in another. */
function keptFromRunning(baseline: TestResult[], oldTests: TestResult[], command: string): TestResult[] {
  const files = new Set(baseline.flatMap(({ file }) => (file !== undefined && isTestPath(file) ? file : [])));
  const byFile = [...files].flatMap((path) => {
    const inFile = ({ file }: TestResult): boolean => file === path;
    return noLongerRun(baseline.filter(inFile), oldTests.filter(inFile), command);
  });
  return [...new Set([...noLongerRun(baseline, oldTests, command), ...byFile])];
}

/** Moved, renamed and reworded tests are no loss, so a test is named only if it is now skipped, or fewer tests run. */
export function noLongerRun(before: TestResult[], after: TestResult[], command: string): TestResult[] {
  // node:test reports a file that exits before its first test as one passing test.
  const known = new Set(before.map(({ name }) => name));
  const real = after.filter(
    (each) => each.name !== each.file || known.has(each.name) || !before.some((test) => isPartOf(test, each)),
  );
  const areFewer = countRun(real, command) < countRun(before, command);
  const matches = matchTests(before, after);
  return before.filter(hasRun).filter((test) => {
    const match = matches.get(test);
    return match ? !hasRun(match) && (areFewer || match.name === test.name) : areFewer;
  });
}

function countRun(tests: TestResult[], command: string): number {
  return tests.filter((test) => hasRun(test) && test.name !== command).length;
}

/** A new test that is absent from the Red run counts too, if its file does not load or exist without the change. */
function redGreenTests(
  red: TestResult[],
  final: TestResult[],
  baseline: TestResult[],
  hasTestsInNewSource: boolean,
): TestResult[] {
  const [inRed, inBaseline, redInFinal] = [matchTests(final, red), matchTests(final, baseline), matchTests(red, final)];
  const errors = red.filter((test) => isFailed(test) && !redInFinal.has(test));
  return final.filter(isPassed).filter((test) => {
    const match = inRed.get(test);
    if (match) return isFailed(match);
    if (inBaseline.has(test)) return false;
    return hasTestsInNewSource || errors.some(({ file }) => !file || !test.file || file === test.file);
  });
}

/** Whether a check passed. One whose tests were all skipped, or that found none of its tests, did not. */
export function hasPassed(run: TestRun): boolean {
  return run.exitCode === 0 && !run.tests.some(isFailed) && whyUnusable(run) === undefined;
}

/** Whether a check passed, or failed only because of these tests. */
export function passesExcept(run: TestRun, excluded: string[] = []): boolean {
  const failed = run.tests.filter(isFailed);
  const isExcused = failed.length > 0 && failed.every((test) => isNamedAmong(test, excluded));
  return hasPassed(run) || (isExcused && whyUnusable(run) === undefined);
}
