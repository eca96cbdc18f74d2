import { createCipheriv, createHash, randomBytes, randomUUID } from 'node:crypto';
import { post, standIn } from './http';

const APP = { app_id: 'cli_stand_in', app_secret: 'stand-in-secret' };
const KEY = 'stand-in-key';

/** A stand-in for Feishu, not the service: its documented messages API and encrypted events. The bot is ou_bot. */
export async function standInFeishu() {
  const [messages, uuids, tokens] = [[], new Set(), new Set()];
  const success = (fields) => ({ body: { code: 0, msg: 'ok', ...fields } });
  const failure = (code, msg) => ({ status: 400, body: { code, msg } });
  const server = await standIn(({ line, url, headers, body }) => {
    const sent = JSON.parse(body || '{}');
    if (line === 'POST /open-apis/auth/v3/tenant_access_token/internal') {
      if (sent.app_id !== APP.app_id || sent.app_secret !== APP.app_secret) return failure(10014, 'app secret invalid');
      const token = `t-${randomUUID()}`;
      tokens.add(`Bearer ${token}`);
      return success({ tenant_access_token: token, expire: 7200 });
    }
    if (!tokens.has(headers.authorization)) return failure(99991663, 'invalid access token');
    if (line === 'GET /open-apis/bot/v3/info') return success({ bot: { open_id: 'ou_bot' } });
    if (line === 'GET /open-apis/im/v1/messages') {
      const from = Number(url.searchParams.get('page_token') ?? 0);
      const listed = url.searchParams.get('sort_type') === 'ByCreateTimeDesc' ? messages.toReversed() : messages;
      const more = { has_more: from + 2 < listed.length, page_token: String(from + 2) };
      return success({ data: { items: listed.slice(from, from + 2), ...more } });
    }
    const [, root_id, reply] = /\/im\/v1\/messages\/(\w+)(\/reply)?$/.exec(line);
    if (!reply) return success({ data: { items: [{ message_id: root_id, create_time: '1' }] } });
    if (sent.uuid.length > 50) return failure(99992402, 'field validation failed');
    const message = { root_id, create_time: String(Date.now()), sender: { sender_type: 'app' } };
    if (!uuids.has(sent.uuid)) messages.push({ ...message, body: { content: sent.content } });
    uuids.add(sent.uuid);
    return success({ data: {} });
  });

  function deliver(address, payload, { key = KEY, isSigned = payload.type !== 'url_verification' } = {}) {
    const iv = randomBytes(16);
    const cipher = createCipheriv('aes-256-cbc', createHash('sha256').update(key).digest(), iv);
    const encrypt = Buffer.concat([iv, cipher.update(JSON.stringify(payload)), cipher.final()]).toString('base64');
    const [body, time, nonce] = [JSON.stringify({ encrypt }), String(Math.floor(Date.now() / 1000)), randomUUID()];
    const signature = createHash('sha256').update(`${time}${nonce}${key}${body}`).digest('hex');
    const headers = { 'x-lark-request-timestamp': time, 'x-lark-request-nonce': nonce, 'x-lark-signature': signature };
    return post(`${address}/feishu`, body, isSigned ? headers : {});
  }

  return {
    ...server,
    messages,
    env: {
      FEISHU_API_URL: server.url,
      FEISHU_APP_ID: APP.app_id,
      FEISHU_APP_SECRET: APP.app_secret,
      FEISHU_ENCRYPT_KEY: KEY,
    },
    deliver,
    /** What some hours do: Feishu forgets the uuids that it saw, and its tokens expire. */
    forget: () => [uuids.clear(), tokens.clear()],
    event: (content, message, sender_type = 'user') => ({
      schema: '2.0',
      header: { event_id: randomUUID(), event_type: 'im.message.receive_v1' },
      event: {
        sender: { sender_type, sender_id: { open_id: 'ou_1' } },
        message: {
          chat_id: 'oc_1',
          chat_type: 'group',
          message_type: 'text',
          content: JSON.stringify(content),
          ...message,
        },
      },
    }),
  };
}
