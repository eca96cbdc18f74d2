import { basename } from 'node:path/posix';
import { claimsOf, type Culprit, noticesOf, othersWork, pathsOf, ruleOn, violationsOf } from '../../domain/blame';
import { standingsIn } from '../../domain/fence';
import { Refusal } from '../../domain/refusal';
import type { FileChange, Snapshot } from '../../domain/snapshot';
import type { Watch } from '../../workspace/workspace';
import { claimWeakened } from '../proof/text-changes';
import type { Session } from '../session';
import type { Moment } from './moment';
import { patchIdFor, revertedStrays, setAside } from './strays';

/** A stretch of a command's run, which began on a snapshot under `watch`. */
export interface Watched extends Culprit {
  since: Moment;
  watch: Watch;
  /** Whether a change to this path may be the command's. */
  counts: (path: string) => boolean;
}

/** Compares what really changed under a command with the scope, and undoes or flags what is out of it. */
export async function holdToScope(
  session: Session,
  watched: Watched,
  after: Snapshot,
): Promise<{ undone: FileChange[]; notices: string[] }> {
  const { mission } = session;
  const found = await blamedChanges(session, watched, after);
  const gits = await checkedOutAmong(session, watched, found);
  // A sandboxed command cannot move HEAD, so git's work is the owner's. With no sandbox it may be either's.
  const blamed = watched.watch.reserved ? found : found.filter(({ path }) => !gits.has(path));
  const changes = ruleOn(mission, watched, blamed, gits);
  const patch = patchIdFor(session, watched.id);
  const stuck = await undo(session, { ...watched, id: patch }, after, pathsOf(changes, 'undo'));
  for (const change of changes) if (stuck.has(change.path)) change.ruling = 'flag';
  for (const event of claimsOf(mission, watched.by, pathsOf(changes, 'keep', 'flag'))) session.record(event);
  const undone = changes.filter(({ ruling }) => ruling === 'undo');
  if (watched.by === 'runner') {
    const gone = new Set(pathsOf(changes, 'undo'));
    const left = blamed.map(({ path }) => path).filter((path) => !gone.has(path));
    await claimWeakened(session, watched.before, after, left);
  }
  const reverted = await revertedStrays(session, pathsOf(changes, 'flag'), after);
  for (const violation of violationsOf(watched, changes, patch, reverted))
    session.record({ type: 'violation_recorded', violation });
  const strays = pathsOf(changes, 'flag').filter((path) => !reverted.has(path));
  return { undone, notices: noticesOf(watched.by, pathsOf(changes, 'undo'), strays) };
}

/** The changes that are not Longhaul's own, the owner's or another mission's. */
async function blamedChanges(session: Session, watched: Watched, after: Snapshot): Promise<FileChange[]> {
  const { mission, workspace, authorship } = session;
  const { by, before, since, counts } = watched;
  const found = await changesUnder(session, before, after, since.at);
  const written = new Set(await workspace.ownFiles(found.map(({ path }) => path)));
  const isAnothers = othersWork(mission, by, {
    hasSaved: (path) => authorship.isSavedSince(path, since.steady),
    isBusyWith: (path) => authorship.isInUse(path, since.steady),
  });
  return found.filter(({ path }) => counts(path) && !written.has(path) && !isAnothers(path));
}

/** What a switch or a rebase has written. Reserved paths get no such excuse. */
async function checkedOutAmong(
  { mission, workspace }: Session,
  { since }: Watched,
  changes: FileChange[],
): Promise<Set<string>> {
  const standingOf = standingsIn(mission);
  const paths = changes.map(({ path }) => path).filter((path) => standingOf(path) !== 'reserved');
  const written = new Set(paths.length > 0 ? await workspace.checkedOutSince(since.head, paths) : []);
  return new Set(paths.filter((path) => written.has(path)));
}

/** A command that rewrites the ignore rules brings old files into view, and has not made them. */
export async function changesUnder(
  { workspace }: Session,
  before: Snapshot,
  after: Snapshot,
  startedAt: number,
): Promise<FileChange[]> {
  const changes = await workspace.changes(before, after);
  if (!changes.some(({ path }) => /(^|\/)\.gitignore$|^\.git\/info\/exclude$/.test(path))) return changes;
  const times = await workspace.changedAt(changes.map(({ path }) => path));
  // The files of a renamed folder are old too.
  const gone = new Set(changes.filter(({ kind }) => kind === 'deleted').map(({ path }) => basename(path)));
  return changes.filter(
    ({ path, kind }, index) => kind !== 'added' || (times[index] ?? Infinity) >= startedAt || gone.has(basename(path)),
  );
}

/** Gives the paths that could not be put back, such as a file too large to have been stored. */
async function undo(session: Session, watched: Watched, after: Snapshot, paths: string[]): Promise<Set<string>> {
  const { id, by, before, watch } = watched;
  try {
    if (paths.length > 0) await setAside(session, { id, by, before, after, paths });
    return new Set();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const left = await session.workspace.changes(before, await session.workspace.snapshot(watch));
    return new Set(left.map(({ path }) => path).filter((path) => paths.includes(path)));
  }
}
