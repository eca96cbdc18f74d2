import * as fs from 'node:fs';
import { posix } from 'node:path';
import { codeOf, messageOf } from '../../../lib/user-error';
import { attempt } from '../files/attempt';
import { draftName, replace } from '../files/bytes';
import { lineage } from '../files/paths';
import { fileOf, isBehindLink, lstatOf, type RawPath, readableOf, stampOf } from '../files/raw-paths';
import { makeCopy, writeCopyTo } from './copies';
import { type Entry, isSame, modeOf, MODES } from './entry';
import { bitsOf, FOLDER, type PermissionLog } from './modes';
import { idOf } from './objects';
import type { Place } from './places';
import { isStandIn, isStandInFor, obstacleTo } from './stand-ins';
import type { Store } from './store';

const CHANGED = 'someone else has just changed it';

export interface Replacement {
  /** The file's path in snapshots. */
  path: RawPath;
  place: Place;
  before: Entry | undefined;
  /** The new version, with the bytes of its blob. Undefined removes the file. */
  after: (Entry & { bytes: Buffer }) | undefined;
}

/**
 * The one place where a mission overwrites or removes a work tree file. Throws unless the file is exactly `before`, a
 * version that the store holds, so whatever is replaced can be brought back.
 */
export async function replaceFile(store: Store, modes: PermissionLog, replacement: Replacement): Promise<void> {
  const { path, place, before, after } = replacement;
  const found = fileAt(place);
  if (holds(place, after)) return;
  if (found && !holds(place, before))
    throw new Error(before ? CHANGED : 'a file of which no copy is kept is in its place');
  if (found && before) await preserve(store, modes, { path, place, before }, found);
  const file = fileOf(place.base, place.path);
  const requireUnchanged = (): void => {
    if (stampOf(fileAt(place)) !== stampOf(found)) throw new Error(CHANGED);
  };
  if (!after) {
    requireUnchanged();
    fs.rmSync(file, { force: true });
    // Like git, remove the parent folders that are now empty.
    for (const folder of foldersAbove(place.path).reverse()) attempt(() => fs.rmdirSync(fileOf(place.base, folder)));
    return;
  }
  makeRoom(modes, place);
  // The file is replaced by a rename, so nothing is written through a symbolic link or a hard link.
  const draft = fileOf(place.base, posix.join(posix.dirname(place.path), draftName()));
  try {
    if (after.mode === MODES.link) writeLink(draft, after.bytes);
    else if (isStandIn(after.bytes)) await writeCopyTo(store, after.id, draft);
    else writeDraft(draft, after.bytes, bitsFor(modes, { path, before, after }, found), found);
    requireUnchanged();
    await replace(draft, file);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** Whether the file on disk matches `entry`. With no entry, whether there is no file. */
export function holds(place: Place, entry: Entry | undefined): boolean {
  if (entry?.mode === MODES.gap) return lstatOf(place.base, place.path)?.isDirectory() ?? false;
  const found = fileAt(place);
  if (!found || !entry) return !found && !entry;
  if (!found.isFile() && !found.isSymbolicLink()) return false;
  const file = fileOf(place.base, place.path);
  if (isStandInFor(place.path, found, entry.id)) return true;
  if (found.isFile() && obstacleTo(file, found)) return false;
  const bytes = found.isFile() ? fs.readFileSync(file) : fs.readlinkSync(file, 'buffer');
  // Windows has no executable bit, and git keeps a link there as a file.
  const mode = process.platform === 'win32' ? entry.mode : modeOf(found);
  return isSame(entry, { mode, id: idOf('blob', bytes) });
}

/** Returns a file's stats, or undefined if the path is missing, is a folder, or is behind a symbolic link. */
export function fileAt({ base, path }: Place): fs.Stats | undefined {
  const found = lstatOf(base, path);
  return !found || found.isDirectory() || isBehindLink(base, path) ? undefined : found;
}

/** Saves what the version's blob lacks: the file's permissions and, for a stand-in, its real content. */
export async function preserve(
  store: Store,
  modes: PermissionLog,
  { path, place, before }: Pick<Replacement, 'path' | 'place'> & { before: Entry },
  found: fs.Stats,
): Promise<void> {
  modes.note(path, before.id, found);
  modes.noteFolders(place.base, [place.path]);
  if (!isStandInFor(place.path, found, before.id)) return;
  try {
    await makeCopy(store, before.id, fileOf(place.base, place.path), found);
  } catch (error) {
    throw new Error(`no copy of it could be kept (${messageOf(error)})`, { cause: error });
  }
}

/** Creates the parent folders, and removes an empty folder that is in the file's place. */
function makeRoom(modes: PermissionLog, { base, path }: Place): void {
  for (const folder of foldersAbove(path)) {
    const found = lstatOf(base, folder);
    if (found?.isDirectory()) continue;
    if (found) throw new Error(`${readableOf(folder)} is a file, where it needs a folder`);
    fs.mkdirSync(fileOf(base, folder), { mode: (modes.of(folder, FOLDER) ?? 0o777) | 0o700 });
  }
  if (lstatOf(base, path)?.isDirectory() && !attempt(() => (fs.rmdirSync(fileOf(base, path)), true)))
    throw new Error('a folder with other files is in its place');
}

/** Returns the permissions for the new version: its recorded ones, unless the file on disk has custom permissions. */
function bitsFor(
  modes: PermissionLog,
  { path, before, after }: Pick<Replacement, 'path' | 'before'> & { after: Entry },
  found: fs.Stats | undefined,
): number {
  const isExecutable = after.mode === MODES.executable;
  const noted = modes.of(path, after.id);
  if (!found?.isFile() || modes.isUsual(found)) return noted ?? modes.usual(isExecutable);
  if (before?.mode === after.mode) return bitsOf(found);
  const plain = (found.mode & 0o666) | 0o400;
  return isExecutable ? plain | ((plain & 0o444) >> 2) : plain;
}

function writeDraft(draft: Buffer, bytes: Buffer, bits: number, replaced: fs.Stats | undefined): void {
  fs.writeFileSync(draft, bytes, { flag: 'wx', mode: bits });
  // These calls may fail: only root can change a file's owner, and some file systems have no owners or modes.
  if (replaced) attempt(() => fs.chownSync(draft, replaced.uid, replaced.gid));
  attempt(() => fs.chmodSync(draft, bits));
}

/**
 * Creates a symbolic link. Where that is not allowed, as on Windows by default, writes the target to a file like git.
 */
function writeLink(file: Buffer, target: Buffer): void {
  try {
    fs.symlinkSync(target, file);
  } catch (error) {
    if (codeOf(error) !== 'EPERM') throw error;
    fs.writeFileSync(file, target);
  }
}

function foldersAbove(path: RawPath): RawPath[] {
  return lineage(path).slice(0, -1);
}
