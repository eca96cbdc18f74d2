import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Snapshot } from '../../../core/snapshot';
import { UserError } from '../../../lib/user-error';
import { fileOf, type RawPath, readableOf } from '../files/raw-paths';
import { git } from '../git';
import { type Archive, environmentOf } from '../snapshots/archive';
import { hasCopy, writeCopyTo } from '../snapshots/copies';
import type { Entry } from '../snapshots/entry';
import { standInsAmong } from '../snapshots/stand-ins';
import { settingsOf } from '../snapshots/store';
import { compareTrees } from '../snapshots/trees';
import type { CheckoutFolders } from './folders';

/** A tree, with the ids of the stand-ins in it. */
export interface Examined {
  tree: Snapshot;
  standIns: string[];
}

export function indexOf({ records }: CheckoutFolders): string {
  return join(records, 'index');
}

/** Finds a tree's stand-ins. Only the files that differ from the `last` tree are read, if the store still has that. */
export async function examine(
  store: Archive,
  tree: Snapshot,
  files: Map<RawPath, Entry>,
  last?: Examined,
): Promise<Examined> {
  const differences = last && (await compareTrees(store, last.tree, tree).catch(() => undefined));
  const unknown = differences?.flatMap(({ after }) => after ?? []) ?? [...files.values()];
  const found = new Set([...(last?.standIns ?? []), ...(await standInsAmong(store, unknown))]);
  return { tree, standIns: [...files.values()].map(({ id }) => id).filter((id) => found.has(id)) };
}

/**
 * Writes the tree's files that are missing or differ, byte for byte. Each gets the present time, as in any checkout.
 */
export async function writeTrackedFiles(
  store: Archive,
  folders: CheckoutFolders,
  { tree, standIns }: Examined,
  files: Map<RawPath, Entry>,
): Promise<void> {
  const index = indexOf(folders);
  const env = { ...environmentOf(store.dir), GIT_WORK_TREE: folders.files, GIT_INDEX_FILE: index };
  const settings = settingsOf(process.platform).flatMap((setting) => ['-c', setting]);
  const checkOut = (): Promise<Buffer> =>
    git([...settings, 'read-tree', '--reset', '-u', tree], { cwd: folders.files, env });
  // The index is only a cache. A proof that was killed may have left it locked or damaged.
  await checkOut().catch(async () => {
    for (const file of [index, `${index}.lock`]) await rm(file, { force: true });
    await checkOut();
  });

  for (const [path, { id }] of standIns.length > 0 ? files : []) {
    if (!standIns.includes(id)) continue;
    if (!hasCopy(store, id)) {
      throw new UserError(
        `${readableOf(path)} cannot be checked out: the snapshots have no copy. Raise snapshots.megabytes.`,
      );
    }
    await writeCopyTo(store, id, fileOf(folders.files, path));
  }
}
