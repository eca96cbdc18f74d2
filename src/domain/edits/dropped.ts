import type { Version } from '../snapshot';
import type { RecordedEdit } from './state';

/** The versions that the mission's edits of one file replaced, and that were neither its own nor there at the start. */
export function othersVersions(start: Version | undefined, edits: RecordedEdit[]): Version[] {
  const known = new Set([start, ...edits.map(({ after }) => after)]);
  return [...new Set(edits.flatMap(({ before }) => (before && !known.has(before) ? before : [])))];
}

/**
 * Those of `othersVersions` with a line that someone else added, and that this slice's edits took out for good. Indentation
 * does not count. `textOf` gives '' for a binary version, which counts as one line.
 */
export function droppedVersions(
  { start, edits, slice }: { start: Version | undefined; edits: RecordedEdit[]; slice: string },
  textOf: (version: Version | undefined) => string | undefined,
): Version[] {
  const linesOf = (version: Version | undefined): Set<string> =>
    new Set((textOf(version) || version)?.split('\n').flatMap((line) => line.trim() || []));
  const only = (these: Version | undefined, those: Version | undefined): string[] => {
    const others = linesOf(those);
    return [...linesOf(these)].filter((line) => !others.has(line));
  };
  const notTheirs = new Set([
    ...linesOf(start),
    ...linesOf(edits.at(-1)?.after),
    ...edits.flatMap(({ before, after }) => only(after, before)),
  ]);
  const removed = edits.filter((edit) => edit.slice === slice).flatMap(({ before, after }) => only(before, after));
  const lost = new Set(removed.filter((line) => !notTheirs.has(line)));
  // The latest version that has a line is the one to bring back.
  return othersVersions(start, edits)
    .reverse()
    .filter((version) => [...linesOf(version)].filter((line) => lost.delete(line)).length > 0)
    .reverse();
}
