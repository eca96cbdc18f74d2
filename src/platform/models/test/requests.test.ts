import assert from 'node:assert/strict';
import { requestBody } from '../chat/request-body';
import { PLAIN_DIALECT } from '../dialect';
import { endpointOf } from '../endpoint';
import { cleanUp, client, delta, errorOf, FINE, finish, HELLO, refusal, rig, stream, TOOLS } from './rig';

const CALL = delta({ tool_calls: [{ index: 0, id: 'x', function: { name: 'read', arguments: '{}' } }] });
const RESULT = { role: 'tool', call: 'x', text: 'done' };
const SIGNED = { extra_content: { google: { thought_signature: 'sig' } } };

const history = (call = {}, more = {}) => [
  ...HELLO,
  {
    role: 'assistant',
    model: 'scripted',
    text: '',
    calls: [{ id: 'x', name: 'read', arguments: '{}', ...call }],
    ...more,
  },
  RESULT,
];
const replayed = (service) => service.requests.at(-1).body.messages[2];

describe('requests', () => {
  afterEach(cleanUp);

  it('sends the smallest body, and tools only when there are some', async () => {
    const { ask, service } = await rig([FINE]);
    await ask();
    await ask(HELLO, { tools: [] });
    assert.deepEqual(service.requests[0].body, {
      model: 'scripted',
      messages: [
        { role: 'system', content: 'Be brief.' },
        { role: 'user', content: 'Hello' },
      ],
      tools: TOOLS.map((tool) => ({ type: 'function', function: tool })),
      stream: true,
      stream_options: { include_usage: true },
    });
    assert.ok(!('tools' in service.requests[1].body));
  });

  it('only appends to what it sent before, also after a restart', async () => {
    const { ask, service, settings } = await rig([FINE]);
    const messages = [...history({ extra: SIGNED }, { extra: { reasoning: 'hm' } }), ...HELLO];
    await ask(messages);
    await client(settings).ask(JSON.parse(JSON.stringify([...messages, { role: 'user', text: 'News', key: 'k' }])));
    const [first, second] = service.requests.map(({ body }) => JSON.stringify(body.messages));
    assert.equal(second, `${first.slice(0, -1)},{"role":"user","content":"News"}]`);
  });

  for (const broken of ['{"path": "a', '', '[1]', 'null']) {
    it(`replays the arguments '${broken}' as {}`, async () => {
      const { ask, service } = await rig([FINE]);
      await ask(history({ arguments: broken }));
      assert.equal(replayed(service).tool_calls[0].function.arguments, '{}');
    });
  }

  it('drops empty replies, repairs names and strips lone surrogates', async () => {
    const { ask, service } = await rig([FINE]);
    const empty = { role: 'assistant', model: 'scripted', text: ' \n', calls: [], extra: { reasoning: 'hm' } };
    await ask([
      ...history({ name: 'tools.read', arguments: '{"a":"b\\ud83d"}' }),
      empty,
      { role: 'user', text: '\ude00😀\ud83d' },
    ]);
    assert.deepEqual(service.requests[0].messages.slice(1), [
      { role: 'assistant', text: '', calls: [{ id: 'x', name: 'tools_read', args: { a: 'b' } }] },
      { role: 'tool', text: 'done', calls: [] },
      { role: 'user', text: '😀', calls: [] },
    ]);
  });

  const thought = { type: 'reasoning.text', index: 0, format: 'anthropic-claude-v1' };
  const sealed = { type: 'reasoning.encrypted', data: 'abc' };
  const details = (...entries) => ({ reasoning_details: entries });
  const extras = {
    reasoning_content: [
      [{ reasoning_content: 'a' }, { reasoning_content: 'a' }, { reasoning_content: null }],
      { reasoning_content: 'aa' },
    ],
    'empty reasoning': [[{ reasoning_content: '' }], { reasoning_content: '' }],
    'reasoning under the name it came by': [[{ reasoning_content: '' }, { reasoning: 'a' }], { reasoning: 'a' }],
    'reasoning sent twice, once': [[{ reasoning: 'a', reasoning_text: 'a' }], { reasoning: 'a' }],
    'empty reasoning details': [[details()], details()],
    'reasoning details with a late signature': [
      [
        details({ ...thought, text: 'a', signature: '' }),
        details({ ...thought, text: 'b' }),
        details({ ...thought, signature: 's' }, sealed),
      ],
      details({ ...thought, text: 'ab', signature: 's' }, sealed),
    ],
    "reasoning details without Claude's unsigned ones": [[details({ ...thought, text: 'a' }, sealed)], details(sealed)],
    'unknown fields': [
      [
        { phase: 'work', marks: [1] },
        { phase: 'work', marks: [2] },
      ],
      { phase: 'work', marks: [1, 2] },
    ],
  };
  for (const [name, [deltas, expected]] of Object.entries(extras)) {
    it(`sends back ${name}`, async () => {
      const { ask, service } = await rig([stream(...deltas.map(delta), CALL, finish()), FINE]);
      await ask([...HELLO, (await ask()).message, RESULT]);
      const { tool_calls, ...fields } = replayed(service);
      assert.deepEqual([fields, tool_calls.length], [{ role: 'assistant', content: null, ...expected }, 1]);
    });
  }

  it('sends back a signature that came in a delta of its own, but only to the model that made it', async () => {
    const reply = stream(delta({ reasoning: 'a' }), CALL, delta({ tool_calls: [SIGNED] }), finish());
    const { ask, service, settings } = await rig([reply, FINE]);
    const messages = [...HELLO, (await ask()).message, RESULT];
    await ask(messages);
    assert.deepEqual(replayed(service).tool_calls[0].extra_content, SIGNED.extra_content);
    await client({ ...settings, model: 'other' }).ask(messages);
    assert.doesNotMatch(JSON.stringify(replayed(service)), /extra_content|reasoning/);
  });

  it("sends back a signature under Vertex's name", async () => {
    const extra_content = { vertex: { thought_signature: 'sig' } };
    const { ask, service } = await rig([stream(CALL, delta({ tool_calls: [{ extra_content }] }), finish()), FINE]);
    await ask([...HELLO, (await ask()).message, RESULT]);
    assert.deepEqual(replayed(service).tool_calls[0].extra_content, extra_content);
  });

  it('asks GLM to keep the reasoning that goes back', async () => {
    const { ask, service } = await rig([FINE], { endpoint: () => ({ provider: 'glm' }) });
    await ask(history({}, { extra: { reasoning_content: 'hm' } }));
    assert.deepEqual(
      [service.requests[0].body.thinking.clear_thinking, replayed(service).reasoning_content],
      [false, 'hm'],
    );
  });

  const dialects = [
    ['Unknown name "stream_options": Cannot find field.', (body) => !body.stream_options],
    ['include_usage is not permitted', (body) => !body.stream_options],
    ["messages.2: property 'reasoning' is unsupported", (body) => !body.messages[2].reasoning],
    ['messages[2].content must be a string', (body) => body.messages[2].content === ''],
    [
      'The reasoning_content in the thinking mode must be passed back to the API.',
      (body) => body.messages[2].reasoning_content,
    ],
    ['reasoning_content is missing in assistant tool call message', (body) => body.messages[2].reasoning_content],
    ['Function call is missing a thought_signature', (body) => body.messages[2].tool_calls[0].extra_content],
    ['The block is bound to a different conversation', (body) => !body.messages[2].reasoning_details],
    ['Corrupted thought signature', (body) => !body.messages[2].reasoning_details],
    ['`thinking` blocks cannot be modified', (body) => !body.messages[2].reasoning_details],
    ['Conversation roles must alternate', (body) => body.messages.at(-1).content === 'Hello\n\nHello'],
  ];
  for (const [errorText, isAcceptable] of dialects) {
    it(`adjusts the request once, and remembers, after: ${errorText}`, async () => {
      const { ask, service, retries } = await rig([
        ({ body }) => (isAcceptable(body) ? FINE : refusal(400, errorText)),
      ]);
      const messages = [...history({}, { extra: { reasoning: 'hm', ...details(sealed) } }), ...HELLO, ...HELLO];
      await ask(messages);
      await ask(messages);
      assert.deepEqual([service.requests.length, retries], [3, []]);
    });
  }

  it('learns two things in one request, while another request learns them too', async () => {
    const strict = ({ body }) =>
      body.stream_options
        ? refusal(422, 'stream_options')
        : body.messages[2].content === null
          ? refusal(400, 'content')
          : FINE;
    const { ask, service } = await rig([strict]);
    await Promise.all([ask(history()), ask(history())]);
    const before = service.requests.length;
    await ask(history());
    assert.equal(service.requests.length, before + 1);
  });

  it('forgets an adjustment that did not help', async () => {
    const { ask, service } = await rig([refusal(400, 'stream_options'), refusal(400, 'stream_options'), FINE]);
    assert.equal((await errorOf(ask())).kind, 'configuration');
    await ask();
    assert.ok(service.requests[2].body.stream_options);
  });

  it('adds what GLM, Ollama and Claude on OpenRouter need, for those hosts alone', () => {
    const added = (baseUrl, model) =>
      Object.keys(
        requestBody({ system: '', tools: [], messages: HELLO }, endpointOf({ baseUrl, model }), PLAIN_DIALECT),
      ).slice(4);
    assert.deepEqual(added('https://api.z.ai/api/paas/v4', 'glm'), ['tool_stream', 'thinking']);
    assert.deepEqual(added('https://openrouter.ai/api/v1', 'anthropic/claude'), ['cache_control']);
    assert.deepEqual(added('http://localhost:11434/v1', 'qwen'), ['temperature']);
    assert.deepEqual(added('https://openrouter.ai/api/v1', 'z-ai/glm'), []);
  });
});
