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
/** A store that uses less than this share of its quota is not worth pruning. */
const NEGLIGIBLE_SHARE = 0.01;
/** The file that holds the result of `inventoryOf` after the last pruning, so that an unchanged store is skipped. */
const PRUNED_MARKER = 'tidied';
/** Repacks with one thread and no deltas between big files, so that it does not slow the mission down. */
const REPACK = ['-c', 'pack.threads=1', '-c', 'core.bigFileThreshold=1m', 'repack', '-a', '-d', '-n', '-q'];

/**
 * Deletes the snapshots and versions that are no longer needed. Nothing else may write to the store meanwhile. Reading
 * is safe: git removes an object's old copy only after the new pack is in place, and a reader that misses it retries.
 */
export async function prune(store: Store, keep: Snapshot[], versions: Version[], quotaBytes: number): Promise<void> {
  const { dir } = store;
  await keepVersions(store, versions);
  const files = filesIn(dir);
  const kept = new Set(keep.map(refOf));
  const commitAt = (ref: string): string => readFileSync(join(dir, ref), 'utf8');
  const refsIn = (folder: string): string[] => files.filter((path) => path.startsWith(`${folder}/`) && !isDraft(path));
  const latest = new Set(refsIn(LATEST_REFS).map(commitAt));

  const obsolete = files.filter((path) => isDraft(path) || /^objects\/.*\/(tmp_|\.tmp-)/.test(path));
  for (const ref of refsIn(SNAPSHOT_REFS)) if (!kept.has(ref) && !latest.has(commitAt(ref))) obsolete.push(ref);
  const lastInventory = await readFile(join(dir, PRUNED_MARKER), 'utf8').catch(() => undefined);
  if (obsolete.length === 0 && lastInventory === inventoryOf(files, quotaBytes)) return;

  rmSync(join(dir, PRUNED_MARKER), { force: true });
  for (const path of obsolete) rmSync(join(dir, path), { recursive: true, force: true });
  const isCrowded = files.filter((path) => /^objects\/\w\w\//.test(path)).length > MAX_LOOSE_OBJECTS;
  if (!isCrowded && bytesIn(dir) < quotaBytes * NEGLIGIBLE_SHARE) return;

  await removeUnusedCopies(store);
  await store.git(['prune', '--expire=now']);
  // Unused objects in a pack are freed only by repacking.
  if (isCrowded || bytesIn(dir) > quotaBytes / 2) await store.git(REPACK);
  await writeFile(join(dir, PRUNED_MARKER), inventoryOf(filesIn(dir), quotaBytes));
}

/** Protects single file versions from pruning, by listing each under its id in a snapshot that has a ref. */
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
