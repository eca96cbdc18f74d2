import { failingTests } from '../../../../lib/output/failing-tests';
import { linesOf } from '../../../../lib/output/faults';
import { isMissingCommand, testsIn } from '../../../../lib/output/test-results';
import { cannotFail } from '../../../scope/model/shell/cannot-fail';
import type { TestResult, TestRun } from '../../schema/test-run';
import { readCargoTest } from './cargo-test';
import { readConsole } from './console';
import { readGoTest } from './go-test';
import { readJest, readLines, readPlaywright } from './json-reports';
import { isFailed, type Report, type ReportedTest, resultOf, type RunnerRecord } from './report';

/** All that is known of one run of a test command. */
export interface Facts {
  command: string;
  result: { exitCode: number; timedOut: boolean; output: string; seconds: number };
  places: { root: string; scratch: string };
  runners: RunnerRecord[];
  failedParts: { command: string; exitCode: number }[];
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
  const { result, runners, places, maven, named } = facts;
  const reports = [...runners.map((record) => readRunner(record, facts)), ...(maven ? [maven] : [])];
  const hooked = reports.flatMap(({ tests }) => tests);
  // The named report may be that of a runner which a hook has seen too.
  if (named) reports.push(named.tests.length === hooked.length ? { ...named, tests: [] } : named);
  const hasReport = reports.length > 0;
  const printed = hasReport ? undefined : readConsole(result.output);
  const all = printed ? [printed] : reports;
  const tests = all.flatMap((report) => report.tests).map((test) => resultOf(test, places));
  const gaps = all.flatMap((report) => report.gaps).map((gap) => gap.replaceAll(`${places.root}/`, ''));
  // Hooked runners exit with zero, so a failure of the command has another cause, unless a runner without a hook ran.
  const isExplained = (printed ?? named)?.tests.some(isFailed) === true && facts.failedParts.length <= 1;
  const problem = problemOf(facts, tests, gaps, isExplained);
  const exitCode = result.exitCode || runners.find((each) => each.exitCode)?.exitCode;
  return {
    exitCode: exitCode ?? (tests.some(isFailed) || gaps.length > 0 ? 1 : 0),
    output: result.output,
    seconds: result.seconds,
    tests,
    source: hasReport ? 'report' : tests.length > 0 ? 'console' : 'none',
    ...(runners.some(({ isSelected }) => isSelected) && { isSelection: true }),
    ...(problem && { problem }),
  };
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
  const { command, result, runners, maven, failedParts } = facts;
  const { exitCode, output } = result;
  if (result.timedOut) return { kind: 'timed_out', message: `It was stopped after ${Math.round(result.seconds)} s.` };

  const noneRan = tests.every(({ outcome }) => outcome === 'skipped');
  const noTests = { kind: 'no_tests', message: tests.length > 0 ? 'Every test was skipped.' : 'No test ran.' } as const;
  if (noneRan && NO_TESTS.test(output)) return noTests;
  const isMissing = [result, ...failedParts].some((each) => each.exitCode === 127);
  if (isMissing || (noneRan && runners.length === 0 && isMissingCommand(exitCode, output))) {
    const line = linesOf(output).findLast((each) => NOT_FOUND.test(each));
    return { kind: 'not_found', message: line?.trim() ?? 'The command, or something that it runs, was not found.' };
  }

  if (exitCode !== 0 && !isExplained) {
    const part = failedParts[0] ?? { command, exitCode };
    const message = `\`${part.command}\` exited with ${part.exitCode}, and no failed test accounts for that.`;
    return { kind: 'incomplete', message: [...gaps, message].join(' ') };
  }
  if (gaps.length > 0) return { kind: 'incomplete', message: gaps.join(' ') };
  if (!noneRan) return undefined;
  // A script that passes in silence may well have tested something.
  const hasRunner = runners.length > 0 || maven !== undefined || facts.named !== undefined;
  return hasRunner || tests.length > 0 || testsIn(output).counts?.ran === 0 || cannotFail(command)
    ? noTests
    : undefined;
}
