import { accessSync, constants, lstatSync, type Stats } from 'node:fs';
import { lineage } from '../files/paths';

/** A path as git printed it, one character for each byte, because a file's name need not be UTF-8. */
export type RawPath = string;

const MAX_STORED_BYTES = 20_000_000;

/** The start of the text that a snapshot holds in place of a file that is too large or cannot be read. */
export const STAND_IN = 'Longhaul did not store this file:';

export type OnDisk = { kind: 'absent' } | { kind: 'storable' } | { kind: 'unstorable'; standIn: string };

/** Synchronous, because a first snapshot asks about every file, and promises make that several times slower. */
export function inspect(root: string, path: RawPath): OnDisk {
  const found = lstatOf(root, path);
  if (!found?.isFile()) return { kind: found?.isSymbolicLink() ? 'storable' : 'absent' };
  if (found.size <= MAX_STORED_BYTES && isReadable(fileOf(root, path))) return { kind: 'storable' };
  return { kind: 'unstorable', standIn: `${STAND_IN} ${found.size} bytes, modified at ${found.mtimeMs}\n` };
}

/** Whether a folder above the path is a symbolic link, so that the path names a file somewhere else. */
export function isBehindLink(root: string, path: RawPath): boolean {
  return lineage(path)
    .slice(0, -1)
    .some((folder) => lstatOf(root, folder)?.isSymbolicLink());
}

export function lstatOf(root: string, path: RawPath): Stats | undefined {
  try {
    return lstatSync(fileOf(root, path), { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function fileOf(root: string, path: RawPath): Buffer {
  return Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')]);
}

export function rawOf(path: string): RawPath {
  return Buffer.from(path).toString('latin1');
}

export function readableOf(path: RawPath): string {
  return Buffer.from(path, 'latin1').toString();
}

/** Records that hold raw paths, as git reads them with `-z`. */
export function inputOf(records: string[]): Buffer {
  return Buffer.from(records.map((record) => `${record}\0`).join(''), 'latin1');
}

function isReadable(file: Buffer): boolean {
  try {
    accessSync(file, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}
