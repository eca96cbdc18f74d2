import { createHmac } from 'node:crypto';
import { LogLevel, WebAPIPlatformError, WebAPIRateLimitedError, WebClient } from '@slack/web-api';
import * as z from 'zod';
import { sanitizeForSlack } from '../../../../lib/sanitize';
import { UserError } from '../../../../lib/user-error';
import type { Trigger } from '../../schema/trigger';
import { type Reply, RetryLaterError } from '../channel';
import type { ChannelContext, Connection } from './connection';
import { isFresh, parseJson, timingSafeEquals } from './listener';
import { openServiceClient, replyMarker, RETRY_SECONDS, secretsOf, unreachable } from './service-client';

/** A section holds at most 3,000 characters, and a message 50 sections. */
const SECTION = /[^]{1,2900}(?=\s|$)|[^]{1,2900}/g;
const MAX_SECTIONS = 12;
const TRANSIENT_ERROR = /^(ratelimited|rate_limited|internal_error|fatal_error|service_unavailable|request_timeout)$/;

const Blocks = z.array(z.object({ block_id: z.string().optional() })).default([]);

/** A message from a person. Edits, joins and messages from bots do not match this schema. */
const Message = z.object({
  type: z.enum(['message', 'app_mention']),
  subtype: z.enum(['thread_broadcast', 'file_share', 'me_message']).optional(),
  bot_id: z.null().optional(),
  user: z.string(),
  channel: z.string(),
  channel_type: z.string().optional(),
  ts: z.string(),
  thread_ts: z.string().optional(),
  text: z.string().min(1),
  blocks: Blocks,
});

const Envelope = z.object({
  type: z.string(),
  challenge: z.string().optional(),
  event: z.unknown().optional(),
  authorizations: z.array(z.object({ user_id: z.string(), is_bot: z.boolean().optional() })).default([]),
});

export function connectSlack({ env, intake, closed }: ChannelContext): Connection {
  const { SLACK_BOT_TOKEN: token, SLACK_SIGNING_SECRET: secret } = secretsOf('slack', env);
  const client = openServiceClient('slack', env, 'https://slack.com/api', closed);
  // The SDK's retries are off because they could post twice. The outbox retries instead.
  const clientFor = (signal: AbortSignal): WebClient =>
    new WebClient(token, {
      slackApiUrl: `${client.url}/`,
      fetch: (url, init) => client.fetch(url, { ...init, signal }),
      retryConfig: { retries: 0 },
      rejectRateLimitedCalls: true,
      logLevel: LogLevel.ERROR,
    });
  return {
    channel: {
      source: 'slack',
      send: (reply, signal) => post(clientFor(signal), reply).catch((error) => Promise.reject(failureOf(error))),
    },
    hook: {
      isAuthentic({ header, body }) {
        const time = header('x-slack-request-timestamp');
        const digest = createHmac('sha256', secret).update(`v0:${time}:`).update(body).digest('hex');
        return isFresh(time) && timingSafeEquals(header('x-slack-signature'), `v0=${digest}`);
      },
      async take({ body }) {
        const envelope = parseJson(body, Envelope);
        if (envelope.type === 'url_verification') return { challenge: envelope.challenge };
        if (envelope.type === 'app_rate_limited')
          intake.warn('Slack has left out events, because there were too many.');
        const trigger = triggerOf(envelope);
        return trigger && intake.take(trigger);
      },
    },
  };
}

function triggerOf({ event, authorizations }: z.infer<typeof Envelope>): Trigger | undefined {
  const { data: message } = Message.safeParse(event);
  const self = authorizations.find(({ is_bot }) => is_bot)?.user_id;
  if (!message || message.user === self) return undefined;
  if (message.blocks.some(({ block_id }) => block_id?.startsWith('longhaul-'))) return undefined;
  const { channel, ts, text } = message;
  const named = self ? text.replaceAll(`<@${self}>`, '@Longhaul') : text;
  return {
    // The key does not use the event id, because one message can arrive as two events: a message and a mention.
    key: `slack:${channel}/${ts}`,
    source: 'slack',
    kind: 'message',
    thread: `slack:${channel}/${message.thread_ts ?? ts}`,
    place: channel,
    sender: message.user,
    labels: [],
    addressed: message.type === 'app_mention' || message.channel_type === 'im' || named !== text,
    text: named.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&'),
  };
}

async function post(client: WebClient, reply: Reply): Promise<void> {
  const [, channel, ts] = /^slack:(\w+)\/([\d.]+)$/.exec(reply.thread) ?? [];
  if (!channel || !ts) throw new UserError(`${reply.thread} is not a thread of Slack.`);
  const mark = replyMarker(reply.id);
  if (reply.mayHaveArrived && (await wasPosted(client, channel, ts, mark))) return;
  const sections = (sanitizeForSlack(reply.text).match(SECTION) ?? []).slice(0, MAX_SECTIONS);
  await client.chat.postMessage({
    channel,
    thread_ts: ts,
    text: sections[0] ?? '',
    blocks: sections.map((text, index) => ({
      type: 'section',
      text: { type: 'mrkdwn', text },
      ...(index === 0 && { block_id: mark }),
    })),
    parse: 'none',
    link_names: false,
    unfurl_links: false,
    unfurl_media: false,
  });
}

async function wasPosted(client: WebClient, channel: string, ts: string, mark: string): Promise<boolean> {
  const Page = z.object({ messages: z.array(z.object({ blocks: Blocks })) });
  for await (const page of client.paginate('conversations.replies', { channel, ts })) {
    if (Page.parse(page).messages.some(({ blocks }) => blocks[0]?.block_id === mark)) return true;
  }
  return false;
}

function failureOf(error: unknown): Error {
  if (error instanceof UserError) return error;
  if (error instanceof WebAPIRateLimitedError)
    return new RetryLaterError("Slack's rate limit is reached.", error.retryAfter);
  if (!(error instanceof WebAPIPlatformError)) return unreachable('Slack', error);
  const { error: code } = error.data;
  if (TRANSIENT_ERROR.test(code)) return new RetryLaterError(`Slack answered ${code}.`, RETRY_SECONDS);
  return new UserError(
    `Slack answered ${code}. Check SLACK_BOT_TOKEN, its scopes, and that the app is in the channel.`,
  );
}
