import * as z from 'zod';
import type { Evidence } from '../../../../core/evidence';
import { toolFor } from '../../../../engine/agent/tool';
import type { ToolContext } from '../../../../engine/tools/tool-context';
import { showResult, showStart } from './show-job';

/** A command's result or, if it continues as a job, its output so far. */
export type ShellResult = { evidence: Evidence } | { job: string; output: string };

export interface ShellContext extends ToolContext {
  runCommand(command: string, timeoutSeconds: number, signal: AbortSignal): Promise<ShellResult>;
  /** Stops a job, and returns a description of how it ended. */
  stopJob(job: string): Promise<string>;
}

export const shell = toolFor<ShellContext>()({
  name: 'shell',
  description:
    "Run a POSIX shell command at the repository's root, with no input. A slow one goes on as a job. " +
    'Start a server or a watcher with & to keep it for your next commands.',
  input: z.object({
    command: z.string().trim().min(1),
    timeout: z.coerce.number().min(1).optional().describe('Seconds, for a very slow command'),
  }),
  subject: ({ command }) => command,
  async run({ command, timeout }, context, signal) {
    const { commandSeconds, checkSeconds } = context.mission.options;
    const seconds = Math.min(timeout ?? commandSeconds, Math.max(commandSeconds, checkSeconds));
    const result = await context.runCommand(command, seconds, signal);
    return 'job' in result
      ? showStart(result.job, result.output, context.resultLimit)
      : showResult(result.evidence, context.outputOf(result.evidence.id), context.resultLimit);
  },
});
