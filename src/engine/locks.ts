import { setTimeout as sleep } from 'node:timers/promises';
import { ifOffline } from '../addons/remote/schema/machine';
import type { WorkPlace } from '../core/events';
import { UserError } from '../lib/user-error';
import { setArchived } from '../platform/store/archive';
import { type MissionStore, storeFolder, treeLockOf } from '../platform/store/layout';
import { LockSocket } from '../platform/store/lock';
import type { Holder } from '../platform/store/lock-holder';
import { worktreeAt } from '../platform/workspace/branches/linked-worktree';
import type { Repository } from '../platform/workspace/repository';
import type { RepositoryOperations, WorkspaceProvider } from './workspace-provider/provider';

/** Locks the mission for one command. If a runner holds the lock, returns that holder instead. */
export async function lockForCommand(repository: Repository, store: MissionStore): Promise<LockSocket | Holder> {
  const lockSocket = await LockSocket.open(storeFolder(repository.commonDir));
  try {
    const holder = await claim(lockSocket, store.lock, { kind: 'command', mission: store.id });
    if (holder) lockSocket.close();
    return holder ?? lockSocket;
  } catch (error) {
    lockSocket.close();
    throw error;
  }
}

/**
 * Locks the mission and its work tree, so that only one agent writes there. A work tree on another machine is locked
 * through the link.
 */
export async function lockForRunner(
  repository: Repository,
  store: MissionStore,
  { link }: WorkspaceProvider,
  place: WorkPlace | undefined,
): Promise<LockSocket> {
  const lockSocket = await LockSocket.open(storeFolder(repository.commonDir));
  const who = { kind: 'runner', mission: store.id } as const;
  try {
    const holder =
      (link
        ? undefined
        : await claim(lockSocket, treeLockOf(place ? worktreeAt(repository, place) : repository), who)) ??
      (await claim(lockSocket, store.lock, who));
    if (holder) throw folderTaken(holder);
    // If the machine is offline, the link takes the lock when it reconnects, before any work starts.
    await link?.hold({ mission: store.id, place }).catch(ifOffline(undefined));
    // A running mission must show in the list of missions.
    setArchived(store, false);
    return lockSocket;
  } catch (error) {
    lockSocket.close();
    throw error;
  }
}

export function folderTaken(holder: Holder): UserError {
  return new UserError(
    `Mission ${holder.mission} is already running in this folder (process ${holder.pid}), and a folder has one ` +
      'runner at a time. Follow it with "longhaul log --follow", end it with "longhaul pause", or give a new ' +
      'mission a worktree of its own with --worktree.',
  );
}

/** Takes a lock, or returns the runner that holds it. A command holds a lock only briefly, so this waits for one. */
async function claim(
  lockSocket: LockSocket,
  lock: string,
  who: Pick<Holder, 'kind' | 'mission'>,
): Promise<Holder | undefined> {
  for (let attempt = 0; attempt < 200; attempt++) {
    const holder = await lockSocket.claim(lock, who);
    if (holder?.kind !== 'command') return holder;
    await sleep(50);
  }
  throw new UserError(`Another longhaul command has held mission ${who.mission} for ten seconds. Try again.`);
}

/** Throws a UserError if the mission has a worktree of its own, and that has been deleted. */
export async function refuseLostWorktree(
  folder: RepositoryOperations,
  { id, place }: { id: string; place?: WorkPlace },
): Promise<void> {
  if (!place || (await folder.hasWorktree(place))) return;
  throw new UserError(
    `The worktree of mission ${id} is gone from ${place.root}. "longhaul commit" can still save its slices.`,
  );
}
