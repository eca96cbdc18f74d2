import { constants } from 'node:fs';
import { copyFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Snapshot } from '../../../core/snapshot';
import { fileOf, lstatOf, type RawPath, readableOf } from '../files/raw-paths';
import { fieldsOf, git } from '../git';
import { type Archive, environmentOf } from '../snapshots/archive';
import { hasCopy, writeCopyTo } from '../snapshots/copies';
import { isStandInFor, obstacleTo, REASONS, standInsAmong } from '../snapshots/stand-ins';
import { settingsOf } from '../snapshots/store';
import { compareTrees, type Files } from '../snapshots/trees';
import type { Layout } from './confine';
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
async function examine(store: Archive, tree: Snapshot, files: Files, last?: Examined): Promise<Examined> {
  const differences = last && (await compareTrees(store, last.tree, tree).catch(() => undefined));
  const unknown = differences?.flatMap(({ after }) => after ?? []) ?? [...files.values()];
  const found = new Set([...(last?.standIns ?? []), ...(await standInsAmong(store, unknown))]);
  return { tree, standIns: [...files.values()].map(({ id }) => id).filter((id) => found.has(id)) };
}

/**
 * Writes the tree's files that are missing or differ, byte for byte. Each gets the present time, as in any checkout.
 * `last` is what the previous call returned.
 */
export async function writeTrackedFiles(
  store: Archive,
  { folders, repository }: Layout,
  { tree, files }: { tree: Snapshot; files: Files },
  last: Examined | undefined,
): Promise<Examined> {
  const index = indexOf(folders);
  const checkOut = (): Promise<Buffer> =>
    gitOnFiles(store, folders, ['-c', 'checkout.workers=0', 'read-tree', '--reset', '-u', tree]);
  // The index is only a cache. A proof that was killed may have left it locked or damaged.
  const writing = checkOut().catch(async () => {
    for (const file of [index, `${index}.lock`]) await rm(file, { force: true });
    await checkOut();
  });
  const [{ standIns }] = await Promise.all([examine(store, tree, files, last), writing]).finally(() => writing);

  for (const [path, { id }] of standIns.length > 0 ? files : []) {
    if (!standIns.includes(id)) continue;
    const [file, original] = [fileOf(folders.files, path), lstatOf(repository.root, path)];
    if (hasCopy(store, id)) await writeCopyTo(store, id, file);
    else {
      // The snapshots had no room for it, or could not read it. It is left out unless the owner's is still the same.
      await rm(file, { force: true });
      if (
        original &&
        isStandInFor(path, original, id) &&
        obstacleTo(fileOf(repository.root, path), original) !== REASONS.unreadable
      )
        await copyFile(fileOf(repository.root, path), file, constants.COPYFILE_FICLONE);
    }
  }
  return { tree, standIns };
}

/** Implements `Checkout.changedFiles`. A file that the tree holds only as a stand-in is never listed. */
export async function changedFiles(
  store: Archive,
  folders: CheckoutFolders,
  standIns: string[],
): Promise<{ rewritten: string[]; added: string[] }> {
  const list = async (...options: string[]): Promise<string[]> =>
    fieldsOf(await gitOnFiles(store, folders, ['ls-files', '-z', ...options]), 'latin1');
  const [modified, others] = await Promise.all([
    list('--modified'),
    list('--others', '--exclude-standard', '--directory', '--no-empty-directory'),
  ]);
  const large = new Set<RawPath>();
  if (standIns.length > 0) {
    for (const record of await list('--stage'))
      if (standIns.includes(record.split(' ')[1] ?? '')) large.add(record.slice(record.indexOf('\t') + 1));
  }
  return {
    rewritten: modified.flatMap((path) => (large.has(path) ? [] : readableOf(path))),
    added: others.map(readableOf),
  };
}

/** Runs git on the checkout's files with Longhaul's own index and settings, which no command can write. */
function gitOnFiles(store: Archive, folders: CheckoutFolders, args: string[]): Promise<Buffer> {
  const env = { ...environmentOf(store.dir), GIT_WORK_TREE: folders.files, GIT_INDEX_FILE: indexOf(folders) };
  const settings = settingsOf(process.platform).flatMap((setting) => ['-c', setting]);
  return git([...settings, ...args], { cwd: folders.files, env });
}
