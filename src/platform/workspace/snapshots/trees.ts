import type { Snapshot } from '../../../core/snapshot';
import { nameOf, parentOf } from '../../../lib/paths';
import { lineage } from '../files/paths';
import type { RawPath } from '../files/raw-paths';
import { lruCache } from '../lru-cache';
import type { Archive } from './archive';
import { type Entry, isSame, MODES } from './entry';
import { readObjects, writeObject } from './objects';

type Folder = Map<RawPath, Entry>;

export type Files = ReadonlyMap<RawPath, Entry>;

/** Caches the latest listings, since a proof asks for its starting and final trees again and again. */
const listings = lruCache<Files>(2);

export function entriesOf(archive: Archive, snapshot: Snapshot): Promise<Files> {
  return listings(`${archive.dir} ${snapshot}`, async () =>
    parseEntries(await archive.git(['ls-tree', '-r', '-z', snapshot])),
  );
}

/** Parses the output of `ls-tree -z` or `ls-files -z --stage`. */
export function parseEntries(output: Buffer): Map<RawPath, Entry> {
  const entries = new Map<RawPath, Entry>();
  const records = output.toString('latin1').matchAll(/(\d+) (?:\w+ )?(\w{40,})(?: \d)?\t([^\0]+)\0/gy);
  for (const [, mode = '', id = '', path = ''] of records) entries.set(path, { mode, id });
  return entries;
}

/** Returns the files that are at these paths, or that a file there would displace: those above it and below it. */
export async function entriesAround(archive: Archive, tree: string, paths: RawPath[]): Promise<Files> {
  const folders = await foldersAbove(archive, tree, paths);
  const named = new Set(paths);
  const files = new Map<RawPath, Entry>();
  for (const path of new Set(paths.flatMap(lineage))) {
    const entry = folders.get(parentOf(path))?.get(nameOf(path));
    if (entry && entry.mode !== MODES.folder) files.set(path, entry);
    else if (entry && named.has(path))
      for (const [below, file] of await entriesOf(archive, entry.id)) files.set(`${path}/${below}`, file);
  }
  return files;
}

/** Returns the file entry at each path, reading only the folders above the paths. */
export async function entriesAt(archive: Archive, tree: string, paths: RawPath[]): Promise<(Entry | undefined)[]> {
  if (paths.length === 0) return [];
  const folders = await foldersAbove(archive, tree, paths);
  return paths
    .map((path) => folders.get(parentOf(path))?.get(nameOf(path)))
    .map((entry) => (entry?.mode === MODES.folder ? undefined : entry));
}

export interface Difference {
  path: RawPath;
  before: Entry | undefined;
  after: Entry | undefined;
}

export async function compareTrees(archive: Archive, from: string, to: string): Promise<Difference[]> {
  return (await compareEach(archive, [{ from, to }])).flat();
}

/**
 * Lists the differing files of each pair of trees, in git's order. Only folders that differ are read, with at most one
 * git process per depth for all the pairs. A small change needs none.
 */
export async function compareEach(archive: Archive, pairs: { from: string; to: string }[]): Promise<Difference[][]> {
  const treeIn = (entry: Entry | undefined): string | undefined =>
    entry?.mode === MODES.folder ? entry.id : undefined;
  const fileIn = (entry: Entry | undefined): Entry | undefined => (treeIn(entry) ? undefined : entry);
  const roots = pairs.map(({ from, to }) => ({ found: [] as Difference[], prefix: '', trees: [from, to] }));
  let level: { found: Difference[]; prefix: RawPath; trees: (string | undefined)[] }[] = roots.filter(
    ({ trees: [from, to] }) => from !== to,
  );
  while (level.length > 0) {
    const objects = await readObjects(
      archive,
      level.flatMap(({ trees }) => trees.flatMap((id) => id ?? [])),
    );
    level = level.flatMap(({ found, prefix, trees }) => {
      const [older, newer] = trees.map((id) => folderOf(objects.get(id ?? ''))) as [Folder, Folder];
      return [...new Set([...older.keys(), ...newer.keys()])].flatMap((name) => {
        const [was, is] = [older.get(name), newer.get(name)];
        if (isSame(was, is)) return [];
        if (fileIn(was) || fileIn(is)) found.push({ path: prefix + name, before: fileIn(was), after: fileIn(is) });
        return treeIn(was) || treeIn(is)
          ? { found, prefix: `${prefix}${name}/`, trees: [treeIn(was), treeIn(is)] }
          : [];
      });
    });
  }
  return roots.map(({ found }) => found.sort((a, b) => (a.path < b.path ? -1 : 1)));
}

/**
 * Returns `tree` with these entries set, or removed where they are undefined. It rewrites only the folders above them.
 * An index is not used, since its cost grows with the tree and it rejects paths in `.git`.
 */
export async function graft(
  archive: Archive,
  tree: string,
  entries: ReadonlyMap<RawPath, Entry | undefined>,
): Promise<string> {
  const folders = await foldersAbove(archive, tree, [...entries.keys()]);
  for (const [path, entry] of entries) {
    const parent = folders.get(parentOf(path));
    if (entry) parent?.set(nameOf(path), entry);
    else parent?.delete(nameOf(path));
  }
  let id = tree;
  for (const [path, folder] of [...folders].reverse()) {
    const parent = path === '' ? undefined : folders.get(parentOf(path));
    if (parent && folder.size === 0) {
      if (parent.get(nameOf(path))?.mode === MODES.folder) parent.delete(nameOf(path));
    } else {
      id = await writeObject(archive, 'tree', bytesOf(folder));
      parent?.set(nameOf(path), { mode: MODES.folder, id });
    }
  }
  return id;
}

/** Reads the folders above these paths, shallowest first, with at most one git process per depth. */
async function foldersAbove(archive: Archive, tree: string, paths: RawPath[]): Promise<Map<RawPath, Folder>> {
  const levels = [new Set([''])];
  for (const path of paths) {
    for (const [depth, folder] of lineage(path).slice(0, -1).entries()) (levels[depth + 1] ??= new Set()).add(folder);
  }
  const folders = new Map<RawPath, Folder>();
  const treeAt = (path: RawPath): string | undefined => {
    const entry = folders.get(parentOf(path))?.get(nameOf(path));
    return path === '' ? tree : entry?.mode === MODES.folder ? entry.id : undefined;
  };
  for (const level of levels) {
    const ids = [...level].flatMap((path) => treeAt(path) ?? []);
    const objects = await readObjects(archive, ids);
    for (const path of level) folders.set(path, folderOf(objects.get(treeAt(path) ?? '')));
  }
  return folders;
}

function folderOf(bytes: Buffer | undefined): Folder {
  const records = (bytes?.toString('latin1') ?? '').matchAll(/(\d+) ([^\0]+)\0(.{20})/gsy);
  return new Map(
    [...records].map(([, mode = '', name = '', id = '']) => [
      name,
      { mode, id: Buffer.from(id, 'latin1').toString('hex') },
    ]),
  );
}

/** Serializes a tree object. Git sorts a folder as if its name ended in a slash. */
function bytesOf(folder: Folder): Buffer {
  const keyOf = ([name, { mode }]: [RawPath, Entry]): string => (mode === MODES.folder ? `${name}/` : name);
  const sorted = [...folder].sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
  return Buffer.concat(
    sorted.flatMap(([name, { mode, id }]) => [Buffer.from(`${mode} ${name}\0`, 'latin1'), Buffer.from(id, 'hex')]),
  );
}
