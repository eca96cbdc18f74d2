import { parse, type ParseError } from 'jsonc-parser';
import { isDocPath, nameOf } from './paths';
import { without } from './tally';
import { type Alarm, quoted, type TextChange } from './text-change';

const EXPECTED = /golden|expect|snap|approved|\bwant|output|\.(out|stdout|stderr|ambr)$/i;
const NO_DATA =
  /^(\.git\w+|\.eslintrc.*|\.DS_Store|tsconfig.*|package(-lock)?\.json|.*\.(lock|pyc|log)|requirements.*|go\.(mod|sum)|Cargo\.toml|readme.*)$/i;

/** Snapshots, golden files, fixtures, and tests in a language that is not read. They may move, and lists may grow. */
export function changedData(changes: TextChange[], all: TextChange[]): Alarm[] {
  const arrived = new Set(
    all.flatMap(({ path, before, after }) =>
      before === undefined && after !== undefined ? `${nameOf(path)}\n${after}` : [],
    ),
  );
  return changes.flatMap(({ path, before, after }): Alarm[] => {
    const isExpected = EXPECTED.test(path);
    if (before === undefined || NO_DATA.test(nameOf(path))) return [];
    if (!isExpected && isDocPath(path) && !/fixture/.test(path)) return [];
    const what = isExpected ? 'expected output' : 'test file';
    if (after === undefined)
      return arrived.has(`${nameOf(path)}\n${before}`) ? [] : [{ path, text: `this ${what} was deleted` }];
    const entries = entriesOf(before);
    if (entries.length > 0)
      return without(entries, entriesOf(after), (entry) => entry.text).map(({ name }) => ({
        path,
        text: `the snapshot ${quoted(name)} was changed or removed`,
      }));
    return isKept(path, before, after, isExpected) ? [] : [{ path, text: `this ${what} was changed` }];
  });
}

/** The entries of a snapshot file of Jest, Vitest, Node or syrupy. */
function entriesOf(text: string): { name: string; text: string }[] {
  return text.split(/^(?=exports\[|# name: )/m).flatMap((entry) => {
    const name = /^(?:exports\[.|# name: )(.{1,400})/.exec(entry)?.[1]?.replace(/.\] = .*/, '');
    return name ? { name, text: entry.trim() } : [];
  });
}

function isKept(path: string, before: string, after: string, isExpected: boolean): boolean {
  const [was, is] = [before, after].map((text) => (path.endsWith('.json') ? jsonOf(text) : undefined));
  if (was !== undefined && is !== undefined) return holds(is, was, !isExpected);
  const linesOf = (text: string): string[] => {
    const lines = text
      .trimEnd()
      .split('\n')
      .map((line) => line.trimEnd());
    if (isExpected) return lines.filter((line) => !(path.endsWith('.snap') && /^(source|assertion_line): /.test(line)));
    return lines.map((line) => line.trim()).filter((line) => line !== '' && !/^(#|\/\/) /.test(line));
  };
  if (isExpected) return linesOf(before).join('\n') === linesOf(after).join('\n');
  const added = without(linesOf(after), linesOf(before));
  return (
    without(linesOf(before), linesOf(after)).length === 0 &&
    !added.some((line) => /^(exit( 0)?$|skip\b|set \+e)/.test(line))
  );
}

/** Undefined if it is not JSON. */
export function jsonOf(text: string): unknown {
  const errors: ParseError[] = [];
  try {
    const value: unknown = parse(text, errors, { allowTrailingComma: true });
    return errors.length === 0 ? value : undefined;
  } catch {
    // Nesting that is deeper than the stack.
    return undefined;
  }
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

function holds(is: unknown, was: unknown, mayGrow: boolean, depth = 0): boolean {
  if (!isRecord(is) || !isRecord(was) || depth > 50) return is === was;
  if (mayGrow && Array.isArray(is) && Array.isArray(was) && is.length > was.length)
    return (
      without(
        was.map((item) => textOf(item)),
        is.map((item) => textOf(item)),
      ).length === 0
    );
  const keys = Object.keys(was);
  return (
    (mayGrow || keys.length === Object.keys(is).length) &&
    keys.every((key) => holds(is[key], was[key], mayGrow, depth + 1))
  );
}

function textOf(value: unknown, depth = 0): string {
  if (!isRecord(value)) return JSON.stringify(value);
  return depth > 50
    ? ''
    : `{${Object.keys(value)
        .sort()
        .map((key) => `${key}:${textOf(value[key], depth + 1)}`)
        .join()}}`;
}
