import type { FileChange, Snapshot } from '../../../core/snapshot';
import { fieldsOf } from '../git';
import { openArchive, requireSnapshots } from './archive';
import { changesBetween, patchBetween } from './compare';

/** Undefined when the snapshot has no such file. A symbolic link gives its target, and a file not stored a note. */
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

/** For the owner to read: it is taken as UTF-8, and no key in it is masked. */
export function snapshotPatch(
  snapshotDir: string,
  from: Snapshot,
  to: Snapshot,
  { paths, maxBytes }: { paths: string[]; maxBytes: number },
): Promise<string> {
  const show = (files: Buffer[]): Promise<string> => Promise.resolve(Buffer.concat(files).toString());
  return patchBetween(openArchive(snapshotDir), { from, to, paths, maxBytes }, show);
}
