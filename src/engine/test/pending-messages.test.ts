import assert from 'node:assert/strict';
import { converse } from '../agent/loop';

/** One turn that is offered these messages, and whose scripted model ends it with a plain reply. */
function turn(messages, pendingMessages) {
  const agent = {
    transcript: { prefix: { system: '', tools: [] }, messages, append: (message) => messages.push(message) },
    tools: [],
    maxSteps: 1,
    shouldYield: () => false,
    pendingMessages: async () => pendingMessages,
    room: () => 1000,
    messageLimit: () => ({ tokens: 1000, gap: '' }),
    ask: async () => ({ message: { role: 'assistant', text: 'Noted.', calls: [] }, finish: 'complete' }),
  };
  return converse(agent, new AbortController().signal);
}

describe('a pending message', () => {
  const told = { role: 'user', text: 'A finding.', keys: ['F1'] };
  let messages, heldWhenTold;
  const finding = { key: 'F1', text: () => told.text, onTold: () => heldWhenTold.push([...messages]) };
  beforeEach(() => ([messages, heldWhenTold] = [[], []]));

  it('counts as told only once the conversation holds it', async () => {
    await turn(messages, [finding]);
    assert.deepEqual(heldWhenTold, [[told]]);
  });

  it('does not count as told when the turn breaks off before that', async () => {
    await assert.rejects(turn(messages, [finding, { key: 'other', text: () => Promise.reject(new Error('cut')) }]));
    assert.deepEqual([messages, heldWhenTold], [[], []]);
  });

  it('counts as told, and is not repeated, when a runner died between telling and recording it', async () => {
    messages.push(told);
    await turn(messages, [finding]);
    assert.deepEqual(heldWhenTold, [[told]]);
  });
});
