import assert from 'node:assert/strict';
import * as z from 'zod';
import { runCalls } from '../agent/run-calls';

describe("a tool's hint at what to do next", () => {
  it('is given only with the last call of a reply', async () => {
    const write = { name: 'write', input: z.object({}), run: () => ({ text: 'Wrote.', hint: 'Go on.' }) };
    const transcript = [];
    const agent = {
      tools: [write],
      transcript: { append: ({ text }) => transcript.push(text) },
      shouldYield: () => false,
      room: () => 10_000,
      onCall() {},
      onResult() {},
    };
    const calls = ['1', '2'].map((id) => ({ id, name: 'write', arguments: '{}' }));
    await runCalls(agent, calls, new AbortController().signal);
    assert.deepEqual(transcript, ['Wrote.', 'Wrote. Go on.']);
  });
});
