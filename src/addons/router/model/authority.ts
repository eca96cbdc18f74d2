import { oneLine } from '../../../lib/text';
import { fitted, fittedParagraphs } from '../../../lib/word-limits';
import type { Action, Decision, TaskSpec } from '../schema/events';
import { fits, isAllowed, isOwnWords, type Rule } from '../schema/settings';
import { isSilent, nextTaskId, type StoredTrigger, type Task } from '../schema/state';
import {
  hasEnded,
  isBudgetSpent,
  isDroppedOrLost,
  isLive,
  isStoppedSince,
  type RouterInput,
  taskStatusOf,
} from './router-input';

const MAX_TITLE = 80;
/** Anyone can trigger a rule that acts ahead, so the number of such tasks waiting for a slot is capped. */
const MAX_QUEUED_AHEAD = 5;

/** What the light model is permitted to do with one trigger. */
export interface Permissions {
  /** True if an allowed person both sent and wrote the trigger. Labelling a stranger's issue does not count. */
  isAllowed: boolean;
  rules: Rule[];
  tasks: Task[];
}

/** What the light model proposes to do with a trigger. */
export interface Proposal {
  action: 'ignore' | 'answer' | 'start' | 'deliver';
  reason: string;
  tasks?: string[];
  rule?: string;
  text?: string;
}

export function permissionsFor(input: RouterInput, trigger: StoredTrigger): Permissions {
  return {
    isAllowed: isOwnWords(input.settings, trigger),
    rules: rulesFor(input, trigger),
    tasks: [...input.router.tasks.values()].filter((task) => canTake(input, task, trigger)),
  };
}

/**
 * Whether the trigger may be delivered to the task. Only an allowed person can reopen a task. A request never goes to a
 * silent task, which could be dropped without a reply.
 */
export function canTake(input: RouterInput, task: Task, trigger: StoredTrigger): boolean {
  const hasHadIt = trigger.deliveries.some((each) => each.task === task && each.state !== 'unread');
  if (hasHadIt || isDroppedOrLost(input, task) || isStoppedSince(input, task, trigger)) return false;
  if (!isSilent(task)) return isLive(input, task) || isOwnWords(input.settings, trigger);
  return (
    isLive(input, task) &&
    !isRequest(input, trigger) &&
    rulesFor(input, trigger).every(({ when, isAhead }) => when || isAhead)
  );
}

/**
 * Returns the rules that may start a task for the trigger. Rules start at most one task per thread, with two
 * exceptions: an ended task does not count in a webhook thread, which may be reused for ever, and a silent task blocks
 * only rules that act ahead.
 */
export function rulesFor(input: RouterInput, trigger: StoredTrigger): Rule[] {
  const { router, settings } = input;
  const subscribers = router.threads.get(trigger.thread)?.tasks ?? [];
  const earlier = subscribers.filter((task) => trigger.source !== 'webhook' || isLive(input, task));
  if (!earlier.every(isSilent)) return [];
  const queued = [...router.tasks.values()].filter((task) => task.isAhead && taskStatusOf(input, task) === 'queued');
  const mayActAhead = earlier.length === 0 && queued.length < MAX_QUEUED_AHEAD && !isRequest(input, trigger);
  return settings.rules.filter((rule) => fits(trigger, rule.match) && (mayActAhead || !rule.isAhead));
}

