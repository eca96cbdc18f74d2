import assert from 'node:assert/strict';
import { advance, journal, plan, recordChecks } from '../../../../test/support/played-journal';
import { fold } from '../../../app/fold';
import { openDoubts } from '../../../core/findings';
import { openConversation, openValidation } from '../../../core/mission';
import { dueValidator } from '../model/due';

const JUDGED = { id: 'VAL-c', title: 'c', description: '' };
const withAssertions = (assertions) => ({ ...plan, contract: { text: '', assertions } });
const PLAN = withAssertions([...plan.contract.assertions, JUDGED]);
const DEFECT = { kind: 'defect', text: 'It loses the cart.' };

/** A mission whose milestones are sealed, and whose gate has an assertion to judge. */
function atTheGate() {
  const played = journal({ provisional: true });
  while (played.due()?.milestone !== null) advance(played);
  played.record({ type: 'plan_amended', plan: PLAN });
  const { mission, record } = played;
  const run = (by, command) => {
    const id = `E${mission.evidence.size + 1}`;
    const ending = { exitCode: 0, timedOut: false, seconds: 0, tainted: false };
    record({ type: 'evidence_recorded', evidence: { id, by, kind: 'command', command, snapshot: 'last', ...ending } });
    return id;
  };
  return {
    ...played,
    begin() {
      const gate = { milestone: null, idle: [] };
      record({
        type: 'validation_started',
        id: `V${mission.validation.history.length + 1}`,
        snapshot: 'last',
        ...gate,
      });
      recordChecks(played);
    },
    judge(...findings) {
      const evidence = [run('acceptance', 'node cart.js')];
      const assertions = [{ id: JUDGED.id, passed: true, evidence, reason: '' }];
      const verdict = { assertions, findings: findings.map((each) => ({ ...each, evidence })), cleared: [] };
      record({ type: 'verdict_given', validator: 'behaviour', verdict });
    },
    finish: () => record({ type: 'validation_finished', milestone: null, failures: [], changes: [], changedSince: [] }),
  };
}

describe('the gate', () => {
  it('does not pass on a tree with a shown defect until Behaviour has tried it again', () => {
    const { mission, record, begin, judge, finish } = atTheGate();
    begin();
    judge(DEFECT);
    finish();
    record({ type: 'mission_resumed' });
    begin();
    assert.equal(dueValidator(mission, openValidation(mission)), 'behaviour');
    finish();
    assert.equal(mission.proof, undefined);
  });

  it('keeps a shown defect as a doubt when the next look at the same tree overlooks it', () => {
    const { mission, begin, judge, finish } = atTheGate();
    for (const findings of [[DEFECT], []]) {
      begin();
      judge(...findings);
      finish();
    }
    assert.ok(mission.proof);
    assert.deepEqual(
      openDoubts(mission).map(({ text }) => text),
      [DEFECT.text],
    );
  });

  it('uses a pass again on the same tree if Behaviour showed nothing that counts', () => {
    const { mission, begin, judge, finish } = atTheGate();
    begin();
    judge({ ...DEFECT, backlog: true });
    begin();
    finish();
    assert.ok(mission.proof);
  });

  it('stays passed as an earlier version recorded it, by the rules of that version', () => {
    const { events, begin, judge, finish } = atTheGate();
    begin();
    judge({ kind: 'drift', path: 'not-ours.js', text: 'It was not asked for.' });
    begin();
    finish();
    assert.equal(fold(structuredClone(events)).proof, undefined);
    assert.ok(fold(events.map((event) => ({ ...event, rules: undefined }))).proof);
  });

  it('takes nothing that was decided or told before an amendment as proof of the new words', () => {
    const { mission, record, begin, judge, finish } = atTheGate();
    begin();
    const topic = `${openValidation(mission).id}:behaviour`;
    record({ type: 'conversation_opened', id: 'C1', role: 'acceptance', topic });
    judge();
    const reworded = PLAN.contract.assertions.map((each) => ({ ...each, title: 'Something harder' }));
    record({ type: 'plan_amended', plan: withAssertions(reworded) });
    assert.equal(openConversation(mission, topic), undefined);
    record({ type: 'verdict_given', validator: 'scrutiny', verdict: { findings: [], assertions: [], cleared: [] } });
    finish();
    assert.equal(mission.proof, undefined);
  });

  it('runs its checks again if Development has worked since they ran', () => {
    const { mission, record, begin, judge, finish } = atTheGate();
    begin();
    judge();
    record({ type: 'slice_started', id: 'S9', feature: 'b', snapshot: 'last' });
    const nothing = { summary: '', changes: [], ignored: ['node_modules/a.js'], failures: [] };
    record({ type: 'slice_finished', slice: 'S9', outcome: 'done', snapshot: 'last', ...nothing });
    finish();
    assert.equal(mission.proof, undefined);
  });
});
