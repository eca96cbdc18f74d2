import { oneLine, someOf } from '../../../lib/text';
import { permissionsFor } from '../model/authority';
import { senderOf, summaryOf, tasksLike, triggerLine } from '../model/look-up';
import { neighboursOf } from '../model/neighbours';
import { isDroppedOrLost, isLive, type RouterInput, taskStatusOf } from '../model/router-input';
import type { RouterSettings } from '../schema/settings';
import type { StoredTrigger, Task } from '../schema/state';
import prompt from './prompt.md';

const MAX_SUMMARY = 600;
const MAX_LIVE = 40;
const MAX_ENDED = 12;

/** The prompt is the same for every batch, so that a provider can cache it. */
export function systemPrompt({ guidance, rules }: RouterSettings): string {
  const judged = rules.flatMap(({ name, when }) => (when ? `- ${name}: ${oneLine(when)}` : []));
  return [
    prompt.trim(),
    guidance && `# The team's guidance\n\n${guidance}`,
    judged.length > 0 && `# The team's rules, each with its condition\n\n${judged.join('\n')}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function batchBrief(input: RouterInput, batch: StoredTrigger[]): string {
  const tasks = tasksFor(input, batch).map((task) => taskEntry(input, task));
  const events = batch.map((trigger) => eventEntry(input, trigger, batch));
  return `# Tasks\n\n${tasks.join('\n') || 'There are none.'}\n\n# Events\n\n${events.join('\n\n')}`;
}

export function taskEntry(input: RouterInput, task: Task): string {
  const { id, title, threads, isAhead, at } = task;
  const summary = input.summaries.get(id);
  const status = [taskStatusOf(input, task), isAhead && 'acting ahead', `from ${at.slice(0, 10)}`].filter(Boolean);
  return `- ${id} (${status.join(', ')}) ${JSON.stringify(title)}, in ${someOf(threads, 4)}. ${summary?.progress ?? ''}`.trim();
}

/** Returns the live tasks, plus the ended tasks that the batch most likely refers to. */
function tasksFor(input: RouterInput, batch: StoredTrigger[]): Task[] {
  const all = [...input.router.tasks.values()].filter((task) => !isDroppedOrLost(input, task));
  const ended = all.filter((task) => !isLive(input, task));
  const meant = [
    ...ended.filter(({ id, threads }) =>
      batch.some(({ thread, text }) => threads.includes(thread) || new RegExp(`\\b${id}\\b`).test(text)),
    ),
    ...batch.filter(({ addressed }) => addressed).flatMap(({ text }) => tasksLike(ended.slice(-500), text).slice(0, 2)),
    ...ended.slice(-3),
  ];
  return [...all.filter((task) => isLive(input, task)).slice(-MAX_LIVE), ...[...new Set(meant)].slice(0, MAX_ENDED)];
}

function eventEntry(input: RouterInput, trigger: StoredTrigger, batch: StoredTrigger[]): string {
  const { id, kind, thread, labels, addressed, deliveries } = trigger;
  const { isAllowed, rules } = permissionsFor(input, trigger);
  const may = [
    'ignore',
    isAllowed ? 'deliver, answer, start' : 'deliver to a task that has not ended',
    ...rules.map(({ name }) => `start by the rule "${name}"`),
  ];
  const before = neighboursOf(input.router, trigger).filter((each) => !batch.includes(each));
  return [
    `## ${id}: ${kind} from ${senderOf(trigger)} in ${oneLine(thread, 200)}${addressed ? ', addressed to Longhaul' : ''}`,
    ...before.map((each) => `Before it: ${triggerLine(each, 160)}`),
    ...(labels.length > 0 ? [`Labels: ${JSON.stringify(labels.slice(0, 10))}`] : []),
    `Text: ${JSON.stringify(summaryOf(trigger, MAX_SUMMARY))}`,
    ...deliveries.map(({ task, state, reason = '' }) => {
      if (state === 'unread') return `${task.id} ended before it read this.`;
      if (state !== 'handed_back') return `${task.id} has it already.`;
      return `${task.id} handed it back, and cannot have it again: ${JSON.stringify(oneLine(reason, 200))}`;
    }),
    `May lead to: ${may.join(', ')}.`,
  ].join('\n');
}
