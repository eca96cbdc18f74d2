import * as z from 'zod';
import { ModelSettings } from '../../../core/models/settings';
import { Options } from '../../../core/options';
import { MAX_MESSAGE_LENGTH } from '../../../core/owner-command';
import { Scope } from '../../../core/plan';
import { UserError } from '../../../lib/user-error';
import { lookUp } from '../model/look-up';
import { type Router, sourceOfThread } from './state';
import type { Trigger } from './trigger';

/** `key` is the writer's own, so that a message can be sent again. `to` is an Inbox thread, or a trigger in one. */
export const InboxMessage = z.object({ key: z.string(), text: z.string(), to: z.string().optional() });
export type InboxMessage = z.infer<typeof InboxMessage>;

/** What a host asks of the router. */
export const RouterCommand = z.discriminatedUnion('type', [
  InboxMessage.extend({ type: z.literal('write') }),
  z.object({ type: z.literal('stop') }),
  /** Replaces the models and keys that it was started with. */
  z.object({ type: z.literal('use_models'), settings: ModelSettings }),
]);
export type RouterCommand = z.infer<typeof RouterCommand>;

/** What a router is started with. `options` and `scope` are the owner's for each mission, and `variables` the channels'. */
export const ServeRequest = z.object({
  settings: ModelSettings,
  options: Options.partial(),
  scope: Scope,
  /** For the tasks whose rule names none. */
  machine: z.string().optional(),
  variables: z.record(z.string(), z.string()),
});
export type ServeRequest = z.infer<typeof ServeRequest>;

export function inboxTrigger(router: Router, { key, text, to }: InboxMessage): Trigger {
  if (!text.trim()) throw new UserError('The message is empty.');
  if (text.length > MAX_MESSAGE_LENGTH) {
    throw new UserError(`The message is over the limit of ${MAX_MESSAGE_LENGTH.toLocaleString('en-US')} characters.`);
  }
  const thread = to === undefined ? `inbox:T${router.triggers.size + 1}` : inboxThread(router, to);
  const common = { source: 'inbox', kind: 'message', place: 'inbox', sender: 'owner' } as const;
  return { ...common, key: `inbox:${key}`, thread, labels: [], addressed: true, text: text.trim() };
}

function inboxThread(router: Router, to: string): string {
  const found = lookUp(router, to);
  const threads = !found
    ? []
    : found.kind === 'task'
      ? found.task.threads
      : [found.kind === 'thread' ? found.thread.id : found.trigger.thread];
  const thread = threads.findLast((each) => sourceOfThread(each) === 'inbox');
  if (thread) return thread;
  throw new UserError(`"${to}" has no thread in the Inbox. Write a new message, and name the task in it.`);
}
