import { agentBehind, displayName, type OutsideAgent } from '../../addons/acp/schema/agents';
import { Role } from '../conversation';
import type { Mission } from '../mission';
import { chosenAgent } from '../options';

/** Returns the model that a recovery action or the owner has assigned to this role, if any. */
export function reassignedModel({ patrol: { assigned } }: Mission, role: Role): string | undefined {
  return assigned.escalation[role] ?? assigned.owner[role];
}

/** Returns the fallback that currently replaces `model` in this role, or else `model` itself. */
export function modelOrFallback({ spent }: Mission, role: Role, model: string): string {
  return spent.fallbacks.find((each) => each.role === role && each.from === model)?.to ?? model;
}

/** Returns the model or outside agent that works in this role now. Undefined before the first runner has started. */
export function modelOf(mission: Mission, role: Role): string | undefined {
  const own = reassignedModel(mission, role) ?? chosenAgent(mission.options, role) ?? mission.runner?.models[role];
  return own && modelOrFallback(mission, role, own);
}

/** Returns the models that could give this role a second opinion, the spare model first. */
export function otherModels(mission: Mission, role: Role): string[] {
  const { spare, models = {} } = mission.runner ?? {};
  const agents = Role.options.flatMap((each) => chosenAgent(mission.options, each) ?? []);
  const configured = Object.entries<string>(models);
  // With agents in all roles, the models that they replace are never called unless the owner asks.
  const isAllAgents = configured.every(
    ([each, name]) => chosenAgent(mission.options, each as Role) ?? agentBehind(name),
  );
  const usable = configured.map(([, name]) => name).filter((name) => !isAllAgents || agentBehind(name));
  return [...new Set([...(spare ? [spare] : []), ...usable, ...agents])].filter(
    (name) => name !== modelOf(mission, role),
  );
}

/** Returns the outside agent that does the slices, if any. */
export function outsideAgent(mission: Mission): OutsideAgent | undefined {
  return agentBehind(modelOf(mission, 'development'));
}

/** Returns the name that the owner sees for the model or agent in this role. */
export function workerOf(mission: Mission, role: Role): string {
  return displayName(modelOf(mission, role) ?? '');
}
