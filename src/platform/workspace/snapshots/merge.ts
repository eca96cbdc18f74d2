import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Move } from '../../../core/slices';
import type { Snapshot } from '../../../core/snapshot';
import { draftName } from '../files/bytes';
import { isAmong, lineage } from '../files/paths';
import { type RawPath, readableOf } from '../files/raw-paths';
import { GitFailure } from '../git';
import type { Merged } from '../workspace';
import { type Archive, requireSnapshots } from './archive';
import { differencesOfEach } from './compare';
import { hasCopy } from './copies';
import { type Entry, isRegular, isSame } from './entry';
import { plainOf, readObjects, register, writeObject } from './objects';
import { isStandIn, standInsAmong } from './stand-ins';
import { type Difference, entriesAround, graft } from './trees';

/** `git merge-file` exits with the number of conflicts, or with 255 for a binary file. */
const isConflict = (exitCode: number): boolean => exitCode < 128 || exitCode === 255;

/** Applies each step's change to `onto` with a three-way merge, and stores the result as a new snapshot. */
export async function merge(archive: Archive, onto: Snapshot, steps: Move[]): Promise<Merged> {
  requireSnapshots(archive, onto);
  const changes = (await differencesOfEach(archive, steps)).flatMap((found, index) => {
    const isNamed = isAmong(steps[index]?.paths ?? []);
    return found.filter(({ path }) => isNamed(readableOf(path)));
  });
  const original = await entriesAround(
    archive,
    onto,
    changes.map(({ path }) => path),
  );
  const merged = new Map<RawPath, Entry | undefined>();
  const conflicts = new Set<RawPath>();
  const current = (path: RawPath): Entry | undefined => (merged.has(path) ? merged : original).get(path);

  for (const difference of changes) {
    const { path } = difference;
    if (conflicts.has(path)) continue;
    const entry = await mergeEntry(archive, current(path), difference);
    if (entry === 'conflict') conflicts.add(path);
    else merged.set(path, entry);
  }

  // A version whose content was never stored cannot be written back, so it counts as a conflict.
  const wanted = [...merged].filter(
    (file): file is [RawPath, Entry] => !!file[1] && !isSame(file[1], original.get(file[0])),
  );
  const standIns = await standInsAmong(
    archive,
    wanted.map(([, entry]) => entry),
  );
  const lost = wanted.filter(([, { id }]) => standIns.has(id) && !hasCopy(archive, id)).map(([path]) => path);
  for (const path of lost) conflicts.add(path);
  for (const path of conflicts) merged.delete(path);

  for (const path of clashes([...original.keys(), ...merged.keys()].filter(current))) {
    if (!original.has(path) && merged.delete(path)) conflicts.add(path);
  }
  const snapshot = await graft(archive, onto, merged);
  const plain = await plainOf(archive, onto);
  await register(archive, snapshot, plain === onto ? snapshot : plain);
  return { snapshot, conflicts: [...conflicts].map(readableOf).sort(), lost: lost.map(readableOf).sort() };
}

async function mergeEntry(
  archive: Archive,
  ours: Entry | undefined,
  { before, after }: Difference,
): Promise<Entry | undefined | 'conflict'> {
  if (isSame(ours, before) || isSame(ours, after)) return after;
  if (!isRegular(ours) || !isRegular(before) || !isRegular(after)) return 'conflict';
  const mode = after.mode === before.mode ? ours.mode : after.mode;
  if (after.id === before.id) return { mode, id: ours.id };
  if (ours.id === before.id || ours.id === after.id) return { mode, id: after.id };
  const id = await mergeLines(archive, [ours.id, before.id, after.id]);
  return id === undefined ? 'conflict' : { mode, id };
}

/** Merges three blobs, given as ours, base and theirs. Returns the new blob's id, or undefined on a conflict. */
async function mergeLines(archive: Archive, ids: string[]): Promise<string | undefined> {
  const folder = join(archive.dir, draftName());
  await mkdir(folder);
  try {
    const blobs = await readObjects(archive, ids);
    if ([...blobs.values()].some(isStandIn)) return undefined;
    for (const [id, bytes] of blobs) await writeFile(join(folder, id), bytes);
    const files = ids.map((id) => join(folder, id));
    return await writeObject(archive, 'blob', await archive.git(['merge-file', '--stdout', '--quiet', ...files]));
  } catch (error) {
    if (error instanceof GitFailure && isConflict(error.exitCode)) return undefined;
    throw error;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Returns the paths in file/folder conflicts, such as the files `a` and `a/b`. */
function clashes(paths: RawPath[]): RawPath[] {
  const files = new Set(paths);
  return [...files].flatMap((path) => {
    const inTheWay = lineage(path).filter((part) => files.has(part));
    return inTheWay.length > 1 ? inTheWay : [];
  });
}
