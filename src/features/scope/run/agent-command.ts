import { PutOff } from '../../../engine/agent/tool';
import { judgeCommand } from '../model/commands/policy';
import type { Role } from '../../../core/conversation';
import type { Mission } from '../../../core/mission';
import { Refusal } from '../../../lib/user-error';
import type { Desk } from '../../../engine/tools/tool-context';
import type { ShellDesk } from './tools/shell';
import type { Run } from '../../../engine/step-context';
import { startFenced } from './fenced-command';

/** Throws unless the command may run: a Refusal, or PutOff once it has been put to the owner. */
export function admitCommand({ session, sandbox }: Run, by: Role, command: string, answered: Mission['permit']): void {
  const { options } = session.mission;
  const refused = (why: string): Refusal => {
    session.record({ type: 'command_refused', by, command, why });
    return new Refusal(`The command was not run. ${why}`);
  };
  const permit = answered?.command === command ? answered : undefined;
  const judged = judgeCommand(command, options.allowCommands, session.workRoot);
  if (judged.kind === 'destructive') throw refused(judged.why);
  if (permit?.refusal !== undefined) throw refused(`The owner said: ${permit.refusal}`);
  if (judged.kind === 'unlisted' && !permit && sandbox === null && options.askCommands && !options.yes) {
    session.record({ type: 'command_asked', by, command, prefixes: judged.prefixes });
    throw new PutOff();
  }
}

/** An agent's way to the shell: a command is refused, put to the owner, or run within the fence. */
function agentCommands(run: Run, by: Role): ShellDesk['runCommand'] {
  const { mission, workRoot: root } = run.session;
  return async (command, timeoutSeconds, signal) => {
    const { options } = mission;
    admitCommand(run, by, command, mission.permit);
    // In the sandbox, git data is read-only, so a command such as `git stash` could not do what the owner allowed.
    const unconfined =
      options.sandbox !== 'required' &&
      judgeCommand(command, options.allowCommands, root).kind === 'safe' &&
      judgeCommand(command, [], root).kind === 'destructive';
    const fenced = { by, command, timeoutSeconds, unconfined, keepsChildren: run.jobs.hasRoom };
    return run.jobs.attend(by, await startFenced(run, fenced, signal), signal);
  };
}

export function shellDesk(run: Run, by: Role): Omit<ShellDesk, keyof Desk> {
  return { runCommand: agentCommands(run, by), stopJob: (job) => run.jobs.stop(by, job) };
}
