import { localOperations, localProvider } from '../../../engine/workspace-provider/local-provider';
import type { RepositoryOperations, WorkspaceOf, WorkspaceProvider } from '../../../engine/workspace-provider/provider';
import { UserError } from '../../../lib/user-error';
import type { Repository } from '../../../platform/workspace/repository';
import { MASKED } from '../../../platform/workspace/secrets';
import type { RelayProgram, Workspace } from '../../../platform/workspace/workspace';
import { ifOffline, unlessOffline } from '../schema/machine';
import type { ExecutorConnection } from './executor-connection';
import type { Link } from './link';

/** A workspace provider served by `longhaul executor`. Timestamps are converted to this machine's clock. */
export function remoteProvider(link: Link, repository: Repository): WorkspaceProvider {
  const folder = forwarding<RepositoryOperations>(localOperations(repository), link);
  // Used only for its method names. Opening a local workspace has no side effects.
  const shape = localProvider(repository, []).workspace();
  return {
    ...folder,
    lastHeartbeat: async (mission) => (await folder.lastHeartbeat(mission)) - (await link.connection()).skew,
    repository,
    workspace: (of = {}) => remoteWorkspace(forwarding(shape, link, of), link, of),
    link,
    close: () => link.close(),
  };
}

/** Returns an object with the methods of `shape`, each of which runs on the remote machine. */
function forwarding<Methods extends object>(shape: Methods, link: Link, workspace?: WorkspaceOf): Methods {
  const forward =
    (method: string) =>
    async (...args: unknown[]): Promise<unknown> =>
      (await link.connection()).call({ workspace, method, args });
  return Object.fromEntries(Object.keys(shape).map((method) => [method, forward(method)])) as Methods;
}

function remoteWorkspace(there: Workspace, link: Link, workspace: WorkspaceOf): Workspace {
  // Every executor numbers its handles from 1, so each handle is kept with the connection that it came from.
  const started: { connection: ExecutorConnection; handle: unknown }[] = [];
  const follow = async <Result>(method: string, handle: number, ...rest: unknown[]): Promise<Result> => {
    const command = started[handle - 1];
    if (!command) throw new Error(`Command ${handle} was never started.`);
    return (await command.connection.call({ workspace, method, args: [command.handle, ...rest] })) as Result;
  };
  return {
    ...there,
    async prepareEdit(path, change) {
      // The executor does not know the API key, so this check must be made here.
      if (change.old === undefined && change.new.includes(MASKED) && (await showsKey(there, path)))
        throw new UserError(`${path} holds a key, shown as ${MASKED}, which this write would destroy. Edit around it.`);
      return there.prepareEdit(path, change);
    },
    async changedAt(paths) {
      const [times, { skew }] = await Promise.all([there.changedAt(paths), link.connection()]);
      return times.map((time) => time && time - skew);
    },
    async start(command) {
      const connection = await link.connection();
      return started.push({
        connection,
        handle: await connection.call({ workspace, method: 'start', args: [command] }),
      });
    },
    async openRelay() {
      const connection = await link.connection();
      const relay = (await connection.call({ workspace, method: 'openRelay', args: [] })) as RelayProgram & {
        handle: number;
      };
      return { ...relay, handle: started.push({ connection, handle: relay.handle }) };
    },
    progress: (handle) => follow('progress', handle),
    // A command ends when its connection is lost, so these three treat an offline machine as an ended command.
    writeLine: (handle, text) => follow<undefined>('writeLine', handle, text).catch(ifOffline(undefined)),
    readLine: (handle) => follow<string | undefined>('readLine', handle).catch(ifOffline(undefined)),
    end: (handle) => follow<undefined>('end', handle).catch(ifOffline(undefined)),
  };
}

async function showsKey(workspace: Workspace, path: string): Promise<boolean> {
  const file = await workspace.read(path, { offset: 1, limit: Infinity }).catch(unlessOffline(undefined));
  return file?.lines.some((connection) => connection.includes(MASKED)) ?? false;
}
