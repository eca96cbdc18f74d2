import type { Session } from '../../../../engine/session';
import type { Head } from '../../../../platform/workspace/workspace';

/** Stops a mission that works in the owner's folder from carrying on after they check out another branch there. */
export class BranchGuard {
  private last?: Head;

  constructor(private readonly session: Session) {}

  /**
   * Pauses the mission and returns true if another branch has been checked out since the last check, which an earlier
   * runner may have made. If the owner resumes on that branch, the mission continues there.
   */
  async pausesMission(): Promise<boolean> {
    const { session } = this;
    const { mission, workspace } = session;
    if (mission.place || mission.proof || mission.halt) return false;
    const [last, head] = [this.last ?? mission.edits.branch, await workspace.head()];
    const working = mission.edits.branch;
    const isSwitched = working !== undefined && working.branch !== head.branch;
    const isNew = isSwitched && mission.edits.pausedOn?.branch !== head.branch;
    if (isNew && last && (await workspace.checkedOutSince(last, [])).length > 0) {
      const reason =
        `Git has switched this folder from ${nameOf(working)} to ${nameOf(head)}. Switch back or finish the rebase ` +
        'first, unless the work is to go on there.';
      session.record({ type: 'branch_seen', ...head, paused: true });
      session.record({ type: 'mission_paused', reason, cause: 'fault' });
      return true;
    }
    if (isSwitched)
      session.host.notice(`The mission goes on in ${nameOf(head)}. It began its work in ${nameOf(working)}.`);
    if (!working || isSwitched || mission.edits.pausedOn) session.record({ type: 'branch_seen', ...head });
    this.last = head;
    return false;
  }
}

function nameOf({ branch }: Head): string {
  return branch === null ? 'a detached HEAD' : `the branch ${branch}`;
}
