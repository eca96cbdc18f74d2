import type { Head } from '../../workspace/workspace';
import type { Session } from '../session';

/** Keeps a mission in the owner's folder from working on in the files of another branch. */
export class BranchGuard {
  private last?: Head;

  constructor(private readonly session: Session) {}

  /** Pauses the mission if one has been checked out since the last look, and says whether it did. */
  async pausesMission(): Promise<boolean> {
    const { mission, workspace } = this.session;
    if (mission.place || mission.proof || mission.halt) return false;
    const [last, head] = [this.last, await workspace.head()];
    this.last = head;
    if (!last || last.branch === head.branch || (await workspace.checkedOutSince(last, [])).length === 0) return false;
    const reason =
      `Git has switched this folder from ${nameOf(last)} to ${nameOf(head)}. Switch back or finish the rebase ` +
      'first, unless the work is to go on there.';
    this.session.record({ type: 'mission_paused', reason, cause: 'fault' });
    return true;
  }
}

function nameOf({ branch }: Head): string {
  return branch === null ? 'a detached HEAD' : `the branch ${branch}`;
}
