import assert from 'node:assert/strict';
import { editorFailure } from '../editor/editor-failure';
import { cleanUp, FINE, rig } from './rig';

const limit = (more) => ({ type: 'usage_limit_reached', message: 'The usage limit has been reached', ...more });
const headers = { date: 'Mon, 01 Jan 2024 00:00:00 GMT' };
const streamed = (name, data) => ({
  raw: (response) => response.end(`${name ? `event: ${name}\n` : ''}data: ${JSON.stringify(data)}\n\n`),
});

async function waitsAfter(reply, wire = 'chat') {
  const { ask, retries } = await rig([reply, FINE], { endpoint: () => ({ wire }) });
  await ask();
  return retries.map(({ waitSeconds, isLimit }) => [waitSeconds, isLimit]);
}

describe('a rate limit whose body says when it resets', () => {
  afterEach(cleanUp);
  const error = limit({ resets_in_seconds: 900 });

  for (const [seconds, body] of [
    [900, { error: limit({ resets_in_seconds: 900, resets_at: 1704067245 }) }],
    [45, { error: limit({ resets_in_seconds: null, resets_at: 1704067245 }) }],
    [45, { error: limit({ resets_at: 1704067245000 }) }],
    [45, { detail: { resets_at: '2024-01-01T01:00:45+01:00' } }],
    [900, { error: { message: `Upstream said ${JSON.stringify({ error })}` } }],
    [0.5, { error: limit({ resets_at: 1704067100 }) }],
  ]) {
    it(`waits ${seconds} s for ${JSON.stringify(body)}`, async () => {
      assert.deepEqual(await waitsAfter({ status: 429, body, headers }), [[seconds, true]]);
    });
  }

  for (const [wire, event] of Object.entries({
    chat: streamed('', { error }),
    responses: streamed('response.failed', { type: 'response.failed', response: { status: 'failed', error } }),
    messages: streamed('error', { type: 'error', error }),
  })) {
    it(`is waited out on the ${wire} protocol, as a status and inside a stream`, async () => {
      assert.deepEqual(await waitsAfter({ status: 429, body: { error } }, wire), [[900, true]]);
      assert.deepEqual(await waitsAfter(event, wire), [[900, true]]);
    });
  }

  it("is waited out for the editor's own models", () => {
    const message = `Request Failed: 429 ${JSON.stringify({ error })}`;
    for (const name of ['Error', 'ChatRateLimited']) {
      const { kind, details } = editorFailure({ name, message }, { model: 'm', address: 'VS Code' });
      assert.deepEqual([kind, details.retryAfterSeconds], ['throttled', 900]);
    }
  });
});
