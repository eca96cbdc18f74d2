import { messageOf, UserError } from '../../../../lib/user-error';
import { nextTry } from '../../model/due-steps';
import { type Outgoing, sourceOfThread } from '../../schema/state';
import { Postponed } from '../channel';
import type { Post } from '../post';

const GIVE_UP_MS = 3 * 24 * 3_600_000;

/** Records each attempt before making it, so that after a crash the channel checks whether the reply arrived. */
export async function send(post: Post, reply: Outgoing): Promise<void> {
  const { id, thread, text, tries } = reply;
  const channel = post.channels.find(({ source }) => source === sourceOfThread(thread));
  const drop = (reason: string): void => {
    post.record({ type: 'reply_dropped', reply: id, reason });
    post.warn(`A reply in ${thread} is given up. ${reason}`);
  };
  if (!channel) return drop('Its channel is no longer set up.');
  post.record({ type: 'reply_tried', reply: id });
  try {
    await channel.send({ id, thread, text, mayHaveArrived: tries > 0 }, post.signal);
  } catch (error) {
    if (post.signal.aborted) return;
    const [reason, now] = [messageOf(error), post.input().now];
    if (error instanceof UserError || now - Date.parse(reply.at) > GIVE_UP_MS) return drop(reason);
    const until = Math.max(nextTry(now, tries), error instanceof Postponed ? now + error.seconds * 1000 : 0);
    return post.record({ type: 'reply_postponed', reply: id, reason, until });
  }
  post.record({ type: 'reply_sent', reply: id });
}
