import { indentOf } from '../text';
import { isSummary } from './test-results';

/**
 * A group of related lines in a test run, by index. `counts` is a summary, a `failure` begins with the test's name,
 * `routine` is progress or success, and `printed` is anything that no known test runner wrote.
 */
export interface Passage {
  kind: 'counts' | 'failure' | 'routine' | 'printed';
  lines: number[];
}

interface Opening {
  kind: Passage['kind'];
  start: RegExp;
  /** Matches the first line after the passage. By default, a passage continues while lines are indented further. */
  end?: RegExp;
}

const failure = (start: RegExp, end?: RegExp): Opening => ({ kind: 'failure', start, end });
const routine = (start: RegExp, end?: RegExp): Opening => ({ kind: 'routine', start, end });
const SINGLE_LINE = /^/;

const OPENINGS = [
  // node:test and jest
  routine(/^\s*(ok \d+|not ok \d+.* # (TODO|SKIP)|✖ .* # TODO)\b/),
  failure(/^\s*(not ok \d+\b|✖ (?!failing tests:$|\d+ problem))|^ {2}● (?!Console$)/),
  // vitest
  failure(/^ FAIL {2}\S|^⎯+ (Unhandled (Rejection|Error)|Uncaught Exception|Startup Error) /, /^⎯/),
  // pytest, unittest and Python itself
  failure(/^_+ [^\s_].* _+$/, /^={3,} .* =+$/),
  routine(/^=+ warnings summary/, /^={3,} /),
  failure(/^(FAIL|ERROR): \w+ \(/, /^={20}/),
  // go test
  failure(/^\s*--- FAIL: /, /^\s*--- |^\S/),
  failure(/^(panic|fatal error): |^WARNING: DATA RACE/, /^(FAIL|exit status|={18}$)/),
  // cargo test
  failure(/^thread '.*(panicked at|overflowed its stack)/, /^(---- |failures:|test |error: )/),
  failure(/^error(\[E\d+\])?: /, /^$|^ +(Running|Doc-tests) /),
  routine(/^warning: /, /^(?![\s\d]*\||\s*(-->|= |\.\.\.)|(help|note): )/),
  // Maven
  failure(/^(?!.*Tests run:).*<<< (FAILURE|ERROR)!$/, /^\[(INFO|ERROR|WARNING)\]|^(Running |Results :)/),
  routine(/^\[(INFO|DEBUG)\]|^Download(ing|ed) from |^\[WARNING\] .*encoding/, SINGLE_LINE),
  routine(/^\[ERROR\]( *$| (-> )?\[Help| To see | Re-run | For more | Please refer )/, SINGLE_LINE),
  // Progress lines of any test runner
  routine(
    /^\s*([✓✔√▶﹣○↓✎] |PASS\b|--- (PASS|SKIP): |# Subtest: |1\.\.\d+$|TAP version|● Console$|console\.\w+$)/,
    SINGLE_LINE,
  ),
  routine(
    /^(ok|\?) +\t|^test .* \.\.\. (ok|ignored)|\) \.\.\. ok$|^\S+::.* (PASSED|SKIPPED|XFAIL)\b|^\[gw\d+\] .* PASSED /,
    SINGLE_LINE,
  ),
  routine(
    /^(\S+\.py )?[.sxFE]+( +\[ *\d+%\])?$|^[#ℹ] (suites|duration_ms) |^std(out|err) \| |^running \d+ tests?$/,
    SINGLE_LINE,
  ),
  routine(
    /^\s+(Compiling|Download(ing|ed)|Finished|Start at|Duration) |^go: downloading |^(platform|cachedir:|rootdir:|plugins:) /,
    SINGLE_LINE,
  ),
  routine(
    /^([=⎯]+ .* [=⎯]+|⎯+(\[\d+\/\d+\]⎯)?|[-=]+|FAIL|failures:|✖ failing tests:|Ran all test suites.*)$|^(Snapshots|Time): /,
    SINGLE_LINE,
  ),
];

/** Mocha numbers a failure twice: in the list of tests, and after the counts, with its error. */
const MOCHA_FAILURE = failure(/^ {2}\d+\) /, /^(?:> |npm |\$ )/);
const MORE_COUNTS =
  /^[#ℹ] tests \d+$|^Test Suites: |^ +(Test Files|Errors) {2}\d|^(OK|FAILED)( \(\w+=\d.*\))?$|^\[INFO\] BUILD [A-Z]+$|^FAIL\t/;
const GO_TEST = /^=== (?:RUN|CONT|NAME|PAUSE) +(\S+)/;

export function passagesOf(lines: string[]): Passage[] {
  const failedInGo = new Set(lines.flatMap((line) => /^\s*--- FAIL: (\S+)/.exec(line)?.[1] ?? []));
  const passages: Passage[] = [];
  let mochaFailures = 0;
  for (let at = 0; at < lines.length;) {
    const line = lines[at] ?? '';
    mochaFailures = Number(/^ {2}(\d+) failing$/.exec(line)?.[1] ?? mochaFailures);
    const goTest = GO_TEST.exec(line)?.[1];
    let opening: Opening | undefined;
    // With -v, what a Go test logs comes after its start, and long before its result.
    if (goTest) opening = (failedInGo.has(goTest) ? failure : routine)(GO_TEST, /^\s*--- |^\S/);
    else if (isCounts(line)) opening = { kind: 'counts', start: SINGLE_LINE, end: SINGLE_LINE };
    else if (mochaFailures > 0 && MOCHA_FAILURE.start.test(line))
      [opening, mochaFailures] = [MOCHA_FAILURE, mochaFailures - 1];
    else opening = OPENINGS.find(({ start }) => start.test(line));
    const end = opening ? endOf(opening, lines, at) : at + 1;
    const indexes = Array.from({ length: end - at }, (_, step) => at + step).filter((index) => lines[index] !== '');
    if (indexes.length > 0) passages.push({ kind: opening?.kind ?? 'printed', lines: indexes });
    at = end;
  }
  return passages;
}

export function isCounts(line: string): boolean {
  return isSummary(line) || MORE_COUNTS.test(line);
}

function endOf(opening: Opening, lines: string[], first: number): number {
  const { start, end } = opening;
  let hadFrame = false;
  for (let at = first + 1; at < lines.length; at++) {
    const line = lines[at] ?? '';
    // A passing TAP test includes only its `---` block, since other indented lines may be the test's own output.
    if (!end && at === first + 1 && /^\s*ok /.test(lines[first] ?? '') && line.trim() !== '---') return at;
    if (
      end
        ? end.test(line) || start.test(line) || isCounts(line)
        : line !== '' && indentOf(line) <= indentOf(lines[first])
    )
      return at;
    if (opening === MOCHA_FAILURE && hadFrame && /^\S/.test(line)) return at;
    hadFrame ||= /^\s+at /.test(line);
  }
  return lines.length;
}
