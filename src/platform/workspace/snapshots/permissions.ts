import { chmodSync } from 'node:fs';
import type { Snapshot } from '../../../core/snapshot';
import { fileOf, inputOf, isBehindLink, lstatOf, type RawPath } from '../files/raw-paths';
import { fieldsOf } from '../git';
import type { Archive } from './archive';
import type { Place } from './places';

/**
 * The path at which a watched snapshot lists the permissions of guarded files, as git keeps only the executable bit.
 */
export const PERMISSIONS_FILE = '.git/permissions';

export type Permissions = Map<RawPath, number>;

/** Returns a path's permission bits, or undefined if it is neither a file nor a folder. */
export function permissionsAt({ base, path }: Place): number | undefined {
  const found = lstatOf(base, path);
  return found?.isFile() || found?.isDirectory() ? found.mode & 0o7777 : undefined;
}

export function setPermissions(place: Place, bits: number): void {
  const now = permissionsAt(place);
  if (now === undefined || now === bits || isBehindLink(place.base, place.path)) return;
  chmodSync(fileOf(place.base, place.path), bits);
}

/** Serializes permissions in sorted order, so that a folder comes before its contents. */
export function listOf(permissions: Permissions): Buffer {
  return inputOf([...permissions.keys()].sort().map((path) => `${permissions.get(path)?.toString(8)} ${path}`));
}

export async function permissionsIn(archive: Archive, snapshot: Snapshot): Promise<Permissions> {
  const list = await archive.git(['cat-file', 'blob', `${snapshot}:${PERMISSIONS_FILE}`], { okExitCodes: [128] });
  return new Map(
    fieldsOf(list, 'latin1').map((record) => [record.slice(record.indexOf(' ') + 1), parseInt(record, 8)]),
  );
}
