import type { LineComment } from '../schema/review';

/** Finds a comment's first line after the owner's edits: the nearest line with the same text, or else the old line. */
export function currentLine(text: string, { line, code }: Pick<LineComment, 'line' | 'code'>): number {
  const lines = text.split(/\r?\n/);
  const first = code?.split(/\r?\n/)[0];
  const same = lines.flatMap((each, index) => (each === first ? [index + 1] : []));
  const [nearest] = same.sort((a, b) => Math.abs(a - line) - Math.abs(b - line));
  return nearest ?? Math.min(line, lines.length);
}

/** Returns a comment's line range, shifted so that it starts at `now`. */
export function movedTo(
  now: number,
  { line, endLine }: Pick<LineComment, 'line' | 'endLine'>,
): Pick<LineComment, 'line' | 'endLine'> {
  return { line: now, endLine: endLine && endLine + now - line };
}
