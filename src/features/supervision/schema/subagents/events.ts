import * as z from 'zod';
import { Role } from '../../../../core/conversation';
import { event } from '../../../../core/event';

/** A delegate's result. Nothing else from its conversation reaches the caller. */
export const Report = z.object({
  rows: z.array(z.object({ subject: z.string(), finding: z.string() })),
  doubts: z.array(z.string()),
});
export type Report = z.infer<typeof Report>;

/** `role` is the role that delegated the task. */
const delegation = { id: z.string(), role: Role, task: z.string() };

export const SUBAGENT_EVENTS = [
  event('task_delegated', delegation),
  event('delegate_reported', { ...delegation, report: Report }),
  event('delegate_failed', { ...delegation, reason: z.string() }),
] as const;
