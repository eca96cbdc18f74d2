import * as z from 'zod';
import { toolFor, type ToolResult } from '../../../engine/agent/tool';

export interface HandoffContext {
  handOff(summary: string, status: 'done' | 'blocked', signal: AbortSignal): Promise<ToolResult>;
  askForAmendment(reason: string, signal: AbortSignal): Promise<ToolResult>;
  askForException(paths: string[], reason: string): Promise<ToolResult>;
  askForHosts(hosts: string[], reason: string): Promise<ToolResult>;
}

export const handoff = toolFor<HandoffContext>()({
  name: 'handoff',
  description:
    "End your work on the assignment. The runner then runs the assignment's checks and returns any failure to " +
    'you. Use status "blocked" only for what a person must resolve, and say what you need.',
  input: z.object({
    summary: z
      .string()
      .max(20_000)
      .describe(
        "A commit message: a subject line in the repository's style, then what changed and why, and anything left undone. A maintainer merges it as it is, so leave out how you worked, what you ran and what passed",
      ),
    status: z.enum(['done', 'blocked']).optional(),
    needs: z.array(z.string()).max(20).optional().describe('If blocked by the scope: the paths that must change'),
    hosts: z.array(z.string()).max(10).optional().describe('If blocked by the sandbox: the hosts to allow'),
    conflict: z
      .boolean()
      .optional()
      .describe("True if the contract is in error, or the owner's message contradicts it or old tests"),
  }),
  stopsAgent: true,
  run({ summary, status = 'done', needs = [], hosts = [], conflict }, context, signal) {
    if (conflict) return context.askForAmendment(summary, signal);
    if (status === 'blocked' && hosts.length > 0) return context.askForHosts(hosts, summary);
    return status === 'blocked' && needs.length > 0
      ? context.askForException(needs, summary)
      : context.handOff(summary, status, signal);
  },
});