/** Turns the model's proposal into a decision, overruling it unless the sender or a rule has the authority for it. */
export function authorize(input: RouterInput, trigger: StoredTrigger, proposal: Proposal): Decision {
  const permissions = permissionsFor(input, trigger);
  const reason = oneLine(proposal.reason, 300);
  const decided = (action: Action, reply?: string): Decision =>
    decision(input, trigger, 'model', action, reason, reply);
  const overruled = (what: string): Decision =>
    ignored(input, trigger, `The model proposed to ${what}. Its reason: ${reason}`);
  switch (proposal.action) {
    case 'ignore':
      return decided({ type: 'ignore' }, `Nothing was started. ${reason}`);
    case 'answer':
      if (!permissions.isAllowed) return overruled('answer, but the sender is not allowed');
      return { ...decided({ type: 'answer' }), reply: fittedParagraphs(input.settings.words, proposal.text ?? reason) };
    case 'start': {
      const rule = permissions.rules.find(({ name }) => name === proposal.rule);
      if (!rule && !permissions.isAllowed)
        return overruled('start work, but the sender is not allowed and no rule applies');
      return started(input, trigger, 'model', rule, reason);
    }
    case 'deliver': {
      const named = (proposal.tasks ?? []).flatMap(
        (id) => input.router.triggers.get(id)?.decisions.at(-1)?.tasks ?? id,
      );
      const tasks = permissions.tasks.filter(({ id }) => named.includes(id));
      if (tasks.length === 0) return overruled(`pass it to ${oneLine(named.join(', '), 80)}, which cannot take it`);
      const isKnownHere = tasks.every((task) => task.threads.includes(trigger.thread) && !hasEnded(input, task));
      const names = tasks.map(({ id, title }) => `${id}, "${title}"`).join(' and ');
      const reopens = tasks.filter((task) => permissions.isAllowed && hasEnded(input, task));
      return decided(delivery(tasks, reopens), isKnownHere ? undefined : `Passed to ${names}.`);
    }
  }
}

export function started(
  input: RouterInput,
  trigger: StoredTrigger,
  by: Decision['by'],
  rule: Rule | undefined,
  reason: string,
): Decision {
  const order = taskSpecFor(input, trigger, rule);
  const wait = isBudgetSpent(input) ? " It waits, since today's budget is spent." : '';
  return decision(
    input,
    trigger,
    by,
    { type: 'start', order },
    reason,
    `Taken on as ${nextTaskId(input.router)}.${wait}`,
  );
}

export function ignored(input: RouterInput, trigger: StoredTrigger, reason: string): Decision {
  return decision(input, trigger, 'rules', { type: 'ignore' }, reason, `Nothing was started. ${reason}`);
}

export function delivery(tasks: Task[], reopens: Task[] = []): Action {
  return { type: 'deliver', tasks: tasks.map(({ id }) => id), reopens: reopens.map(({ id }) => id) };
}

/** Builds a decision. `reply` is kept only if an allowed person addressed Longhaul. */
export function decision(
  input: RouterInput,
  trigger: StoredTrigger,
  by: Decision['by'],
  action: Action,
  reason: string,
  reply?: string,
): Decision {
  const said = reply && isRequest(input, trigger) && { reply: fitted(input.settings.words, reply) };
  return { by, action, reason, isAllowed: isOwnWords(input.settings, trigger), ...said };
}

function isRequest({ settings }: RouterInput, trigger: StoredTrigger): boolean {
  return trigger.addressed && isAllowed(settings, trigger);
}

/** Builds the task for a trigger. Agents obey the goal, so it must contain no text from a model or a stranger. */
function taskSpecFor({ settings }: RouterInput, trigger: StoredTrigger, rule: Rule | undefined): TaskSpec {
  const { id, kind, source, title } = trigger;
  const text = trigger.text.replace(/^\s*@[\w[\]-]+[\s,:]+(?=\S)/, '');
  const isOwn = source === 'schedule' || (!rule && isOwnWords(settings, trigger));
  const pointer = `This is about ${id}, which you are given as an outside event.`;
  // A comment carries the title of its issue, which somebody else may have written.
  const own = ['comment', 'review'].includes(kind) ? [text] : [title, text];
  const words = isOwn ? [...own, rule?.do] : [rule?.do, pointer];
  return {
    title: oneLine(title ?? '', MAX_TITLE) || oneLine(text.slice(0, 1000), MAX_TITLE) || `${kind} ${id}`,
    goal: words.filter(Boolean).join('\n\n'),
    rule: rule?.name,
    isAhead: rule?.isAhead ?? false,
    machine: rule?.machine,
    scope: rule?.scope ?? { allow: [], forbid: [] },
    // A request from a shared thread may refer to nearby messages, which come with the delivered trigger.
    quotes: !isOwn || !['inbox', 'schedule'].includes(source),
  };
}
