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
import { placeOf, type Place } from './places';
import type { Recorder } from './recorder';
import { standInsAmong } from './stand-ins';
import type { Store } from './store';
import { entriesOf } from './trees';

const BATCH_BYTES = 50_000_000;
const IGNORE_RULES = /(^|\/)\.gitignore$|^\.git\/info\/exclude$/;

interface Site {
  repository: Repository;
  store: Store;
  recorder: Recorder;
}

/**
 * Restores all that it can, and then refuses with the names of what it cannot. A folder stands for its files, but
 * an ignored file is removed only when it is named itself.
 */
export async function restore(site: Site, snapshot: Snapshot, paths: string[]): Promise<void> {
  const { repository, store, recorder } = site;
  requireSnapshots(store, snapshot);
  const place = (path: RawPath): Place => placeOf(repository, path) ?? refuseUncovered(readableOf(path));
  const named = paths.map(rawOf);
  named.forEach(place);

  // Taking a snapshot first also keeps what is about to be overwritten.
  const isNamed = isAmong(paths);
  const differing = (await differences(store, snapshot, (await recorder.snapshot()).tree))
    .map(({ path }) => path)
    .filter((path) => isNamed(readableOf(path)));
  const stored = await entriesOf(store, snapshot);
  const plain = await plainOf(store, snapshot);
  const plainly = plain === snapshot ? stored : await entriesOf(store, plain);
  // A snapshot that watched reserved data holds git's configuration at least.
  const uncovered = [...stored.keys()].some(isReserved) ? undefined : paths.find(isReserved);
  if (uncovered !== undefined) refuseUncovered(uncovered);
  const problems = new Map<RawPath, string>();
  const attempt = (path: RawPath, action: Promise<void>): Promise<unknown> =>
    action.catch((error: unknown) => problems.set(path, messageOf(error)));

  for (const path of new Set([...differing, ...named])) {
    if (stored.has(path)) continue;
    const isUnknown = lineage(path).some((folder) => stored.get(folder)?.mode === MODES.gap);
    if (isUnknown) problems.set(path, 'the snapshot does not cover it');
    else await attempt(path, removeFile(place(path)));
  }

  const wanted = [...stored].filter(isIn(differing)).filter(([path, entry]) => !isUnchanged(place(path), entry));
  const standIns = await standInsAmong(
    store,
    wanted.map(([, entry]) => entry),
  );
  for (const [path, { id }] of wanted) {
    if (standIns.has(id)) problems.set(path, 'it was too large to store, or could not be read');
  }
  for await (const { path, mode, bytes } of contentsOf(
    store,
    wanted.filter(([path]) => !problems.has(path)),
  )) {
    await attempt(path, checkOut(place(path), mode, bytes));
  }

  recorder.cover(differing.filter((path) => plainly.has(path) && !isReserved(path) && !problems.has(path)));
  if ([...differing, ...named].some((path) => IGNORE_RULES.test(path))) await recorder.forgetIgnored(plainly);
  const lines = [...problems].map(([path, why]) => `${readableOf(path)} was not restored: ${why}.`);
  if (lines.length > 0) throw new Refusal(lines.join('\n'));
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

function isReserved(path: RawPath): boolean {
  return /^\.(agent|git)(\/|$)/.test(path);
}

function refuseUncovered(path: string): never {
  throw new Refusal(`${path} cannot be restored: no snapshot covers it.`);
}
