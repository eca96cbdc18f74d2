import type { Outcome } from '../../../core/owner-command';
import { hasEnded } from '../../../core/status';
import type { Session } from '../../../engine/session';
import { someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { isAgentPath } from '../../../platform/workspace/files/paths';
import { refuseUntrustedHooks } from './git-hooks';

/** Puts the owner's folder on the branch that `commit` made. */
export async function switchToBranch(session: Session): Promise<Outcome> {
  const { mission, provider } = session;
  const { id, place, delivery, threads } = mission;
  if (threads.origin && !delivery.committed)
    throw new UserError(
      `The branch ${threads.origin.branch} is checked out in the mission's worktree, ${place?.root}.`,
    );
  if (!delivery.committed) throw new UserError(`Mission ${id} has no branch yet. Make one with "longhaul commit".`);
  if (!place && !hasEnded(mission))
    throw new UserError('The mission still works in this folder. Let it finish, or stop it first.');
  await refuseUntrustedHooks(session, 'switch');
  const { branch, beforeHooks, isOutdated } = delivery.committed;
  const hasResult = !place || (delivery.applied !== undefined && !delivery.hasUnappliedSlices);
  const uncommitted = await provider.switchBranch({ branch, hasResult, beforeHooks });
  const [settings, others] = [uncommitted.filter(isAgentPath), uncommitted.filter((path) => !isAgentPath(path))];
  const lines = [
    `You are on ${branch}.`,
    isOutdated && 'The mission has changed since that branch was made.',
    others.length > 0 && `Still uncommitted, as they were: ${someOf(others, 10)}.`,
    others.length === 0 && !isOutdated && 'All of the work is committed.',
    settings.length > 0 && "Longhaul's settings in .agent/ are left for you to commit or ignore.",
  ];
  return { text: lines.filter(Boolean).join(' ') };
}
