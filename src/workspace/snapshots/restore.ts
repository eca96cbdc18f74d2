import { messageOf, Refusal } from '../../domain/refusal';
import type { Snapshot } from '../../domain/snapshot';
import { isAmong, lineage } from '../files/paths';
import { rawOf, readableOf, type RawPath } from '../files/raw-paths';
import type { Repository } from '../repository';
import { requireSnapshots } from './archive';
import { checkOut, isUnchanged, removeFile } from './check-out';
import { differences } from './compare';
import { MODES, type Entry } from './entry';
import { plainOf, readObjects, sizesOf } from './objects';
import { permissionsIn, setPermissions } from './permissions';
import { isReserved, placeOf, type Place } from './places';
import type { Recorder } from './recorder';
import { standInsAmong } from './stand-ins';
import type { Store } from './store';
import { entriesOf } from './trees';
import type { Watcher } from './watcher';

const NOT_STORED = 'it was too large to store, or could not be read';
const BATCH_BYTES = 50_000_000;
const IGNORE_RULES = /(^|\/)\.gitignore$|^\.git\/info\/exclude$/;

interface Site {
  repository: Repository;
  store: Store;
  recorder: Recorder;
  watcher: Watcher;
}

/** One restoration: where its paths are, and why some of them could not be restored. */
class Attempt {
  readonly problems = new Map<RawPath, string>();

  constructor(private readonly repository: Repository) {}

  place(path: RawPath): Place {
    return placeOf(this.repository, path) ?? refuseUncovered(readableOf(path));
  }

  async at(path: RawPath, action: (place: Place) => Promise<void> | void): Promise<void> {
    try {
      await action(this.place(path));
    } catch (error) {
      this.problems.set(path, messageOf(error));
    }
  }
}

/**
 * Restores all that it can, and then refuses with the names of what it cannot. A folder stands for its files, but
 * an ignored file is removed only when it is named itself.
 */
export async function restore(site: Site, snapshot: Snapshot, paths: string[]): Promise<void> {
  const { repository, store, recorder, watcher } = site;
  requireSnapshots(store, snapshot);
  const [stored, plain] = await Promise.all([entriesOf(store, snapshot), plainOf(store, snapshot)]);
  const named = paths.map(rawOf);
  // A snapshot that watched reserved data holds git's configuration at least.
  const stray = named.find((path) => !placeOf(repository, path) || (isReserved(path) && !stored.has('.git/config')));
  if (stray !== undefined) refuseUncovered(readableOf(stray));

  const attempt = new Attempt(repository);
  const isNamed = isAmong(paths);
  const above = new Set(named.flatMap(lineage));
  const permissions = [...(plain === snapshot ? [] : await permissionsIn(store, snapshot))].filter(
    ([path]) => above.has(path) || isNamed(readableOf(path)),
  );
  for (const [path, bits] of permissions) {
    // A folder that a command has closed must be open before anything in it can be seen or written.
    if (!stored.has(path)) await attempt.at(path, (place) => setPermissions(place, bits | 0o700));
  }

  // Taking a snapshot first also keeps what is about to be overwritten.
  const differing = (await differences(store, snapshot, (await recorder.snapshot()).tree))
    .map(({ path }) => path)
    .filter((path) => isNamed(readableOf(path)));
  const touched = [...new Set([...differing, ...named])];
  await removeAdded(attempt, stored, touched);
  await bringBack(attempt, store, [...stored].filter(isIn(differing)));
  for (const [path, bits] of permissions.reverse()) await attempt.at(path, (place) => setPermissions(place, bits));
  for (const path of named.filter((folder) => watcher.hasGapAt(folder) && !stored.has(folder))) {
    attempt.problems.set(path, 'it holds more than a snapshot can keep, so what is new in it stays');
  }

  const plainly = plain === snapshot ? stored : await entriesOf(store, plain);
  recorder.cover(differing.filter((path) => plainly.has(path) && !isReserved(path) && !attempt.problems.has(path)));
  if (touched.some((path) => IGNORE_RULES.test(path))) await recorder.forgetIgnored(plainly);
  const lines = [...attempt.problems].map(([path, why]) => `${readableOf(path)} was not restored: ${why}.`);
  if (lines.length > 0) throw new Refusal(lines.join('\n'));
}

async function removeAdded(attempt: Attempt, stored: Map<RawPath, Entry>, paths: RawPath[]): Promise<void> {
  for (const path of paths.filter((file) => !stored.has(file))) {
    const gap = lineage(path).find((folder) => stored.get(folder)?.mode === MODES.gap);
    if (gap === undefined) await attempt.at(path, removeFile);
    else attempt.problems.set(gap, NOT_STORED);
  }
}

async function bringBack(attempt: Attempt, store: Store, entries: [RawPath, Entry][]): Promise<void> {
  const wanted = entries.filter(([path, entry]) => !isUnchanged(attempt.place(path), entry));
  const standIns = await standInsAmong(
    store,
    wanted.map(([, entry]) => entry),
  );
  for (const [path, { id }] of wanted) if (standIns.has(id)) attempt.problems.set(path, NOT_STORED);
  for await (const { path, mode, bytes } of contentsOf(
    store,
    wanted.filter(([, { id }]) => !standIns.has(id)),
  )) {
    await attempt.at(path, (place) => checkOut(place, mode, bytes));
  }
}

/** Reads them in batches, so that memory stays bounded. */
async function* contentsOf(
  store: Store,
  entries: [RawPath, Entry][],
): AsyncGenerator<{ path: RawPath; mode: string; bytes: Buffer }> {
  const idsOf = (some: [RawPath, Entry][]): string[] => some.map(([, { id }]) => id);
  const sizes = await sizesOf(store, idsOf(entries));
  const batches: [RawPath, Entry][][] = [];
  let total = 0;
  for (const entry of entries) {
    total += sizes.get(entry[1].id) ?? 0;
    (batches[Math.floor(total / BATCH_BYTES)] ??= []).push(entry);
  }
  for (const batch of Object.values(batches)) {
    const objects = await readObjects(store, idsOf(batch));
    for (const [path, { mode, id }] of batch) yield { path, mode, bytes: objects.get(id) ?? Buffer.alloc(0) };
  }
}

function isIn(paths: RawPath[]): (entry: [RawPath, Entry]) => boolean {
  const set = new Set(paths);
  return ([path]) => set.has(path);
}

function refuseUncovered(path: string): never {
  throw new Refusal(`${path} cannot be restored: no snapshot covers it.`);
}
