import { knownMachine } from '../../addons/remote/run/known-machines';
import { Link } from '../../addons/remote/run/link';
import { remoteProvider } from '../../addons/remote/run/remote-provider';
import { SECRET_VARIABLES } from '../../addons/router/schema/channel-settings';
import type { Mission } from '../../core/mission';
import { localProvider } from '../../engine/workspace-provider/local-provider';
import type { WorkspaceProvider } from '../../engine/workspace-provider/provider';
import type { Repository } from '../../platform/workspace/repository';

/** Returns the workspace provider for an existing mission. Another machine is not contacted until it is needed. */
export function providerFor(repository: Repository, mission: Mission | undefined, keys: string[]): WorkspaceProvider {
  const machine = mission?.remote.machine;
  // The owner may resume a routed mission from the shell that started the router, which has the channels' secrets.
  const secrets = mission?.threads.origin
    ? [...keys, ...SECRET_VARIABLES.flatMap((name) => process.env[name] ?? [])]
    : keys;
  if (!machine) return localProvider(repository, secrets);
  return remoteProvider(linkTo(machine.name, repository, secrets, machine.repository.root), machine.repository);
}

/** Returns the workspace provider for a new mission. Another machine is contacted at once, and must answer. */
export async function reachProvider(
  repository: Repository,
  machine: string | undefined,
  secrets: string[],
): Promise<WorkspaceProvider> {
  if (machine === undefined) return localProvider(repository, secrets);
  const link = linkTo(machine, repository, secrets);
  return remoteProvider(link, (await link.connection()).repository);
}

function linkTo(name: string, { root: here }: Repository, secrets: string[], root?: string): Link {
  return new Link({ name, define: () => knownMachine(name, here), secrets, root });
}
