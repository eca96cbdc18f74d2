import { existsSync } from 'node:fs';
import type { Snapshot } from '../../../core/snapshot';
import { fileAt } from '../../client/diffs';
import type { MissionView } from '../../client/mission-view';
import type { FileDiff } from './diff-tabs';
import { uriIn } from './paths';
import { snapshotUri } from './snapshot-files';

/** Builds a diff of each file from its `before` snapshot to its current content on disk. */
export async function diskDiff(view: MissionView, files: { path: string; before: Snapshot }[]): Promise<FileDiff[]> {
  const { mission, workRoot } = view;
  const diffs: FileDiff[] = [];
  for (const { path, before } of files) {
    const file = uriIn(workRoot, path);
    const left =
      (await fileAt(view, before, path)) && snapshotUri(workRoot, { mission: mission.id, snapshot: before, path });
    const right = existsSync(file.fsPath) ? file : undefined;
    if (left || right) diffs.push({ file, left, right });
  }
  return diffs;
}
