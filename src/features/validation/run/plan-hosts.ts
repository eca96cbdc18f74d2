import { isDeepStrictEqual } from 'node:util';
import { AGENT_FOLDER } from '../../../core/agent-folder';
import { allowsHost, isMetadataHost, type KnownHost, ORIGIN } from '../../../core/hosts';
import { textOf } from '../../../engine/project-files';
import type { Session } from '../../../engine/session';
import { detectCommands } from '../../../platform/workspace/detect-commands';
import type { HostsTried } from '../../../platform/workspace/workspace';
import { SERVICES_HEADING } from '../../planning/run/draft-agent-folder';

/** Adds the package sources and the hosts of the owner's settings to those that the plan names. */
export async function recordKnownHosts(session: Session): Promise<void> {
  const known = await session.home.knownHosts();
  const fromInstall = session.mission.fence.hosts.filter(({ origin }) => isInstalls(origin));
  record(session, [...known, ...fromInstall]);
}

/** Adds the hosts that an install tried before approval. Those that an earlier install was refused are dropped. */
export function recordInstallHosts(session: Session, { reached = [], refused = [] }: HostsTried): void {
  record(session, [
    ...session.mission.fence.hosts.filter(({ origin }) => origin !== ORIGIN.unapproved),
    ...reached.map((host) => ({ host, origin: ORIGIN.install })),
    ...refused.filter((host) => !isMetadataHost(host)).map((host) => ({ host, origin: ORIGIN.unapproved })),
  ]);
}

/**
 * Whether the install command was detected, or written by the owner. A services.yaml that Longhaul drafted may hold
 * what Master wrote for an earlier plan.
 */
export async function isOwnersInstall({ mission: { plan, planning }, home }: Session): Promise<boolean> {
  if (plan.project.commands.install === (await detectCommands(home)).install) return true;
  if (!planning.given.commands.includes('install') || 'install' in planning.replaced) return false;
  return !(await textOf(home, AGENT_FOLDER.services)).includes(SERVICES_HEADING);
}

function isInstalls(origin: string): boolean {
  return origin === ORIGIN.install || origin === ORIGIN.unapproved;
}

function record(session: Session, found: KnownHost[]): void {
  const { options, fence } = session.mission;
  const isNew = ({ host }: KnownHost, index: number): boolean =>
    !allowsHost([...(options.allowHosts ?? []), ...found.slice(0, index).map((each) => each.host)], host);
  const hosts = found.filter(isNew);
  if (!isDeepStrictEqual(hosts, fence.hosts)) session.record({ type: 'hosts_found', hosts });
}
