import { createHmac } from 'node:crypto';
import * as z from 'zod';
import { sanitizeText } from '../../../../lib/sanitize';
import { UserError } from '../../../../lib/user-error';
import { type Reply, RetryLaterError } from '../channel';
import type { ChannelContext, Connection } from './connection';
import { isFresh, parseJson, timingSafeEquals } from './listener';
import {
  openServiceClient,
  replyMarker,
  RETRY_SECONDS,
  secondsIn,
  secretsOf,
  type ServiceClient,
  unreachable,
} from './service-client';

const SHORTEST_SECRET = 16;
const REPLY = 'longhaul.reply';

const Name = z.string().min(1).max(200);
const Body = z.object({
  type: z.string().optional(),
  text: z.string().min(1),
  title: z.string().optional(),
  url: z.string().optional(),
  thread: Name.optional(),
  place: Name.default('webhook'),
  labels: z.array(Name).max(100).default([]),
});

/** The generic webhook channel. Requests and replies are signed as in Standard Webhooks, so its libraries work. */
export function connectWebhook({ env, intake, closed }: ChannelContext): Connection {
  const { LONGHAUL_WEBHOOK_SECRET: secret } = secretsOf('webhook', env);
  const key = secret.startsWith('whsec_') ? Buffer.from(secret.slice(6), 'base64') : Buffer.from(secret);
  if (key.length < SHORTEST_SECRET) {
    throw new UserError(`LONGHAUL_WEBHOOK_SECRET must have at least ${SHORTEST_SECRET} bytes.`);
  }
  const client = env.LONGHAUL_WEBHOOK_REPLY_URL?.trim() ? openServiceClient('webhook', env, '', closed) : undefined;
  return {
    channel: { source: 'webhook', send: async (reply, signal) => client && post(client, key, reply, signal) },
    hook: {
      // Replays do no harm: an old request fails the freshness check, and a recent one is dropped by its key.
      isAuthentic({ header, body }) {
        const [id, time] = [header('webhook-id'), header('webhook-timestamp')];
        const expected = signatureOf(key, id, time, body);
        const given = header('webhook-signature').split(' ');
        return id !== '' && isFresh(time) && given.some((signature) => timingSafeEquals(signature, expected));
      },
      async take({ header, body }) {
        const id = header('webhook-id');
        const { type, thread = id, ...said } = parseJson(body, Body);
        if (type === REPLY) return;
        const from = { source: 'webhook', kind: 'message', sender: 'webhook', addressed: true } as const;
        await intake.take({ ...said, ...from, key: `webhook:${id}`, thread: `webhook:${thread}` });
      },
    },
  };
}

function signatureOf(key: Buffer, id: string, time: string, body: Buffer | string): string {
  return `v1,${createHmac('sha256', key).update(`${id}.${time}.`).update(body).digest('base64')}`;
}

/** Every attempt has the same id, so that the receiver can drop duplicates. */
async function post(client: ServiceClient, key: Buffer, reply: Reply, signal: AbortSignal): Promise<void> {
  const [id, time] = [replyMarker(reply.id), String(Math.floor(Date.now() / 1000))];
  const thread = reply.thread.replace(/^webhook:/, '');
  const body = JSON.stringify({ type: REPLY, thread, text: sanitizeText(reply.text) });
  const headers = {
    'content-type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': time,
    'webhook-signature': signatureOf(key, id, time, body),
  };
  const response = await client
    .fetch(client.url, { method: 'POST', headers, body, signal, redirect: 'manual' })
    .catch((error: unknown) => Promise.reject(unreachable('LONGHAUL_WEBHOOK_REPLY_URL', error)));
  await response.body?.cancel().catch(() => undefined);
  if (response.ok) return;
  const message = `LONGHAUL_WEBHOOK_REPLY_URL answered with status ${response.status}.`;
  if (response.status < 500 && response.status !== 429 && response.status !== 408) throw new UserError(message);
  throw new RetryLaterError(message, secondsIn(response.headers.get('retry-after')) ?? RETRY_SECONDS);
}
