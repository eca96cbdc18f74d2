import { messageOf, UserError } from '../../../../lib/user-error';
import { nextRetryAt } from '../../model/due-steps';
import { type OutgoingReply, sourceOfThread } from '../../schema/state';
import { RetryLaterError } from '../channel';
import type { RouterContext } from '../router-context';

const GIVE_UP_MS = 3 * 24 * 3_600_000;

/** Records each attempt before making it, so that after a crash the channel checks whether the reply arrived. */
export async function send(context: RouterContext, reply: OutgoingReply): Promise<void> {
  const { id, thread, text, tries } = reply;
  const channel = context.channels.find(({ source }) => source === sourceOfThread(thread));
  const drop = (reason: string): void => {
    context.record({ type: 'reply_dropped', reply: id, reason });
    context.warn(`A reply in ${thread} is given up. ${reason}`);
  };
  if (!channel) return drop('Its channel is no longer set up.');
  context.record({ type: 'reply_tried', reply: id });
  try {
    await channel.send({ id, thread, text, mayHaveArrived: tries > 0 }, context.signal);
  } catch (error) {
    if (context.signal.aborted) return;
    const [reason, now] = [messageOf(error), context.input().now];
    if (error instanceof UserError || now - Date.parse(reply.at) > GIVE_UP_MS) return drop(reason);
    const until = Math.max(nextRetryAt(now, tries), error instanceof RetryLaterError ? now + error.seconds * 1000 : 0);
    return context.record({ type: 'reply_postponed', reply: id, reason, until });
  }
  context.record({ type: 'reply_sent', reply: id });
}
