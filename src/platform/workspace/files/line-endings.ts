import { diffArrays } from 'diff';

const ENDING = /\r?\n/g;

/** Beyond this many changed lines, finding the unchanged ones takes too long, and lines are paired by position. */
const MAX_CHANGED_LINES = 1000;

export function withLf(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

/**
 * Gives `replacement` the line endings of `original`. An unchanged line keeps its ending, a changed line takes that of
 * the line it replaces, and an added line takes that of the previous line.
 */
export function withEndingsOf(original: string, replacement: string, otherwise: string): string {
  const endings: string[] = original.match(ENDING) ?? [];
  const lines = replacement.split(ENDING);
  if (new Set(endings).size < 2) return lines.join(endings[0] ?? otherwise);

  const origins = originsOf(original.split(ENDING), lines);
  const endingOf = (index: number): string => endings[Math.min(origins[index] ?? index, endings.length - 1)] ?? '';
  return lines.map((line, index) => (index < lines.length - 1 ? line + endingOf(index) : line)).join('');
}

/** Returns the ending of the line at `offset` or, if that line has none, of the previous line. */
export function endingAt(text: string, offset: number): string {
  const next = text.indexOf('\n', offset);
  return text[(next === -1 ? text.lastIndexOf('\n') : next) - 1] === '\r' ? '\r\n' : '\n';
}

/** Converts an offset in `withLf(text)` to the matching offset in `text`. */
export function offsetIn(text: string, lfOffset: number): number {
  let offset = lfOffset;
  for (let at = text.indexOf('\r\n'); at !== -1 && at < offset; at = text.indexOf('\r\n', at + 2)) offset++;
  return offset;
}

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at !== -1 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

export function linesOf(text: string): string[] {
  const lines = text.split(ENDING);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

/** Returns, for each new line, the index of the old line whose ending it inherits. */
function originsOf(before: string[], after: string[]): number[] {
  const origins: number[] = [];
  let passed = 0;
  let replaced = 0;
  for (const { added, removed, count } of diffArrays(before, after, { maxEditLength: MAX_CHANGED_LINES }) ?? []) {
    for (let index = 0; index < count && !removed; index++) {
      origins.push(added ? Math.max(0, Math.min(passed - replaced + index, passed - 1)) : passed + index);
    }
    if (!added) passed += count;
    replaced = removed ? count : 0;
  }
  return origins;
}
