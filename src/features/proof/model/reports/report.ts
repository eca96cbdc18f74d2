import type { TestResult } from '../../schema/test-run';

/** What a hook left of one run of a test runner. */
export interface RunnerRecord {
  runner: string;
  /** The runner's working folder, as an absolute path. */
  cwd: string;
  report: string;
  /** Undefined if the runner never ended. */
  exitCode?: number;
  /** Whether it ran only the tests that were asked for. */
  isSelected: boolean;
}

export interface ReportedTest {
  /** An absolute path. */
  file?: string;
  package?: string;
  titles: string[];
  outcome: TestResult['outcome'];
}

export interface Report {
  tests: ReportedTest[];
  /** A sentence for each reason why tests may be missing. */
  gaps: string[];
}

/** Names a test so that the name does not depend on where the checkout is, or on where an object was in memory. */
export function resultOf(test: ReportedTest, places: { root: string; scratch: string }): TestResult {
  const portable = (text: string): string =>
    text
      .replaceAll(places.scratch, '<scratch>')
      .replaceAll(`file://${places.root}/`, '')
      .replaceAll(`${places.root}/`, '')
      .replaceAll(places.root, '.');
  const file = test.file && portable(test.file).replace(/\/$/, '');
  const titles = test.titles.map((title) =>
    portable(title).replace(/(?<=\bat 0x)[\da-f]{6,}|(?<=[A-Z][\w$]*;?@)[\da-f]{6,8}\b/g, '…'),
  );
  const name = [file, ...titles].filter(Boolean).join(' > ');
  return { name, ...(file && { file }), ...(test.package && { package: test.package }), outcome: test.outcome };
}
