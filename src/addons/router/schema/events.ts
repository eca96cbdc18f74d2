import * as z from 'zod';
import { Usage } from '../../../core/conversation';
import { event, type Unstamped } from '../../../core/event';
import { Scope } from '../../../core/plan';
import { Trigger } from './trigger';

export const ROUTER_VERSION = 1;

/** Everything needed to start a task. It is stored in full, so later changes to the rules do not affect the task. */
export const TaskSpec = z.object({
  title: z.string(),
  /** Contains only text from an allowed person or from a configured rule. */
  goal: z.string(),
  rule: z.string().optional(),
  /** True if the task acts ahead: nobody asked for it, and it says nothing unless it has a proven result. */
  isAhead: z.boolean(),
  machine: z.string().optional(),
  scope: Scope,
  /** True if the trigger must also be delivered to the mission, because the goal omits some of its text or context. */
  quotes: z.boolean(),
});
export type TaskSpec = z.infer<typeof TaskSpec>;

/** A command that an allowed person gave a task in a thread. `question` is the seq of the question posted there. */
export const Steering = z.object({
  type: z.enum(['approve', 'reject', 'pause', 'resume', 'stop']),
  question: z.number().optional(),
  text: z.string().optional(),
});
export type Steering = z.infer<typeof Steering>;

export const Action = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ignore') }),
  z.object({ type: z.literal('answer') }),
  z.object({ type: z.literal('start'), order: TaskSpec }),
  /** `reopens` lists which of `tasks` must be reopened because they have ended. */
  z.object({ type: z.literal('deliver'), tasks: z.array(z.string()), reopens: z.array(z.string()) }),
  z.object({ type: z.literal('steer'), task: z.string(), steering: Steering }),
]);
export type Action = z.infer<typeof Action>;

export const Decision = z.object({
  /** What made the decision. `rules` and `thread` are decided in code, and cost no tokens. */
  by: z.enum(['rules', 'thread', 'model']),
  action: Action,
  reason: z.string(),
  /** Whether an allowed person sent the trigger. */
  isAllowed: z.boolean(),
  /** The reply to post in the trigger's thread. */
  reply: z.string().optional(),
});
export type Decision = z.infer<typeof Decision>;

const task = z.string();
const trigger = z.string();
const reply = z.string();
/** Identifies one point at which a mission came to rest (an ending, a question or a pause), so it is reported once. */
const mark = z.string();

export const RouterEvent = z.discriminatedUnion('type', [
  event('router_started', { pid: z.number(), address: z.string().optional() }),
  /** The owner replaced the router's models or API keys. Neither is written to the journal. */
  event('models_changed', {}),
  event('warning_given', { text: z.string() }),
  event('cursor_kept', { name: z.string(), value: z.string() }),
  /** A trigger was received. The n-th trigger gets the id `Tn`. */
  event('trigger_taken', { trigger: Trigger }),
  event('model_asked', { triggers: z.array(trigger), usage: Usage }),
  event('routing_failed', { reason: z.string(), until: z.number() }),
  /** The n-th `start` decision creates `task-n`. */
  event('trigger_decided', { trigger, decision: Decision }),

  event('task_launched', { task, mission: z.string(), worktree: z.string().optional() }),
  /** The mission had work due but no runner, so the router started one. */
  event('task_revived', { task }),
  /** The task is paused until `task_released`, because the shared daily budget is spent. */
  event('task_held', { task }),
  event('task_released', { task }),
  /** `tokens` and `cost` are the mission's running totals, not increments. */
  event('spending_seen', { task, tokens: z.number(), cost: z.number() }),
  /** A step of the task failed, and will be retried at `until`. */
  event('task_postponed', { task, reason: z.string(), until: z.number() }),
  /** The task was abandoned: it could not start or continue, or it acted ahead and had no proven result. */
  event('task_dropped', { task, reason: z.string(), reply: z.string().optional() }),
  event('task_reported', { task, mark, text: z.string(), question: z.number().optional() }),
  /** The proven tree, merged with the target branch, was committed to the mission's branch. */
  event('branch_committed', { task, mark, branch: z.string(), commit: z.string(), isPushed: z.boolean() }),
  event('pull_opened', { task, mark, thread: z.string(), url: z.string() }),
  /** A missing `reason` means that there was nothing to publish: the target branch already has all of the work. */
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
