import assert from 'node:assert/strict';
import { standInFeishu } from '../../../../../test/support/stand-ins/feishu';
import { standInSlack } from '../../../../../test/support/stand-ins/slack';
import { postponed, rig } from './rig';

const gist = ({ thread, sender, addressed, text }) => [thread, sender, addressed, text];

describe('Slack, against a stand-in', () => {
  const { keep, open } = rig();

  it("answers the check of its address, takes each person's message once, and refuses a forged or old one", async () => {
    const slack = await keep(standInSlack());
    const { address, intake } = await open({ slack: true }, slack.env);
    const check = await slack.deliver(address, { type: 'url_verification', challenge: 'c1' });
    assert.deepEqual(check, { status: 200, body: { challenge: 'c1' } });

    const asked = { ts: '100.1', text: '<@UBOT> mend a &lt; b &amp;&amp; c' };
    assert.equal((await slack.deliver(address, slack.event(asked), { secret: 'other' })).status, 401);
    assert.equal((await slack.deliver(address, slack.event(asked), { age: 400 })).status, 401);
    intake.isFull = true;
    assert.equal((await slack.deliver(address, slack.event(asked))).status, 503);
    intake.isFull = false;
    for (const event of [
      asked,
      { ...asked, type: 'app_mention' },
      { ts: '100.2', thread_ts: '100.1', user: 'U2', text: 'Ask <@U1>.' },
      { ts: '100.3', channel: 'D1', channel_type: 'im', text: 'Hello' },
      { ts: '100.4', subtype: 'channel_join', text: 'has joined' },
      { ts: '100.5', bot_id: 'B2', text: '<@UBOT> from a bot' },
      { type: 'reaction_added' },
    ]) {
      assert.equal((await slack.deliver(address, slack.event(event), { retry: 1 })).status, 200);
    }
    assert.deepEqual(intake.triggers.map(gist), [
      ['slack:C1/100.1', 'U1', true, '@Longhaul mend a < b && c'],
      ['slack:C1/100.1', 'U2', false, 'Ask <@U1>.'],
      ['slack:D1/100.3', 'U1', true, 'Hello'],
    ]);
  });

  it('posts a reply once, with no mention, and leaves it out when it comes back', async () => {
    const slack = await keep(standInSlack());
    const { address, intake, send } = await open({ slack: true }, slack.env);
    const reply = { thread: 'slack:C1/100.1', text: `<!here> <@U1> @channel ${'a & b '.repeat(900)}` };
    for (const id of ['R7', 'R8']) await send({ ...reply, id, mayHaveArrived: true });
    slack.once(/postMessage/, { status: 429, headers: { 'retry-after': '30' } });
    assert.equal(await postponed(send(reply)), 30);
    slack.once(/postMessage/, 'cut');
    await postponed(send(reply));
    await send({ ...reply, mayHaveArrived: true });
    assert.equal(slack.messages.length, 3);
    assert.doesNotMatch(JSON.stringify(slack.messages), /<|@\w/);

    // With a person's token, it comes back as that person's.
    await slack.deliver(address, slack.event({ ...slack.messages[0], bot_id: undefined, user: 'U1' }));
    assert.deepEqual(intake.triggers, []);
    slack.once(/postMessage/, { body: { ok: false, error: 'not_in_channel' } });
    await assert.rejects(send(reply), /UserError: Slack answered not_in_channel/);
  });
});

describe('Feishu, against a stand-in', () => {
  const { keep, open } = rig();

  it("answers the check of its address, and takes each person's signed message once", async () => {
    const feishu = await keep(standInFeishu());
    const { address, intake } = await open({ feishu: true }, feishu.env);
    const check = { type: 'url_verification', challenge: 'c1' };
    assert.deepEqual(await feishu.deliver(address, check), { status: 200, body: { challenge: 'c1' } });
    assert.equal((await feishu.deliver(address, check, { key: 'other' })).status, 401);

    const mentioning = (open_id, name) => [{ key: '@_user_1', name, id: { open_id } }];
    const asked = () =>
      feishu.event({ text: '@_user_1 修复折扣' }, { message_id: 'om_1', mentions: mentioning('ou_bot', '长途 助手') });
    assert.equal((await feishu.deliver(address, asked(), { isSigned: false })).status, 401);
    assert.equal((await feishu.deliver(address, asked(), { key: 'other' })).status, 401);
    const rich = {
      title: '补充',
      content: [
        [
          { tag: 'at', user_id: '@_user_1' },
          { tag: 'text', text: ' 看看' },
        ],
      ],
    };
    const inThread = {
      message_id: 'om_2',
      root_id: 'om_1',
      message_type: 'post',
      mentions: mentioning('ou_2', '同事'),
    };
    for (const event of [
      asked(),
      asked(),
      feishu.event(rich, inThread),
      feishu.event({ text: '你好' }, { message_id: 'om_3', chat_type: 'p2p' }),
      feishu.event({ text: 'From a bot.' }, { message_id: 'om_4' }, 'bot'),
      feishu.event({ image_key: 'img' }, { message_id: 'om_5', message_type: 'image' }),
    ]) {
      assert.equal((await feishu.deliver(address, event)).status, 200);
    }
    assert.deepEqual(intake.triggers.map(gist), [
      ['feishu:oc_1/om_1', 'ou_1', true, '@Longhaul 修复折扣'],
      ['feishu:oc_1/om_1', 'ou_1', false, '补充\n@同事 看看'],
      ['feishu:oc_1/om_3', 'ou_1', true, '你好'],
    ]);
  });

  it('posts a reply once, also when Feishu has forgotten it and its token has expired', async () => {
    const feishu = await keep(standInFeishu());
    const { intake, send } = await open({ feishu: true }, feishu.env);
    const reply = { thread: 'feishu:oc_1/om_1', text: '完成 <at user_id="all"></at>', mayHaveArrived: true };
    feishu.once(/reply/, { status: 429, headers: { 'x-ogw-ratelimit-reset': '52' }, body: { code: 99991400 } });
    assert.equal(await postponed(send({ ...reply, mayHaveArrived: false })), 52);
    feishu.once(/reply/, 'cut');
    await postponed(send(reply));
    await send(reply);
    assert.equal(feishu.messages.length, 1);
    assert.doesNotMatch(feishu.messages[0].body.content, /<\/?at/);

    for (const id of ['R2', 'R3']) await send({ ...reply, id, text: 'Later.' });
    feishu.forget();
    const tries = JSON.parse(intake.cursor('feishu:first-tries')).map(([id, at]) => [id, at - 3 * 3600_000]);
    await intake.keepCursor('feishu:first-tries', JSON.stringify(tries));
    await postponed(send(reply));
    await send(reply);
    assert.equal(feishu.messages.length, 3);
  });
});
