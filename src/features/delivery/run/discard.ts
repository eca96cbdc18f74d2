import { createHash } from 'node:crypto';
import type { CommandOf } from '../../../app/commands';
import { isWorkDue } from '../../../app/status';
import type { WorkPlace } from '../../../core/events';
import type { Outcome } from '../../../core/owner-command';
import type { Session } from '../../../engine/session';
import type { RepositoryOperations } from '../../../engine/workspace-provider/provider';
import { oneLine } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import type { Workspace } from '../../../platform/workspace/workspace';
import { repairSnapshots } from '../../scope/run/snapshots/repair';
import { removeWorktree } from './remove-worktree';

/** Previews a discard, or carries it out unless the worktree has changed since the preview that the owner confirmed. */
export async function previewOrDiscard(session: Session, command: CommandOf<'discard'>): Promise<Outcome> {
  const { mission, provider, workspace, exclusiveAccess } = session;
  const { place } = mission;
  if (!place || (!command.preview && command.digest === undefined)) return discard(session, command.reason);
  await repairSnapshots(session);
  // A running mission's files change all the time, so the preview warns of that instead of pinning a digest.
  const isAtWork = exclusiveAccess.hasRunner && isWorkDue(mission);
  const digest = isAtWork ? 'at work' : await worktreeDigest(provider, workspace, place);
  if (command.preview) {
    const more = isAtWork ? ', and whatever the running mission still adds' : '';
    return { text: `Remove ${place.root}, with all the work in it${more}?`, digest };
  }
  if (digest !== command.digest)
    throw new UserError("The mission's work has changed meanwhile, so nothing was removed. Try again.");
  return discard(session, command.reason);
}

/**
 * Removes the mission's worktree and local branch, keeping the journal, the snapshots and anything pushed. It is safe
 * to repeat after an interruption.
 */
async function discard(session: Session, reason: string): Promise<Outcome> {
  const { mission, provider } = session;
  const {
    place,
    threads: { origin },
  } = mission;
  if (!place) throw new UserError(`Mission ${mission.id} works in this folder, so it has no worktree to discard.`);
  const kept = await session.exclusiveAccess.while(async () => {
    if (mission.threads.discarded === undefined)
      session.record({ type: 'mission_discarded', reason: oneLine(reason, 500) });
    const hasWorktree = await provider.hasWorktree(place);
    const said = hasWorktree ? await removeWorktree(session, place, await provider.unsavedWork(place)) : '';
    // Git may still list a worktree that was deleted by hand.
    if (!hasWorktree) await provider.removeWorktree(place.root);
    if (origin) await provider.deleteBranch(origin.branch);
    return said;
  });
  return { text: `Removed the mission's worktree${origin ? ' and its branch' : ''}. Its record stays.${kept}` };
}

/** Returns a hash that changes whenever a file or commit that would be lost with the worktree does. */
export async function worktreeDigest(
  folder: RepositoryOperations,
  workspace: Workspace,
  place: WorkPlace,
): Promise<string> {
  if (!(await folder.hasWorktree(place))) return 'gone';
  const unsaved = await folder.unsavedWork(place);
  const state = [await workspace.snapshot(), unsaved, await workspace.changedAt(unsaved.ignored)];
  return createHash('sha1').update(JSON.stringify(state)).digest('hex');
}
