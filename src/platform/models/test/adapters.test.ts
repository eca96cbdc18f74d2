import assert from 'node:assert/strict';
import { json } from 'node:stream/consumers';
import { call } from '../../../../examples/scripted-model/server';
import { cleanUp, client, errorOf, FINE, HELLO, plainServer, refusal, rig, setEnvironment, stream } from './rig';

const READ = { text: 'Looking 😀', calls: ['a', 'é'].map((path) => ({ name: 'read', args: { path } })) };
const on = (wire, replies, options = {}) => rig(replies, { ...options, endpoint: () => ({ wire }) });
const after = (messages, { message }) => [
  ...messages,
  // As a restart would read it back.
  JSON.parse(JSON.stringify(message)),
  ...message.calls.map(({ id }) => ({ role: 'tool', call: id, text: 'done' })),
];
const written = ({ message }) => message.calls.map(({ name, arguments: args }) => `${name} ${args}`);
const lastBody = (service) => service.requests.at(-1).body;
const SEALED = /encrypted_content":|"signature"/;

const done = (item) => ({ type: 'response.output_item.done', item });
const ended = (status, more) => ({ type: `response.${status}`, response: { status, ...more } });
const THOUGHT = { type: 'reasoning', id: 'rs_1', summary: [] };
const CALL = { type: 'function_call', id: 'fc_1', call_id: 'x', name: 'read', arguments: '{}' };

const block = (index, content_block) => ({ type: 'content_block_start', index, content_block });
const piece = (index, delta) => ({ type: 'content_block_delta', index, delta });
const stop = (stop_reason, usage) => ({ type: 'message_delta', delta: { stop_reason }, usage });
const USE = { type: 'tool_use', id: 'x', name: 'read', input: {} };

const TROUBLES = {
  responses: {
    retried: {
      'no terminal event': stream(done(CALL)),
      'a failed response': stream(done(CALL), ended('failed', { error: { code: 'server_error', message: 'Oops' } })),
      'a flat error event': stream({ type: 'error', code: 'rate_limit_exceeded', message: 'Slow down' }),
      'a malformed event': stream('data: {"ty\n\n'),
    },
    overflow: stream(ended('failed', { error: { code: 'context_length_exceeded', message: 'No.' } })),
    quota: stream({ type: 'error', error: { type: 'insufficient_quota', message: 'No.' } }),
  },
  messages: {
    retried: {
      'no stop reason': stream(block(0, USE), { type: 'message_stop' }),
      'an error event': stream(block(0, USE), 'event: error\n', { type: 'error', error: { type: 'overloaded_error' } }),
      'a block that was not begun': stream(piece(3, { text: 'a' }), stop('end_turn')),
      'a failed schema': stream(block(0, USE), stop('schema_enforcement_failed')),
    },
    overflow: stream(stop('model_context_window_exceeded')),
    quota: refusal(429, 'No.', { type: 'rate_limit_error', code: 'enforced_spend_limit_reached' }),
  },
};

