import { aroundError, distinct, severityOf } from './error-lines';
import { failingTests } from './failing-tests';
import { isBuildErrorOrCrash, linesOf } from './faults';
import { isCounts, type Passage, passagesOf } from './passages';

const MAX_LINE = 300;
/** How many failures are shown before the others' names, how many get their errors shown, and how many are named. */
const [FIRST_FAILURES, MAX_FAILURES, MAX_NAMES] = [4, 20, 60];

const FRAME = /^[#\s]*(?:at |❯ |File ")|^\t\S+:\d+|^\s+\S.* \(?\S+:\d+:\d+\)?$|^\S+\.py:\d+:/;
const LIBRARY =
  /\bnode:|node_modules|<anonymous>\)$|site-packages|\/lib\/python\d|\/rustc\/|\/src\/(?:testing|runtime|reflect)\/|\bat (?:java|jdk|sun|org\.junit|junit|org\.apache\.maven|org\.opentest4j)\./;
/** Matches lines that show how a result differs from the expected one, and the source line that failed. */
const DIFFERENCE =
  /^\s*(?:[-+>] |[-+]\S|E {2}|Caused by|(?:expected|received|actual|left|right|got|want|error|signal)\b.*:)/i;
const NOISE = [
  /^\s*(?:(?:duration_ms|failureType|type|generatedMessage|operator|stack|stack backtrace):|signal: ~|code: 'ERR_(?:ASSERTION|TEST_FAILURE)')/,
  /^[-\s_.^~|?]*$|^E[\s?^+-]*$|^ {2,}\d+ *\||^note: (?:Some details|run with)|^\s*\.\.\. \d+ more$|^Node\.js v/,
  /^\s+\d+: \S+::|^\s+\d+: <|^(?:created by |goroutine \d)|^[\w./*()-]+\((?:[{0.].*)?\)$/,
  /^\s*(?:• |Jest failed to parse|Out of the box Jest|By default "node_modules"|https:\/\/jestjs)/,
];

/**
 * Shortens a test run's output to its counts and failures, or returns undefined for other output. The most useful lines
 * are kept, in their original order, and "…" marks where a line that may matter was left out.
 */
export function testDigest(output: string, limit: number): string | undefined {
  const lines = linesOf(output);
  const goCounts = goCountsOf(lines);
  if (!goCounts && !lines.some(isCounts) && failingTests(lines).length === 0) return undefined;
  const passages = withoutRepeats(passagesOf(lines), lines);

  const textOf = (at: number): string => aroundError(lines[at] ?? '', MAX_LINE);
  const kept = new Set<number>();
  let room = limit - goCounts.length;
  for (const at of byImportance(passages, lines)) {
    const cost = textOf(at).length + '\n…\n'.length;
    if (kept.has(at) || cost > room) continue;
    kept.add(at);
    room -= cost;
  }
  const relevant = passages
    .flatMap((passage) => (passage.kind === 'routine' ? [] : passage.lines))
    .filter((at) => kept.has(at) || !isNoise(lines[at]));
  const shown = relevant.flatMap((at, index) =>
    kept.has(at) ? textOf(at) : kept.has(relevant[index - 1] ?? -1) ? '…' : [],
  );
  return [...shown, goCounts].join('\n').trimEnd();
}

function byImportance(passages: Passage[], lines: string[]): number[] {
  const text = (at: number): string => lines[at] ?? '';
  const linesOfKind = (kind: Passage['kind']): number[] =>
    passages.filter((passage) => passage.kind === kind).flatMap((passage) => passage.lines);
  const failures = passages.filter(({ kind }) => kind === 'failure').map((passage) => passage.lines);
  const isBroken = (at: number): boolean => isBuildErrorOrCrash(text(at));
  const crashes = failures.filter((failure) => failure.some(isBroken)).slice(0, 2);
  const explained = [...new Set([...crashes, ...failures])].filter(({ length }) => length > 1).slice(0, MAX_FAILURES);
  const [first, later] = [explained.slice(0, FIRST_FAILURES), explained.slice(FIRST_FAILURES)];
  const counts = linesOfKind('counts');
  const unknown = linesOfKind('printed');
  const isPrinted = new Set(unknown);
  const printed = distinct(
    unknown.filter((at) => !isNoise(text(at)) && !FRAME.test(text(at))),
    text,
  );
  const errors = (severity: number): number[] =>
    ends(
      printed.filter((at) => severityOf(text(at)) === severity),
      8,
      4,
    );
  // Node prints a crash's location above its message, and most other tools print it below.
  const around = (at: number): number[] =>
    [1, 2, -1, -2, -3, -4]
      .map((step) => at + step)
      .filter((near) => isPrinted.has(near) && !isNoise(text(near)) && (near > at || /^[#\s]*\w*Error/.test(text(at))));
  // Jest and Node name the file, and cargo the test, on a line above the failure.
  const titles = unknown.filter((at) => /^ ?FAIL |^test at |^---- .* ----$/.test(text(at)));
  const lastReported = Math.max(counts.at(-1) ?? 0, failures.at(-1)?.at(-1) ?? 0);
  const severe = errors(2);
  return [
    ...counts.slice(-8),
    ...distinct([...unknown, ...failures.flat()].filter(isBroken), text).slice(0, 5),
    ...severe.slice(0, 2),
    ...first.flatMap((failure) => keyLinesOf(failure, lines, 1)),
    ...severe,
    ...failures.slice(0, MAX_NAMES).flatMap((failure) => nameOf(failure, lines)),
    ...first.flatMap((failure) => keyLinesOf(failure, lines, 3)),
    ...titles.slice(0, MAX_FAILURES),
    ...severe.flatMap(around),
    ...counts.slice(-30),
    ...later.flatMap((failure) => keyLinesOf(failure, lines, 2)),
    ...errors(1),
    ...ends(
      printed.filter((at) => at < lastReported),
      8,
      8,
    ),
    // Output after the tests comes from another tool, such as a linter or a coverage report.
    ...ends(
      unknown.filter((at) => at > lastReported),
      60,
      20,
    ),
  ];
}

/** Returns the lines with a failure's name. Mocha puts each suite on its own line, and ends the test's with a colon. */
function nameOf(failure: number[], lines: string[]): number[] {
  const last = /^ {2}\d+\) /.test(lines[failure[0] ?? 0] ?? '')
    ? failure.findIndex((at) => lines[at]?.endsWith(':'))
    : 0;
  return failure.slice(0, Math.max(last, 0) + 1);
}

/**
 * Picks a failure's name, message, differences and stack frames in the project. A greater `depth` keeps more of each.
 */
function keyLinesOf(failure: number[], lines: string[], depth: number): number[] {
  const name = nameOf(failure, lines);
  const body = failure.slice(name.length);
  const kindOf = (line = ''): string =>
    isNoise(line)
      ? 'clutter'
      : DIFFERENCE.test(line) || severityOf(line) === 2
        ? 'difference'
        : FRAME.test(line)
          ? 'frame'
          : 'message';
  const kinds = body.map((at) => kindOf(lines[at]));
  const those = (kind: string): number[] => body.filter((_, index) => kinds[index] === kind);
  return [
    ...name,
    ...ends(those('difference'), 4 * depth, depth),
    ...ends(those('message'), 1 + 2 * depth, depth),
    ...ends(those('frame'), depth, depth - 1),
  ];
}

function isNoise(line = ''): boolean {
  return (
    NOISE.some((kind) => kind.test(line)) || (LIBRARY.test(line) && (FRAME.test(line) || /^[#\s]*node:/.test(line)))
  );
}

/** Drops duplicates: Node and jest report each failure twice, and Node also reports each suite that contains one. */
function withoutRepeats(passages: Passage[], lines: string[]): Passage[] {
  const textOf = (passage: Passage): string => passage.lines.map((at) => lines[at]?.trim()).join('\n');
  const last = new Map(passages.filter(({ kind }) => kind === 'failure').map((passage) => [textOf(passage), passage]));
  return passages.filter(
    (passage) =>
      passage.kind !== 'failure' ||
      (last.get(textOf(passage)) === passage && !textOf(passage).includes("'subtestsFailed'")),
  );
}

/** Builds a summary line for Go, the only supported test runner that prints none. */
function goCountsOf(lines: string[]): string {
  const count = (kind: RegExp): number => lines.filter((line) => kind.test(line)).length;
  const [passed, failed, passedTests] = [count(/^ok +\t/), count(/^FAIL\t/), count(/^\s*--- PASS: /)];
  const tests = `${passedTests > 0 ? `${passedTests} passed, ` : ''}${count(/^\s*--- FAIL: /)} failed`;
  return passed + failed > 0 ? `Packages: ${passed} passed, ${failed} failed. Tests: ${tests}.` : '';
}

function ends(items: number[], first: number, last: number): number[] {
  return items.filter((_, at) => at < first || at >= items.length - last);
}
