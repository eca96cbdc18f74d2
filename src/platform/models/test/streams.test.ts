import assert from 'node:assert/strict';
import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { call } from '../../../../examples/scripted-model/server';
import { cleanUp, delta, events, FINE, finish, HELLO, refusal, rig, stream } from './rig';

const part = (index, id, name, args) => delta({ tool_calls: [{ index, id, function: { name, arguments: args } }] });
const _ = undefined;
const [A, B] = ['{"path":"a"}', '{"path":"b"}'];
const ONE = [`read ${A}`];
const TWO = [`read ${A}`, `read ${B}`];
const written = (reply) => reply.message.calls.map(({ name, arguments: args }) => `${name} ${args}`);

describe('streamed replies', () => {
  afterEach(cleanUp);

  const deviations = {
    'interleaved calls': [TWO, part(0, 'x', 'read', ''), part(1, 'y', 'read', ''), part(0, _, _, A), part(1, _, _, B)],
    'no index, whole calls': [TWO, part(_, 'x', 'read', A), part(_, 'y', 'read', B)],
    'no index, a split call': [ONE, part(_, 'x', 'read', '{"path"'), part(_, _, _, ':"a"}')],
    'empty ids on continuations': [ONE, part(0, 'x', 'read', ''), part(0, '', _, A), part(0, '', _, '')],
    'a blank id on a continuation': [ONE, part(0, 'x', 'read', ''), part(0, ' ', _, A)],
    'the id and name on every chunk': [
      ONE,
      part(0, 'x', 'read', '{"path"'),
      part(0, 'x', 'read', ':"a"}'),
      part(0, 'x', 'read', ''),
    ],
    'all calls at index 0': [TWO, part(0, 'x', 'read', A), part(0, 'y', 'read', B)],
    'no ids': [TWO, part(0, _, 'read', ''), part(1, _, 'read', ''), part(0, _, _, A), part(1, _, _, B)],
    'no ids and one index': [TWO, part(0, _, 'read', A), part(0, _, 'read', ''), part(0, _, _, B)],
    'one id for two calls': [TWO, part(0, 'x', 'read', A), part(1, 'x', 'read', ''), part(1, 'x', _, B)],
    'a first index of 1': [ONE, part(1, 'x', 'read', ''), part(1, _, _, A)],
    'a head at index 0 with its tail at 1': [
      TWO,
      part(0, 'x', 'read', A),
      part(0, 'y', 'read', '{"path"'),
      part(1, _, _, ':"b"}'),
    ],
    'one call under several indexes': [
      ONE,
      part(0, 'x', 'read', '{"pa'),
      part(1, 'x', _, 'th":'),
      part(2, _, _, '"a"}'),
    ],
    'a whole call sent twice': [ONE, part(0, 'x', 'read', A), part(1, 'x', 'read', A)],
    'a late name and an empty role': [ONE, delta({ role: '' }), part(0, 'x', _, A), part(0, _, 'read', _)],
    'chunks without choices or deltas': [ONE, { choices: [] }, { choices: [{}] }, {}, part(0, 'x', 'read', A)],
    "Azure's first chunk and OpenRouter's keep-alive": [
      ONE,
      { id: '', model: '', choices: [], prompt_filter_results: [{ prompt_index: 0 }] },
      ': OPENROUTER PROCESSING\n\n',
      part(0, 'x', 'read', A),
    ],
    'nulls for what is absent': [
      ONE,
      part(0, 'x', 'read', null),
      part(null, null, null, A),
      delta({ tool_calls: null }),
    ],
    'no arguments': [['list {}'], part(0, 'x', 'list', '')],
    'arguments as an object': [ONE, part(0, 'x', 'read', { path: 'a' })],
    'broken arguments, kept as they came': [['read {"pa'], part(0, 'x', 'read', '{"pa')],
    'the old function_call': [
      ONE,
      delta({ function_call: { name: 'read' } }),
      delta({ function_call: { arguments: A } }),
    ],
    'comments, pings and empty events': [
      ONE,
      ': keep-alive\n\nevent: ping\ndata: 1\n\ndata:\n\n',
      part(0, 'x', 'read', A),
    ],
    'CRLF without blank lines': [
      TWO,
      events(part(0, 'x', 'read', A), part(1, 'y', 'read', B)).replaceAll('\n\n', '\r\n'),
    ],
    'an event of several lines': [ONE, events(part(0, 'x', 'read', A)).replace('[', '[\ndata: ')],
    'tagged calls in the text': [
      TWO,
      delta({
        content: `Looking.\n${[A, B].map((args) => `<tool_call>\n{"name":"read","arguments":${args}}\n</tool_call>`).join('\n')}`,
      }),
    ],
    'a marked call in the text': [
      ONE,
      delta({ content: `[TOOL_REQUEST]{"name":"read","arguments":${A}}[END_TOOL_REQUEST]` }),
    ],
    'a list of calls in the text': [
      TWO,
      delta({ content: `Looking.\n<tool_call>[${[A, B].map((args) => `{"name":"read","arguments":${args}}`)}]` }),
    ],
    'a bare call as the text': [ONE, delta({ content: `{"name":"read","parameters":${A}}` })],
    'a call that is only quoted': [
      [],
      delta({ content: `<tool_call>{"name":"read","arguments":${A}}</tool_call> is the form.` }),
    ],
    'text that calls an unknown tool': [[], delta({ content: '{"name":"erase","arguments":{}}' })],
  };
  for (const [name, [expected, ...chunks]] of Object.entries(deviations)) {
    it(`reads ${name}`, async () => {
      const { ask, retries } = await rig([stream(...chunks, finish('stop'))]);
      const reply = await ask();
      assert.deepEqual([written(reply), reply.finish, retries], [expected, 'complete', []]);
      assert.equal(new Set(reply.message.calls.map(({ id }) => id).filter(Boolean)).size, expected.length);
    });
  }

  it('gives the same reply wherever the bytes are cut', async () => {
    const bytes = Buffer.from(events(delta({ content: '你好 😀' }), part(0, 'x', 'read', '{"path":"é"}'), finish()));
    let cuts;
    const raw = async (response) => {
      for (const [place, cut] of cuts.entries()) await nextTurn(response.write(bytes.subarray(cuts[place - 1], cut)));
      response.end(bytes.subarray(cuts.at(-1)));
    };
    const { ask } = await rig([{ raw }]);
    const property = fc.asyncProperty(
      fc.array(fc.nat(bytes.length), { maxLength: 60, size: 'max' }),
      async (places) => {
        cuts = places.sort((a, b) => a - b);
        const reply = await ask();
        assert.deepEqual([reply.message.text, written(reply)], ['你好 😀', ['read {"path":"é"}']]);
      },
    );
    await fc.assert(property, { numRuns: 25 });
  });

  it('takes a reply that was not streamed', async () => {
    const tool_calls = [A, B].map((args) => ({ function: { name: 'read', arguments: args } }));
    const { ask } = await rig([
      { status: 200, body: { choices: [{ message: { tool_calls }, finish_reason: 'stop' }] } },
    ]);
    assert.deepEqual(written(await ask()), TWO);
  });

  it('reads text sent as parts or as a refusal', async () => {
    const { ask } = await rig([
      stream(delta({ content: [{ type: 'text', text: 'No' }] }), delta({ refusal: '.' }), finish()),
    ]);
    assert.equal((await ask()).message.text, 'No.');
  });

  it('keeps good ids, and replaces those that are used or invalid', async () => {
    const ids = ['call_0', 'fresh', 'functions.read:0', 'x'.repeat(41)];
    const { ask } = await rig([stream(...ids.map((id, index) => part(index, id, 'read', A)), finish())]);
    const earlier = {
      role: 'assistant',
      model: 'scripted',
      text: '',
      calls: [{ id: 'call_0', name: 'read', arguments: A }],
    };
    const { calls } = (await ask([...HELLO, earlier, { role: 'tool', call: 'call_0', text: 'a' }])).message;
    assert.deepEqual(
      calls.map(({ id }) => ids.includes(id)),
      [false, true, false, false],
    );
    for (const { id } of calls) assert.match(id, /^[\w-]{1,40}$/);
  });

  const endings = {
    tool_calls: 'complete',
    end: 'complete',
    function_call: 'complete',
    length: 'length',
    content_filter: 'filtered',
    sensitive: 'filtered',
  };
  for (const [reason, expected] of Object.entries(endings)) {
    it(`takes the finish reason ${reason} as ${expected}`, async () => {
      const reply = await (await rig([{ ...call('read', A), finish: reason }])).ask();
      assert.deepEqual([reply.finish, written(reply)], [expected, expected === 'complete' ? ONE : []]);
    });
  }

  it('does not let a closing "stop" hide a cut', async () => {
    const { ask } = await rig([stream(part(0, 'x', 'read', '{'), finish('length'), finish('stop'))]);
    assert.equal((await ask()).finish, 'length');
  });

  for (const code of ['1301', 'content_filter', 'data_inspection_failed']) {
    it(`takes the error ${code} as a filtered reply`, async () => {
      assert.equal((await (await rig([refusal(400, 'No.', { code })])).ask()).finish, 'filtered');
    });
  }

  const whole = part(0, 'x', 'read', A);
  const reset = (...parts) => ({ raw: (response) => response.write(events(...parts), () => response.destroy()) });
  const broken = {
    'an end without a finish reason': stream(whole),
    '[DONE] without a finish reason': stream(whole, 'data: [DONE]\n\n'),
    'an empty body': stream(),
    'a reset before the headers': { raw: (response) => response.destroy() },
    'a reset in the stream': reset(whole),
    'a malformed event': stream(whole, 'data: {"choi\n\n', finish()),
    'an event of the wrong shape': stream(whole, { choices: 3 }, finish()),
    'an error event': stream(whole, { error: { code: 502, message: 'Upstream failed' } }, finish()),
    'a named error event': stream(whole, 'event: error\ndata: {"message":"Overloaded"}\n\n', finish()),
    'an error line': stream(whole, 'error: {"message":"Slot lost"}\n\n', finish()),
    'a call without a name': stream(part(0, 'x', _, A), finish()),
    ...Object.fromEntries(
      ['error', 'network_error', 'insufficient_system_resource'].map((reason) => [
        `the finish reason ${reason}`,
        stream(whole, finish(reason)),
      ]),
    ),
  };
  for (const [name, reply] of Object.entries(broken)) {
    it(`asks again after ${name}, and keeps nothing of it`, async () => {
      const { ask, retries } = await rig([reply, FINE]);
      assert.deepEqual((await ask()).message, { role: 'assistant', model: 'scripted', text: 'fine', calls: [] });
      assert.equal(retries.length, 1);
    });
  }

  it('keeps a whole reply whose connection then breaks', async () => {
    const reply = await (await rig([reset(whole, finish()), FINE])).ask();
    assert.deepEqual([written(reply), reply.usage.estimated], [ONE, true]);
  });

  const counts = { prompt_tokens: 100, completion_tokens: 7 };
  const usages = {
    'in the details': [{ usage: { ...counts, prompt_tokens_details: { cached_tokens: 60 } } }, { cachedTokens: 60 }],
    "under DeepSeek's name": [{ ...finish(), usage: { ...counts, prompt_cache_hit_tokens: 60 } }, { cachedTokens: 60 }],
    'inside the choice': [{ choices: [{ usage: { ...counts, cached_tokens: 60 } }] }, { cachedTokens: 60 }],
    'in the timings': [{ usage: counts, timings: { cache_n: 60 } }, { cachedTokens: 60 }],
    'with the billed cost': [{ usage: { ...counts, cost: 0.25 } }, { cost: 0.25 }],
    'with reasoning only in the total': [{ usage: { ...counts, total_tokens: 150 } }, { outputTokens: 50 }],
    'with nonsense in it': [
      { usage: { ...counts, cached_tokens: 900, cost: {}, prompt_tokens_details: null } },
      { cachedTokens: 100 },
    ],
  };
  for (const [name, [chunk, expected]] of Object.entries(usages)) {
    it(`reads usage ${name}`, async () => {
      const { ask } = await rig([stream(delta({ content: 'a' }), finish(), chunk, { usage: null })]);
      assert.deepEqual((await ask()).usage, { inputTokens: 100, cachedTokens: 0, outputTokens: 7, ...expected });
    });
  }

  it('estimates usage that is missing or zero, and says so', async () => {
    const zero = stream(delta({ content: 'fine' }), finish(), { usage: { prompt_tokens: 0, completion_tokens: 0 } });
    const { ask } = await rig([{ ...FINE, usage: false }, zero]);
    for (const { usage } of [await ask(), await ask()])
      assert.ok(usage.estimated && usage.inputTokens && usage.outputTokens);
  });
});
