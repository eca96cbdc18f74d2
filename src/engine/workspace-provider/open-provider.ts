import type { Mission } from '../../core/mission';
import { SECRET_VARIABLES } from '../../addons/router/schema/channel-settings';
import type { Repository } from '../../platform/workspace/repository';
import { knownMachine } from '../../addons/remote/run/known-machines';
import { Link } from '../../addons/remote/run/link';
import { localSite } from './local-provider';
import { remoteSite } from '../../addons/remote/run/remote-provider';
import type { Site } from './provider';

/** The site of a mission whose journal is in this repository. Another machine is reached when it is first needed. */
export function siteOf(
  repository: Repository,
  { machine, origin }: Pick<Mission, 'machine' | 'origin'>,
  keys: string[],
): Site {
  // The owner may resume a routed mission from the shell that started the router.
  const secrets = origin ? [...keys, ...SECRET_VARIABLES.flatMap((name) => process.env[name] ?? [])] : keys;
  if (!machine) return localSite(repository, secrets);
  return remoteSite(linkTo(machine.name, repository, secrets, machine.repository.root), machine.repository);
}

/** The site for a new mission, which has to answer now. */
export async function reachSite(repository: Repository, machine: string | undefined, secrets: string[]): Promise<Site> {
  if (machine === undefined) return localSite(repository, secrets);
  const link = linkTo(machine, repository, secrets);
  return remoteSite(link, (await link.line()).repository);
}

function linkTo(name: string, { root: here }: Repository, secrets: string[], root?: string): Link {
  return new Link({ name, define: () => knownMachine(name, here), secrets, root });
}
