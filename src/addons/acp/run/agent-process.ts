import type { Session } from '../../../engine/session';
import type { StepContext } from '../../../engine/step-context';
import { commandEnvironment } from '../../../features/scope/run/shell/environment';
import { startFenced } from '../../../features/scope/run/shell/fenced-command';
import { changeTrackerOf } from '../../../features/scope/run/tracking/change-tracker';
import { within } from '../../../platform/workspace/timeout';
import type { Command, Workspace } from '../../../platform/workspace/workspace';

/** How often the fence checks the tree for changes. It also checks after each of the agent's own tool calls. */
const FENCE_CHECK_MS = 5000;
/** How long the agent gets to save its session and exit after its input is closed. */
const EXIT_MS = 2000;
const KEPT_OUTPUT = 2000;

export type AgentCommand = Pick<Command, 'command' | 'env' | 'relayFolder' | 'isReadOnly'>;

export interface AgentProcess {
  handle: number;
  /** Returns the end of its standard error so far. */
  output(): string;
  stop(): Promise<Exit>;
}

export interface Exit {
  exitCode?: number;
  /** The end of its standard error. */
  output: string;
  /** What the fence did about its changes. */
  notices: string[];
}

/** Starts Development's agent as one long command, whose changes the fence checks. */
export async function startInWorkTree(
  context: StepContext,
  command: AgentCommand,
  signal: AbortSignal,
): Promise<AgentProcess> {
  const { session } = context;
  const fenced = { ...command, by: 'development', timeoutSeconds: Infinity, isPeer: true } as const;
  const running = await startFenced(context, fenced, signal);
  const handle = await running.handle;
  // Errors of the periodic check are ignored, because the next check finds the same changes.
  const look = (): Promise<void> => changeTrackerOf(session).scan();
  const looking = setInterval(() => void look().catch(() => undefined), FENCE_CHECK_MS);
  const output = (): string => running.outputSoFar().slice(-KEPT_OUTPUT);
  return {
    handle,
    output,
    async stop() {
      clearInterval(looking);
      await letExit(session.workspace, handle, running.result, signal).finally(() => running.stop());
      const { exitCode, notices = [] } = (await running.result) ?? {};
      return { exitCode, output: output(), notices };
    },
  };
}

/**
 * Starts an agent that changes nothing. It may run beside Development and the owner, so the fence does not count it as a
 * possible author of their changes.
 */
export function startBeside(
  { session, sandbox }: { session: Session; sandbox: string | null },
  command: AgentCommand,
  signal: AbortSignal,
): Promise<AgentProcess> {
  const setting = commandEnvironment(session, 'acceptance', sandbox !== null, true);
  return startUntracked(session.workspace, { ...setting, ...command, env: { ...setting.env, ...command.env } }, signal);
}

export async function startUntracked(
  workspace: Workspace,
  command: Omit<Command, 'timeoutSeconds'>,
  signal: AbortSignal,
): Promise<AgentProcess> {
  const handle = await workspace.start({ ...command, timeoutSeconds: Infinity, isPeer: true });
  let output = '';
  const exit = follow(workspace, handle, (more) => (output = (output + more).slice(-KEPT_OUTPUT)));
  // Avoids an unhandled rejection. `stop` reports the failure.
  exit.catch(() => undefined);
  return {
    handle,
    output: () => output,
    async stop() {
      await letExit(workspace, handle, exit, signal).finally(() => workspace.end(handle));
      return { exitCode: await exit, output, notices: [] };
    },
  };
}

/** Reads a command's output to its end, and returns its exit code. */
async function follow(workspace: Workspace, handle: number, onOutput: (output: string) => void): Promise<number> {
  for (;;) {
    const next = await workspace.progress(handle);
    if ('exitCode' in next) return next.exitCode;
    onOutput(next.output);
  }
}

async function letExit(
  workspace: Workspace,
  handle: number,
  exit: Promise<unknown>,
  signal: AbortSignal,
): Promise<void> {
  await workspace.writeLine(handle);
  await within(EXIT_MS, exit, signal);
}
