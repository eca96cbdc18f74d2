import * as z from 'zod';
import { toolFor } from '../../../../engine/agent/tool';

export interface DelegateContext {
  delegate(task: string, signal: AbortSignal): Promise<string>;
}

export const delegate = toolFor<DelegateContext>()({
  name: 'delegate',
  description:
    'Have a read-only helper research a question, and get back only its table and doubts. ' +
    'Several calls in one reply run side by side.',
  input: z.object({ task: z.string().trim().min(1).max(4000).describe('It knows only the goal and this') }),
  isConcurrent: true,
  subject: ({ task }) => task,
  run: ({ task }, context, signal) => context.delegate(task, signal),
});
