import assert from 'node:assert/strict';
import { journal } from '../../../../test/support/played-journal';
import { compactionOutcome, compactionStart } from '../model/due';

function talking() {
  const played = journal();
  const usage = { inputTokens: 900, cachedTokens: 0, outputTokens: 100 };
  played.record({ type: 'conversation_opened', id: 'C1', role: 'development', topic: 'development' });
  played.record({ type: 'model_replied', conversation: 'C1', role: 'development', usage });
  return played;
}

function compacting(cause) {
  const played = talking();
  played.record(compactionStart(played.mission, cause));
  return played;
}

describe('a compaction', () => {
  it("starts on Development's conversation, at its size", () => {
    const started = { type: 'compaction_started', conversation: 'C1', cause: 'owner', tokens: 1000 };
    assert.deepEqual(compactionStart(talking().mission, 'owner'), started);
  });

  it('does not start with no cause, with no conversation, or a second time', () => {
    assert.equal(compactionStart(talking().mission, undefined), undefined);
    assert.equal(compactionStart(journal().mission, 'owner'), undefined);
    assert.equal(compactionStart(compacting('boundary').mission, 'full'), undefined);
  });

  it('ends with the summary, cut to its limit', () => {
    const outcome = compactionOutcome(compacting('boundary').mission, 'x'.repeat(9000), false);
    assert.deepEqual(outcome, { type: 'context_compacted', conversation: 'C1', summary: 'x'.repeat(8000) });
  });

  it('keeps the history when there is no summary, but only once', () => {
    const { mission, record } = compacting('boundary');
    const outcome = compactionOutcome(mission, '', false);
    assert.deepEqual(outcome, { type: 'compaction_rejected' });
    record(outcome);
    record(compactionStart(mission, 'boundary'));
    assert.equal(compactionOutcome(mission, '', false).type, 'context_compacted');
  });

  it('does not wait for a summary when the context was full, or has filled meanwhile', () => {
    assert.equal(compactionOutcome(compacting('full').mission, '', false).type, 'context_compacted');
    assert.equal(compactionOutcome(compacting('boundary').mission, '', true).type, 'context_compacted');
  });
});
