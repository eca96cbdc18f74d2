import type { PendingMessage } from '../../../engine/agent/agent';
import { fileTag, share } from '../../../engine/prompt-text';
import type { Session } from '../../../engine/session';
import type { TurnState } from '../../../engine/step-context';
import type { WorkspaceProvider } from '../../../engine/workspace-provider/provider';
import { excerpt, oneLine } from '../../../lib/text';
import type { Skill } from '../../../platform/workspace/files/skill-files';
import { unlessOffline } from '../../remote/schema/machine';
import { readSkill, type SkillText } from '../model/skill';

/** Shares of the context window: for the list of skills, and for each skill carried into a new conversation. */
const SHARES = { list: 0.04, body: 0.04 };
const MAX_DESCRIPTION = 400;

/**
 * Lists the skills by description only, for the agent to read when needed. Skills that Development read in an earlier
 * conversation are included in full, so that they survive a compaction.
 */
export async function skillMessages(
  { mission, provider }: Session,
  { conversation: { id, role }, isInterlude }: TurnState,
): Promise<PendingMessage[]> {
  if (isInterlude || role === 'acceptance') return [];
  const skills = await provider.skills(mission.place);
  const room = share(mission, SHARES.list);
  const listed = skills.slice(0, Math.ceil(room / 200));
  const length = Math.min(MAX_DESCRIPTION, Math.max(100, Math.floor(room / listed.length) - 100));
  const carried = skills.filter(
    ({ name }) => role === 'development' && (mission.mcp.skillsInUse.get(name) ?? id) !== id,
  );
  return [
    ...listed.map((skill) => ({ key: `skill:${skill.name}`, text: () => offer(provider, skill, length) })),
    ...carried.map((skill) => ({
      key: `skill-in-use:${skill.name}`,
      async text() {
        const gap = (): string => `[Cut here. Read ${skill.path} for all of it.]`;
        const body = excerpt((await textOf(provider, skill))?.body ?? '', share(mission, SHARES.body), gap);
        return body && `You were using this skill.\n${fileTag(skill.path)}\n${body}\n</file>`;
      },
    })),
  ];
}

async function offer(provider: WorkspaceProvider, skill: Skill, length: number): Promise<string> {
  const text = await textOf(provider, skill);
  if (!text || text.isManual) return '';
  return `Skill ${skill.name} (read ${skill.path} when it applies): ${oneLine(text.description, length)}`;
}

function textOf(provider: WorkspaceProvider, { folder }: Skill): Promise<SkillText | undefined> {
  return provider.skillText(`${folder}/SKILL.md`).then(readSkill).catch(unlessOffline(undefined));
}
