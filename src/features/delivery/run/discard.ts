import { createHash } from 'node:crypto';
import { discard } from '../../../addons/threads/run/publish';
import { isWorkDue } from '../../../app/status';
import type { WorkPlace } from '../../../core/events';
import type { CommandOf, Outcome } from '../../../core/owner-command';
import type { Session } from '../../../engine/session';
import type { Folder } from '../../../engine/workspace-provider/provider';
import { UserError } from '../../../lib/user-error';
import type { Workspace } from '../../../platform/workspace/workspace';
import { repairSnapshots } from '../../scope/run/repair-snapshots';

/** Previews a discard, or carries it out unless the worktree has changed since the preview that the owner confirmed. */
export async function discardAsShown(session: Session, command: CommandOf<'discard'>): Promise<Outcome> {
  const { mission, provider, workspace, exclusiveAccess } = session;
  const { place } = mission;
  if (!place || (!command.preview && command.digest === undefined)) return discard(session, command.reason);
  await repairSnapshots(session);
  // The files of a mission at work change all the time, so the preview says that instead.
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

/** Changes whenever a file or a commit that would go with the worktree does. */
export async function worktreeDigest(folder: Folder, workspace: Workspace, place: WorkPlace): Promise<string> {
  if (!(await folder.hasWorktree(place))) return 'gone';
  const loose = await folder.looseWork(place);
  const state = [await workspace.snapshot(), loose, await workspace.changedAt(loose.ignored)];
  return createHash('sha1').update(JSON.stringify(state)).digest('hex');
}
