import { diffArrays } from 'diff';

/** Two texts that differ in more lines than this count as a conflict, since comparing them takes quadratic time. */
const MAX_DIFFERING_LINES = 3000;

/** Replaces the base's lines from `start` up to, but not including, `end` with `lines`. */
interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

/**
 * Undoes the change from `before` to `after` in `present`, keeping its other changes. Returns undefined if one of those
 * touches the same lines. Unlike in git's merge, adjacent lines do not conflict, since people often add lines right
 * below an agent's.
 */
export function reverseEdit(before: Buffer, after: Buffer, present: Buffer): Buffer | undefined {
  if ([before, after, present].some((bytes) => bytes.includes(0))) return undefined;
  const base = linesOf(after);
  const [reversal, others] = [before, present].map((bytes) => hunksBetween(base, linesOf(bytes)));
  if (!reversal || !others) return undefined;
  const hunks = [...reversal, ...others.filter((hunk) => !reversal.some((each) => isSameHunk(each, hunk)))];
  const parts: string[][] = [];
  let next = 0;
  for (const { start, end, lines } of hunks.sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (start < next) return undefined;
    parts.push(base.slice(next, start), lines);
    next = end;
  }
  const lines = [...parts, base.slice(next)].flat();
  // A line that had no line break because it was last may now need one.
  const text = lines.map((line, index) => (index < lines.length - 1 && !line.endsWith('\n') ? `${line}\n` : line));
  return Buffer.from(text.join(''), 'latin1');
}

function hunksBetween(base: string[], other: string[]): Hunk[] | undefined {
  const changes = diffArrays(base, other, { maxEditLength: MAX_DIFFERING_LINES });
  if (!changes) return undefined;
  const hunks: Hunk[] = [];
  let at = 0;
  for (const { added, removed, value } of changes) {
    const end = added ? at : at + value.length;
    if (added || removed) {
      if (hunks.at(-1)?.end !== at) hunks.push({ start: at, end, lines: [] });
      Object.assign(hunks.at(-1) as Hunk, added ? { end, lines: value } : { end });
    }
    at = end;
  }
  return hunks;
}

function isSameHunk(a: Hunk, b: Hunk): boolean {
  return a.start === b.start && a.end === b.end && a.lines.join('') === b.lines.join('');
}

/** Splits bytes into lines that keep their line breaks. Latin-1 is used so that any encoding survives. */
function linesOf(bytes: Buffer): string[] {
  return bytes.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];
}
