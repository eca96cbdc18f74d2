import type { Actor } from '../../../core/evidence';
import { anywhere, exactGlob, type Fence, unescapedGlob } from '../../../core/scope';
import type { Session } from '../../../engine/session';
import type { Command } from '../../../platform/workspace/workspace';
import { protectedPaths } from '../model/edits/backups';
import { fenceIn } from '../model/fence/policy';
import { AGENT_MARK } from './agent-mark';

/** What a command or a service of the mission runs within. */
export function settingFor(
  session: Pick<Session, 'provider' | 'mission' | 'authorship'>,
  by: Actor,
  confined: boolean,
  isPeer?: boolean,
): Pick<Command, 'env' | 'hidden' | 'confine' | 'isPeer'> {
  // An outside agent would send its own login to the endpoint that was set for Longhaul.
  const env = { [AGENT_MARK]: session.provider.repository.commonDir, ...(isPeer && { OPENAI_BASE_URL: undefined }) };
  if (!confined) return { env, isPeer };
  // The project's own commands may need its secrets, as an agent's do not.
  const hidden = by === 'runner' ? [] : anywhere(session.mission.options.secrets);
  return { env, isPeer, hidden, confine: confinement(session, by) };
}

/** What is read-only: the forbidden paths and, for an agent, the owner's files that have unsaved typing or no copy. */
function confinement({ mission, authorship }: Pick<Session, 'mission' | 'authorship'>, by: Actor): Fence {
  const fence = fenceIn(mission);
  const unsaved = by === 'runner' ? [] : authorship.unsaved().map(exactGlob);
  const uncopied = by === 'runner' ? [] : protectedPaths(mission).map(exactGlob);
  return {
    ...fence,
    forbid: [...(mission.options.fence === 'enforce' ? fence.forbid : []), ...unsaved, ...uncopied],
    grants: mission.fence.grants.filter((path) => !unsaved.includes(exactGlob(unescapedGlob(path)))),
  };
}
