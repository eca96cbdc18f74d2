import { indentOf } from '../text';

const UNFINISHED = 'The test run did not finish';

/** Returns the failed tests and test files in the output of known test runners. One command may run several runners. */
export function failingTests(lines: string[]): string[] {
  return [tap, nodeSpec, mocha, jest, vitest, pytest, unittest, goTest, cargoTest, surefire].flatMap((read) =>
    read(lines),
  );
}

function tap(lines: string[]): string[] {
  const failed: string[] = [];
  const suites: string[] = [];
  for (const [index, line] of lines.entries()) {
    const depth = Math.floor(indentOf(line) / 4);
    const suite = /^# Subtest: (.*)/.exec(line.trimStart())?.[1];
    if (suite) suites.splice(depth, Infinity, suite);
    const name = /^not ok \d+(?: -)? ?(.*)/.exec(line.trimStart())?.[1];
    if (name === undefined || / # (TODO|SKIP)/i.test(name)) continue;
    const details = lines[index + 1]?.trim() === '---' ? lines.slice(index + 2, index + 6).join('\n') : '';
    if (details.includes("failureType: 'subtestsFailed'")) continue;
    const file = /location: '(.*):\d+:\d+'/.exec(details)?.[1];
    failed.push(pathOf(file === name ? undefined : file, ...suites.slice(0, depth), name.replace(/ # time=.*/, '')));
  }
  return withEnd(failed, lines, /^1\.\.\d+/);
}

function nodeSpec(lines: string[]): string[] {
  if (!lines.some((line) => /^ℹ tests \d+|^▶ |^✖ .*\d(ms)\)$/.test(line))) return [];
  const summary = lines.indexOf('✖ failing tests:');
  const failed = lines.slice(summary + 1).flatMap((line, index) => {
    const name = /^✖ (.*) \([\d.]+ms\)$/.exec(line.trimStart())?.[1];
    const file = /^test at (.*):\d+:\d+$/.exec(lines[summary + index] ?? '')?.[1];
    return name ? [pathOf(file, file && name.endsWith(file) ? undefined : name)] : [];
  });
  return withEnd(failed, lines, /^ℹ tests \d+/);
}

/** After "3 failing", mocha prints each test's suites and name on separate lines, and ends the last with a colon. */
function mocha(lines: string[]): string[] {
  const failed: string[] = [];
  let [next, last] = [1, 0];
  for (const [index, line] of lines.entries()) {
    const count = /^ {2}(\d+) failing$/.exec(line)?.[1];
    if (count) [next, last] = [1, Number(count)];
    const [, number, first = ''] = /^ {2}(\d+)\) (.*)/.exec(line) ?? [];
    if (Number(number) < next || !(Number(number) <= last)) continue;
    const titles = [first, ...lines.slice(index + 1, index + 20)];
    const end = titles.findIndex(
      (title, at) => title.endsWith(':') && !titles[at + 1]?.startsWith(' '.repeat(7 + 2 * at)),
    );
    failed.push(pathOf(...titles.slice(0, Math.max(end, 0) + 1)).replace(/:$/, ''));
    next = Number(number) + 1;
  }
  return failed;
}

function jest(lines: string[]): string[] {
  const failed: string[] = [];
  let file: string | undefined;
  // A long run repeats its failures at the end.
  for (const line of lines.slice(lines.indexOf('Summary of all failing tests') + 1)) {
    file = /^ ?(?:FAIL|PASS) {1,2}(\S.*?)(?: \([\d.]+ m?s.*\))?$/.exec(line)?.[1] ?? file;
    const name = /^ {2}● (.*)/.exec(line)?.[1];
    if (file && name && name !== 'Console') failed.push(pathOf(file, name.replaceAll(' › ', ' > ')));
  }
  return withEnd(failed, lines, /^Tests: /);
}

function vitest(lines: string[]): string[] {
  const start = lines.findIndex((line) => /^⎯+ (Failed (Tests|Suites)|Unhandled Errors)/.test(line));
  if (start < 0) return [];
  return lines.slice(start).flatMap((line, index) => {
    if (/^⎯+ (Unhandled Rejection|Uncaught Exception|Unhandled Error) /.test(line))
      return `Unhandled: ${lines[start + index + 1]}`;
    return /^ FAIL {2}(.*)/.exec(line)?.[1]?.replace(/ \[ .* \]$/, ' > failed to load') ?? [];
  });
}

function pytest(lines: string[]): string[] {
  const summary = lines.findIndex((line) => /^=+ short test summary info =+$/.test(line));
  const named = (summary < 0 ? [] : lines.slice(summary)).flatMap((line) => {
    const [, outcome, test] =
      /^(FAILED|ERROR|SUBFAIL\w*(?:[([].*?[)\]])?) ([^\s[]+(?:\[.*?\](?= - |$))?)/.exec(line) ?? [];
    return test ? [outcome?.startsWith('SUB') ? `${test} ${outcome}` : test] : [];
  });
  const start = lines.findIndex((line) => /^=+ (FAILURES|ERRORS) =+$/.test(line));
  if (named.length > 0 || start < 0) return named;
  return lines.slice(start).flatMap((line) => /^_+ ([^\s_].*) _+$/.exec(line)?.[1] ?? []);
}

function unittest(lines: string[]): string[] {
  return lines.flatMap((line, index) =>
    /^={20,}$/.test(lines[index - 1] ?? '') ? (/^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (.*)/.exec(line)?.[1] ?? []) : [],
  );
}

/** Go prints a package's name after its tests. A failed package with no failed test did not build, or ended early. */
function goTest(lines: string[]): string[] {
  const failed: string[][] = [];
  let tests: string[] = [];
  for (const line of lines) {
    const test = /^--- FAIL: (\S+)/.exec(line.trimStart())?.[1];
    if (test) tests.push(test);
    const [, name, cause = 'failed'] = /^FAIL\t(\S+)(?: \[(.*)\])?/.exec(line) ?? [];
    if (!name) continue;
    failed.push((tests.length > 0 ? tests : [cause]).map((one) => pathOf(name, one)));
    tests = [];
  }
  return [...failed.flat(), ...tests];
}

function cargoTest(lines: string[]): string[] {
  const failed: string[] = [];
  let target: string | undefined;
  let isInList = false;
  for (const line of lines) {
    target = /^ +(?:Running (?:unittests )?|Doc-tests )(\S+)/.exec(line)?.[1] ?? target;
    isInList = line === 'failures:' || (isInList && /^ {4}\S/.test(line));
    if (isInList && line !== 'failures:') failed.push(pathOf(target, line.replace(/ \(line \d+\)/, '')));
  }
  return lines.some((line) => line.startsWith('test result: FAILED')) ? failed : [];
}

function surefire(lines: string[]): string[] {
  return lines
    .filter((line) => /<<< (FAILURE|ERROR)!$/.test(line) && !line.includes('Tests run:'))
    .map((line) =>
      (line.split('Time elapsed')[0] ?? '')
        .replace(/^\[ERROR\] /, '')
        .trim()
        .replace(/ --$/, ''),
    );
}

/** Adds a fault if the run's final line is missing, since the tests that never ran are not among the failures. */
function withEnd(failed: string[], lines: string[], end: RegExp): string[] {
  return failed.length === 0 || lines.some((line) => end.test(line)) ? failed : [...failed, UNFINISHED];
}

export function pathOf(...parts: (string | undefined)[]): string {
  return parts.flatMap((part) => part?.trim() || []).join(' > ');
}
