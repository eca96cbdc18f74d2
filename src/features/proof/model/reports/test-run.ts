import { failingTests } from '../../../../lib/output/failing-tests';
import { faultsIn, linesOf } from '../../../../lib/output/faults';
import { isMissingCommand, testsIn } from '../../../../lib/output/test-results';
import { cannotFail } from '../../../scope/model/shell/cannot-fail';
import type { TestResult, TestRun } from '../../schema/test-run';
import { isFailed } from '../match-tests';
import { readCargoTest } from './cargo-test';
import { readConsole } from './console';
import { branchesOnFailure, mayHaveStoppedEarly } from './early-stop';
import { readGoTest } from './go-test';
import { readJest, readLines, readPlaywright } from './json-reports';
import { type Report, type ReportedTest, resultOf, type RunnerRecord } from './report';

/** All that is known of one run of a test command. */
export interface Facts {
  command: string;
  result: { exitCode: number; timedOut: boolean; output: string; seconds: number };
  places: { root: string; scratch: string };
  runners: RunnerRecord[];
  failedParts: { command: string; exitCode: number }[];
  failedChecks: { command: string; exitCode: number; output: string }[];
  /** The texts of the scripts that are known to have run whole, and not part by part. */
  scripts: string[];
  /** The JUnit reports that Maven wrote during the run. */
  maven?: Report;
  /** The JUnit reports at the path that services.yaml names, if it names one. */
  named?: Report;
}

const NOT_FOUND =
  /: (command )?not found\b|No such file|No module named|[Mm]issing script|No rule to make|not recognized/;
const NO_TESTS =
  /^(Error: )?No tests? (files )?found|^Error: no test specified|^Could not find '|^no packages to test/m;

export function testRunOf(facts: Facts): TestRun {
  const { command, result, runners, places, maven, named, failedChecks } = facts;
  const hooked = [...runners.map((record) => readRunner(record, facts)), ...(maven ? [maven] : [])];
  const hookedTests = hooked.flatMap(({ tests }) => tests);
  const hasReport = runners.length > 0 || hookedTests.length > 0 || named !== undefined;
  const other = hasReport ? withoutRepeats(named, hookedTests) : readConsole(result.output);
  const tests = [...hookedTests, ...other.tests].map((test) => resultOf(test, places));
  const gaps = [...hooked, other].flatMap(({ gaps }) => gaps).map((gap) => gap.replaceAll(`${places.root}/`, ''));
  // A hooked runner exits with zero, so only the failed tests of another runner can explain a failed command.
  const isExplained = other.tests.some(isFailed) && facts.failedParts.length <= 1;
  if (isExplained && mayHaveStoppedEarly(command, result.output, facts.scripts))
    gaps.push('The command may have stopped at its first failure, before other tests ran.');
  if (runners.some(({ exitCode }) => exitCode) && branchesOnFailure(command, result.output, facts.scripts))
    gaps.push(
      'A test runner failed, and the command acts on its exit code, which Longhaul hides so that all tests run.',
    );
  const problem = problemOf(facts, tests, gaps, isExplained);
  const exitCode = result.exitCode || [...runners, ...failedChecks].find((each) => each.exitCode)?.exitCode;
  return {
    exitCode: exitCode ?? (tests.some(isFailed) || gaps.length > 0 ? 1 : 0),
    output: result.output,
    seconds: result.seconds,
    tests,
    source: hasReport ? 'report' : tests.length > 0 ? 'console' : 'none',
    ...(runners.some(({ isSelected }) => isSelected) && { isSelection: true }),
    ...(failedChecks.length > 0 && {
      failedChecks: failedChecks.map((each) => ({ command: each.command, faults: faultsIn(each.output) })),
    }),
    ...(problem && { problem }),
  };
}

/** The named report may be that of a runner which a hook has seen too. Its tests must then not count twice. */
function withoutRepeats(named: Report = { tests: [], gaps: [] }, hooked: ReportedTest[]): Report {
  const tally = (tests: ReportedTest[]): string => `${tests.filter(isFailed).length} of ${tests.length}`;
  return tally(named.tests) === tally(hooked) ? { ...named, tests: [] } : named;
}

function readRunner(record: RunnerRecord, { result, places }: Facts): Report {
  const { runner, exitCode } = record;
  const { tests, gaps } = readReport(record);
  if (runner === 'vitest' && exitCode) tests.push(...unhandledErrorsIn(result.output));
  if (gaps.length > 0) return { tests, gaps };
  const where = record.cwd === places.root ? '' : ` in ${record.cwd}`;
  if (exitCode === undefined) return { tests, gaps: [`${runner}${where} did not end.`] };
  const isUnexplained = exitCode !== 0 && !tests.some(isFailed);
  return { tests, gaps: isUnexplained ? [`${runner}${where} exited with ${exitCode}, though no test failed.`] : [] };
}

function readReport({ runner, report }: RunnerRecord): Report {
  if (runner === 'jest' || runner === 'vitest') return readJest(report, runner);
  if (runner === 'playwright') return readPlaywright(report);
  if (runner === 'go') return readGoTest(report);
  if (runner === 'cargo') return readCargoTest(report);
  return readLines(report, runner);
}

/** Vitest fails a run for an error outside any test, but leaves that error out of its report. */
function unhandledErrorsIn(output: string): ReportedTest[] {
  return failingTests(linesOf(output))
    .filter((name) => name.startsWith('Unhandled: '))
    .map((name) => ({ titles: [name], outcome: 'failed' }));
}

function problemOf(facts: Facts, tests: TestResult[], gaps: string[], isExplained: boolean): TestRun['problem'] {
  const { command, result, runners, maven, failedParts, failedChecks } = facts;
  const { exitCode, output } = result;
  if (result.timedOut) return { kind: 'timed_out', message: `It was stopped after ${Math.round(result.seconds)} s.` };

  const noneRan = tests.every(({ outcome }) => outcome === 'skipped');
  const noTests = { kind: 'no_tests', message: tests.length > 0 ? 'Every test was skipped.' : 'No test ran.' } as const;
  if (noneRan && (NO_TESTS.test(output) || (runners.length > 0 && gaps.length === 0))) return noTests;
  const isMissing =
    [result, ...failedParts].some((each) => each.exitCode === 127) ||
    failedChecks.some((each) => isMissingCommand(each.exitCode, each.output));
  if (isMissing || (noneRan && runners.length === 0 && isMissingCommand(exitCode, output))) {
    const line = linesOf(output).findLast((each) => NOT_FOUND.test(each));
    return { kind: 'not_found', message: line?.trim() ?? 'The command, or something that it runs, was not found.' };
  }

  if (exitCode !== 0 && !isExplained) {
    const parts = failedParts.length > 0 ? failedParts : [{ command, exitCode }];
    const exits = parts.map((part) => `\`${part.command}\` exited with ${part.exitCode}`).join(', ');
    const message = `${exits}, and no report traces that to a failed test.`;
    return { kind: 'incomplete', message: [...gaps, message].join(' ') };
  }
  if (gaps.length > 0) return { kind: 'incomplete', message: gaps.join(' ') };
  if (!noneRan) return undefined;
  // A script that passes in silence may well have tested something.
  const hasRunner = maven !== undefined || facts.named !== undefined;
  return hasRunner || tests.length > 0 || testsIn(output).counts?.ran === 0 || cannotFail(command)
    ? noTests
    : undefined;
}
