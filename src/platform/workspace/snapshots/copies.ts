import { constants, existsSync, mkdirSync, readdirSync, renameSync, rmSync, type Stats, statSync } from 'node:fs';
import { copyFile, open, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { draftName } from '../files/bytes';
import { stampOf } from '../files/raw-paths';
import type { Archive } from './archive';

/**
 * The folder for the content of files that have a stand-in. They are plain copies rather than git objects, which avoids
 * hashing and compressing them, and takes no space on a file system that can clone files.
 */
const COPIES = 'copies';

function copyPathOf({ dir }: Archive, standIn: string): string {
  return join(dir, COPIES, standIn);
}

/** Whether the content behind a stand-in was kept. `standIn` is the id of the stand-in's blob. */
export function hasCopy(archive: Archive, standIn: string): boolean {
  return existsSync(copyPathOf(archive, standIn));
}

/** Throws if the file cannot be read, if the disk is full, or if the file no longer is as `found` describes it. */
export async function makeCopy(archive: Archive, standIn: string, file: Buffer, found: Stats): Promise<void> {
  const copy = copyPathOf(archive, standIn);
  if (existsSync(copy)) return;
  const draft = join(dirname(copy), draftName());
  mkdirSync(dirname(copy), { recursive: true });
  try {
    await copyWithTimes(file, draft, found);
    if (stampOf(statSync(file)) !== stampOf(found)) throw new Error('another program is writing to it');
    // The copy is flushed to disk because the original may be removed next, and a power cut must not lose both.
    const written = await open(draft, process.platform === 'win32' ? 'r+' : 'r');
    await written.sync().finally(() => written.close());
    renameSync(draft, copy);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Restores a copy to `file` with the original's mode and time, so that it gets the same stand-in again. */
export async function writeCopyTo(archive: Archive, standIn: string, file: Buffer): Promise<void> {
  const copy = copyPathOf(archive, standIn);
  await copyWithTimes(copy, file, statSync(copy));
}

/** Removes the copies whose stand-in is in no snapshot any more. */
export async function removeUnusedCopies(archive: Archive): Promise<void> {
  const folder = join(archive.dir, COPIES);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  if (names.length === 0) return;
  const inUse = await archive.git(['rev-list', '--objects', '--no-object-names', '--all']);
  for (const name of names) if (!inUse.includes(name)) rmSync(join(folder, name), { force: true });
}

async function copyWithTimes(from: Buffer | string, to: Buffer | string, { atime, mtime }: Stats): Promise<void> {
  await copyFile(from, to, constants.COPYFILE_FICLONE);
  await utimes(to, atime, mtime);
}
