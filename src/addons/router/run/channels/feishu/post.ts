import * as z from 'zod';
import { isObject, parseJson } from '../../../../../lib/parse-json';
import { sanitizeText } from '../../../../../lib/sanitize';
import { UserError } from '../../../../../lib/user-error';
import type { Intake, Reply } from '../../channel';
import { replyMarker } from '../service-client';
import type { FeishuApi } from './api';

/** Feishu drops a repeated `uuid` for an hour. A retry later than this must search the chat for the reply instead. */
const REMEMBERED_MS = 50 * 60_000;
const CLOCK_SLACK_MS = 60_000;
const FIRST_TRIES = 'feishu:first-tries';
const KEPT_TRIES = 20;
const MAX_PAGES = 40;

const Tries = z.array(z.tuple([z.string(), z.number()]));
const Messages = z.object({
  data: z.object({
    has_more: z.boolean().optional(),
    page_token: z.string().optional(),
    items: z
      .array(
        z.object({
          root_id: z.string().optional(),
          thread_id: z.string().optional(),
          create_time: z.coerce.number(),
          sender: z.object({ sender_type: z.string() }).optional(),
          body: z.object({ content: z.string() }).optional(),
        }),
      )
      .default([]),
  }),
});

export async function postReply(api: FeishuApi, intake: Intake, reply: Reply, signal: AbortSignal): Promise<void> {
  const [, chat, root] = /^feishu:([\w-]+)\/([\w-]+)$/.exec(reply.thread) ?? [];
  if (!chat || !root) throw new UserError(`${reply.thread} is not a thread of Feishu.`);
  const [uuid, text] = [replyMarker(reply.id), sanitizeText(reply.text)];
  const tries = Tries.parse(JSON.parse(intake.cursor(FIRST_TRIES) ?? '[]'));
  // A first attempt that has been evicted from the list could be of any age, so assume the oldest.
  const first = new Map(tries).get(uuid) ?? (reply.mayHaveArrived && tries.length >= KEPT_TRIES ? 0 : undefined);
  if (first === undefined) {
    await intake.keepCursor(FIRST_TRIES, JSON.stringify([...tries, [uuid, Date.now()]].slice(-KEPT_TRIES)));
  } else if (reply.mayHaveArrived && Date.now() - first > REMEMBERED_MS) {
    if (await wasPosted(api, { chat, root, text, since: first - CLOCK_SLACK_MS }, signal)) return;
  }
  const message = { msg_type: 'text', content: JSON.stringify({ text }), uuid };
  await api.call(`/im/v1/messages/${root}/reply`, z.unknown(), message, signal);
}

async function wasPosted(
  api: FeishuApi,
  { chat, root, text, since }: { chat: string; root: string; text: string; since: number },
  signal: AbortSignal,
): Promise<boolean> {
  // Listing a chat omits replies inside a topic, so list the topic if there is one.
  const topic = (await api.call(`/im/v1/messages/${root}`, Messages, undefined, signal)).data.items[0]?.thread_id;
  const query = new URLSearchParams({
    container_id_type: topic ? 'thread' : 'chat',
    container_id: topic ?? chat,
    sort_type: 'ByCreateTimeDesc',
    page_size: '50',
  });
  for (let page = 0; page < MAX_PAGES; page++) {
    const { data } = await api.call(`/im/v1/messages?${query.toString()}`, Messages, undefined, signal);
    const recent = data.items.filter(({ create_time }) => create_time >= since);
    const ours = recent.filter(({ sender, root_id }) => sender?.sender_type === 'app' && root_id === root);
    if (ours.some(({ body }) => textIn(body?.content) === text)) return true;
    if (!data.has_more || !data.page_token || recent.length < data.items.length) return false;
    query.set('page_token', data.page_token);
  }
  throw new UserError('The chat has moved on too far to tell whether this reply arrived, so it is not sent again.');
}

function textIn(content = ''): unknown {
  const value = parseJson(content);
  return isObject(value) ? value.text : undefined;
}
