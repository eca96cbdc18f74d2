import type { Role } from '../../../../core/conversation';
import { DeferredToolCall } from '../../../../engine/agent/tool';
import type { StepContext } from '../../../../engine/step-context';
import type { ToolContext } from '../../../../engine/tools/tool-context';
import { UserError } from '../../../../lib/user-error';
import { judgeCommand } from '../../model/shell/policy';
import type { Permit } from '../../schema/fence/state';
import type { ShellContext } from '../tools/shell';
import type { AgentCheckout } from '../tracking/checkout-tracker';
import { startFenced } from './fenced-command';
import { jobsOf } from './jobs';
import { inOrder } from './quiet';

/** Brings a checkout to its tree, unless that has been done. Returns undefined if the mission has no checkout. */
export type PrepareCheckout = () => Promise<AgentCheckout | undefined>;

/**
 * Returns only if the command may run. Throws a `UserError` if it is refused, and `DeferredToolCall` after asking the
 * owner about it. `answered` is the owner's answer to such a question, if there is one.
 */
export function admitCommand(
  { session, sandbox }: StepContext,
  by: Role,
  command: string,
  answered: Permit | undefined,
): void {
  const { options } = session.mission;
  const refused = (why: string): UserError => {
    session.record({ type: 'command_refused', by, command, why });
    return new UserError(`The command was not run. ${why}`);
  };
  const permit = answered?.command === command ? answered : undefined;
  const judged = judgeCommand(command, options.allowCommands, session.workRoot);
  if (judged.kind === 'destructive') throw refused(judged.why);
  if (permit?.refusal !== undefined) throw refused(`The owner said: ${permit.refusal}`);
  if (judged.kind === 'unlisted' && !permit && sandbox === null && options.askCommands && !options.yes) {
    session.record({ type: 'command_asked', by, command, prefixes: judged.prefixes });
    throw new DeferredToolCall();
  }
}

/** Returns the function that runs an agent's shell commands, each after `admitCommand` and within the fence. */
function agentCommands(context: StepContext, by: Role, prepare?: PrepareCheckout): ShellContext['runCommand'] {
  const { mission, workRoot: root } = context.session;
  return async ({ command, timeoutSeconds, wait }, signal) => {
    const { options } = mission;
    admitCommand(context, by, command, mission.fence.permit);
    // A destructive command that the owner has explicitly allowed, such as `git stash`, runs outside the sandbox, since
    // git's data is read-only inside it.
    const unconfined =
      options.sandbox !== 'required' &&
      judgeCommand(command, options.allowCommands, root).kind === 'safe' &&
      judgeCommand(command, [], root).kind === 'destructive';
    const checkout = await prepare?.();
    const fenced = {
      by,
      command,
      timeoutSeconds,
      unconfined,
      checkout,
      keepsChildren: jobsOf(context.session).hasRoom,
    };
    const running = await inOrder(context.session, () => startFenced(context, fenced, signal));
    return jobsOf(context.session).waitOrBackground(by, running, wait, signal);
  };
}

/** With `prepare`, the commands run in the checkout that it returns. */
export function shellContext(
  context: StepContext,
  by: Role,
  prepare?: PrepareCheckout,
): Omit<ShellContext, keyof ToolContext> {
  return { runCommand: agentCommands(context, by, prepare), stopJob: (job) => jobsOf(context.session).stop(by, job) };
}
