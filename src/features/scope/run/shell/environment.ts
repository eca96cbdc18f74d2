import type { Actor } from '../../../../core/evidence';
import { anywhere, exactGlob, type Fence, unescapedGlob } from '../../../../core/scope';
import type { Session } from '../../../../engine/session';
import type { Command } from '../../../../platform/workspace/workspace';
import { protectedPaths } from '../../model/edits/backups';
import { fenceIn } from '../../model/fence/policy';
import { allowedHosts, outsideAgentHosts } from '../../model/hosts';
import { AGENT_MARK } from './agent-mark';

/** Returns the environment variables and sandbox settings for one of the mission's commands or services. */
export function commandEnvironment(
  session: Pick<Session, 'provider' | 'mission' | 'authorship'>,
  by: Actor,
  confined: boolean,
  isPeer?: boolean,
): Pick<Command, 'env' | 'hidden' | 'confine' | 'hosts' | 'isPeer' | 'allowWrite' | 'access'> {
  // Without unsetting OPENAI_BASE_URL, an outside agent would send its own credentials to Longhaul's endpoint.
  const env = { [AGENT_MARK]: session.provider.repository.commonDir, ...(isPeer && { OPENAI_BASE_URL: undefined }) };
  const access = {
    allowed: session.mission.options.allowSecrets,
    install: session.mission.plan.project.commands.install,
  };
  if (!confined) return { env, isPeer, access };
  // Secret files are hidden from agents' commands. The project's own commands may need them.
  const hidden = by === 'runner' ? [] : anywhere(session.mission.options.secrets);
  const hosts = (isPeer ? outsideAgentHosts : allowedHosts)(session.mission);
  return {
    env,
    isPeer,
    access,
    hosts,
    hidden,
    allowWrite: session.mission.options.allowWrite,
    confine: confinement(session, by),
  };
}

/**
 * Returns the fence for the sandbox, which makes forbidden paths read-only. For an agent's command, so are the owner's
 * files that have unsaved edits or could not be backed up.
 */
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
