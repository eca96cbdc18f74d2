import * as z from 'zod';
import { toolFor } from '../agent/tool';
import { describeEnding, type Evidence } from '../domain/evidence';
import { excerpt } from '../domain/text';
import type { ShellDesk } from './desk';

export const shell = toolFor<ShellDesk>()({
  name: 'shell',
  description:
    "Run a POSIX shell command at the repository's root, with no input. Everything it starts ends with it, so " +
    'start a server in the background and use it within one command.',
  input: z.object({
    command: z.string().trim().min(1),
    timeout: z.coerce.number().min(1).optional().describe('Seconds, for a very slow command'),
  }),
  subject: ({ command }) => command,
  async run({ command, timeout }, desk, signal) {
    const { commandSeconds, checkSeconds } = desk.mission.options;
    const seconds = Math.min(timeout ?? commandSeconds, Math.max(commandSeconds, checkSeconds));
    const { evidence, notices } = await desk.runCommand(command, seconds, signal);
    return [showEvidence(evidence, desk.outputOf(evidence.id), desk.resultLimit), ...notices].join('\n');
  },
});

/** A command's result as a model sees it. */
export function showEvidence(evidence: Evidence, output: string, limit: number): string {
  const { id, tainted, kind } = evidence;
  const what = { command: 'command', http: 'request', browser: 'page' }[kind];
  const shown = excerpt(output.trimEnd(), limit, (count) => `[${count} characters left out. recall ${id} has them.]`);
  return `${tainted ? '' : `[evidence ${id}] `}The ${what} ${describeEnding(evidence)}.\n${shown || '(no output)'}`;
}
