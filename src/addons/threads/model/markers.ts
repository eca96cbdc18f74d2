import type { Failure } from '../../../core/evidence';

/** What follows the markers that a merge writes, where git would put the names of the two sides. */
export const MARKER_LABELS = { ours: 'this mission', base: 'before both' };

const SIDES = /^(<{7}|\|{7}|>{7})(?: .*)?$/;
/** Alone, it also underlines a heading. */
const MIDDLE = /^={7}$/;

/** A file with more conflict markers than it had at the start. No one can accept that. */
export function leftMarkers(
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
