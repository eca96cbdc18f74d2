import { linesOf, normalized } from './faults';
import { namedTests, type Outcome } from './named-tests';

export interface TestResults {
  passed: string[];
  failed: string[];
  skipped: string[];
  /** The totals from the test runners' summary lines. `ran` is passed plus failed. */
  counts?: Counts;
}

interface Counts {
  ran: number;
  skipped: number;
}

/**
 * Returns the tests named in a command's output, once per time that they ran. If a test runner prints only the file,
 * class or package of passing tests, its failures are named that way too, so that a name does not depend on the result.
 */
export function testsIn(output: string): TestResults {
  const lines = linesOf(output);
  const isCut = lines.some((line) => /^\[about \d+ bytes of output left out\]$/.test(line));
  const tests = isCut ? [] : namedTests(lines);
  const those = (outcome: Outcome): string[] =>
    tests.filter((test) => test.outcome === outcome).map((test) => normalized(test.name));
  const counts = countsIn(lines);
  return { passed: those('passed'), failed: those('failed'), skipped: those('skipped'), ...(counts && { counts }) };
}

/** Whether `fault` (from `faultsIn`) is the failure of `test` (from `testsIn`), or of a test inside it. */
export function isFaultOf(fault: string, test: string): boolean {
  const whole = fault.replace(/ \(#\d+\)$/, '');
  const inFile = /^\S+\.[cm]?[jt]sx? > (.*)/.exec(whole)?.[1];
  const [, method, owner] = /^(\w+) \(([\w.]+)\)/.exec(whole) ?? [];
  const spellings = [whole, inFile, owner, owner && `${owner}.${method}`, /^\w+\(([\w.$]+)\)$/.exec(whole)?.[1]];
  const isSpelt = (name: string): boolean => {
    const cut = name.lastIndexOf('… (');
    if (cut > 200 && test.startsWith(name.slice(0, cut))) return true;
    return name.startsWith(test) && /^($| > |::|[.$]\w| SUB)/.test(name.slice(test.length));
  };
  // Node's list of failures gives a test's file and title, but not its suites.
  return (
    spellings.some((name) => name && isSpelt(name)) ||
    (inFile !== undefined && test.endsWith(` > ${inFile}`)) ||
    (/^\S+\.[cm]?[jt]sx?$/.test(whole) && whole.endsWith(`/${test}`))
  );
}

const MISSING = [
  /^npm (error|ERR!) ([Mm]issing script|enoent .*package\.json)|^Error: no test specified$|^error Command ".*" not found/,
  /ERR_PNPM_NO_(SCRIPT|IMPORTER_MANIFEST_FOUND)|^error Couldn't find a package\.json|Couldn't find a script named/,
  /^error: Script not found|^npm (error|ERR!) (could not determine executable|npx canceled due to missing packages)/,
  /^g?make: \*\*\* (No targets|No rule to make target [`'‘][^'’]*['’]\. )/,
  /^error: (could not find `Cargo\.toml`|no such (sub)?command|no test target named|a bin target must be|manifest path .* does not exist)/,
  /^go: (go\.mod file not found|cannot find main module)|does not contain main module|: directory not found$|^no (packages to test|Go files in)/,
  /there is no POM in this directory|does not contain a Gradle build|No tests (matching pattern .* )?were executed/,
  /^[= ]*no tests ran in |^ERROR: (file or directory )?not found: |^NO TESTS RAN|Start directory is not importable/,
  /^(Error: )?No test files found|^No tests found|^Could not find '.*'$/,
  /^\S*python[\d.]*(\.exe)?: (can't open file|No module named)/,
  /^(\S*\/)?(ba|da|z)?sh: .*(not found(: \S+)?|No such file( or directory)?)$/,
  /is not recognized as (an internal or external command|(the|a) name of a cmdlet)/,
];

/** Whether a command failed because it, or what it should run, does not exist yet. */
export function isMissingCommand(exitCode: number, output: string): boolean {
  if (exitCode === 0) return false;
  const { passed, failed, counts } = testsIn(output);
  const lines = linesOf(output);
  // Go reports a missing folder as a failed package.
  if (/^FAIL\t\.\S* \[setup failed\]/m.test(output) && passed.length === 0)
    return /directory not found|no such file|no Go files|does not contain main module/.test(output);
  // unittest reports a requested module that it cannot find as one failed test.
  const asked = /^ImportError: Failed to import test module: (\S+)/m.exec(output)?.[1];
  if (
    asked &&
    counts?.ran === 1 &&
    [`'${asked}'`, `.${asked}'`].some((end) =>
      lines.some((line) => line.startsWith('ModuleNotFoundError') && line.endsWith(end)),
    )
  )
    return true;
  if (passed.length + failed.length + (counts?.ran ?? 0) > 0) return false;
  // An empty require stack means that the module which Node cannot find is the script itself.
  const isScript = lines.some((line) => line.trim() === 'requireStack: []');
  return exitCode === 127 || exitCode === 9009 || isScript || lines.some((line) => MISSING.some((m) => m.test(line)));
}

function countsIn(lines: string[]): Counts | undefined {
  const found = lines.flatMap((line, index) => summaryOf(line, lines[index + 2] ?? '') ?? []);
  if (found.length === 0) return undefined;
  const total = found.reduce((sum, one) => ({ ran: sum.ran + one.ran, skipped: sum.skipped + one.skipped }));
  // A pytest subtest or a mocha hook is counted only when it fails, so fixing one would seem to remove a test.
  const extra = lines.filter((line) => /^SUBFAIL|^ +(\d+\) )?"(before|after) (all|each)" hook.*:$/.test(line));
  return { ...total, ran: Math.max(total.ran - extra.length, 0) };
}

/** Whether a line is a test runner's summary of its counts. */
export function isSummary(line: string): boolean {
  return summaryOf(line, '') !== undefined;
}

/** Summaries that give a total, which includes the skipped tests: RSpec and ExUnit, Minitest, PHPUnit and dotnet. */
const TOTALS = [
  /^\d{1,9} (examples?|tests?), \d+ failures?(,|$)/,
  /^\d{1,9} (runs|tests), \d+ assertions, \d+ failures/,
  /^OK \(\d{1,9} tests?, \d+ assertions?\)$|^Tests: \d{1,9}, Assertions: \d+/,
  /^(Passed|Failed)! +- Failed: +\d+, Passed: +\d+, Skipped: +\d+, Total: +\d{1,9}/,
];

function summaryOf(line: string, twoBelow: string): Counts | undefined {
  const sum = (text: string, figure: RegExp): number =>
    [...text.matchAll(figure)].reduce((total, match) => total + Number(match[1]), 0);
  if (/^[#ℹ] (pass|fail|cancelled|skip|skipped|todo) +\d{1,9}$/.test(line))
    return { ran: sum(line, /(?:pass|fail|cancelled) +(\d+)/g), skipped: sum(line, /(?:skip|skipped|todo) +(\d+)/g) };
  if (/^Ran \d{1,9} tests? in [\d.]+s$/.test(line)) {
    const skipped = sum(twoBelow, /(?:skipped|expected failures)=(\d{1,9})/g);
    return { ran: Math.max(sum(line, /^Ran (\d+)/g) - skipped, 0), skipped };
  }
  if (/^(\[\w+\] )?Tests run: \d{1,9}, Failures: \d+, Errors: \d+, Skipped: \d{1,9}(, Flakes: \d+)?$/.test(line)) {
    const skipped = sum(line, /Skipped: (\d+)/g);
    return { ran: Math.max(sum(line, /run: (\d+)/g) - skipped, 0), skipped };
  }
  if (TOTALS.some((summary) => summary.test(line))) {
    const skipped =
      sum(line, /(\d+) (?:pending|skips|skipped|omissions|excluded)/g) + sum(line, /(?:Skipped|Incomplete): +(\d+)/g);
    return { ran: Math.max(sum(line, /(?:^|^OK \(|^Tests: |[Tt]otal: +)(\d+)/g) - skipped, 0), skipped };
  }
  const isTally =
    /^ {2}\d+ (passing \(\w+\)|failing|pending)$|^Tests: +\d.* total$|^ +Tests {2}\d.*\(\d+\)$/.test(line) ||
    /^test result: \w+\. |^(=+ )?(\d+ [a-z]+( passed| failed)?,? )+in [\d.]+ ?s/.test(line);
  if (!isTally) return undefined;
  return {
    ran: sum(line, /\b(\d{1,9}) (?:passed|failed|passing|failing|xpassed)/g),
    skipped: sum(line, /\b(\d{1,9}) (?:skipped|pending|todo|ignored|xfailed)/g),
  };
}
