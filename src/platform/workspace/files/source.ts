import { batchesOf } from '../git';
import { readBytes, readEntries, statOf } from './bytes';
import type { Hit, Place } from './grep';
import { trackedButIgnored } from './listing';
import { lineage } from './paths';

/** What reading and searching need from the disk, or from a snapshot. */
export interface Source {
  kindOf(path: string): Promise<'file' | 'folder' | undefined>;
  /** Sorted by name. Empty when there is no such folder. */
  entries(path: string): Promise<{ name: string; isFolder: boolean }[]>;
  /** Undefined when there is no such file. Refuses a file of more than `maxBytes`. */
  bytes(path: string, maxBytes: number): Promise<Buffer | undefined>;
  /** Where to look for the files at or below a path. */
  places(path: string): Promise<Place[]>;
  /** False for a hit in a note that stands for a file. */
  isContent(hit: Hit): boolean;
}

export function diskAt(root: string): Source {
  return {
    async kindOf(path) {
      const found = await statOf(root, path);
      return found && (found.isDirectory() ? 'folder' : 'file');
    },
    entries: async (path) =>
      (await readEntries(root, path)).map((entry) => ({ name: entry.name, isFolder: entry.isDirectory() })),
    bytes: (path, maxBytes) => readBytes(root, path, maxBytes),
    async places(path) {
      const tracked = (await trackedButIgnored(root)).filter((file) => path === '' || lineage(file).includes(path));
      return [
        { cwd: root, paths: [path], withIgnored: false },
        ...batchesOf(tracked).map((paths) => ({ cwd: root, paths, withIgnored: true })),
      ];
    },
    isContent: () => true,
  };
}

/** Remembers the bytes of the file that is read through it, so that they can be stored without reading a later version. */
export function readingOnce(inner: Source): { source: Source; bytes?: Buffer } {
  const file: ReturnType<typeof readingOnce> = {
    source: { ...inner, bytes: async (path, maxBytes) => (file.bytes = await inner.bytes(path, maxBytes)) },
  };
  return file;
}
