import type { LineComment } from '../../domain/review';

/** Where a comment's line is now, after the owner's edits: the nearest that says the same, or else where it was. */
export function lineNow(text: string, { line, code }: Pick<LineComment, 'line' | 'code'>): number {
  const lines = text.split(/\r?\n/);
  const same = lines.flatMap((each, index) => (each === code ? [index + 1] : []));
  const [nearest] = same.sort((a, b) => Math.abs(a - line) - Math.abs(b - line));
  return nearest ?? Math.min(line, lines.length);
}
