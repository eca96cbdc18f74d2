import { openStrays } from '../domain/fence';
import { sure } from '../domain/mission';
import type { Move } from '../domain/slices';
import type { FileChange, Snapshot } from '../domain/snapshot';
import { readSnapshotFile, snapshotChanges, snapshotPatch } from '../workspace/snapshots/snapshot-reader';
import type { MissionView } from './mission-view';

const MAX_PATCH_BYTES = 20 << 20;

/** A file as it was in one of the mission's trees. Undefined when it was not there. */
export function fileAt(
  { store }: Pick<MissionView, 'store'>,
  snapshot: Snapshot,
  path: string,
): Promise<Uint8Array | undefined> {
  return readSnapshotFile(store.snapshots, snapshot, path);
}

export async function changesOf(
  { store }: Pick<MissionView, 'store'>,
  { from, to, paths }: Move,
): Promise<FileChange[]> {
  const wanted = new Set(paths);
  return (await snapshotChanges(store.snapshots, from, to)).filter(({ path }) => wanted.has(path));
}

export async function patchOf({ store }: Pick<MissionView, 'store'>, { from, to, paths }: Move): Promise<string> {
  return paths.length === 0 ? '' : snapshotPatch(store.snapshots, from, to, { paths, maxBytes: MAX_PATCH_BYTES });
}

/** Each change outside the scope that is still there, with the tree from before it. */
export function straysOf({ mission }: Pick<MissionView, 'mission'>): { path: string; before: Snapshot }[] {
  return openStrays(mission).map((path) => ({ path, before: sure(mission.strays.get(path), `stray ${path}`) }));
}
