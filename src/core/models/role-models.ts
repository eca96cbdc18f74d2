import { AGENT_PRESETS, type OutsideAgent } from '../../addons/acp/schema/agents';
import { oneLine } from '../../lib/text';
import type { Role } from '../conversation';
import type { Mission } from '../mission';

/** The model that has taken this role over, if one has. */
export function reassignedModel({ patrol: { assigned } }: Mission, role: Role): string | undefined {
  return assigned.escalation[role] ?? assigned.owner[role];
}

/** This model, or the fallback that stands in for it in this role at present. */
export function modelOrFallback({ spent }: Mission, role: Role, model: string): string {
  return spent.fallbacks.find((each) => each.role === role && each.from === model)?.to ?? model;
}

/** The model that works in this role, as of the latest runner. */
export function modelOf(mission: Mission, role: Role): string | undefined {
  const own = reassignedModel(mission, role) ?? mission.runner?.models[role];
  return own && modelOrFallback(mission, role, own);
}

/** Those that could give this role a second opinion, the likeliest first. */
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
