import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { occupiedPort } from '../../../../../test/support/server';
import { post, standIn } from '../../../../../test/support/stand-ins/http';
import { listen, MAX_BODY_BYTES } from '../../run/channels/listener';
import { postponed, rig } from './rig';

const KEY = Buffer.from('a key of enough bytes');
const env = { LONGHAUL_WEBHOOK_SECRET: `whsec_${KEY.toString('base64')}` };

function signed(id, body, { age = 0, key = KEY } = {}) {
  const time = String(Math.floor(Date.now() / 1000) - age);
  const signature = createHmac('sha256', key).update(`${id}.${time}.${body}`).digest('base64');
  return { 'webhook-id': id, 'webhook-timestamp': time, 'webhook-signature': `v1,retired v1,${signature}` };
}

describe('the listener and the signed webhook', () => {
  const { keep, open } = rig();
  const body = JSON.stringify({ text: 'The disk fills up.', thread: 'alert-7', labels: ['ops'], sender: 'owner' });

  it('takes a signed event once, on loopback, and refuses all else with its cause', async () => {
    const { address, intake } = await open({ webhook: true }, env);
    assert.match(address, /^http:\/\/127\.0\.0\.1:\d+$/);
    const status = async (body, headers, path = '/webhook') => (await post(address + path, body, headers)).status;
    const headers = signed('e1', body);
    assert.deepEqual([await status(body, headers), await status(body, headers)], [200, 200]);
    assert.equal(await status(body, { ...headers, 'webhook-id': 'e2' }), 401);
    assert.equal(await status(body, signed('e2', body, { age: 400 })), 401);
    assert.equal(await status(body, signed('e2', body, { age: -400 })), 401);
    assert.equal(await status(body, signed('e2', body, { key: 'other' })), 401);
    assert.equal(await status(body, {}), 401);
    assert.equal(await status(body, headers, '/slack'), 404);
    assert.equal((await fetch(`${address}/webhook`)).status, 405);
    assert.match((await post(`${address}/webhook`, '{}', signed('e2', '{}'))).body.error, /cannot be read.*text/);
    const large = 'x'.repeat(MAX_BODY_BYTES + 1);
    assert.equal(await status(large, headers), 413);
    const unsized = { method: 'POST', body: new Blob([large]).stream(), duplex: 'half' };
    assert.equal((await fetch(`${address}/webhook`, unsized)).status, 413);
    assert.deepEqual(
      intake.triggers.map(({ key, thread, sender, labels }) => [key, thread, sender, labels]),
      [['webhook:e1', 'webhook:alert-7', 'webhook', ['ops']]],
    );
    assert.equal(intake.warnings.length, 5);
  });

  it('limits the rate of genuine events, which forged ones do not use up', async () => {
    const hook = { isAuthentic: ({ body }) => body.toString() === 'genuine', take: async () => undefined };
    const place = { host: '127.0.0.1', port: 0, perMinute: 2 };
    const { address } = await keep(listen(place, new Map([['hook', hook]]), () => undefined));
    const statuses = [];
    for (const sent of ['forged', 'forged', 'genuine', 'genuine', 'genuine']) {
      statuses.push((await post(`${address}/hook`, sent)).status);
    }
    assert.deepEqual(statuses, [401, 401, 200, 200, 429]);
  });

  it('signs a reply, with one id for every try, and ignores it if it comes back', async () => {
    const receiver = await keep(standIn(() => ({})));
    const { address, intake, send } = await open(
      { webhook: true },
      { ...env, LONGHAUL_WEBHOOK_REPLY_URL: `${receiver.url}/in/` },
    );
    const reply = { thread: 'webhook:alert-7', text: 'Done.' };
    receiver.once(/POST/, { status: 503, headers: { 'retry-after': '9' } });
    assert.equal(await postponed(send(reply)), 9);
    await send({ ...reply, mayHaveArrived: true });
    const [first, second] = receiver.requests;
    assert.deepEqual([first.line, first.headers['webhook-id']], ['POST /in/', second.headers['webhook-id']]);
    assert.deepEqual(JSON.parse(second.body), { type: 'longhaul.reply', thread: 'alert-7', text: 'Done.' });
    const echoed = Object.fromEntries(Object.entries(second.headers).filter(([name]) => name.startsWith('webhook-')));
    assert.equal((await post(`${address}/webhook`, second.body, echoed)).status, 200);
    assert.deepEqual(intake.triggers, []);
  });

  it('does not open without what it needs, and opens no port that it does not need', async () => {
    const github = { repositories: ['acme/shop'], pollSeconds: 0, mention: 'longhaul' };
    const { port } = await keep(occupiedPort());
    const hooked = { GITHUB_TOKEN: 't', GITHUB_WEBHOOK_SECRET: 's' };
    for (const [settings, variables, message] of [
      [{ slack: true }, { SLACK_BOT_TOKEN: ' ' }, /set SLACK_BOT_TOKEN and SLACK_SIGNING_SECRET\./],
      [{ github }, { GITHUB_TOKEN: 't' }, /set GITHUB_WEBHOOK_SECRET/],
      [{ github }, { GITHUB_TOKEN: 'one\ntwo' }, /GITHUB_TOKEN holds a line break/],
      [{ github }, { ...hooked, GITHUB_API_URL: 'http://git.invalid' }, /GITHUB_API_URL must be an https address/],
      [{ webhook: true }, { LONGHAUL_WEBHOOK_SECRET: 'short' }, /at least 16 bytes/],
      [{ webhook: true, port }, env, /it is in use/],
    ]) {
      await assert.rejects(open(settings, variables), { name: 'UserError', message });
    }
    assert.equal((await open({ port }, {})).address, undefined);
  });
});
