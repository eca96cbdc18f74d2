import { UserError } from '../../../../lib/user-error';
import { missionIds, missionStore } from '../../../../platform/store/layout';
import { runnerPid } from '../../../../platform/store/lock-holder';
import { textOrEmpty } from '../../../../platform/workspace/files/attempt';
import type { Repository } from '../../../../platform/workspace/repository';

/** An environment variable that every command of a mission gets. Its value is the repository's git directory. */
export const AGENT_MARK = 'LONGHAUL_MISSION_OF';

/** Throws if one of this repository's missions started this process. Only a person may answer or steer a mission. */
export async function refuseAgent({ commonDir }: Repository): Promise<void> {
  if (process.env[AGENT_MARK] !== commonDir && !(await descendsFromRunner(commonDir))) return;
  throw new UserError(
    "An agent's command cannot answer, steer or start a mission in its own repository. Only a person can.",
  );
}

/** Catches a command that has unset `AGENT_MARK`. It works only on Linux, where a process's ancestors can be read. */
async function descendsFromRunner(commonDir: string): Promise<boolean> {
  const runners = await Promise.all(missionIds(commonDir).map((id) => runnerPid(missionStore(commonDir, id).lock)));
  for (let pid = process.ppid; pid > 1; pid = parentOf(pid)) if (runners.includes(pid)) return true;
  return false;
}

function parentOf(pid: number): number {
  const status = textOrEmpty(`/proc/${pid}/status`);
  return Number(/^PPid:\s*(\d+)/m.exec(status)?.[1] ?? 0);
}
