import type { Edit, Version } from '../../../../core/snapshot';
import type { RecordedEdit } from '../../schema/edits/state';

/** Gives '' for a binary version, which then counts as one line. */
export type TextOf = (version: Version | undefined) => string | undefined;

/** The versions that the mission's edits of one file replaced, and that were neither its own nor there at the start. */
export function othersVersions(start: Version | undefined, edits: Edit[]): Version[] {
  const known = new Set([start, ...edits.map(({ after }) => after)]);
  return [...new Set(edits.flatMap(({ before }) => (before && !known.has(before) ? before : [])))];
}

/** The lines that these edits wrote, without their indentation. */
export function addedLines(edits: Edit[], textOf: TextOf): Set<string> {
  return new Set(edits.flatMap(({ before, after }) => linesOnlyIn(after, before, textOf)));
}

/** Those of `othersVersions` with a line that someone else added, and that this slice's edits took out for good. */
export function droppedVersions(
  { start, edits, slice }: { start: Version | undefined; edits: RecordedEdit[]; slice: string },
  textOf: TextOf,
): Version[] {
  const notTheirs = new Set([
    ...linesOf(start, textOf),
    ...linesOf(edits.at(-1)?.after, textOf),
    ...addedLines(edits, textOf),
  ]);
  const removed = edits.flatMap((edit) => (edit.slice === slice ? linesOnlyIn(edit.before, edit.after, textOf) : []));
  const lost = new Set(removed.filter((line) => !notTheirs.has(line)));
  // The latest version that has a line is the one to bring back.
  return othersVersions(start, edits)
    .reverse()
    .filter((version) => linesOf(version, textOf).filter((line) => lost.delete(line)).length > 0)
    .reverse();
}

/** A line that stands more often in the first than in the second counts too. */
function linesOnlyIn(first: Version | undefined, second: Version | undefined, textOf: TextOf): string[] {
  const left = new Map<string, number>();
  for (const line of linesOf(second, textOf)) left.set(line, (left.get(line) ?? 0) + 1);
  return linesOf(first, textOf).filter((line) => {
    const count = left.get(line) ?? 0;
    left.set(line, count - 1);
    return count <= 0;
  });
}

function linesOf(version: Version | undefined, textOf: TextOf): string[] {
  return (textOf(version) || version)?.split('\n').flatMap((line) => line.trim() || []) ?? [];
}
