import type { Mission } from '../../core/mission';
import { lockForCommand } from '../../engine/locks';
import { Session, type SessionHost } from '../../engine/session';
import type { WorkspaceProvider } from '../../engine/workspace-provider/provider';
import { MissionFileSync } from '../../features/notes/run/mission-file-sync';
import { claimChangedTests } from '../../features/validation/run/text-changes';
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
    claimCheckChanges: claimChangedTests,
  });
}

/** Brings a finished mission's report and facts up to date, in case its runner died just after the gate. */
export async function finishMissionFiles(repository: Repository, mission: Mission, host: SessionHost): Promise<void> {
  if (mission.worktree !== worktreeOf(repository)) return;
  const store = missionStore(repository.commonDir, mission.id);
  const lock = await lockForCommand(repository, store);
  // If a runner still holds the lock, it writes the files when it exits.
  if (lock instanceof LockSocket) await openSession(repository, store, lock, host).close();
}
