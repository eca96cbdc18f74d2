import * as z from 'zod';
import type { Evidence } from '../../../../core/evidence';
import { toolFor } from '../../../../engine/agent/tool';
import type { ToolContext } from '../../../../engine/tools/tool-context';
import { showResult, showStart } from './show-job';

/** A command's result or, if it continues as a job, its output so far. */
export type ShellResult = { evidence: Evidence } | { job: string; output: string };

export interface ShellRequest {
  command: string;
  /** When the command is killed. */
  timeoutSeconds: number;
  /** How long the agent waits before the command becomes a job, or `background` if it chose not to wait. */
  wait: number | 'background';
}

export interface ShellContext extends ToolContext {
  runCommand(request: ShellRequest, signal: AbortSignal): Promise<ShellResult>;
  /** Stops a job, and returns a description of how it ended. */
  stopJob(job: string): Promise<string>;
}

export const shell = toolFor<ShellContext>()({
  name: 'shell',
  description: "Run a POSIX shell command at the repository's root, with no input, and wait for its result.",
  input: z.object({
    command: z.string().trim().min(1),
    timeout: z.coerce.number().min(1).optional().describe('Seconds until it is killed. Give it for a slow command'),
    background: z.boolean().optional().describe('Do not wait: for a server, a watcher, or to work on meanwhile'),
  }),
  subject: ({ command }) => command,
  async run({ command, timeout, background }, context, signal) {
    const { commandSeconds, checkSeconds, backgroundSeconds } = context.mission.options;
    const timeoutSeconds = Math.min(timeout ?? commandSeconds, Math.max(commandSeconds, checkSeconds));
    // A command with no timeout may be a server that was started by mistake, so the wait for it is limited.
    const wait = background ? 'background' : timeout === undefined ? backgroundSeconds : Infinity;
    const result = await context.runCommand({ command, timeoutSeconds, wait }, signal);
    return 'job' in result
      ? showStart(result.job, result.output, context.resultLimit)
      : showResult(result.evidence, context.outputOf(result.evidence.id), context.resultLimit);
  },
});
