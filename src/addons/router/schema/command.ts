import * as z from 'zod';
import { ModelSettings } from '../../../core/models/settings';
import { Options } from '../../../core/options';
import { MAX_MESSAGE_LENGTH } from '../../../core/owner-command';
import { Scope } from '../../../core/plan';
import { UserError } from '../../../lib/user-error';
import { lookUp } from '../model/look-up';
import { type Router, sourceOfThread } from './state';
import type { Trigger } from './trigger';

/**
 * A message for the Inbox. The sender chooses `key`, so resending does not create a duplicate. `to` names an Inbox
 * thread, or a trigger or task in one.
 */
export const InboxMessage = z.object({ key: z.string(), text: z.string(), to: z.string().optional() });
export type InboxMessage = z.infer<typeof InboxMessage>;

/** A command that the CLI or the editor sends to a running router. */
export const RouterCommand = z.discriminatedUnion('type', [
  InboxMessage.extend({ type: z.literal('write') }),
  z.object({ type: z.literal('stop') }),
  /** Replaces the models and API keys that the router was started with. */
  z.object({ type: z.literal('use_models'), settings: ModelSettings }),
]);
export type RouterCommand = z.infer<typeof RouterCommand>;

/**
 * The input that starts a router. `options` and `scope` are the owner's, and apply to every mission. `variables` holds
 * the channels' environment variables.
 */
export const ServeRequest = z.object({
  settings: ModelSettings,
  options: Options.partial(),
  scope: Scope,
  /** The machine for tasks whose rule does not name one. */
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
