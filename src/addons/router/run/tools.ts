import * as z from 'zod';
import { type Tool, toolFor } from '../../../engine/agent/tool';
import { oneLine } from '../../../lib/text';
import { permissionsFor, type Proposal } from '../model/authority';
import { describeFound, lookUp, tasksLike } from '../model/look-up';
import type { RouterInput } from '../model/router-input';
import type { StoredTrigger } from '../schema/state';
import { taskEntry } from './brief';

/** The context of the light model's tools: one batch of triggers, and the proposals for it so far. */
export interface BatchContext {
  input: () => RouterInput;
  triggers: StoredTrigger[];
  proposals: Map<string, Proposal>;
}

const MAX_RECALLED = 4000;

const Routing = z.object({
  event: z.string().describe('Its id, such as T12'),
  action: z.enum(['ignore', 'start', 'deliver', 'answer']),
  reason: z.string().min(1).describe('One short sentence'),
  tasks: z
    .array(z.string())
    .max(20)
    .optional()
    .describe('For deliver: task ids, or an earlier event of this batch that starts one'),
  rule: z.string().optional().describe('For start: the name of the rule that the event meets'),
  text: z.string().optional().describe('For answer: what to say'),
});

const route = toolFor<BatchContext>()({
  name: 'route',
  description: 'Gives your decisions, one for each event.',
  input: z.object({ decisions: z.array(Routing).max(200) }),
  run({ decisions }, batch) {
    const mistakes = decisions.flatMap((each) => {
      const mistake = mistakeIn(each, batch);
      if (!mistake) batch.proposals.set(each.event, each);
      return mistake ? `${oneLine(each.event, 20)} ${mistake}` : [];
    });
    return mistakes.slice(0, 20).join('\n') || 'Taken.';
  },
});

const recall = toolFor<BatchContext>()({
  name: 'recall',
  description: 'Shows an event, a thread or a task by its id. Given other words, finds earlier tasks that have them.',
  input: z.object({ id: z.string().min(1) }),
  run({ id }, batch) {
    const input = batch.input();
    const found = lookUp(input.router, id);
    if (found) return describeFound(found, MAX_RECALLED);
    const tasks = tasksLike([...input.router.tasks.values()], id).slice(0, 10);
    return (
      tasks.map((task) => taskEntry(input, task)).join('\n') || 'Nothing has that id, and no task has those words.'
    );
  },
});

export const TOOLS: Tool<BatchContext>[] = [route, recall];

/**
 * Returns a mistake for the model to correct. A proposal that lacks authority is not one: `authorize` overrules it
 * later, which keeps it on record.
 */
function mistakeIn(
  { event, action, tasks = [], rule, text }: z.infer<typeof Routing>,
  batch: BatchContext,
): string | undefined {
  const input = batch.input();
  const trigger = batch.triggers.find(({ id }) => id === event);
  if (!trigger) return 'is not an event of this batch.';
  if (action === 'answer' && !text?.trim()) return 'needs "text".';
  if (action === 'start') {
    const { isAllowed, rules } = permissionsFor(input, trigger);
    const names = rules.map(({ name }) => name);
    return isAllowed || names.length === 0 || names.includes(rule ?? '')
      ? undefined
      : `needs "rule": ${names.join(' or ')}.`;
  }
  if (action !== 'deliver') return undefined;
  const isKnown = (id: string): boolean =>
    input.router.tasks.has(id) || batch.triggers.some((each) => each.id === id && each.seq < trigger.seq);
  const unknown = tasks.find((id) => !isKnown(id));
  if (unknown !== undefined) return `cannot go to "${oneLine(unknown, 40)}", which is no task.`;
  return tasks.length === 0 ? 'needs "tasks".' : undefined;
}
