import type { Edit, Version } from '../../../../core/snapshot';
import { without } from '../../../../lib/tally';
import type { RecordedEdit } from '../../schema/edits/state';

/** Returns a version's text. A binary version gives '', and then counts as a single line. */
export type TextOf = (version: Version | undefined) => string | undefined;

/** Returns the versions of one file that the mission replaced, and that someone else wrote during the mission. */
export function othersVersions(start: Version | undefined, edits: Edit[]): Version[] {
  const known = new Set([start, ...edits.map(({ after }) => after)]);
  return [...new Set(edits.flatMap(({ before }) => (before && !known.has(before) ? before : [])))];
}

/** Returns the lines that these edits added, trimmed. */
export function addedLines(edits: Edit[], textOf: TextOf): Set<string> {
  return new Set(edits.flatMap(({ before, after }) => linesOnlyIn(after, before, textOf)));
}

/** Returns those of `othersVersions` that have a line which someone else added and this slice permanently removed. */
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
  // For each lost line, only the latest version that has it is returned.
  return othersVersions(start, edits)
    .reverse()
    .filter((version) => linesOf(version, textOf).filter((line) => lost.delete(line)).length > 0)
    .reverse();
}

/** Returns the lines of `first` that `second` lacks. Each copy of a repeated line counts separately. */
function linesOnlyIn(first: Version | undefined, second: Version | undefined, textOf: TextOf): string[] {
  return without(linesOf(first, textOf), linesOf(second, textOf));
}

function linesOf(version: Version | undefined, textOf: TextOf): string[] {
  return (textOf(version) || version)?.split('\n').flatMap((line) => line.trim() || []) ?? [];
}
