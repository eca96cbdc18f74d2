import { indentOf } from '../text';
import { pathOf } from './failing-tests';

export type Outcome = 'passed' | 'failed' | 'skipped';

interface Named {
  name: string;
  outcome: Outcome;
}

/** Returns the tests that known test runners list as they run. One command may run several runners. */
export function namedTests(lines: string[]): Named[] {
  const readers = [tap, nodeSpec, mocha, jest, vitest, pytest, unittest, goTest, cargoTest, surefire];
  return readers.flatMap((read) => read(lines)).filter(({ name }) => name !== '');
}

function named(mark: string, ...parts: (string | undefined)[]): Named {
  const isPass = /^([✔✓√]|ok|PASS(ED)?|XPASS)$/.test(mark);
  const isSkip = /^([-﹣⚠○✎↓□]$|skip|ignored|xfail|expected failure)/i.test(mark);
  return { name: pathOf(...parts), outcome: isPass ? 'passed' : isSkip ? 'skipped' : 'failed' };
}

function tap(lines: string[]): Named[] {
  if (!lines.some((line) => /^(TAP version \d+|1\.\.\d+)$/.test(line))) return [];
  const suites: string[] = [];
  let detailsAt = -1;
  return lines.flatMap((line, index) => {
    const [text, indent] = [line.trimStart(), indentOf(line)];
    if (text === '---' && /^ *(not )?ok /.test(lines[index - 1] ?? '')) detailsAt = indent;
    else if (indent < detailsAt && text !== '') detailsAt = -1;
    if (detailsAt >= 0) return [];
    const depth = Math.floor(indent / 4);
    const suite = /^# Subtest: (.*)/.exec(text)?.[1];
    if (suite) suites.splice(depth, Infinity, suite);
    const [, mark, title = ''] = /^(ok|not ok) \d+(?: -)? ?(.*)/.exec(text) ?? [];
    if (!mark || lines.slice(index + 2, index + 4).some((detail) => detail.trim() === "type: 'suite'")) return [];
    const name = title.replace(/ # (TODO|SKIP|time=).*/i, '');
    return named(/ # (TODO|SKIP)/i.test(title) ? 'skip' : mark, ...suites.slice(0, depth), name);
  });
}

function nodeSpec(lines: string[]): Named[] {
  if (!lines.some((line) => /^ℹ tests \d+/.test(line))) return [];
  const suites: string[] = [];
  let isRepeat = false;
  return lines.flatMap((line, index) => {
    if (line === '✖ failing tests:') isRepeat = true;
    else if (/^[▶✔﹣]/.test(line)) isRepeat = false;
    if (isRepeat && (line === '✖ failing tests:' || lines[index - 1]?.startsWith('test at '))) return [];
    const depth = indentOf(line) / 2;
    const [, mark, rest = ''] = /^([▶✔✖﹣⚠]) (.*)/.exec(line.trimStart()) ?? [];
    if (!mark || depth > suites.length) return [];
    const [, title, note] = /^(.*) \([\d.]+ms\)( # .*)?$/.exec(rest) ?? /^(.*)( # (?:SKIP|TODO))$/.exec(rest) ?? [];
    if (title === undefined) {
      if (mark === '▶') suites.splice(depth, Infinity, rest);
      return [];
    }
    const closesSuite = suites.splice(depth)[0] === title;
    return closesSuite ? [] : named(note ? 'skip' : mark, ...suites, title);
  });
}

/** Mocha prints a suite as a plain indented line, so suites have to be told apart from what the tests print. */
function mocha(lines: string[]): Named[] {
  const runs: Named[][] = [];
  let tests: Named[] = [];
  let suites: string[] = [];
  let [isPrinted, failuresLeft] = [false, 0];
  for (const [index, line] of lines.entries()) {
    if (/^ {2}\d+ passing \(\w+\)$/.test(line)) {
      runs.push(tests);
      [tests, suites] = [[], []];
    }
    failuresLeft = Number(/^ {2}(\d+) failing$/.exec(line)?.[1] ?? failuresLeft);
    const depth = indentOf(line) / 2 - 1;
    if (depth < 0) isPrinted = /[{[(]$/.test(line);
    if (line.startsWith('> ') || /^ℹ tests|^Tests: /.test(line)) [tests, suites] = [[], []];
    if (!Number.isInteger(depth) || depth < 0 || depth > suites.length) continue;
    const [, mark, title = ''] = /^([✔✓√-]|\d+\)) (.*)/.exec(line.trimStart()) ?? [];
    if (failuresLeft > 0) failuresLeft -= depth === 0 && mark?.endsWith(')') ? 1 : 0;
    else if (mark && !/^"(before|after) (all|each)" hook/.test(title))
      tests.push(named(mark, ...suites.slice(0, depth), title.replace(/ \(\d+ms\)$/, '')));
    else if (
      !mark &&
      !isPrinted &&
      !/^ +at .*(:\d+|\))$/.test(line) &&
      (depth > 0 || !lines[index - 1] || suites.length === 0)
    )
      suites.splice(depth, Infinity, line);
  }
  return runs.flat();
}

/**
 * Jest lists single tests by default only while there is one file. Those are left out, or a second file would seem to
 * remove them.
 */
function jest(lines: string[]): Named[] {
  if (!lines.some((line) => /^Test Suites: /.test(line))) return [];
  const [files, tests]: [Named[], Named[]] = [[], []];
  const suites: string[] = [];
  let [file, isRepeat]: [string | undefined, boolean] = [undefined, false];
  for (const line of lines) {
    isRepeat = line === 'Summary of all failing tests' || (isRepeat && !line.startsWith('Test Suites: '));
    const [, result, path] = /^ ?(FAIL|PASS) {1,2}(\S.*?)(?: \([\d.]+ m?s.*\))?$/.exec(line) ?? [];
    if (result && !isRepeat) files.push(named(result, path));
    if (result || line === '') file = isRepeat ? undefined : path;
    if (result || !file) continue;
    const depth = Math.max(indentOf(line) / 2 - 1, 0);
    const [, mark, title = ''] = /^([✓√✕×○✎]) (?:(?<=[○✎] )(?:skipped|todo) )?(.*)/.exec(line.trimStart()) ?? [];
    if (mark) tests.push(named(mark, file, ...suites.slice(0, depth), title.replace(/ \([\d.]+ m?s\)$/, '')));
    else suites.splice(depth, Infinity, line);
  }
  return files.length > 1 ? [...files, ...tests] : files;
}

/** Vitest's default reporter lists a file's tests only if they are slow or one fails, so only the file is named. */
function vitest(lines: string[]): Named[] {
  if (!lines.some((line) => /^ Test Files {2}/.test(line))) return [];
  return lines.flatMap((line) => {
    const [, mark, rest = ''] = /^ ([✓❯×↓□]) (.*)/.exec(line) ?? [];
    const file = /^(.*) \(\d+ tests?\b[^)]*\)/.exec(rest)?.[1];
    if (!mark || !(file || (mark !== '❯' && rest.includes(' > ')))) return [];
    return named(mark, file ?? rest.replace(mark === '↓' ? /( \d+ms)?( \[.*\])?$/ : / \d+ms( \(retry x\d+\))?$/, ''));
  });
}

function pytest(lines: string[]): Named[] {
  const tests: Named[] = [];
  const marks = new Map<string, string>();
  let [file, isRunning] = ['', false];
  let open: string | undefined;
  for (const line of lines) {
    if (/^=+ .* =+$/.test(line)) [file, isRunning] = ['', line.includes('test session starts')];
    if (!isRunning) continue;
    const [, test, rest = line] = /^([^\s:]+::[^\s[]+(?:\[.*?\](?= |$))?)(?: <- \S+)?(?: (.*))?$/.exec(line) ?? [];
    const [, shared, onWorker] = /^\[gw\d+\] \[ *\d+%\] ([A-Z]+) (.*)/.exec(line) ?? [];
    // With -s, what a test prints comes between its name and its result.
    open = onWorker ?? test ?? open;
    const mark =
      shared ?? /(?:^| )(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)(?: \(.*)?(?: +\[[ \d%/]+\])?$/.exec(rest)?.[1];
    if (mark && open) tests.push(named(mark, open));
    if (mark) open = undefined;
    const [, path, dots] = /^(?:([^\s:]+\.\w+) )?([.FEsxXu,]+)(?: +\[[ \d%/]+\])?$/.exec(line) ?? [];
    file = path ?? /^([^\s:]+\.py)(?: |$)/.exec(line)?.[1] ?? file;
    if (file) marks.set(file, (marks.get(file) ?? '') + (dots ?? ''));
  }
  const markOf = (dots: string): string => (/[FE]/.test(dots) ? 'FAIL' : /^[sx]+$/.test(dots) ? 'skip' : 'ok');
  return [...tests, ...[...marks].map(([path, dots]) => named(markOf(dots), path))];
}

/** A docstring, or what a test prints, comes between its name and its result. */
function unittest(lines: string[]): Named[] {
  let open: string | undefined;
  return lines.flatMap((line) => {
    const [, method, owner] = /^ {0,2}(\w+) \(([\w.]+)\)(?: |$)/.exec(line) ?? [];
    if (owner && !line.startsWith(' ')) open = owner.endsWith(`.${method}`) ? owner : `${owner}.${method}`;
    const mark = /(?:^| \.\.\. )(ok|FAIL|ERROR|skipped ['"].*|expected failure|unexpected success)$/.exec(line)?.[1];
    if (!mark || !open || (line.startsWith(' ') && mark.startsWith('skip'))) return [];
    const test = named(mark, open);
    open = undefined;
    return /^unittest\.loader\.|\.(setUp|tearDown)(Class|Module)$/.test(test.name) ? [] : test;
  });
}

/** Lists packages and, with -v, their tests, which Go prints before the package's name. */
function goTest(lines: string[]): Named[] {
  const isVerbose = lines.some((line) => line.startsWith('=== RUN '));
  let tests: RegExpExecArray[] = [];
  return lines.flatMap((line) => {
    const test = /--- (PASS|FAIL|SKIP): (\S+) \(/.exec(line);
    if (test && isVerbose) tests.push(test);
    const [, mark, name] = /^(ok|FAIL) *\t(\S+)/.exec(line) ?? [];
    if (!mark) return [];
    const inside = tests.map(([, result = '', title]) => named(result, name, title));
    tests = [];
    return [named(line.endsWith('[no tests to run]') ? 'skip' : mark, name), ...inside];
  });
}

function cargoTest(lines: string[]): Named[] {
  let [target, open]: (string | undefined)[] = [];
  return lines.flatMap((line) => {
    target = /^ +(?:Running (?:unittests )?|Doc-tests )(\S+)/.exec(line)?.[1] ?? target;
    const [, title, rest = line] = /^test (.+?) \.\.\.(?: (.*))?$/.exec(line) ?? [];
    open = title?.replace(/ \(line \d+\)| - (should panic|compile( fail)?)$/g, '') ?? open;
    const mark = /^(ok$|FAILED|ignored)/.exec(rest)?.[1];
    if (!mark || !open) return [];
    const test = named(mark, target, open);
    open = undefined;
    return test;
  });
}

function surefire(lines: string[]): Named[] {
  let running: string | undefined;
  return lines.flatMap((line) => {
    running = /^(?:\[INFO\] )?Running (.+)/.exec(line)?.[1] ?? running;
    const [, all, skipped] = /Tests run: (\d+), .*Skipped: (\d+), Time elapsed/.exec(line) ?? [];
    if (!all) return [];
    const mark = line.includes('<<<') ? 'FAIL' : all === skipped && all !== '0' ? 'skip' : 'ok';
    return named(mark, / -+ in (.+)$/.exec(line)?.[1] ?? running);
  });
}
