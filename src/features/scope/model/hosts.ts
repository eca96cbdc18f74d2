import type { Event } from '../../../core/events';
import { ANY_HOST, ORIGIN } from '../../../core/hosts';
import { addRuling, type Mission } from '../../../core/mission';

/** Returns the hosts that the mission's commands may reach. The workspace adds those of the owner's `sandbox.yaml`. */
export function allowedHosts({ options, fence, stage }: Mission): string[] {
  const isAllowed = (origin: string): boolean =>
    origin !== ORIGIN.setting && (origin !== ORIGIN.unapproved || stage === 'approved');
  return [...(options.allowHosts ?? []), ...fence.hosts.flatMap(({ host, origin }) => (isAllowed(origin) ? host : []))];
}

/** An outside agent shares its network with its commands, so it can be held to the rule only once its service is named. */
export function outsideAgentHosts(mission: Mission): string[] {
  const { agentHosts = [] } = mission.options;
  return agentHosts.length > 0 ? [...allowedHosts(mission), ...agentHosts] : [ANY_HOST];
}

/** Tracks the hosts that the plan names, and the owner's answers about others. */
export function applyHosts(mission: Mission, event: Event): void {
  const { fence } = mission;
  switch (event.type) {
    case 'hosts_found':
      fence.hosts = event.hosts;
      break;
    case 'plan_approved':
      if (event.unattended) fence.hosts = fence.hosts.filter(({ origin }) => origin !== ORIGIN.unapproved);
      break;
    case 'hosts_requested':
      mission.question = { seq: event.seq, kind: 'hosts', hosts: event.hosts, text: event.text };
      break;
    case 'hosts_answered': {
      const { seq, at, hosts, refusal } = event;
      if (refusal === undefined) fence.hosts.push(...hosts.map((host) => ({ host, origin: ORIGIN.answer })));
      else for (const host of hosts) fence.refusedHosts.set(host, refusal);
      const names = hosts.join(', ');
      const text = refusal === undefined ? `Commands may now reach ${names}.` : `${names} stays closed: ${refusal}`;
      addRuling(mission, { seq, at }, text);
      if (mission.question?.kind === 'hosts' && mission.question.hosts.join() === hosts.join())
        mission.question = undefined;
      break;
    }
    default:
  }
}
