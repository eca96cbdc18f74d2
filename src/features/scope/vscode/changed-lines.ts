import { diffArrays } from 'diff';

const DIFF_TIMEOUT_MS = 200;

/** A range of lines, counted from 0, with both ends included. */
export interface Lines {
  first: number;
  last: number;
}

/** Returns the ranges in which `after` differs from `before`. A deletion counts as the line that follows it. */
export function changedLines(before: string, after: string): Lines[] {
  const [old, now] = [linesOf(before), linesOf(after)];
  const end = Math.max(0, now.length - 1);
  const parts = diffArrays(old, now, { timeout: DIFF_TIMEOUT_MS });
  if (!parts) return [{ first: 0, last: end }];
  const spans: Lines[] = [];
  let line = 0;
  for (const { added, removed, count } of parts) {
    if (added || removed) {
      const [first, last] = [Math.min(line, end), Math.min(added ? line + count - 1 : line, end)];
      const previous = spans.at(-1);
      if (previous && previous.last >= first) previous.last = last;
      else spans.push({ first, last });
    }
    if (!removed) line += count;
  }
  return spans;
}

function linesOf(text: string): string[] {
  return text ? text.replace(/\r?\n$/, '').split(/\r?\n/) : [];
}
