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
import type { Folder, WorkspaceProvider } from './workspace-provider/provider';

/** Locks the mission for a moment, or gives the runner that has it. */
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

/** Locks the mission, and its work tree, which has one writing agent at a time. On another machine, the link holds that. */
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
    // A machine that is offline gets no work before the link has taken its lock.
    await link?.hold({ mission: store.id, place }).catch(ifOffline(undefined));
    // A mission that is at work must not be out of sight.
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

/** A command lets go within moments, so it is waited for. */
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

export async function refuseLostWorktree(
  folder: Folder,
  { id, place }: { id: string; place?: WorkPlace },
): Promise<void> {
  if (!place || (await folder.hasWorktree(place))) return;
  throw new UserError(
    `The worktree of mission ${id} is gone from ${place.root}. "longhaul commit" can still save its slices.`,
  );
}
