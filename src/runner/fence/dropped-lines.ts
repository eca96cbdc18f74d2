import { droppedVersions, othersVersions } from '../../domain/edits/dropped';
import { type Slice, sure } from '../../domain/mission';
import type { FileVersion } from '../../domain/snapshot';
import type { Session } from '../session';

const MAX_TEXT_BYTES = 10_000_000;

/** Points the owner to the backup of each file from which this slice took lines that they wrote during the mission. */
export async function recordDroppedLines(session: Session, slice: Slice): Promise<void> {
  const { mission, workspace } = session;
  const paths = [...slice.touched].filter((path) => !mission.unrecorded.has(path));
  const files: FileVersion[] = [];
  for (const { path, version: start } of await workspace.versionsIn(
    sure(mission.baseline, 'baseline').snapshot,
    paths,
  )) {
    const edits = mission.edits.get(path) ?? [];
    if (othersVersions(start, edits).length === 0) continue;
    const versions = [...new Set([start, ...edits.flatMap(({ before, after }) => [before, after])])];
    const named = versions.map((version, index) => ({ path: String(index), version }));
    const texts = await workspace.texts(
      await workspace.snapshotOf(named),
      named.map((each) => each.path),
      MAX_TEXT_BYTES,
    );
    const dropped = droppedVersions({ start, edits, slice: slice.id }, (version) => texts[versions.indexOf(version)]);
    files.push(...dropped.map((version) => ({ path, version })));
  }
  if (files.length > 0) session.record({ type: 'files_backed_up', by: 'development', files });
}
