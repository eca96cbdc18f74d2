import { accessSync, constants } from 'node:fs';
import { fileOf, lstatOf, type RawPath } from '../files/raw-paths';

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

function isReadable(file: Buffer): boolean {
  try {
    accessSync(file, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}
