import assert from 'node:assert/strict';
import { journal, plan } from '../../../../test/support/played-journal';
import { compactionOutcome, compactionStart } from '../model/due';
import { lastFailure } from '../model/unsolved';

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

  it('ends with the summary, cut to its limit at the end of a sentence', () => {
    const outcome = compactionOutcome(compacting('boundary').mission, 'It is done. '.repeat(900), false);
    const summary = 'It is done. '.repeat(333).trim();
    assert.deepEqual(outcome, { type: 'context_compacted', conversation: 'C1', summary });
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

describe('the failure that a rebuilt context is shown', () => {
  const shownAfter = (...runs) => {
    const { mission, record } = journal();
    record({ type: 'plan_proposed', summary: '' });
    record({ type: 'plan_approved', plan, unattended: false });
    record({ type: 'slice_started', id: 'S1', feature: 'a', snapshot: 't' });
    for (const [index, [command, exitCode]] of runs.entries()) {
      const run = { by: 'development', kind: 'command', timedOut: false, seconds: 0, snapshot: 't', tainted: false };
      record({ type: 'evidence_recorded', evidence: { ...run, id: `E${index + 1}`, command, exitCode } });
    }
    const failure = lastFailure(mission, mission.slices[0]);
    return failure && [failure.run.id, failure.isCurrent];
  };

  it('is unsolved while only lookups have followed it', () => {
    assert.deepEqual(shownAfter(['npm test', 1], ['grep x a.js', 1], ['cat a.js', 0]), ['E1', true]);
  });

  it('may be solved once another command has passed', () => {
    assert.deepEqual(shownAfter(['pytest', 127], ['python -m pytest', 0]), ['E1', false]);
  });

  it('is gone once the same or a wider command has passed', () => {
    assert.equal(shownAfter(['npm test', 1], ['npm test -- cart', 1], ['npm test', 0]), undefined);
  });
});
