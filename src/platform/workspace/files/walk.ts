import { opendirSync } from 'node:fs';
import { fileOf, lstatOf, type RawPath } from './raw-paths';

/** Keeps a walk out of dependency folders, which have tens of thousands of entries. */
export const MAX_WALKED_ENTRIES = 1000;

/**
 * Lists the files and links at or below a path, skipping `.git` and following no links. Stops and returns undefined as
 * soon as there are more than `limit` entries.
 */
export function walk(
  root: string,
  start: RawPath,
  { limit = MAX_WALKED_ENTRIES, skips }: { limit?: number; skips?: (path: RawPath) => boolean } = {},
): RawPath[] | undefined {
  const found = lstatOf(root, start);
  if (!found?.isDirectory()) return found ? [start] : [];
  const files: RawPath[] = [];
  const folders = [start];
  for (const folder of folders) {
    for (const { name, isFolder } of entriesOf(root, folder)) {
      const path = `${folder}/${name}`;
      if (name !== '.git' && !skips?.(path)) (isFolder ? folders : files).push(path);
      if (files.length + folders.length > limit) return undefined;
    }
  }
  return files;
}

/** Yields a folder's entries, or nothing if the folder is gone or cannot be read. */
function* entriesOf(root: string, folder: RawPath): Generator<{ name: RawPath; isFolder: boolean }> {
  let opened;
  try {
    opened = opendirSync(fileOf(root, folder), { encoding: 'latin1' });
    for (let entry; (entry = opened.readSync());) yield { name: entry.name, isFolder: entry.isDirectory() };
  } catch {
    return;
  } finally {
    opened?.closeSync();
  }
}
