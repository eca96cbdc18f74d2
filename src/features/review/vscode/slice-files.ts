import { existsSync } from 'node:fs';
import type * as vscode from 'vscode';
import { openReview } from '../../../core/calibration';
import { activeSlices, type FinishedSlice, type Mission } from '../../../core/mission';
import { type Move, wholeMoveOf } from '../../../core/slices';
import { changesOf } from '../../../hosts/client/diffs';
import type { MissionView } from '../../../hosts/client/mission-view';
import type { FileDiff } from '../../../hosts/vscode/documents/diff-tabs';
import { pathIn, uriIn } from '../../../hosts/vscode/documents/paths';
import { snapshotFileOf, snapshotUri } from '../../../hosts/vscode/documents/snapshot-files';

/** The slice that waits for the owner's review. */
export function waitingSlice(mission: Mission): FinishedSlice | undefined {
  const review = openReview(mission);
  return activeSlices(mission).find(({ id }) => review?.kind === 'review' && id === review.slice);
}

export async function sliceDiff(view: MissionView, slice: FinishedSlice, move: Move): Promise<FileDiff[]> {
  const { mission, workRoot } = view;
  return (await changesOf(view, move)).map(({ path, kind }) => {
    // A deleted file has only its left side to comment on.
    const left = { mission: mission.id, snapshot: move.from, path, slice: kind === 'deleted' ? slice.id : undefined };
    return {
      file: uriIn(workRoot, path),
      left: kind === 'added' ? undefined : snapshotUri(workRoot, left),
      right: kind === 'deleted' ? undefined : rightSide(view, slice, path),
    };
  });
}

/** Returns the diff's right side: the file on disk while the owner may correct it, or else the slice's snapshot. */
export function rightSide({ mission, workRoot }: MissionView, slice: FinishedSlice, path: string): vscode.Uri {
  const file = uriIn(workRoot, path);
  if (isEditable(mission, slice, path) && existsSync(file.fsPath)) return file;
  return snapshotUri(workRoot, { mission: mission.id, snapshot: slice.handoff.after, path, slice: slice.id });
}

/** Returns the slice and file that a comment in this document would refer to. Undefined if it takes no comments. */
export function placeOf(
  { mission, workRoot }: MissionView,
  uri: vscode.Uri,
): { slice: string; path: string; snapshot?: string } | undefined {
  const file = snapshotFileOf(uri);
  if (file) {
    const slice = activeSlices(mission).find(({ id }) => id === file.slice && mission.id === file.mission);
    return slice && { slice: slice.id, path: file.path, snapshot: file.snapshot };
  }
  const slice = waitingSlice(mission);
  const path = slice && pathIn(workRoot, uri);
  return path && wholeMoveOf(mission, slice).paths.includes(path) ? { slice: slice.id, path } : undefined;
}

/** True if the slice awaits review and no later slice has changed the file, as one may in a provisional mission. */
function isEditable(mission: Mission, slice: FinishedSlice, path: string): boolean {
  const later = mission.slices.slice(mission.slices.indexOf(slice) + 1);
  return waitingSlice(mission) === slice && !later.some(({ touched }) => touched.has(path));
}
