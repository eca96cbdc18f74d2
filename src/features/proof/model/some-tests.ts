import { nameOf } from '../../../lib/paths';
import type { Results, SplitChange } from '../schema/proof';
import type { TestResult, TestRun } from '../schema/test-run';
import { isFailed } from './match-tests';
import { isDocPath, isTestPath } from './split/test-paths';

/** The languages whose test runners can follow imports. */
const FOLLOWED = /\.([cm]?[jt]sx?|go)$/;
const TEST_FILE = /[._-](test|spec)\.\w+$/;
/** A tool loads these by itself, so no import leads to them. */
const SETTINGS = /^\.|(^|[._-])(config|conf|setup|workspace)[._-]/i;

/** Returns the smallest thing around a test that its runner can be asked for: its file, or its Go package. */
export function unitOf(test: TestResult): string | undefined {
  return test.file ?? test.package;
}

/** Returns the files or packages of these tests, or undefined if one has neither. */
export function unitsOf(tests: TestResult[]): string[] | undefined {
  const units = tests.map(unitOf);
  return units.every((unit) => unit !== undefined) ? [...new Set(units)] : undefined;
}

/**
 * Returns the changed files from which a runner can find the affected tests. Returns undefined if the change may reach
 * a test in another way: through a manifest, a setting, data, a helper of the tests, or a file that is gone.
 */
export function filesToFollow({ changed, deleted, tests, configuration }: SplitChange): string[] | undefined {
  const files = changed.filter((path) => !isDocPath(path) || isTestPath(path));
  const isFollowed = (path: string): boolean =>
    FOLLOWED.test(path) &&
    ![...deleted, ...configuration].includes(path) &&
    (tests.includes(path) ? TEST_FILE.test(path) : path.endsWith('.go') || !SETTINGS.test(nameOf(path)));
  return files.length > 0 && files.every(isFollowed) ? files : undefined;
}

/** If only the affected tests ran on the final tree, leaves the others out of the whole runs, where they would seem lost. */
export function withSameTests(results: Results, { changed }: SplitChange): Results {
  const { baseline, final, oldTests } = results;
  if (!final.isSelection) return results;
  const selected = [...final.tests, ...(oldTests?.isSelection ? oldTests.tests : [])];
  const units = [...changed, ...selected.flatMap((test) => unitOf(test) ?? [])];
  return { ...results, baseline: baseline && partOf(baseline, units), oldTests: oldTests && partOf(oldTests, units) };
}

/** Returns a run as if its runner had been asked for only these files or packages. */
export function partOf(run: TestRun, units: string[]): TestRun {
  const wanted = new Set([undefined, ...units]);
  const tests = run.tests.filter((test) => wanted.has(unitOf(test)));
  const isCleared = run.tests.some(isFailed) && !tests.some(isFailed) && !run.failedChecks && !run.problem;
  return { ...run, tests, exitCode: isCleared ? 0 : run.exitCode };
}
