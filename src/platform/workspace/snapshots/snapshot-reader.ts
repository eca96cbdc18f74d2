import type { FileChange, Snapshot } from '../../../core/snapshot';
import { fieldsOf } from '../git';
import { openArchive, requireSnapshots } from './archive';
import { changesBetween, patchBetween } from './compare';

/**
 * Reads a file from a snapshot, or returns undefined. A symbolic link gives its target, an unstored file its stand-in.
 */
export async function readSnapshotFile(
  snapshotDir: string,
  snapshot: Snapshot,
  path: string,
): Promise<Uint8Array | undefined> {
  const archive = openArchive(snapshotDir);
  requireSnapshots(archive, snapshot);
  if (path.split('/').some((name) => /^\.{0,2}$/.test(name))) return undefined;
  const [record = ''] = fieldsOf(await archive.git(['ls-tree', '-z', snapshot, '--', path]));
  const id = /^\d+ blob (\w+)/.exec(record)?.[1];
  return id === undefined ? undefined : archive.git(['cat-file', 'blob', id]);
}

export function snapshotChanges(snapshotDir: string, from: Snapshot, to: Snapshot): Promise<FileChange[]> {
  return changesBetween(openArchive(snapshotDir), from, to);
}

/** Returns a patch for the owner to read. It is decoded as UTF-8, and API keys in it are not masked. */
export function snapshotPatch(
  snapshotDir: string,
  from: Snapshot,
  to: Snapshot,
  { paths, maxBytes }: { paths: string[]; maxBytes: number },
): Promise<string> {
  const show = (files: Buffer[]): Promise<string> => Promise.resolve(Buffer.concat(files).toString());
  return patchBetween(openArchive(snapshotDir), { from, to, paths, maxBytes }, show);
}
