import { chmod, readdir, rm, rmdir } from 'node:fs/promises';
import { Refusal } from '../../domain/refusal';
import type { Snapshot } from '../../domain/snapshot';
import { isAgentPath, lineage } from '../files/paths';
import { fieldsOf } from '../git';
import { rawChanges } from './compare';
import { fileOf, isBehindLink, lstatOf, rawOf, readableOf, type RawPath } from '../files/raw-paths';
import { STAND_IN } from './disk';
import { setEntries } from './index-file';
import type { Recorder } from './recorder';
import { requireSnapshots, type Store } from './store';

interface Entry {
  path: RawPath;
  mode: string;
  id: string;
}

/** Restores all that it can, and then refuses with the names of what it cannot. A folder stands for its files. */
export async function restore(store: Store, recorder: Recorder, snapshot: Snapshot, paths: string[]): Promise<void> {
  requireSnapshots(store, snapshot);
  const stray = paths.find((path) => isAgentPath(path) || /(^|\/)(\.git|\.\.)(\/|$)|^\//i.test(path));
  if (stray !== undefined) throw new Refusal(`${stray} cannot be restored: no snapshot covers it.`);

  // Taking a snapshot first also keeps what is about to be overwritten.
  const named = new Set(paths);
  const differing = (await rawChanges(store, snapshot, await recorder.snapshot()))
    .map(({ path }) => path)
    .filter((path) => named.has('') || lineage(readableOf(path)).some((part) => named.has(part)));
  const stored = await entriesOf(store, snapshot);
  for (const path of new Set([...differing, ...paths.map(rawOf)])) {
    if (!stored.has(path)) await removeFile(store.root, path);
  }

  const entries = differing.flatMap((path) => stored.get(path) ?? []);
  const standIns = await standInsAmong(store, entries);
  const problems = new Map<Entry, string>();
  for (const entry of entries) {
    if (standIns.has(entry.id)) problems.set(entry, 'it was too large to store, or could not be read');
    else if (await isFullFolder(store.root, entry.path))
      problems.set(entry, 'a folder with other files is in its place');
  }
  const restorable = entries.filter((entry) => !problems.has(entry));
  await checkOut(store, restorable);
  recorder.cover(restorable.map(({ path }) => path));
  if (problems.size > 0) {
    throw new Refusal(
      [...problems].map(([{ path }, why]) => `${readableOf(path)} was not restored: ${why}.`).join('\n'),
    );
  }
}

async function entriesOf(store: Store, snapshot: Snapshot): Promise<Map<RawPath, Entry>> {
  const records = fieldsOf(await store.git(['ls-tree', '-r', '-z', snapshot]), 'latin1');
  return new Map(
    records.map((record) => {
      const [, mode = '', id = '', path = ''] = /^(\d+) \w+ (\w+)\t(.*)$/s.exec(record) ?? [];
      return [path, { path, mode, id }];
    }),
  );
}

/** Removes the folders that this leaves empty too, as git does. */
async function removeFile(root: string, path: RawPath): Promise<void> {
  const found = lstatOf(root, path);
  if (!found || found.isDirectory() || isBehindLink(root, path)) return;
  await rm(fileOf(root, path), { force: true });
  for (const folder of lineage(path).slice(0, -1).reverse()) await rmdir(fileOf(root, folder)).catch(() => undefined);
}

/** The ids of the entries that hold only a note about their file. */
async function standInsAmong(store: Store, entries: Entry[]): Promise<Set<string>> {
  const describe = async (option: string, ids: string[]): Promise<string> =>
    ids.length === 0 ? '' : (await store.git(['cat-file', option], { input: `${ids.join('\n')}\n` })).toString();
  const idsIn = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, id = '']) => id);
  const sizes = await describe(
    '--batch-check',
    entries.map(({ id }) => id),
  );
  const short = await describe('--batch', idsIn(sizes, /^(\w+) blob \d{2,3}$/gm));
  return new Set(idsIn(short, new RegExp(`^(\\w+) blob \\d+\n${STAND_IN}`, 'gm')));
}

/** Git would delete such a folder whole, with ignored files and repositories that no snapshot holds. */
async function isFullFolder(root: string, path: RawPath): Promise<boolean> {
  if (!lstatOf(root, path)?.isDirectory() || isBehindLink(root, path)) return false;
  return (await readdir(fileOf(root, path))).length > 0;
}

/** Through an index that holds only these entries. Git knows one bit of a mode, so a file keeps the others. */
async function checkOut(store: Store, entries: Entry[]): Promise<void> {
  const { root } = store;
  const index = `${store.index}-restore`;
  const scratch: Store = {
    ...store,
    index,
    git: (args, call) => store.git(args, { ...call, env: { GIT_INDEX_FILE: index } }),
  };
  const before = entries.map((entry) => ({ ...entry, found: lstatOf(root, entry.path) }));
  await Promise.all([index, `${index}.lock`].map((file) => rm(file, { force: true })));
  await setEntries(
    scratch,
    entries.map(({ mode, id, path }) => `${mode} ${id}\t${path}`),
  );
  await scratch.git(['checkout-index', '--all', '--force']);

  for (const { path, mode, found } of before) {
    if (!found?.isFile() || mode === '120000') continue;
    const plain = found.mode & 0o666;
    await chmod(fileOf(root, path), mode === '100755' ? plain | 0o100 | ((plain & 0o044) >> 2) : plain);
  }
}
