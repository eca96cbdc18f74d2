import type { Move } from '../../../core/slices';
import type { Snapshot } from '../../../core/snapshot';
import { nameOf } from '../../../lib/paths';
import { isAgentPath, isAmong } from '../files/paths';
import { type RawPath, readableOf } from '../files/raw-paths';
import { differencesOfEach } from '../snapshots/compare';
import { type Entry, isRegular, MODES } from '../snapshots/entry';
import { standInsAmong } from '../snapshots/stand-ins';
import type { Difference } from '../snapshots/trees';
import { RULES, type StagingWorktree } from './staging-worktree';

/** What the moves of a series of commits change. It is read for all at once, so that a commit needs no process of its own. */
export interface MovedFiles {
  changedBy(move: Move): Difference[];
  standIns: Set<string>;
  /** Returns the repository's blob of a snapshot's file, if `git add` would neither convert nor ignore that file. */
  plainBlob(snapshot: Snapshot, path: RawPath, entry: Entry): string | undefined;
}

export async function readMoves(staging: StagingWorktree, moves: Move[]): Promise<MovedFiles> {
  const snapshots = moves.flatMap(({ from, to }) => [from, to]);
  const steps = snapshots.map((to, index) => ({ from: snapshots[index - 1] ?? to, to }));
  const differences = await differencesOfEach(staging.store, steps);
  const changed = new Map(moves.map((move, index) => [move, namedBy(move, differences[2 * index + 1] ?? [])]));

  // Snapshots in a row mostly have the same rules. Git is asked once for each such run, in its first snapshot.
  const firstOf = new Map<Snapshot, Snapshot>();
  for (const [index, { from, to }] of steps.entries()) {
    const hasNewRules = differences[index]?.some(({ path }) => RULES.includes(nameOf(path)));
    if (!firstOf.has(to)) firstOf.set(to, hasNewRules ? to : (firstOf.get(from) ?? to));
  }
  const asked = new Map([...firstOf.values()].map((first) => [first, new Set<RawPath>()]));
  for (const [{ from, to }, files] of changed)
    for (const snapshot of [from, to]) for (const { path } of files) asked.get(firstOf.get(snapshot) ?? '')?.add(path);
  const plain = new Map<Snapshot | undefined, Set<RawPath>>();
  for (const [first, paths] of asked) plain.set(first, await staging.plainAmong(first, [...paths]));

  const entries = [...changed.values()].flat().flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  const standIns = await standInsAmong(staging.store, entries);
  const stored = entries.filter((entry) => isRegular(entry) && !standIns.has(entry.id));
  const blobs = await staging.copyPlainBlobs(stored.map(({ id }) => id));
  return {
    changedBy: (move) => changed.get(move) ?? [],
    standIns,
    plainBlob: (snapshot, path, entry) =>
      isRegular(entry) && plain.get(firstOf.get(snapshot))?.has(path) ? blobs.get(entry.id) : undefined,
  };
}

/** Returns a move's own changes, without what only watched snapshots hold: `.git`, `.agent`, and gaps with their files. */
function namedBy({ paths }: Move, all: Difference[]): Difference[] {
  const gaps = all.filter(({ before, after }) => before?.mode === MODES.gap || after?.mode === MODES.gap);
  const isHidden = isAmong(['.git', ...gaps.map(({ path }) => path)]);
  const isNamed = isAmong(paths);
  return all.filter(({ path }) => isNamed(readableOf(path)) && !isHidden(path) && !isAgentPath(path));
}
