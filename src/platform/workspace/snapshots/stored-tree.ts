import type { Snapshot } from '../../../core/snapshot';
import { UserError } from '../../../lib/user-error';
import { tooLarge } from '../files/bytes';
import { decodeFile } from '../files/encoding';
import { lineage } from '../files/paths';
import type { Source } from '../files/source';
import { fieldsOf } from '../git';
import { lruCache } from '../lru-cache';
import { type Archive, environmentOf, openArchive, requireSnapshots } from './archive';
import { type Entry, isRegular, MODES } from './entry';
import { plainOf, readObjects } from './objects';
import { isStandIn, reasonIn } from './stand-ins';

/** How many listings are cached. A few reviews run at once, and each reads its snapshot many times. */
const KEPT_TREES = 6;

/** A snapshot that can be read and searched like the disk. */
export interface StoredTree extends Source {
  texts(paths: string[], maxBytes: number): Promise<(string | undefined)[]>;
}

interface Listing {
  files: Map<string, Entry & { size: number }>;
  /** The names in each folder. */
  folders: Map<string, Set<string>>;
}

/** Returns a function that opens a store's snapshots, caching the listings of the most recently used. */
export function storedTrees(snapshotDir: string): (snapshot: Snapshot) => Promise<StoredTree> {
  const archive = openArchive(snapshotDir);
  const trees = lruCache<StoredTree>(KEPT_TREES);
  return async (snapshot) => {
    requireSnapshots(archive, snapshot);
    return trees(snapshot, async () => treeOf(archive, snapshot, await listingOf(archive, snapshot)));
  };
}

function treeOf(archive: Archive, snapshot: Snapshot, listing: Listing): StoredTree {
  const { files, folders } = listing;
  return {
    kindOf: (path) => Promise.resolve().then(() => kindOf(listing, path)),
    entries(path) {
      const names = [...(folders.get(path) ?? [])].sort();
      const isFolder = (inner: string): boolean => folders.has(inner) || files.get(inner)?.mode === MODES.gap;
      return Promise.resolve(names.map((name) => ({ name, isFolder: isFolder(path ? `${path}/${name}` : name) })));
    },
    async bytes(path, maxBytes) {
      const file = files.get(path);
      if (!file) return undefined;
      if (file.size > maxBytes) throw tooLarge(path, file.size, maxBytes);
      const bytes = await archive.git(['cat-file', 'blob', file.id]);
      if (isStandIn(bytes))
        throw new UserError(`The snapshot does not hold the content of ${path}: ${reasonIn(bytes)}.`);
      return file.mode === MODES.link ? Buffer.from(`[a symbolic link to ${bytes.toString()}]`) : bytes;
    },
    async searchTargets(path) {
      // The plain snapshot is searched, since a search of the disk also skips ignored files and git data.
      const stored = { tree: await plainOf(archive, snapshot), env: environmentOf(archive.dir) };
      return [{ cwd: archive.dir, paths: [path], withIgnored: true, stored }];
    },
    skipped: () => Promise.resolve([]),
    isContent: ({ path, bytes }) => !(files.get(path)?.size === bytes.length + 1 && isStandIn(bytes)),
    async texts(paths, maxBytes) {
      const wanted = paths.map((path) => files.get(path));
      const ids = wanted.map((file) => (isRegular(file) && file.size <= maxBytes ? file.id : undefined));
      const blobs = await readObjects(
        archive,
        ids.filter((id) => id !== undefined),
      );
      return Promise.all(wanted.map(async (file, index) => file && textOf(blobs.get(ids[index] ?? ''))));
    },
  };
}

function kindOf({ files, folders }: Listing, path: string): 'file' | 'folder' | undefined {
  for (const part of lineage(path)) {
    const mode = files.get(part)?.mode;
    if (mode === MODES.gap) throw new UserError(`The snapshot does not hold what is in ${part}, which git ignores.`);
    if (mode === MODES.link && part !== path) {
      throw new UserError(
        `${part} is a symbolic link, which is not followed in a snapshot. Read it to see its target.`,
      );
    }
  }
  return folders.has(path) ? 'folder' : files.has(path) ? 'file' : undefined;
}

async function textOf(bytes: Buffer | undefined): Promise<string> {
  return bytes && !isStandIn(bytes) ? ((await decodeFile(bytes))?.text ?? '') : '';
}

async function listingOf(archive: Archive, snapshot: Snapshot): Promise<Listing> {
  const { files, folders }: Listing = { files: new Map(), folders: new Map([['', new Set()]]) };
  for (const record of fieldsOf(await archive.git(['ls-tree', '-r', '-t', '-l', '-z', snapshot]))) {
    const [, mode = '', kind, id = '', size, path = ''] = /^(\d+) (\w+) (\w+) +(\S+)\t(.*)$/s.exec(record) ?? [];
    if (kind === 'tree') folders.set(path, new Set());
    else files.set(path, { mode, id, size: Number(size) || 0 });
    const slash = path.lastIndexOf('/');
    folders.get(path.slice(0, Math.max(slash, 0)))?.add(path.slice(slash + 1));
  }
  return { files, folders };
}
