import type { Mission } from '../../core/mission';
import { lockForCommand } from '../../engine/locks';
import { Session, type SessionHost } from '../../engine/session';
import { missionStore, worktreeOf } from '../../platform/store/layout';
import { LockSocket } from '../../platform/store/lock';
import type { Repository } from '../../platform/workspace/repository';

/** Writes the report and keeps the facts of a done mission, in case its runner died just after the gate. */
export async function finishRecord(repository: Repository, mission: Mission, host: SessionHost): Promise<void> {
  if (mission.worktree !== worktreeOf(repository)) return;
  const store = missionStore(repository.commonDir, mission.id);
  const lock = await lockForCommand(repository, store);
  // A runner that is still there does so as it leaves.
  if (lock instanceof LockSocket) await new Session(repository, store, lock, host).close();
}
