import { withoutColour } from '../decode-text';
import { digestOf } from '../text';
import { failingTests } from './failing-tests';

const MAX_FAULTS = 2000;
const MAX_FAULT_LENGTH = 240;
const MAX_LINE_LENGTH = 1000;

/** Lines that say nothing of their own, or that change when a neighbour is edited or a fault is mended. */
const NOISE = [
  /^[^\p{L}]*$|^\[ERROR\]( *$| (-> )?\[Help| To see | Re-run | For more )|^\[WARNING\] .*platform encoding/u,
  /^\s+at .*(:\d+|\))( \{)?$|^\s+File ".*", line \d+|^node:internal|^Node\.js v/,
  /^[\s>❯\d]*[|│]|^\s*(-->|:::|= (note|help))|^\s*(help|note|warning: build failed)\b/,
  /^\s*(✓|✔|PASS(ED)?\b|ok\s|\?\s|\[INFO\]|> |\$ |npm (notice|warn))|\s(ok|PASSED)\s*(\[.*\])?$/,
  /^\s*(Compiling|Checking|Download(ing|ed)|Finished|Updating|Locking|Blocking|Building|go: downloading)\b|^\[ *\d+%\]/,
  /\b\d+ (previous )?(problems?|errors?|warnings?|issues?|files?|fixable|violations?)\b|^For more information|^Some errors have/i,
];

/** Faults beside failing tests: what a compiler or linter says, and what ends a run early. */
const BREAKAGE = [
  /^\S+\.\w+(:\d+:\d+:|\(\d+,\d+\):|:\d+:\d+ - error|:\d+: error)|^\S+: \d+:\d+\s+error\s|^\[ERROR\] \S+:\[\d+,\d+\]/,
  /^error(\[E\d+\]|: could not compile)|^\s*process didn't exit successfully.*\(signal|^(panic|fatal error):/,
  /^(Fatal Python error|INTERNALERROR> \w+Error|FATAL ERROR)|Segmentation fault|^\[ERROR\].*forked VM terminated/,
  /^(# |E)?\s*(Error( \[\w+\])?: )?Cannot find (module|package) |^(E\s+)?(ModuleNotFoundError|ImportError): /,
  /^(# )?(Error|Warning): .*generated asynchronous activity|^(Jest: |ERROR: Coverage|FAIL Required test coverage)/,
];

/**
 * A sorted fingerprint of what is wrong in a failed command's output. An entry that an earlier run of the same command
 * lacks is a new fault, so entries hold nothing that differs from run to run or from folder to folder.
 */
export function faultsIn(output: string): string[] {
  const lines = linesOf(output);
  const tests = failingTests(lines).map(steady);
  const said = withFiles(lines).filter((line) =>
    tests.length > 0 ? isBreakage(line) : !NOISE.some((kind) => kind.test(line)) || isLocated(line),
  );
  const faults = counted([...tests, ...said.map((line) => withoutNumbers(steady(line)))].map(shortened)).sort();
  if (faults.length <= MAX_FAULTS) return faults;
  // The digest makes any change among those left out look new, rather than hide one that is.
  const rest = faults.splice(MAX_FAULTS - 1);
  return [...faults, `and ${rest.length} more (${digestOf(rest.join('\n'))})`].sort();
}

export function linesOf(output: string): string[] {
  return withoutColour(output)
    .split(/\r\n|[\r\n]/)
    .map((line) => line.slice(0, MAX_LINE_LENGTH).trimEnd());
}

export function isBreakage(line: string): boolean {
  return BREAKAGE.some((kind) => kind.test(line));
}

function isLocated(line: string): boolean {
  return /^\S+\.\w+(: ?\d+|\(\d+,)/.test(line);
}

/** ESLint names a file once above its faults, and rustc and ruff name it below each. */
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

/** The starting tree may be checked out elsewhere, so of an absolute path only the file's name is kept. */
export function steady(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/\d{4}-\d\d-\d\d[T ]\d\d[:_]\d\d[:_]\d\d([.,_]\d+)?(Z|[+-]\d\d:?\d\d)?/g, '<time>')
    .replace(/(?<![^\s'"`([=])(?:file:\/\/)?(?:[A-Za-z]:)?[/\\][^\s'"`()[\]:,]+/g, steadyPath)
    .replace(/\b(0x[\da-f]{6,}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{12,})\b/gi, '<id>')
    .trim();
}

function steadyPath(path: string): string {
  const parts = path.split(/[/\\]+/);
  const name = parts.at(-1) ?? '';
  const isFile = /\.[a-z]\w*\.?$/i.test(name);
  const temp = /^(file:\/\/)?(\/private)?\/(tmp|var\/(tmp|folders))\/|\\Temp\\/i.test(path);
  if (temp && (!isFile || /^(tmp|temp|t)$/i.test(parts.at(-2) ?? '') || /^tmp/.test(name))) return '<path>';
  if (isFile) return name;
  // A route such as /api/orders in a test's name is no place on the disk.
  return /^([A-Za-z]:|\/(home|Users|root|var|opt|mnt|srv|work\w*)\/)/.test(path) || /\/target\//.test(path)
    ? '<path>'
    : path;
}

/** Digits inside a word, as in TS2304 or v2.js, are part of a name. */
function withoutNumbers(text: string): string {
  return text.replace(
    /(?<![\w-])(\d+(\.\d+)?\s?(ms|µs|ns|s|m|h|sec|seconds?|minutes?)\b\s?)+|(?<!\w)\d+(\.\d+)*(?!\w)/g,
    'N',
  );
}

function shortened(fault: string): string {
  return fault.length <= MAX_FAULT_LENGTH ? fault : `${fault.slice(0, MAX_FAULT_LENGTH - 12)}… (${digestOf(fault)})`;
}

/** Each repeat is an entry of its own, so that one more is new and one fewer is not. */
function counted(faults: string[]): string[] {
  const counts = new Map<string, number>();
  return faults.map((fault) => {
    const count = (counts.get(fault) ?? 0) + 1;
    counts.set(fault, count);
    return count === 1 ? fault : `${fault} (#${count})`;
  });
}
