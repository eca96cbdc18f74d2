import type { Event } from '../../../core/events';
import { type Mission, openConversation } from '../../../core/mission';
import { DEVELOPMENT_TOPIC } from '../../../features/context/schema/state';

const MAX_SKILLS_IN_USE = 3;

export function applyMcp(mission: Mission, event: Event): void {
  if (event.type === 'mcp_listed') mission.mcp.listings.set(event.name, event);
  if (event.type !== 'tool_called' || event.role !== 'development' || event.tool !== 'read') return;
  const name = /skills[\\/]([^\\/]+)[\\/]SKILL\.md$/.exec(event.subject)?.[1];
  if (name === undefined) return;
  const { skillsInUse } = mission.mcp;
  skillsInUse.delete(name);
  skillsInUse.set(name, openConversation(mission, DEVELOPMENT_TOPIC)?.id);
  for (const old of [...skillsInUse.keys()].slice(0, -MAX_SKILLS_IN_USE)) skillsInUse.delete(old);
}
