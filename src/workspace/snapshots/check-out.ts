import { readFileSync, readlinkSync } from 'node:fs';
import { chmod, mkdir, rm, rmdir, symlink, writeFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { codeOf } from '../../domain/refusal';
import { draftName, replace } from '../files/bytes';
import { lineage } from '../files/paths';
import { fileOf, isBehindLink, lstatOf } from '../files/raw-paths';
import { isSame, modeOf, MODES, type Entry } from './entry';
import { idOf } from './objects';
import type { Place } from './places';
import { isStandInFor, obstacleTo } from './stand-ins';

/**
 * Puts a new file in the place, in one step, so that nothing is written through a symbolic or a hard link. Git
 * knows one bit of a mode, so a file keeps the others.
 */
export async function checkOut({ base, path }: Place, mode: string, bytes: Buffer): Promise<void> {
  for (const folder of lineage(path).slice(0, -1)) {
    if (lstatOf(base, folder)?.isDirectory()) continue;
    await rm(fileOf(base, folder), { force: true });
    await mkdir(fileOf(base, folder));
  }
  const found = lstatOf(base, path);
  if (found?.isDirectory()) {
    // It may hold ignored files and repositories that no snapshot does.
    await rmdir(fileOf(base, path)).catch(() => {
      throw new Error('a folder with other files is in its place');
    });
  }
  const draft = fileOf(base, posix.join(posix.dirname(path), draftName()));
  const isExecutable = mode === MODES.executable;
  try {
    if (mode === MODES.link) await link(draft, bytes);
    else await writeFile(draft, bytes, { mode: isExecutable ? 0o777 : 0o666 });
    if (found?.isFile() && mode !== MODES.link) {
      const plain = (found.mode & 0o666) | 0o400;
      await chmod(draft, isExecutable ? plain | ((plain & 0o444) >> 2) : plain);
    }
    await replace(draft, fileOf(base, path));
  } finally {
    await rm(draft, { force: true });
  }
}

/** Removes the folders that this leaves empty too, as git does. */
export async function removeFile({ base, path }: Place): Promise<void> {
  const found = lstatOf(base, path);
  if (!found || found.isDirectory() || isBehindLink(base, path)) return;
  await rm(fileOf(base, path), { force: true });
  for (const folder of lineage(path).slice(0, -1).reverse()) await rmdir(fileOf(base, folder)).catch(() => undefined);
}

/** Whether the disk holds what the entry describes. */
export function isUnchanged({ base, path }: Place, entry: Entry): boolean {
  const found = lstatOf(base, path);
  if (!found || isBehindLink(base, path)) return false;
  if (!found.isFile() && !found.isSymbolicLink()) return found.isDirectory() && entry.mode === MODES.gap;
  const file = fileOf(base, path);
  if (isStandInFor(found, entry.id)) return true;
  if (found.isFile() && obstacleTo(file, found)) return false;
  const bytes = found.isFile() ? readFileSync(file) : readlinkSync(file, 'buffer');
  return isSame(entry, { mode: modeOf(found), id: idOf('blob', bytes) });
}

/** Where links are not allowed, as on Windows by default, git keeps the target in a file. */
async function link(file: Buffer, target: Buffer): Promise<void> {
  await symlink(target, file).catch((error: unknown) => {
    if (codeOf(error) !== 'EPERM') throw error;
    return writeFile(file, target);
  });
}
