export interface TestResult {
  /**
   * The same for the same test in any checkout and on any run, as far as the runner allows: its file or package, its
   * suites and its title, joined by ` > `. A file or package that failed to load is a failed test with no title.
   */
  name: string;
  /** The test's file, relative to the repository, if the runner tells it. */
  file?: string;
  /** The import path of a Go test's package. */
  package?: string;
  outcome: 'passed' | 'failed' | 'skipped';
}

/** One run of a project's test command, or of an assertion's check. */
export interface TestRun {
  /** Zero only if every part of the command exited with zero, and no test failed. */
  exitCode: number;
  output: string;
  seconds: number;
  tests: TestResult[];
  /** Where `tests` came from: the runner's own report, its console output, or nowhere. */
  source: 'report' | 'console' | 'none';
  /** Set if only the tests that were asked for ran. Otherwise all of them did. */
  isSelection?: true;
  /**
   * The linters and type checkers that failed inside the command, as in `eslint . && jest`, with the faults that each
   * named. The tests ran all the same.
   */
  failedChecks?: { command: string; faults: string[] }[];
  /** The tree's files that the command changed, and the new paths that it left and git does not ignore. */
  rewritten?: string[];
  added?: string[];
  /** In a mission, the id under which the run is stored. */
  evidence?: string;
  /** Why this run does not show which tests pass. Such a run can never be excused as having failed before. */
  problem?: { kind: 'not_found' | 'no_tests' | 'no_service' | 'timed_out' | 'incomplete'; message: string };
}
