import assert from 'node:assert/strict';
import { cleanUp, delta, FINE, finish, HELLO, refusal, rig, stream } from './rig';

afterEach(cleanUp);

describe("the owner's output limit", () => {
  for (const [wire, field, unset] of [
    ['chat', 'max_tokens', undefined],
    ['responses', 'max_output_tokens', undefined],
    ['messages', 'max_tokens', 32_000],
  ]) {
    it(`is ${field} over ${wire}`, async () => {
      const { ask, service } = await rig([FINE], { endpoint: () => ({ wire }) });
      await ask(HELLO, { outputTokens: 64_000 });
      await ask();
      assert.deepEqual(
        service.requests.map(({ body }) => body[field]),
        [64_000, unset],
      );
    });
  }

  it('is renamed and lowered for a model that asks for that', async () => {
    const { ask, service } = await rig([
      ({ body }) => {
        if (body.max_tokens)
          return refusal(400, "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.");
        return body.max_completion_tokens > 16_384
          ? refusal(400, 'max_tokens is too large: 64000. This model supports at most 16384 completion tokens.')
          : FINE;
      },
    ]);
    await ask(HELLO, { outputTokens: 64_000 });
    await ask(HELLO, { outputTokens: 64_000 });
    assert.deepEqual(
      service.requests.map(({ body }) => body.max_completion_tokens),
      [undefined, 64_000, 16_384, 16_384],
    );
  });
});

describe('the ids of earlier calls', () => {
  const calling = (id) =>
    stream(
      delta({ tool_calls: [{ index: 0, id, function: { name: 'read', arguments: '{}' } }] }),
      finish('tool_calls'),
    );

  for (const [model, id, isNumbered] of [
    ['moonshotai/Kimi-K2-Instruct', 'call_a', true],
    ['default', 'functions.read:0', true],
    ['default', 'call.a', false],
  ]) {
    it(`are ${isNumbered ? 'numbered as Kimi expects' : 'portable'} for "${model}", which gave ${id}`, async () => {
      const { ask, service } = await rig([calling(id), calling(id), FINE], { endpoint: () => ({ model }) });
      const history = [...HELLO];
      for (let turn = 0; turn < 2; turn++) {
        const { message } = await ask([...history]);
        assert.match(message.calls[0].id, /^[\w-]+$/);
        history.push(message, { role: 'tool', call: message.calls[0].id, text: 'a' });
      }
      await ask(history);
      const sent = service.requests[2].body.messages.flatMap(
        (each) => each.tool_call_id ?? each.tool_calls?.[0].id ?? [],
      );
      const stored = history.flatMap((each) => each.call ?? each.calls?.[0].id ?? []);
      assert.deepEqual(sent, isNumbered ? [0, 0, 1, 1].map((index) => `functions.read:${index}`) : stored);
    });
  }
});
