import { batchesOf } from '../git';
import { readBytes, readEntries, statOf } from './bytes';
import type { Hit, SearchTarget } from './grep';
import { ignoredBelow, isIgnored, trackedButIgnored } from './listing';
import { lineage } from './paths';

/** The files that reading and searching work on: either the disk or a snapshot. */
export interface Source {
  kindOf(path: string): Promise<'file' | 'folder' | undefined>;
  /** Lists a folder, sorted by name. Returns nothing if there is no such folder. */
  entries(path: string): Promise<{ name: string; isFolder: boolean }[]>;
  /** Returns undefined if there is no such file. Throws if it is larger than `maxBytes`. */
  bytes(path: string, maxBytes: number): Promise<Buffer | undefined>;
  /** Returns the searches that together cover the files at or below `path`. */
  searchTargets(path: string): Promise<SearchTarget[]>;
  /** Lists what those searches skip because git ignores it. */
  skipped(path: string): Promise<string[]>;
  /** False for a hit in a stand-in, which is not the file's real content. */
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
    async searchTargets(path) {
      if (await isIgnored(root, path)) return [{ cwd: root, paths: [path], withIgnored: true }];
      const tracked = (await trackedButIgnored(root)).filter((file) => path === '' || lineage(file).includes(path));
      return [
        { cwd: root, paths: [path], withIgnored: false },
        ...batchesOf(tracked).map((paths) => ({ cwd: root, paths, withIgnored: true })),
      ];
    },
    skipped: async (path) => ((await isIgnored(root, path)) ? [] : ignoredBelow(root, path)),
    isContent: () => true,
  };
}

/**
 * Wraps a source to keep the bytes that it reads, so the caller can store exactly that version without reading again.
 */
export function readingOnce(inner: Source): { source: Source; bytes?: Buffer } {
  const file: ReturnType<typeof readingOnce> = {
    source: { ...inner, bytes: async (path, maxBytes) => (file.bytes = await inner.bytes(path, maxBytes)) },
  };
  return file;
}
