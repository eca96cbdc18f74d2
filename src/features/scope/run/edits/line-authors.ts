import { assertDefined, type Slice } from '../../../../core/mission';
import type { Move } from '../../../../core/slices';
import type { Edit, FileVersion, Version } from '../../../../core/snapshot';
import type { Session } from '../../../../engine/session';
import { oneLine } from '../../../../lib/text';
import { UserError } from '../../../../lib/user-error';
import { MAX_TEXT_BYTES } from '../../../../platform/workspace/files/text';
import type { Workspace } from '../../../../platform/workspace/workspace';
import { addedLines, droppedVersions, othersVersions, type TextOf } from '../../model/edits/lines';
import { editsBetween } from '../snapshots/edits';

/** Records a backup of each file from which this slice removed lines that the owner wrote during the mission. */
export async function recordDroppedLines(session: Session, slice: Slice): Promise<void> {
  const { mission, workspace } = session;
  const paths = [...slice.touched].filter((path) => !mission.edits.unrecorded.has(path));
  const atStart = await workspace.versionsIn(assertDefined(mission.validation.baseline, 'baseline').snapshot, paths);
  const files: FileVersion[] = [];
  for (const { path, version: start } of atStart) {
    const edits = mission.edits.byPath.get(path) ?? [];
    const textOf = othersVersions(start, edits).length > 0 && (await textsOf(workspace, edits, start));
    const dropped = textOf ? droppedVersions({ start, edits, slice: slice.id }, textOf) : [];
    files.push(...dropped.map((version) => ({ path, version })));
  }
  if (files.length > 0) session.record({ type: 'files_backed_up', by: 'development', files });
}

/**
 * Returns the lines that the mission wrote in a file, trimmed. Returns undefined if the recorded edits cannot tell them
 * from the owner's lines.
 */
export async function missionsLines({ mission, workspace }: Session, path: string): Promise<Set<string> | undefined> {
  const edits = mission.edits.unrecorded.has(path) ? undefined : mission.edits.byPath.get(path);
  const textOf = edits && (await textsOf(workspace, edits));
  const isText = edits?.every(({ after }) => textOf?.(after) !== '');
  return textOf && isText ? addedLines(edits, textOf) : undefined;
}

/** Returns the lines that someone else added between two trees to files that the mission edited, as `path: line`. */
export async function othersLines({ mission, workspace }: Session, { from, to, paths }: Move): Promise<string[]> {
  const lines: string[] = [];
  for (const change of await editsBetween(
    workspace,
    from,
    to,
    paths.filter((path) => !mission.edits.unrecorded.has(path)),
  )) {
    const { path, before, after } = change;
    const edits = mission.edits.byPath.get(path) ?? [];
    const isMixed = edits.length > 0 && othersVersions(before, [...edits, { path, before: after }]).length > 0;
    const textOf = isMixed && (await textsOf(workspace, [...edits, change]));
    if (!textOf || !textOf(after)) continue;
    const written = addedLines(edits, textOf);
    for (const line of addedLines([change], textOf))
      if (!written.has(line)) lines.push(`${path}: ${oneLine(line, 200)}`);
  }
  return lines;
}

/** Loads every version in these edits. Returns undefined if one has been lost, for example in a power cut. */
async function textsOf(workspace: Workspace, edits: Edit[], start?: Version): Promise<TextOf | undefined> {
  const versions = [...new Set([start, ...edits.flatMap(({ before, after }) => [before, after])])];
  const files = versions.map((version, index) => ({ path: String(index), version }));
  try {
    const names = files.map(({ path }) => path);
    const texts = await workspace.texts(await workspace.snapshotOf(files), names, MAX_TEXT_BYTES);
    return (version) => texts[versions.indexOf(version)];
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
