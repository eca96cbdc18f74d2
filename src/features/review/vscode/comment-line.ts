import type { LineComment } from '../schema/review';

/** Where a comment's first line is now, after the owner's edits: the nearest that says the same, or else where it was. */
export function lineNow(text: string, { line, code }: Pick<LineComment, 'line' | 'code'>): number {
  const lines = text.split(/\r?\n/);
  const first = code?.split(/\r?\n/)[0];
  const same = lines.flatMap((each, index) => (each === first ? [index + 1] : []));
  const [nearest] = same.sort((a, b) => Math.abs(a - line) - Math.abs(b - line));
  return nearest ?? Math.min(line, lines.length);
}

/** The lines of a comment whose first line has moved to `now`. */
export function movedTo(
  now: number,
  { line, endLine }: Pick<LineComment, 'line' | 'endLine'>,
): Pick<LineComment, 'line' | 'endLine'> {
  return { line: now, endLine: endLine && endLine + now - line };
}
