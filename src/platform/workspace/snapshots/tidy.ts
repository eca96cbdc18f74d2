import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Snapshot, Version } from '../../../core/snapshot';
import { isDraft } from '../files/bytes';
import { refOf, SNAPSHOT_REFS } from './archive';
import { removeUnusedCopies } from './copies';
import { entryOf, MODES, versionOf } from './entry';
import { missingAmong, register, writeRef } from './objects';
import { bytesIn } from './quota';
import { LATEST_REFS, latestRef, type Store } from './store';
import { snapshotOf } from './versions';

const MAX_LOOSE_OBJECTS = 1000;
/** A store that takes less of its quota than this has nothing worth freeing. */
const NEGLIGIBLE_SHARE = 0.01;
/** Holds what `inventoryOf` gave after the last tidying. */
const TIDIED = 'tidied';
/** One thread and no deltas between big files, so that packing does not take the machine from the mission. */
const REPACK = ['-c', 'pack.threads=1', '-c', 'core.bigFileThreshold=1m', 'repack', '-a', '-d', '-n', '-q'];

/**
 * Nothing else may write to the store meanwhile. Readers are safe: git removes an object's old copy only once the
 * new pack is in place, and a reader that misses it looks again.
 */
export async function tidy(store: Store, keep: Snapshot[], versions: Version[], quotaBytes: number): Promise<void> {
  const { dir } = store;
  await keepVersions(store, versions);
  const files = filesIn(dir);
  const kept = new Set(keep.map(refOf));
  const commitAt = (ref: string): string => readFileSync(join(dir, ref), 'utf8');
  const refsIn = (folder: string): string[] => files.filter((path) => path.startsWith(`${folder}/`) && !isDraft(path));
  const latest = new Set(refsIn(LATEST_REFS).map(commitAt));

  const doomed = files.filter((path) => isDraft(path) || /^objects\/.*\/(tmp_|\.tmp-)/.test(path));
  for (const ref of refsIn(SNAPSHOT_REFS)) if (!kept.has(ref) && !latest.has(commitAt(ref))) doomed.push(ref);
  const tidied = await readFile(join(dir, TIDIED), 'utf8').catch(() => undefined);
  if (doomed.length === 0 && tidied === inventoryOf(files, quotaBytes)) return;

  rmSync(join(dir, TIDIED), { force: true });
  for (const path of doomed) rmSync(join(dir, path), { recursive: true, force: true });
  const isCrowded = files.filter((path) => /^objects\/\w\w\//.test(path)).length > MAX_LOOSE_OBJECTS;
  if (!isCrowded && bytesIn(dir) < quotaBytes * NEGLIGIBLE_SHARE) return;

  await removeUnusedCopies(store);
  await store.git(['prune', '--expire=now']);
  // Only a new pack frees what an old one holds.
  if (isCrowded || bytesIn(dir) > quotaBytes / 2) await store.git(REPACK);
  await writeFile(join(dir, TIDIED), inventoryOf(filesIn(dir), quotaBytes));
}

/** Git keeps only what a ref leads to, so single versions of files are put in a snapshot, each under its id. */
async function keepVersions(store: Store, versions: Version[]): Promise<void> {
  if (versions.length === 0) return;
  const ids = [...new Set(versions.flatMap((version) => entryOf(version)?.id ?? []))];
  const missing = await missingAmong(store, ids);
  const files = ids
    .filter((id) => !missing.has(id))
    .map((id) => ({ path: id, version: versionOf({ mode: MODES.file, id }) }));
  const tree = await snapshotOf(store, files);
  await writeRef(store, latestRef(store, 'versions'), await register(store, tree));
}

function filesIn(dir: string): string[] {
  return readdirSync(dir, { recursive: true, encoding: 'utf8' }).map((path) => path.replaceAll('\\', '/'));
}

function inventoryOf(files: string[], quotaBytes: number): string {
  return `${files.filter((path) => path.startsWith('objects')).length} ${quotaBytes}`;
}
