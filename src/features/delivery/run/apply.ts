import type { CommandOf } from '../../../app/commands';
import type { Mission } from '../../../core/mission';
import type { Outcome } from '../../../core/owner-command';
import type { Move } from '../../../core/slices';
import type { Snapshot } from '../../../core/snapshot';
import { hasEnded } from '../../../core/status';
import { refuseLostWorktree } from '../../../engine/locks';
import type { Session } from '../../../engine/session';
import { plural, someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import type { UnsavedWork } from '../../../platform/workspace/branches/unsaved-work';
import type { Workspace } from '../../../platform/workspace/workspace';
import { editsBetween } from '../../scope/run/snapshots/edits';
import { previewOf, refuseConflicts, refuseOutdated, rewrite } from '../../scope/run/snapshots/rewrite';
import { differingFiles } from './ignored-files';
import { removeWorktree } from './remove-worktree';

/** Applies the worktree's changes to the owner's folder, except those that it already has. */
export async function apply(session: Session, command: CommandOf<'apply'>): Promise<Outcome> {
  const { mission, workspace, home, provider } = session;
  const { place } = mission;
  if (!place) throw new UserError(`Mission ${mission.id} works in this folder, so its changes are here already.`);
  const hasWorktree = await provider.hasWorktree(place);
  // If the result was fully applied before the worktree was removed, the snapshots still hold it.
  const last = hasWorktree || mission.delivery.hasUnappliedSlices ? undefined : mission.delivery.applied;
  if (!last) await refuseLostWorktree(provider, mission);
  if (!mission.validation.baseline) throw new UserError(`Mission ${mission.id} has not begun its work.`);
  if (command.remove && !hasEnded(mission)) {
    throw new UserError('The mission still needs its worktree. Let it finish, or stop it first.');
  }
  const [applied, from] = [last ?? (await workspace.snapshot()), await home.snapshot()];
  const moves = await unappliedMoves(mission, home, { result: applied, folder: from });
  if (hasWorktree) {
    // Store now any large files that the snapshots' quota had no room for.
    await workspace.storeFiles(moves.flatMap(({ paths }) => paths));
    moves.push(await missingIgnoredFiles(session));
  }
  const preview = await previewOf(home, { subject: 'apply', from, moves });
  const files = plural(preview.changes.length, 'file');
  const caveat = mission.proof ? '' : ' The mission is not done, so this work is unproven.';
  if (command.preview) return { text: `Applying the result changes ${files} in your folder.${caveat}`, preview };
  refuseOutdated(preview, command.shown);
  refuseConflicts(preview, 'Move those edits, or commit the slices to a branch and merge that.');
  await rewrite(session, preview, (intent) => session.record({ type: 'result_applied', applied, ...intent }), home);
  const changed = `Changed ${files} in your folder`;
  if (!hasWorktree) return { text: `${changed}.${caveat}`, preview };
  const unsaved = command.remove ? await provider.unsavedWork(place) : undefined;
  const left = await leftBehind(session, unsaved);
  if (left) {
    const stays = `The worktree stays in ${place.root}, with ${left}. "longhaul discard" gives that up.`;
    return { text: `${changed}. ${stays}${caveat}`, preview };
  }
  const removed = unsaved ? `, and removed the worktree.${await removeWorktree(session, place, unsaved)}` : '.';
  return { text: `${changed}${removed}${caveat}`, preview };
}

/**
 * Returns the worktree's changes since the last apply. If the owner's folder has lost all that was applied to a file,
 * as after `git checkout`, that file gets its whole change again.
 */
export async function unappliedMoves(
  { delivery: { applied }, validation: { baseline } }: Mission,
  workspace: Workspace,
  { result, folder }: { result: Snapshot; folder: Snapshot },
): Promise<Move[]> {
  const start = baseline?.snapshot ?? folder;
  const changed = async (from: Snapshot, to: Snapshot): Promise<string[]> =>
    (await workspace.changes(from, to)).map(({ path }) => path);
  const earlier = await changed(start, applied ?? start);
  const edits = await editsBetween(workspace, start, applied ?? start, earlier);
  const files = await workspace.versionsIn(folder, earlier);
  const without = await workspace.withoutEdits(
    files.map((file, index) => ({ ...file, edits: edits.slice(index, index + 1) })),
  );
  const dropped = new Set(
    files.filter(({ version }, index) => without[index] && without[index].version === version).map(({ path }) => path),
  );
  const later = (await changed(applied ?? start, result)).filter((path) => !dropped.has(path));
  return [
    { from: start, to: result, paths: [...dropped] },
    { from: applied ?? start, to: result, paths: later },
  ];
}

/** Returns a move that adds the ignored files that Development wrote, unless the owner's folder has its own version. */
async function missingIgnoredFiles({ mission, workspace, home }: Session): Promise<Move> {
  const written = [...mission.development.ignored];
  const times = await home.changedAt(written);
  const paths = written.filter((_, index) => times[index] === undefined);
  return { from: await home.snapshotOf([]), to: await home.snapshotOf(await workspace.storeFiles(paths)), paths };
}

/**
 * Describes what an apply does not bring to the owner's folder: differing ignored files that Development wrote and, if
 * the worktree is to be removed, any other ignored files and commits on no branch. Empty if there is nothing.
 */
async function leftBehind({ mission, workspace, home }: Session, unsaved: UnsavedWork | undefined): Promise<string> {
  const { ignored = [], commits = 0 } = unsaved ?? {};
  const files = await differingFiles([...mission.development.ignored, ...ignored], workspace, home);
  const parts = [
    files.length > 0 && `ignored files that your folder lacks in this form (${someOf(files, 10)})`,
    commits > 0 && `${plural(commits, 'commit')} on no branch`,
  ];
  return parts.filter(Boolean).join(' and ');
}
