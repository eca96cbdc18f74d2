import assert from 'node:assert/strict';
import { cleanUp, errorOf, FINE, HELLO, rig } from './rig';

const user = { role: 'user', content: 'Hello' };
const result = { role: 'tool', tool_call_id: 'x', content: 'done' };
const calling = (args = '{}') => ({
  role: 'assistant',
  tool_calls: [{ id: 'x', function: { name: 'read', arguments: args } }],
});

describe('the scripted model', () => {
  afterEach(cleanUp);

  const histories = {
    'an unanswered call': [[user, calling()], /must be followed by tool messages/],
    'a message between a call and its result': [[user, calling(), user, result], /must be followed by tool messages/],
    'an orphaned result': [[user, result], /must answer an open tool call/],
    'an id used twice': [[user, calling(), result, calling(), result], /Duplicate/],
    'a late system message': [[user, { role: 'system', content: 'Hm' }], /at the beginning/],
    'broken arguments': [[user, calling('{'), result], /invalid tool call arguments/],
    'an empty reply': [[user, { role: 'assistant', content: '' }], /must have content/],
  };
  for (const [name, [messages, reason]] of Object.entries(histories)) {
    it(`refuses ${name}`, async () => {
      const { service } = await rig([FINE]);
      const body = JSON.stringify({ model: 'scripted', stream: true, messages });
      const response = await fetch(`${service.baseUrl}/chat/completions`, { method: 'POST', body });
      assert.deepEqual([response.status, service.requests], [400, []]);
      assert.match(service.refusals[0], reason);
    });
  }

  it('refuses a request over its window in words that are understood', async () => {
    assert.equal((await errorOf((await rig([FINE], { server: { windowTokens: 5 } })).ask())).kind, 'overflow');
  });

  it('passes on what a script throws', async () => {
    const { ask, service } = await rig([() => assert.fail('Off the script')]);
    assert.match((await errorOf(ask())).message, /HTTP 400: Off the script/);
    assert.deepEqual(service.refusals, ['Off the script']);
  });

  it('reports as cached the beginning that a request shares with an earlier one', async () => {
    const { ask } = await rig([FINE]);
    const first = await ask();
    const longer = await ask([...HELLO, first.message, ...HELLO]);
    const otherTools = await ask(HELLO, { tools: [] });
    assert.deepEqual(
      [first, longer, otherTools].map(({ usage }) => usage.cachedTokens),
      [0, first.usage.inputTokens, 0],
    );
  });

  it('lists its model', async () => {
    const { service } = await rig([FINE]);
    assert.equal((await (await fetch(`${service.baseUrl}/models`)).json()).data[0].id, 'scripted');
  });
});
