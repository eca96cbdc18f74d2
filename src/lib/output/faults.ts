import { withoutColour } from '../decode-text';
import { digestOf } from '../text';
import { failingTests } from './failing-tests';

const MAX_FAULTS = 2000;
const MAX_FAULT_LENGTH = 240;
const MAX_LINE_LENGTH = 1000;

/** Lines that carry no information, or that change when nearby code is edited or another fault is fixed. */
const NOISE = [
  /^[^\p{L}]*$|^\[ERROR\]( *$| (-> )?\[Help| To see | Re-run | For more )|^\[WARNING\] .*platform encoding/u,
  /^\s+at .*(:\d+|\))( \{)?$|^\s+File ".*", line \d+|^node:internal|^Node\.js v/,
  /^[\s>❯\d]*[|│]|^\s*(-->|:::|= (note|help))|^\s*(help|note|warning: build failed)\b/,
  /^\s*(✓|✔|PASS(ED)?\b|ok\s|\?\s|\[INFO\]|> |\$ |npm (notice|warn))|\s(ok|PASSED)\s*(\[.*\])?$/,
  /^\s*(Compiling|Checking|Download(ing|ed)|Finished|Updating|Locking|Blocking|Building|go: downloading)\b|^\[ *\d+%\]/,
  /\b\d+ (previous )?(problems?|errors?|warnings?|issues?|files?|fixable|violations?)\b|^For more information|^Some errors have/i,
];

/** Faults other than failing tests: compiler and linter errors, and crashes that end a run early. */
const BUILD_ERROR_OR_CRASH = [
  /^\S+\.\w+(:\d+:\d+:|\(\d+,\d+\):|:\d+:\d+ - error|:\d+: error)|^\S+: \d+:\d+\s+error\s|^\[ERROR\] \S+:\[\d+,\d+\]/,
  /^error(\[E\d+\]|: could not compile)|^\s*process didn't exit successfully.*\(signal|^(panic|fatal error):/,
  /^(Fatal Python error|INTERNALERROR> \w+Error|FATAL ERROR)|Segmentation fault|^\[ERROR\].*forked VM terminated/,
  /^(# |E)?\s*(Error( \[\w+\])?: )?Cannot find (module|package) |^(E\s+)?(ModuleNotFoundError|ImportError): /,
  /^(# )?(Error|Warning): .*generated asynchronous activity|^(Jest: |ERROR: Coverage|FAIL Required test coverage)/,
];

/**
 * Returns a sorted list of the faults in a failed command's output. An entry that an earlier run of the command lacks
 * counts as a new fault, so entries contain nothing that varies between runs or checkouts.
 */
export function faultsIn(output: string): string[] {
  const lines = linesOf(output);
  const tests = failingTests(lines).map(normalized);
  const messages = withFiles(lines).filter((line) =>
    tests.length > 0 ? isBuildErrorOrCrash(line) : !NOISE.some((kind) => kind.test(line)) || isLocated(line),
  );
  const faults = counted([...tests, ...messages.map((line) => withoutNumbers(normalized(line)))].map(shortened)).sort();
  if (faults.length <= MAX_FAULTS) return faults;
  // The digest makes any change among the omitted faults look new, so that a new one cannot be hidden.
  const rest = faults.splice(MAX_FAULTS - 1);
  return [...faults, `and ${rest.length} more (${digestOf(rest.join('\n'))})`].sort();
}

export function linesOf(output: string): string[] {
  return withoutColour(output)
    .split(/\r\n|[\r\n]/)
    .map((line) => line.slice(0, MAX_LINE_LENGTH).trimEnd());
}

export function isBuildErrorOrCrash(line: string): boolean {
  return BUILD_ERROR_OR_CRASH.some((kind) => kind.test(line));
}

function isLocated(line: string): boolean {
  return /^\S+\.\w+(: ?\d+|\(\d+,)/.test(line);
}

/** Adds the file's name to each fault's line. ESLint prints it once above its faults, rustc and ruff below each. */
function withFiles(lines: string[]): string[] {
  let file = '';
  return lines.map((line, index) => {
    const next = lines[index + 1] ?? '';
    const isListed = (text: string): boolean => /^\s+\d+:\d+\s/.test(text);
    if (isListed(line)) return `${file}: ${line.trim()}`;
    if (isListed(next) && /^\S/.test(line)) {
      file = line;
      return '';
    }
    const below = /^\s*--> (\S+)/.exec(next)?.[1];
    return below ? `${line} in ${below}` : line;
  });
}

/**
 * Replaces what varies between runs: times, ids and absolute paths. Of a file's path only the name is kept, since the
 * starting tree may be checked out elsewhere.
 */
export function normalized(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/\d{4}-\d\d-\d\d[T ]\d\d[:_]\d\d[:_]\d\d([.,_]\d+)?(Z|[+-]\d\d:?\d\d)?/g, '<time>')
    .replace(/(?<![^\s'"`([=])(?:file:\/\/)?(?:[A-Za-z]:)?[/\\][^\s'"`()[\]:,]+/g, normalizedPath)
    .replace(/\b(0x[\da-f]{6,}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{12,})\b/gi, '<id>')
    .trim();
}

function normalizedPath(path: string): string {
  const parts = path.split(/[/\\]+/);
  const name = parts.at(-1) ?? '';
  const isFile = /\.[a-z]\w*\.?$/i.test(name);
  const temp = /^(file:\/\/)?(\/private)?\/(tmp|var\/(tmp|folders))\/|\\Temp\\/i.test(path);
  if (temp && (!isFile || /^(tmp|temp|t)$/i.test(parts.at(-2) ?? '') || /^tmp/.test(name))) return '<path>';
  if (isFile) return name;
  // Other paths are kept, because one such as /api/orders in a test's name is a route and not a file.
  return /^([A-Za-z]:|\/(home|Users|root|var|opt|mnt|srv|work\w*)\/)/.test(path) || /\/target\//.test(path)
    ? '<path>'
    : path;
}

/** Replaces numbers and durations with N. Digits inside a word, as in TS2304 or v2.js, are kept. */
function withoutNumbers(text: string): string {
  return text.replace(
    /(?<![\w-])(\d+(\.\d+)?\s?(ms|µs|ns|s|m|h|sec|seconds?|minutes?)\b\s?)+|(?<!\w)\d+(\.\d+)*(?!\w)/g,
    'N',
  );
}

function shortened(fault: string): string {
  return fault.length <= MAX_FAULT_LENGTH ? fault : `${fault.slice(0, MAX_FAULT_LENGTH - 12)}… (${digestOf(fault)})`;
}

/** Numbers repeated faults, so that one more occurrence counts as new and one fewer does not. */
function counted(faults: string[]): string[] {
  const counts = new Map<string, number>();
  return faults.map((fault) => {
    const count = (counts.get(fault) ?? 0) + 1;
    counts.set(fault, count);
    return count === 1 ? fault : `${fault} (#${count})`;
  });
}
