import { assertDefined } from '../../../core/mission';
import type { Outcome } from '../../../core/owner-command';
import type { Session } from '../../../engine/session';
import { UserError } from '../../../lib/user-error';
import { commit } from './commit';
import { refuseUntrustedHooks } from './git-hooks';

/** Pushes the branch of a finished mission, and first makes it if `commit` has not. Never forces. */
export async function pushCommits(session: Session, remote: string): Promise<Outcome> {
  const { mission, provider } = session;
  if (!mission.proof) throw new UserError(`Mission ${mission.id} is not done, and only proven work is pushed.`);
  await refuseUntrustedHooks(session, 'push');
  // This also checks that the remote exists and answers, before a branch is made.
  const pushed = await provider.tipOf(mission.delivery.committed?.branch ?? `longhaul/${mission.id}`, remote);
  const made = mission.delivery.committed ? undefined : await commit(session, undefined, remote);
  // A push cannot be taken back, and the branch may hold the owner's uncommitted work.
  if (made?.hasCaveats)
    throw new UserError(`Nothing was pushed. ${made.text}\nTo push the branch as it is, try again.`);
  const { branch, tip, isOutdated } = assertDefined(mission.delivery.committed, 'commit');
  const present = await provider.tipOf(branch);
  if (isOutdated || !present) {
    const fault = present ? `The mission has changed since ${branch} was made` : `The branch ${branch} is gone`;
    throw new UserError(`${fault}. Make one with "longhaul commit", and try again.`);
  }
  const warnings = present === tip ? [] : [`${branch} has changed since it was made. The proof does not cover that.`];
  if (pushed === present) return { text: `${remote} has all of ${branch} already.`, warnings };
  await provider.pushBranch(remote, branch, present, 'Bring them in with git, and try again.');
  session.record({ type: 'commits_pushed', remote, branch, commit: present });
  return { text: [made?.text, `Pushed ${branch} to ${remote}.`].filter(Boolean).join('\n'), warnings };
}
