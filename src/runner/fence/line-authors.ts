import { addedLines, droppedVersions, othersVersions, type TextOf } from '../../domain/edits/lines';
import { type Slice, sure } from '../../domain/mission';
import { Refusal } from '../../domain/refusal';
import type { Edit, FileVersion, Version } from '../../domain/snapshot';
import type { Workspace } from '../../workspace/workspace';
import type { Session } from '../session';

const MAX_TEXT_BYTES = 10_000_000;

/** Points the owner to the backup of each file from which this slice took lines that they wrote during the mission. */
export async function recordDroppedLines(session: Session, slice: Slice): Promise<void> {
  const { mission, workspace } = session;
  const paths = [...slice.touched].filter((path) => !mission.unrecorded.has(path));
  const atStart = await workspace.versionsIn(sure(mission.baseline, 'baseline').snapshot, paths);
  const files: FileVersion[] = [];
  for (const { path, version: start } of atStart) {
    const edits = mission.edits.get(path) ?? [];
    const textOf = othersVersions(start, edits).length > 0 && (await textsOf(workspace, edits, start));
    const dropped = textOf ? droppedVersions({ start, edits, slice: slice.id }, textOf) : [];
    files.push(...dropped.map((version) => ({ path, version })));
  }
  if (files.length > 0) session.record({ type: 'files_backed_up', by: 'development', files });
}

/** The lines that the mission wrote in a file, trimmed. Undefined when its record does not tell them from the owner's. */
export async function missionsLines({ mission, workspace }: Session, path: string): Promise<Set<string> | undefined> {
  const edits = mission.unrecorded.has(path) ? undefined : mission.edits.get(path);
  const textOf = edits && (await textsOf(workspace, edits));
  const isText = edits?.every(({ after }) => textOf?.(after) !== '');
  return textOf && isText ? addedLines(edits, textOf) : undefined;
}

/** Undefined if a power cut has taken one of the versions. */
async function textsOf(workspace: Workspace, edits: Edit[], start?: Version): Promise<TextOf | undefined> {
  const versions = [...new Set([start, ...edits.flatMap(({ before, after }) => [before, after])])];
  const files = versions.map((version, index) => ({ path: String(index), version }));
  try {
    const names = files.map(({ path }) => path);
    const texts = await workspace.texts(await workspace.snapshotOf(files), names, MAX_TEXT_BYTES);
    return (version) => texts[versions.indexOf(version)];
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