for (const [wire, { retried, ...stops }] of Object.entries(TROUBLES)) {
  describe(`the ${wire} protocol, against a scripted service`, () => {
    afterEach(cleanUp);

    it('streams text and calls, meters them, and takes its reasoning back to a warm cache', async () => {
      const { ask, service } = await on(wire, [READ, FINE]);
      let metered = 0;
      const first = await ask(HELLO, { onOutput: (tokens) => (metered += tokens) });
      assert.deepEqual([first.message.text, written(first)], [READ.text, ['read {"path":"a"}', 'read {"path":"é"}']]);
      assert.ok(metered > 10, metered);
      const second = await ask([...after(HELLO, first), ...HELLO]);
      assert.match(JSON.stringify(lastBody(service)), SEALED);
      assert.deepEqual([service.refusals, second.usage.cachedTokens], [[], first.usage.inputTokens]);
    });

    it('shows reasoning to no other model, and over no other protocol', async () => {
      const { ask, service, settings } = await on(wire, [READ, FINE]);
      const messages = after(HELLO, await ask());
      for (const other of [{ model: 'other' }, { name: 'twin' }, { wire: 'chat' }]) {
        await client({ ...settings, ...other }).ask(messages);
        assert.doesNotMatch(JSON.stringify(lastBody(service)), /encrypted_content":|signature|parts/);
        assert.equal(service.requests.at(-1).messages[1].calls.length, 2);
      }
      assert.deepEqual(service.refusals, []);
    });

    it('goes on without reasoning that is no longer taken', async () => {
      const { ask, service, retries } = await on(wire, [READ, FINE]);
      const spoilt = JSON.stringify(after(HELLO, await ask())).replace(/(signature|content)":"(?=.{43}=")/, '$&x');
      await ask(JSON.parse(spoilt));
      await ask(JSON.parse(spoilt));
      assert.deepEqual([service.refusals.length, retries], [1, []]);
    });

    it('repairs broken calls, blank replies and half characters in the history', async () => {
      const { ask, service } = await on(wire, [call('tools.read', '{"pa'), { text: ' ' }, FINE]);
      const messages = after(HELLO, await ask());
      messages.at(-1).text = '';
      await ask([...after(messages, await ask(messages)), { role: 'user', text: 'a\ud83d' }]);
      assert.deepEqual(service.refusals, []);
      assert.deepEqual(service.requests.at(-1).messages.slice(1), [
        { role: 'assistant', text: '', calls: [{ id: 'call_1', name: 'tools_read', args: {} }] },
        { role: 'tool', text: '', calls: [] },
        { role: 'user', text: 'a', calls: [] },
      ]);
    });

    for (const [finish, expected] of Object.entries({ length: 'length', content_filter: 'filtered' })) {
      it(`runs nothing of a reply that is ${expected}, and can go on after it`, async () => {
        const { ask, service } = await on(wire, [{ ...READ, finish }, FINE]);
        const reply = await ask();
        await ask([...after(HELLO, reply), ...HELLO]);
        assert.deepEqual([reply.finish, written(reply), service.refusals], [expected, [], []]);
      });
    }

    const reset = { raw: (response) => response.write('event: ping\n', () => response.destroy()) };
    for (const [name, reply] of Object.entries({ ...retried, 'a reset': reset, 'a 529': refusal(529, 'Timed out') })) {
      it(`asks again after ${name}`, async () => {
        const { ask, retries } = await on(wire, [reply, FINE]);
        const { message } = await ask();
        assert.deepEqual([message.text, message.calls, retries.length], ['fine', [], 1]);
      });
    }

    for (const [kind, reply] of Object.entries(stops)) {
      it(`stops with ${kind}`, async () => {
        assert.equal((await errorOf((await on(wire, [reply])).ask())).kind, kind);
      });
    }

    it('cuts a silent stream, and gives way to an abort', async () => {
      const controller = new AbortController();
      const hang = (then) => ({ raw: (response) => response.write(': wait\n\n', then) });
      const { ask, retries, clock } = await on(
        wire,
        [hang(() => clock.run()), hang(() => controller.abort(new Error('Enough')))],
        { limits: { firstByteSeconds: 8 } },
      );
      await assert.rejects(ask(HELLO, { signal: controller.signal }), /Enough/);
      assert.match(retries[0].reason, /No reply began/);
    });

    it('sends an effort until it is refused', async () => {
      const effortOf = ({ body }) => (body.reasoning ?? body.output_config)?.effort;
      const { ask, service } = await on(wire, [(each) => (effortOf(each) ? refusal(400, 'No effort here') : FINE)]);
      await ask(HELLO, { effort: 'high' });
      await ask(HELLO, { effort: 'high' });
      assert.deepEqual(service.requests.map(effortOf), ['high', undefined, undefined]);
    });

    it("sends its own key and nothing from the SDK's variables, and follows no redirect elsewhere", async () => {
      for (const maker of ['OPENAI', 'ANTHROPIC']) {
        const names = ['API_KEY', 'AUTH_TOKEN', 'BASE_URL', 'ORG_ID'];
        setEnvironment(Object.fromEntries(names.map((name) => [`${maker}_${name}`, 'ambient'])));
        setEnvironment({ [`${maker}_CUSTOM_HEADERS`]: 'X-Team: ambient' });
      }
      const other = await rig([FINE]);
      const location = `${other.service.baseUrl}/${wire}`;
      const { ask, service, settings } = await on(wire, [{ status: 307, body: '', headers: { location } }]);
      assert.match((await errorOf(ask())).message, /redirects to/);
      const { headers } = service.requests[0];
      assert.deepEqual(
        [headers.authorization, headers['x-api-key'], other.service.requests],
        wire === 'messages' ? [undefined, settings.apiKey, []] : [`Bearer ${settings.apiKey}`, undefined, []],
      );
      assert.doesNotMatch(JSON.stringify(headers), /ambient/);
    });

    it('goes through a proxy', async () => {
      const asked = [];
      const proxy = await plainServer((request, response) => {
        asked.push(request.url);
        response.writeHead(402).end();
      });
      setEnvironment({ http_proxy: proxy, no_proxy: '', NO_PROXY: '' });
      const { kind } = await errorOf(client({ baseUrl: 'http://model.invalid/v1?a=1', model: 'm', wire }).ask());
      assert.deepEqual([kind, asked], ['quota', [`http://model.invalid/v1/${wire}?a=1`]]);
    });
  });
}

describe('Responses, against a scripted service', () => {
  afterEach(cleanUp);

  it('keeps one cache key for a prefix, and replays items with their ids and phase', async () => {
    const { ask, service } = await on('responses', [READ, FINE]);
    await ask(after(HELLO, await ask()));
    assert.deepEqual(
      lastBody(service).input.map(({ id, phase }) => phase ?? id),
      [undefined, 'rs_1', 'commentary', 'fc_1_0', 'fc_1_1', undefined, undefined],
    );
    await ask(HELLO, { tools: [] });
    const [first, second, other] = service.requests.map(({ body }) => body.prompt_cache_key);
    assert.ok(first === second && other !== first);
  });

  const replies = {
    'reasoning that is a bare id': stream(done(THOUGHT), done(CALL), ended('completed')),
    'reasoning with nothing after it': stream(
      done({ ...CALL, id: undefined }),
      done({ ...THOUGHT, encrypted_content: 'a' }),
      ended('completed'),
    ),
    'items that only the last event has': stream(ended('completed', { output: [THOUGHT, CALL] })),
  };
  for (const [name, reply] of Object.entries(replies)) {
    it(`goes on after ${name}`, async () => {
      const { ask, service } = await on('responses', [reply, FINE]);
      await ask(after(HELLO, await ask()));
      const replayed = { type: 'function_call', call_id: 'x', name: 'read', arguments: '{}' };
      assert.deepEqual([lastBody(service).input.slice(1, -1), service.refusals], [[replayed], []]);
    });
  }

  it('counts what was written to the cache', async () => {
    const input_tokens_details = { cached_tokens: 60, cache_write_tokens: 30 };
    const usage = { input_tokens: 100, input_tokens_details, output_tokens: 7 };
    const reply = await (await on('responses', [stream(done(CALL), ended('completed', { usage }))])).ask();
    assert.deepEqual(reply.usage, { inputTokens: 100, cachedTokens: 60, writtenTokens: 30, outputTokens: 7 });
  });

  for (const effort of [undefined, 'low', 'high']) {
    it(`is changed to when Chat Completions takes no tools, and keeps the effort ${effort}`, async () => {
      const noTools = refusal(400, 'Function tools with reasoning_effort are not supported for this model.');
      const { ask, service } = await rig([({ body }) => (body.messages ? noTools : FINE)]);
      await ask(HELLO, { effort });
      const before = service.requests.length;
      await ask(HELLO, { effort });
      assert.deepEqual([service.requests.length, lastBody(service).reasoning?.effort], [before + 1, effort]);
    });
  }
});

describe('Messages, against a scripted service', () => {
  afterEach(cleanUp);

  it('marks the system prompt, the end, and where the request before ended', async () => {
    const { ask, service } = await on('messages', [READ]);
    let messages = HELLO;
    for (let turn = 0; turn < 3; turn++) messages = after(messages, await ask(messages));
    const { system, messages: turns } = lastBody(service);
    assert.deepEqual(
      [system, ...turns.map(({ content }) => content)].map((blocks) => blocks.findIndex((each) => each.cache_control)),
      [0, -1, -1, 1, -1, 1],
    );
  });

  it('adds what was read from the cache and written to it to the input', async () => {
    const usage = { input_tokens: 10, cache_read_input_tokens: 60, cache_creation_input_tokens: 30, output_tokens: 1 };
    const reply = stream(
      { message: { usage } },
      block(0, USE),
      stop('tool_use', { input_tokens: null, output_tokens: 7 }),
    );
    const { usage: counted, message } = await (await on('messages', [reply])).ask();
    assert.deepEqual(counted, { inputTokens: 100, cachedTokens: 60, writtenTokens: 30, outputTokens: 7 });
    assert.equal(message.calls[0].arguments, '{}');
  });

  it('returns signed and redacted thinking unchanged and in order, and none that is unsigned', async () => {
    const signed = { type: 'thinking', thinking: '', signature: 's' };
    const blocks = [{ type: 'redacted_thinking', data: 'd' }, USE, signed, { type: 'text', text: 'Hm' }];
    const bodies = [];
    const origin = await plainServer(async (request, response) => {
      bodies.push(await json(request));
      const sent = [...blocks, { type: 'thinking', thinking: 'unsigned' }, { type: 'text', text: '' }];
      stream(...sent.map((each, index) => block(index, each)), stop('tool_use')).raw(response);
    });
    const { ask } = client({ baseUrl: origin, model: 'm', wire: 'messages' });
    await ask(after(HELLO, await ask()));
    assert.deepEqual(bodies[1].messages[1].content, blocks);
  });

  const dialects = [
    ['max_tokens: 32000 > 8192, which is the maximum allowed', (body) => body.max_tokens === 8192],
    ['adaptive thinking is not supported on this model', (body) => !body.thinking],
    [
      'tools.0.custom.eager_input_streaming: Extra inputs are not permitted',
      (body) => !body.tools[0].eager_input_streaming,
    ],
  ];
  for (const [errorText, isAcceptable] of dialects) {
    it(`adjusts the request once, and remembers, after: ${errorText}`, async () => {
      const { ask, service } = await on('messages', [
        ({ body }) => (isAcceptable(body) ? FINE : refusal(400, errorText)),
      ]);
      await ask();
      await ask();
      assert.equal(service.requests.length, 3);
    });
  }
});
