import { MAX_MESSAGE_LENGTH } from '../../../core/owner-command';
import { grouped } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import type { InboxMessage } from '../schema/command';
import { type Router, sourceOfThread } from '../schema/state';
import type { Trigger } from '../schema/trigger';
import { lookUp } from './look-up';

export function inboxTrigger(router: Router, { key, text, to }: InboxMessage): Trigger {
  if (!text.trim()) throw new UserError('The message is empty.');
  if (text.length > MAX_MESSAGE_LENGTH) {
    throw new UserError(`The message is over the limit of ${grouped(MAX_MESSAGE_LENGTH)} characters.`);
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
