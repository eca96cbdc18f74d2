import { createDecipheriv, createHash } from 'node:crypto';
import * as z from 'zod';
import type { Intake } from '../../channel';
import { type Hook, parseJson, timingSafeEquals } from '../listener';
import type { FeishuApi } from './api';

const Challenge = z.object({ type: z.literal('url_verification'), challenge: z.string() });

/** A message from a person. Messages from bots, including Longhaul's own, do not match this schema. */
const Received = z.object({
  header: z.object({ event_type: z.literal('im.message.receive_v1') }),
  event: z.object({
    sender: z.object({ sender_type: z.literal('user'), sender_id: z.object({ open_id: z.string() }) }),
    message: z.object({
      message_id: z.string(),
      root_id: z.string().nullish(),
      chat_id: z.string(),
      chat_type: z.string(),
      message_type: z.enum(['text', 'post']),
      content: z.string(),
      mentions: z
        .array(z.object({ key: z.string(), name: z.string(), id: z.object({ open_id: z.string() }) }))
        .nullish(),
    }),
  }),
});

const Piece = z.object({ text: z.string().optional(), href: z.string().optional(), user_id: z.string().optional() });
const Content = z.object({
  text: z.string().optional(),
  title: z.string().optional(),
  content: z.array(z.array(Piece)).default([]),
});
const Bot = z.object({ bot: z.object({ open_id: z.string() }) });

export function feishuHook(api: FeishuApi, encryptKey: string, intake: Intake): Hook {
  let self: string | undefined;
  return {
    // Feishu retries for hours, so old timestamps are accepted. A replayed request is dropped by its key.
    isAuthentic({ header, body }) {
      const start = header('x-lark-request-timestamp') + header('x-lark-request-nonce') + encryptKey;
      if (timingSafeEquals(header('x-lark-signature'), createHash('sha256').update(start).update(body).digest('hex')))
        return true;
      // Feishu's URL verification request is encrypted but not signed.
      return Challenge.safeParse(decrypt(body, encryptKey)).success;
    },
    async take({ body }) {
      const payload = decrypt(body, encryptKey) ?? parseJson(body, z.unknown());
      const { data: check } = Challenge.safeParse(payload);
      if (check) return { challenge: check.challenge };
      const { data: received } = Received.safeParse(payload);
      if (!received) return undefined;
      const { sender, message } = received.event;
      const mentions = message.mentions ?? [];
      if (mentions.length > 0) self ??= (await api.call('/bot/v3/info', Bot)).bot.open_id;
      const names = new Map(mentions.map(({ key, name, id }) => [key, `@${id.open_id === self ? 'Longhaul' : name}`]));
      return intake.take({
        // The key uses the message id, because a resent message can have a new event id.
        key: `feishu:${message.message_id}`,
        source: 'feishu',
        kind: 'message',
        thread: `feishu:${message.chat_id}/${message.root_id || message.message_id}`,
        place: message.chat_id,
        sender: sender.sender_id.open_id,
        labels: [],
        addressed: message.chat_type === 'p2p' || mentions.some(({ id }) => id.open_id === self),
        text: textOf(parseJson(message.content, Content)).replace(/@_user_\d+/g, (key) => names.get(key) ?? key),
      });
    },
  };
}

/** Returns undefined for every kind of failure, so that responses cannot be used as a padding oracle. */
function decrypt(body: Buffer, encryptKey: string): unknown {
  try {
    const bytes = Buffer.from(parseJson(body, z.object({ encrypt: z.string() })).encrypt, 'base64');
    const key = createHash('sha256').update(encryptKey).digest();
    const decipher = createDecipheriv('aes-256-cbc', key, bytes.subarray(0, 16));
    return JSON.parse(Buffer.concat([decipher.update(bytes.subarray(16)), decipher.final()]).toString());
  } catch {
    return undefined;
  }
}

function textOf({ text, title, content }: z.infer<typeof Content>): string {
  const wordsOf = ({ text, href, user_id }: z.infer<typeof Piece>): string =>
    (text ?? user_id ?? '') + (href && href !== text ? ` (${href})` : '');
  return text ?? [title, ...content.map((line) => line.map(wordsOf).join(''))].filter(Boolean).join('\n');
}
