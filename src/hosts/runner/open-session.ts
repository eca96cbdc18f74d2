import type { Mission } from '../../core/mission';
import { lockForCommand } from '../../engine/locks';
import { Session, type SessionHost } from '../../engine/session';
import type { WorkspaceProvider } from '../../engine/workspace-provider/provider';
import { MissionFileSync } from '../../features/notes/run/mission-file-sync';
import { claimWeakened } from '../../features/validation/run/text-changes';
import { missionStore, type MissionStore, worktreeOf } from '../../platform/store/layout';
import { LockSocket } from '../../platform/store/lock';
import type { Repository } from '../../platform/workspace/repository';
import { providerFor } from './open-provider';

/**
 * Opens a mission for writing. `lockSocket` must already hold its lock. The session takes over the lock and the
 * provider, which by default is the one for the machine that the mission's code is on.
 */
export function openSession(
  repository: Repository,
  store: MissionStore,
  lockSocket: LockSocket,
  host: SessionHost,
  provider?: WorkspaceProvider,
): Session {
  return new Session(repository, store, lockSocket, host, {
    provider: (mission) => provider ?? providerFor(repository, mission, host.secrets),
    files: (...args) => new MissionFileSync(...args),
    claimCheckChanges: claimWeakened,
  });
}

/** Writes the report and keeps the facts of a done mission, in case its runner died just after the gate. */
export async function finishRecord(repository: Repository, mission: Mission, host: SessionHost): Promise<void> {
  if (mission.worktree !== worktreeOf(repository)) return;
  const store = missionStore(repository.commonDir, mission.id);
  const lock = await lockForCommand(repository, store);
  // A runner that is still there does so as it leaves.
  if (lock instanceof LockSocket) await openSession(repository, store, lock, host).close();
}
