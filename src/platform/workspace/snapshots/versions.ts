import { readFileSync, readlinkSync } from 'node:fs';
import type { Edit, FileVersion, Snapshot, Version } from '../../../core/snapshot';
import { messageOf, UserError } from '../../../lib/user-error';
import { fileOf, lstatOf, rawOf, type RawPath } from '../files/raw-paths';
import type { Repository } from '../repository';
import { type Archive, requireSnapshots } from './archive';
import { type Entry, entryOf, isRegular, modeOf, MODES, versionOf } from './entry';
import type { PermissionLog } from './modes';
import { missingAmong, plainOf, readObjects, register, writeObject } from './objects';
import { placeOf } from './places';
import { fileAt, preserve } from './replace-file';
import { reverseEdit } from './reverse-edit';
import { isStandIn, obstacleTo, standInFor } from './stand-ins';
import type { Store } from './store';
import { entriesAt, graft } from './trees';

/** What is needed to store a work tree's files. */
export interface StoreContext {
  repository: Repository;
  store: Store;
  modes: PermissionLog;
}

/** Stores a file as it is on disk, regardless of ignore rules and the quota. Returns undefined if there is no file. */
export async function storeFile({ repository, store, modes }: StoreContext, path: RawPath): Promise<Entry | undefined> {
  const place = placeOf(repository, path);
  const found = place && fileAt(place);
  if (!place || !found || (!found.isFile() && !found.isSymbolicLink())) return undefined;
  const file = fileOf(place.base, place.path);
  const why = found.isFile() && obstacleTo(file, found);
  const bytes = why
    ? standInFor(place.path, found, why)
    : found.isFile()
      ? readFileSync(file)
      : readlinkSync(file, 'buffer');
  const entry = { mode: why ? MODES.file : modeOf(found), id: await writeObject(store, 'blob', bytes) };
  await preserve(store, modes, { path, place, before: entry }, found);
  return entry;
}

export async function storeFiles(context: StoreContext, paths: string[]): Promise<FileVersion[]> {
  const files: FileVersion[] = [];
  for (const path of paths) {
    const entry = await storeFile(context, rawOf(path)).catch((error: unknown) => {
      throw new UserError(`${path} is left as it is: ${messageOf(error)}.`, { cause: error });
    });
    files.push({ path, version: versionOf(entry) });
  }
  return files;
}

/** Stores these bytes as a version of the file at this path, with the mode that the file has now. */
export async function storeBytes({ store }: StoreContext, path: string, bytes: Buffer): Promise<Version> {
  const found = lstatOf(store.root, rawOf(path));
  return `${found ? modeOf(found) : MODES.file} ${await writeObject(store, 'blob', bytes)}`;
}

export async function versionsIn(archive: Archive, snapshot: Snapshot, paths: string[]): Promise<FileVersion[]> {
  requireSnapshots(archive, snapshot);
  const entries = await entriesAt(archive, snapshot, paths.map(rawOf));
  return paths.map((path, index) => ({ path, version: versionOf(entries[index]) }));
}

/** Creates a snapshot of just these files or, with `onto`, of that snapshot with these files replacing its own. */
export async function snapshotOf(archive: Archive, files: FileVersion[], onto?: Snapshot): Promise<Snapshot> {
  const [lost] = await lostAmong(archive, files);
  if (lost) throw new UserError(`That version of ${lost.path} is no longer in the snapshot store, which was damaged.`);
  const base = onto ?? (await writeObject(archive, 'tree', Buffer.alloc(0)));
  const tree = await graft(archive, base, new Map(files.map(({ path, version }) => [rawOf(path), entryOf(version)])));
  const plain = onto && (await plainOf(archive, onto));
  await register(archive, tree, plain === onto ? tree : plain);
  return tree;
}

/** Adds to a snapshot those of `paths` that are on disk but were left out because git ignores them. */
export async function withIgnored(context: StoreContext, snapshot: Snapshot, paths: string[]): Promise<Snapshot> {
  const { store } = context;
  const lacking = (await versionsIn(store, snapshot, paths)).filter(({ version }) => !version).map(({ path }) => path);
  const present = (await storeFiles(context, lacking)).filter(({ version }) => version);
  if (present.length === 0) return snapshot;
  const tree = await graft(
    store,
    snapshot,
    new Map(present.map(({ path, version }) => [rawOf(path), entryOf(version)])),
  );
  await register(store, tree, await plainOf(store, snapshot));
  return tree;
}

/** Undoes each file's edits (listed oldest first) in its given version. A file with a conflict gives undefined. */
export async function withoutEdits(
  archive: Archive,
  files: (FileVersion & { edits: Edit[] })[],
): Promise<(FileVersion | undefined)[]> {
  const results: (FileVersion | undefined)[] = [];
  for (const file of files) results.push(await withoutItsEdits(archive, file));
  const lost = new Set(
    await lostAmong(
      archive,
      results.filter((file) => file !== undefined),
    ),
  );
  return results.map((file) => (file && lost.has(file) ? undefined : file));
}

async function withoutItsEdits(
  archive: Archive,
  file: FileVersion & { edits: Edit[] },
): Promise<FileVersion | undefined> {
  let { version } = file;
  for (const { before, after } of file.edits.toReversed()) {
    if (version === after || version === before) version = before;
    else {
      version = await reversed(archive, [before, after, version]);
      if (!version) return undefined;
    }
  }
  return { path: file.path, version };
}

/** Returns the versions that are no longer stored. A power cut can lose a version that no snapshot holds. */
export async function lostAmong(archive: Archive, files: FileVersion[]): Promise<FileVersion[]> {
  const idOf = ({ version }: FileVersion): string[] => {
    const entry = entryOf(version);
    return entry && entry.mode !== MODES.gap ? [entry.id] : [];
  };
  const missing = await missingAmong(archive, files.flatMap(idOf));
  return files.filter((file) => idOf(file).some((id) => missing.has(id)));
}

async function reversed(archive: Archive, versions: (Version | undefined)[]): Promise<Version | undefined> {
  const [before, after, present] = versions.map(entryOf);
  if (!isRegular(before) || !isRegular(after) || !isRegular(present)) return undefined;
  const blobs = await readObjects(archive, [before.id, after.id, present.id]).catch(() => undefined);
  const [older, newer, now] = [before, after, present].map(({ id }) => blobs?.get(id));
  if (!older || !newer || !now || [older, newer, now].some(isStandIn)) return undefined;
  const bytes = reverseEdit(older, newer, now);
  const mode = before.mode === after.mode ? present.mode : before.mode;
  return bytes && versionOf({ mode, id: await writeObject(archive, 'blob', bytes) });
}
