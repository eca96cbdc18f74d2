import type { Failure } from './evidence';

/** The labels after the conflict markers that a merge writes, where git would put branch names. */
export const MARKER_LABELS = { ours: 'this mission', base: 'before both' };

const SIDES = /^(<{7}|\|{7}|>{7})(?: .*)?$/;
/** Counts only in a file that had conflicts, because the same line can underline a Markdown heading. */
const MIDDLE = /^={7}$/;

/** Returns a failure if a file has more conflict markers than it had at the start. Not even the owner can accept it. */
export function leftoverMarkers(
  { path, before = '', after = '' }: { path: string; before?: string; after?: string },
  wasMarked: boolean,
): Failure | undefined {
  const isMarker = (line: string): boolean =>
    wasMarked ? SIDES.test(line) || MIDDLE.test(line) : line === `<<<<<<< ${MARKER_LABELS.ours}`;
  const linesOf = (text: string): string[] => text.split('\n').map((line) => line.trim());
  const lines = linesOf(after);
  if (lines.filter(isMarker).length <= linesOf(before).filter(isMarker).length) return undefined;
  const line = lines.findIndex(isMarker) + 1;
  return { kind: 'unfinished', subject: path, line, text: 'still has conflict markers', evidence: [] };
}
