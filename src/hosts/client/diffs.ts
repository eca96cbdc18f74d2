import { assertDefined } from '../../core/mission';
import type { Move } from '../../core/slices';
import type { FileChange, Snapshot } from '../../core/snapshot';
import { openOutOfScopePaths } from '../../features/scope/model/fence/policy';
import { UserError } from '../../lib/user-error';
import { readSnapshotFile, snapshotChanges } from '../../platform/workspace/snapshots/snapshot-reader';
import type { MissionView } from './mission-view';

type Viewed = Pick<MissionView, 'store' | 'mission'>;

/** Returns a file's content in one of the mission's snapshots, or undefined if the snapshot has no such file. */
export async function fileAt(view: Viewed, snapshot: Snapshot, path: string): Promise<Uint8Array | undefined> {
  return readSnapshotFile(snapshotsOf(view), snapshot, path);
}

export async function changesOf(view: Viewed, { from, to, paths }: Move): Promise<FileChange[]> {
  const wanted = new Set(paths);
  return (await snapshotChanges(snapshotsOf(view), from, to)).filter(({ path }) => wanted.has(path));
}

/** Lists the unresolved out-of-scope changes, each with the snapshot from before it. */
export function outOfScopeChangesOf({ mission }: Pick<MissionView, 'mission'>): { path: string; before: Snapshot }[] {
  return openOutOfScopePaths(mission).map((path) => ({
    path,
    before: assertDefined(mission.fence.outOfScope.get(path), `out-of-scope change to ${path}`),
  }));
}

function snapshotsOf({
  store,
  mission: {
    remote: { machine },
  },
}: Viewed): string {
  if (!machine) return store.snapshots;
  throw new UserError(`This mission's files are on the machine ${machine.name}. "longhaul diff" shows its changes.`);
}
