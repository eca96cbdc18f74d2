import * as z from 'zod';
import { Usage } from '../../../core/conversation';
import { event, type Unstamped } from '../../../core/event';
import { Scope } from '../../../core/plan';
import { Trigger } from './trigger';

export const ROUTER_VERSION = 1;

/** What a task is started with. It is stored whole, so a later change of the rules leaves the task as it is. */
export const Order = z.object({
  title: z.string(),
  /** Only an allowed person's words, or a written rule's. */
  goal: z.string(),
  rule: z.string().optional(),
  /** It acts ahead of any request, and stays silent unless it has something proven to show. */
  isAhead: z.boolean(),
  machine: z.string().optional(),
  scope: Scope,
  /** The trigger is delivered too, since the goal does not hold all that it says or points at. */
  quotes: z.boolean(),
});
export type Order = z.infer<typeof Order>;

/** What an allowed person can tell a task in one of its threads. `question` is the one that was asked there. */
export const Steering = z.object({
  type: z.enum(['approve', 'reject', 'pause', 'resume', 'stop']),
  question: z.number().optional(),
  text: z.string().optional(),
});
export type Steering = z.infer<typeof Steering>;

export const Action = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ignore') }),
  z.object({ type: z.literal('answer') }),
  z.object({ type: z.literal('start'), order: Order }),
  /** `reopens`: the tasks among these that are to go on although they have ended. */
  z.object({ type: z.literal('deliver'), tasks: z.array(z.string()), reopens: z.array(z.string()) }),
  z.object({ type: z.literal('steer'), task: z.string(), steering: Steering }),
]);
export type Action = z.infer<typeof Action>;

export const Decision = z.object({
  /** `rules` and `thread` are code, and cost no tokens. */
  by: z.enum(['rules', 'thread', 'model']),
  action: Action,
  reason: z.string(),
  /** Whether an allowed person sent the trigger. */
  isAllowed: z.boolean(),
  /** What is said in the trigger's thread. */
  reply: z.string().optional(),
});
export type Decision = z.infer<typeof Decision>;

const task = z.string();
const trigger = z.string();
const reply = z.string();
/** Names one halt of a mission: an ending, a question or a pause. */
const mark = z.string();

export const RouterEvent = z.discriminatedUnion('type', [
  event('router_started', { pid: z.number(), address: z.string().optional() }),
  /** The owner has given it other models or keys. The journal holds neither. */
  event('models_changed', {}),
  event('warning_given', { text: z.string() }),
  event('cursor_kept', { name: z.string(), value: z.string() }),
  /** The n-th one has the id `Tn`. */
  event('trigger_taken', { trigger: Trigger }),
  event('model_asked', { triggers: z.array(trigger), usage: Usage }),
  event('routing_failed', { reason: z.string(), until: z.number() }),
  /** The n-th decision to start makes `task-n`. */
  event('trigger_decided', { trigger, decision: Decision }),

  event('task_launched', { task, mission: z.string(), worktree: z.string().optional() }),
  /** Its runner was gone, with work due. */
  event('task_revived', { task }),
  /** For the shared budget, until `task_released`. */
  event('task_held', { task }),
  event('task_released', { task }),
  /** The mission's totals. */
  event('spending_seen', { task, tokens: z.number(), cost: z.number() }),
  /** A step for it failed, and is tried again then. */
  event('task_postponed', { task, reason: z.string(), until: z.number() }),
  /** It could not start, or it acted ahead and had nothing to show. */
  event('task_dropped', { task, reason: z.string(), reply: z.string().optional() }),
  event('task_reported', { task, mark, text: z.string(), question: z.number().optional() }),
  /** The proven tree, with the target branch in it, is on the mission's branch. */
  event('branch_committed', { task, mark, branch: z.string(), commit: z.string(), isPushed: z.boolean() }),
  event('pull_opened', { task, mark, thread: z.string(), url: z.string() }),
  /** With no reason, there was nothing to publish: the target branch has all of its work. */
  event('publishing_failed', { task, mark, reason: z.string().optional() }),

  event('delivery_made', { delivery: z.string(), reply: z.string().optional() }),
  event('delivery_returned', { delivery: z.string(), how: z.enum(['handed_back', 'unread']), reason: z.string() }),

  event('reply_tried', { reply }),
  event('reply_sent', { reply }),
  event('reply_postponed', { reply, reason: z.string(), until: z.number() }),
  event('reply_dropped', { reply, reason: z.string() }),
]);
export type RouterEvent = z.infer<typeof RouterEvent>;

export type NewRouterEvent = Unstamped<RouterEvent>;
export type RouterEventOf<Type extends RouterEvent['type']> = Extract<RouterEvent, { type: Type }>;
