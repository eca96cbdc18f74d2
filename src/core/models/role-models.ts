import { AGENT_PRESETS, type OutsideAgent } from '../../addons/acp/schema/agents';
import { oneLine } from '../../lib/text';
import type { Role } from '../conversation';
import type { Mission } from '../mission';

/** Returns the model that a recovery action or the owner has assigned to this role, if any. */
export function reassignedModel({ patrol: { assigned } }: Mission, role: Role): string | undefined {
  return assigned.escalation[role] ?? assigned.owner[role];
}

/** Returns the fallback that currently replaces `model` in this role, or else `model` itself. */
export function modelOrFallback({ spent }: Mission, role: Role, model: string): string {
  return spent.fallbacks.find((each) => each.role === role && each.from === model)?.to ?? model;
}

/** Returns the model that works in this role now. Undefined before the first runner has started. */
export function modelOf(mission: Mission, role: Role): string | undefined {
  const own = reassignedModel(mission, role) ?? mission.runner?.models[role];
  return own && modelOrFallback(mission, role, own);
}

/** Returns the models that could give this role a second opinion, the spare model first. */
export function otherModels(mission: Mission, role: Role): string[] {
  const { spare, models = {} } = mission.runner ?? {};
  const known = new Set([...(spare ? [spare] : []), ...Object.values<string>(models)]);
  const isOutside = role === 'development' && mission.options.agent !== undefined && !reassignedModel(mission, role);
  return [...known].filter((name) => isOutside || name !== modelOf(mission, role));
}

/** Returns the outside agent that does the slices, if any. After a reassignment, Longhaul's own agent does them. */
export function outsideAgent(mission: Mission): OutsideAgent | undefined {
  const { agent } = mission.options;
  if (agent === undefined || reassignedModel(mission, 'development')) return undefined;
  return AGENT_PRESETS.get(agent.toLowerCase()) ?? { name: `The agent "${oneLine(agent, 80)}"`, command: agent };
}
