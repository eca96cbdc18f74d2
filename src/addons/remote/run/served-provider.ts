import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { folderTaken, refuseLostWorktree } from '../../../engine/locks';
import { localOperations, localProvider } from '../../../engine/workspace-provider/local-provider';
import type { RepositoryOperations, WorkspaceOf } from '../../../engine/workspace-provider/provider';
import { startHeartbeat } from '../../../platform/store/heartbeat';
import { missionStore, storeFolder, treeLockOf } from '../../../platform/store/layout';
import { LockSocket } from '../../../platform/store/lock';
import type { Repository } from '../../../platform/workspace/repository';
import type { Workspace } from '../../../platform/workspace/workspace';
import type { Holding } from './protocol';

/** How long to wait for an earlier executor's lock. It is longer than an executor takes to shut down. */
const TAKEOVER_MS = 15_000;
const RETRY_MS = 100;

/** The executor of an earlier connection has not released the work tree's lock yet. */
export class LockStillHeldError extends Error {}

/** The executor's side of a workspace provider. It tracks the workspaces, lock and commands of one runner. */
export class ServedProvider {
  private readonly folder: RepositoryOperations;
  private readonly workspaces = new Map<string, Workspace>();
  private readonly commands = new Set<{ end(): Promise<void>; stopHeartbeat(): void }>();
  private lockSocket?: LockSocket;
  private isShuttingDown = false;

  /** `onReplaced` is called when the same mission has reconnected through a new executor. */
  constructor(
    readonly repository: Repository,
    private readonly secrets: string[],
    private readonly onReplaced: () => void,
  ) {
    this.folder = localOperations(repository);
  }

  call(of: WorkspaceOf | undefined, method: string, args: unknown[]): Promise<unknown> {
    const target: object = of ? this.workspace(of) : this.folder;
    if (!Object.hasOwn(target, method))
      throw new Error(`This executor has no "${method}". Install the same build on both machines.`);
    return (Reflect.get(target, method) as (...args: unknown[]) => Promise<unknown>)(...args);
  }

  /**
   * Takes the work tree's lock. A mission has one runner, so a holder for the same mission is stale and is told to
   * exit.
   */
  async hold({ mission, place }: Holding, signal: AbortSignal): Promise<void> {
    await refuseLostWorktree(this.folder, { id: mission, place });
    const lockSocket = (this.lockSocket ??= await this.openLockSocket());
    for (let waited = 0; waited < TAKEOVER_MS; waited += RETRY_MS) {
      const holder = await lockSocket.claim(treeLockOf(place ?? this.repository), { kind: 'runner', mission });
      if (!holder) return;
      if (holder.mission !== mission) throw folderTaken(holder);
      if (waited === 0)
        connect(holder.socket)
          .on('error', () => undefined)
          .end(holder.token);
      await sleep(RETRY_MS, undefined, { signal });
    }
    throw new LockStillHeldError('an earlier executor still holds the work tree');
  }

  async endProcesses(): Promise<void> {
    this.isShuttingDown = true;
    const commands = [...this.commands].map((command) => command.end());
    await Promise.allSettled([...commands, ...[...this.workspaces.values()].map((each) => each.stopServices())]);
  }

  close(): void {
    for (const command of this.commands) command.stopHeartbeat();
    this.lockSocket?.close();
  }

  private async openLockSocket(): Promise<LockSocket> {
    const lockSocket = await LockSocket.open(storeFolder(this.repository.commonDir));
    lockSocket.serve((socket) =>
      socket.once('data', (sent) => (String(sent) === lockSocket.token ? this.onReplaced() : socket.end())),
    );
    return lockSocket;
  }

  private workspace(of: WorkspaceOf): Workspace {
    const key = JSON.stringify(of);
    const workspace = this.workspaces.get(key) ?? this.tracked(of);
    this.workspaces.set(key, workspace);
    return workspace;
  }

  /**
   * Opens a workspace whose commands are tracked. The executor writes their heartbeat, because the runner cannot know
   * how long a command outlived its connection.
   */
  private tracked(of: WorkspaceOf): Workspace {
    const workspace = localProvider(this.repository, this.secrets).workspace(of);
    const store = missionStore(this.repository.commonDir, of.mission ?? '-');
    const cleanups = new Map<number, () => void>();
    return {
      ...workspace,
      start: async (wanted) => {
        const handle = await workspace.start(wanted);
        const command = { end: () => workspace.end(handle), stopHeartbeat: startHeartbeat(store) };
        this.commands.add(command);
        cleanups.set(handle, () => {
          command.stopHeartbeat();
          this.commands.delete(command);
          cleanups.delete(handle);
        });
        if (this.isShuttingDown) await command.end();
        return handle;
      },
      async progress(handle) {
        const next = await workspace.progress(handle);
        if ('leftRunning' in next && !next.leftRunning) cleanups.get(handle)?.();
        return next;
      },
    };
  }
}
