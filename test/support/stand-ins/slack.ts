import { createHmac, randomUUID } from 'node:crypto';
import { post, standIn } from './http';

const TOKEN = 'stand-in-token';
const SECRET = 'stand-in-secret';

/** A stand-in for Slack, not the service: two methods of the documented Web API, and the Events API. The bot is UBOT. */
export async function standInSlack() {
  const messages = [];
  const failure = (error) => ({ body: { ok: false, error } });
  const server = await standIn(({ line, headers, body }) => {
    if (headers.authorization !== `Bearer ${TOKEN}`) return failure('invalid_auth');
    const form = Object.fromEntries(new URLSearchParams(body));
    if (line === 'POST /api/chat.postMessage') {
      const blocks = JSON.parse(form.blocks);
      if (blocks.length > 50 || blocks.some(({ text }) => text.text.length > 3000)) return failure('invalid_blocks');
      messages.push({ ...form, blocks, type: 'message', user: 'UBOT', bot_id: 'B1', ts: `200.${messages.length}` });
      return { body: { ok: true, ts: messages.at(-1).ts } };
    }
    if (line !== 'POST /api/conversations.replies') return failure('unknown_method');
    const thread = messages.filter(({ channel, thread_ts }) => channel === form.channel && thread_ts === form.ts);
    const from = Number(form.cursor ?? 0);
    const next_cursor = from + 2 < thread.length ? String(from + 2) : '';
    return { body: { ok: true, messages: thread.slice(from, from + 2), response_metadata: { next_cursor } } };
  });

  function deliver(address, payload, { secret = SECRET, age = 0, retry } = {}) {
    const [body, time] = [JSON.stringify(payload), String(Math.floor(Date.now() / 1000) - age)];
    return post(`${address}/slack`, body, {
      'x-slack-request-timestamp': time,
      'x-slack-signature': `v0=${createHmac('sha256', secret).update(`v0:${time}:${body}`).digest('hex')}`,
      ...(retry && { 'x-slack-retry-num': String(retry), 'x-slack-retry-reason': 'http_error' }),
    });
  }

  return {
    ...server,
    messages,
    env: { SLACK_API_URL: `${server.url}/api`, SLACK_BOT_TOKEN: TOKEN, SLACK_SIGNING_SECRET: SECRET },
    deliver,
    event: (event) => ({
      type: 'event_callback',
      event_id: randomUUID(),
      authorizations: [{ user_id: 'UBOT', is_bot: true }],
      event: { type: 'message', channel: 'C1', channel_type: 'channel', user: 'U1', ...event },
    }),
  };
}
