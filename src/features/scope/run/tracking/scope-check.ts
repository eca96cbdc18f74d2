import { basename } from 'node:path/posix';
import type { FileChange, Snapshot } from '../../../../core/snapshot';
import type { Session } from '../../../../engine/session';
import { UserError } from '../../../../lib/user-error';
import type { ReadOnly, Watch } from '../../../../platform/workspace/workspace';
import {
  type ChangeSource,
  claimsOf,
  noticesOf,
  othersWork,
  pathsOf,
  ruleOn,
  violationsOf,
} from '../../model/fence/blame';
import { isNamedIn, pathAccessIn } from '../../model/fence/policy';
import { overwriteNotices } from '../edits/others-edits';
import { editsBetween } from '../snapshots/edits';
import type { Moment } from './moment';
import { patchIdFor, revertedOutOfScope, revertToPatch } from './out-of-scope-changes';

/** A part of a command's or a service's run, which starts at the snapshot `before`, taken with `watch`. */
export interface WatchedInterval extends ChangeSource {
  since: Moment;
  watch: Watch;
  /** Whether a change to this path may be the command's. */
  counts: (path: string) => boolean;
  /** Returns the paths that the sandbox kept all running commands from changing. Someone else made changes to them. */
  readOnlyAmong: (paths: string[]) => Promise<ReadOnly>;
  /** Files that the editor saved in this interval and that then changed again. `before` has the saved versions. */
  changedAfterSave?: string[];
}

/**
 * Applies the fence to what changed on disk while a command ran. It leaves out other people's changes, has `ruleOn`
 * decide whether to keep, flag or revert each of the rest, carries that out and records it. Returns the reverted
 * changes, and the messages for the command's agent.
 */
export async function enforceScope(
  session: Session,
  watched: WatchedInterval,
  after: Snapshot,
): Promise<{ undone: FileChange[]; notices: string[] }> {
  const { mission, workspace } = session;
  const found = await blamedChanges(session, watched, after);
  const checkedOut = await checkedOutAmong(session, watched, found.blamed);
  // A sandboxed command cannot move HEAD, so a checkout is the owner's. Without a sandbox it may be either's, so the
  // files that git wrote can be flagged but are never reverted.
  const blamed = watched.watch.reserved ? found.blamed : found.blamed.filter(({ path }) => !checkedOut.has(path));
  // The owner may still be copying a large new file here. No complete copy could be kept, so it is never reverted.
  const large = await workspace.largeAmong(
    blamed
      .filter(({ kind, path }) => kind === 'added' && pathAccessIn(mission)(path) !== 'reserved')
      .map(({ path }) => path),
  );
  const changes = ruleOn(mission, watched, blamed, new Set([...checkedOut, ...large, ...found.uncertain]));
  const patch = patchIdFor(session, watched.id);
  const stuck = await undo(session, { ...watched, id: patch }, after, pathsOf(changes, 'undo'));
  for (const change of changes) if (stuck.has(change.path)) change.ruling = 'flag';
  const kept = await editsBetween(workspace, watched.before, after, pathsOf(changes, 'keep', 'flag'));
  const overwritten = watched.by === 'development' ? await overwriteNotices(session, kept) : [];
  for (const event of claimsOf(mission, watched, kept)) session.record(event);
  const undone = changes.filter(({ ruling }) => ruling === 'undo');
  if (watched.by === 'runner') {
    const gone = new Set(pathsOf(changes, 'undo'));
    const left = blamed.map(({ path }) => path).filter((path) => !gone.has(path));
    await session.parts.claimCheckChanges(session, {
      command: watched.id,
      from: watched.before,
      to: after,
      paths: left,
    });
  }
  const reverted = await revertedOutOfScope(session, pathsOf(changes, 'flag'), after);
  const edits = new Map(kept.map((edit) => [edit.path, edit]));
  for (const violation of violationsOf(watched, changes, patch, reverted))
    session.record({ type: 'violation_recorded', violation, edit: edits.get(violation.path) });
  const flagged = pathsOf(changes, 'flag').filter((path) => !reverted.has(path));
  return { undone, notices: [...noticesOf(watched.by, pathsOf(changes, 'undo'), flagged), ...overwritten] };
}

/**
 * Returns the changes that Longhaul, the owner and other missions are not known to have made. The `uncertain` paths
 * among them may still be the owner's.
 */
async function blamedChanges(
  session: Session,
  watched: WatchedInterval,
  after: Snapshot,
): Promise<{ blamed: FileChange[]; uncertain: string[] }> {
  const { mission, workspace, authorship } = session;
  const { by, before, since, counts, changedAfterSave = [] } = watched;
  const found = (await changesUnder(session, before, after, since.at)).filter(({ path }) => counts(path));
  const paths = found.map(({ path }) => path);
  const written = new Set(await workspace.ownFiles(paths));
  const { held, replaced } = await watched.readOnlyAmong(paths);
  // Many editors save by replacing the file, which makes it writable in the sandbox from then on. If the command names
  // such a file, either of them may have made the change.
  const uncertain = replaced.filter((path) => isNamedIn(watched.command ?? '', path));
  const readOnly = new Set([...held, ...replaced.filter((path) => !uncertain.includes(path))]);
  const isAnothers = othersWork(mission, by, {
    hasSaved: (path) =>
      readOnly.has(path) || (authorship.isSavedSince(path, since.steady) && !changedAfterSave.includes(path)),
    isBusyWith: (path) => authorship.isInUse(path, since.steady),
  });
  return { blamed: found.filter(({ path }) => !written.has(path) && !isAnothers(path)), uncertain };
}

/** Returns the paths that git wrote in a switch or a rebase. Reserved paths are never put down to git. */
async function checkedOutAmong(
  { mission, workspace }: Session,
  { since }: WatchedInterval,
  changes: FileChange[],
): Promise<Set<string>> {
  const accessOf = pathAccessIn(mission);
  const paths = changes.map(({ path }) => path).filter((path) => accessOf(path) !== 'reserved');
  const written = new Set(paths.length > 0 ? await workspace.checkedOutSince(since.head, paths) : []);
  return new Set(paths.filter((path) => written.has(path)));
}

/** Lists the changes between two snapshots, without old files that only appear because the ignore rules changed. */
export async function changesUnder(
  { workspace }: Session,
  before: Snapshot,
  after: Snapshot,
  startedAt: number,
): Promise<FileChange[]> {
  const changes = await workspace.changes(before, after);
  if (!changes.some(({ path }) => /(^|\/)\.gitignore$|^\.git\/info\/exclude$/.test(path))) return changes;
  const times = await workspace.changedAt(changes.map(({ path }) => path));
  // Files in a renamed folder have old timestamps too, but are real changes.
  const gone = new Set(changes.filter(({ kind }) => kind === 'deleted').map(({ path }) => basename(path)));
  return changes.filter(
    ({ path, kind }, index) => kind !== 'added' || (times[index] ?? Infinity) >= startedAt || gone.has(basename(path)),
  );
}

/** Reverts these paths. Returns those that could not be restored, such as a file that was too large to store. */
async function undo(
  session: Session,
  watched: WatchedInterval,
  after: Snapshot,
  paths: string[],
): Promise<Set<string>> {
  const { id, by, before, watch } = watched;
  try {
    if (paths.length > 0) await revertToPatch(session, { id, by, before, after, paths });
    return new Set();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const left = await session.workspace.changes(before, await session.workspace.snapshot(watch));
    return new Set(left.map(({ path }) => path).filter((path) => paths.includes(path)));
  }
}
