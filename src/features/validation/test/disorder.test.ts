import assert from 'node:assert/strict';
import { advance, journal } from '../../../../test/support/played-journal';
import { fold } from '../../../app/fold';

/** A mission that is played to done: the events before its gate, and those of the gate. */
function played() {
  const each = journal({ provisional: true, maxMinutes: 1e6 });
  for (let step = 0; step < 50 && !each.mission.proof; step++) advance(each);
  const start = each.events.findLastIndex(({ type }) => type === 'validation_started');
  return { before: each.events.slice(0, start), gate: each.events.slice(start) };
}

const failuresIn = (events) =>
  fold(structuredClone(events))
    .validation.history.at(-1)
    .end.failures.map(({ text }) => text);

describe('a gate whose events claim a pass', () => {
  const { before, gate } = played();
  const [{ snapshot }] = gate;
  const find = (events, wanted) => events.find(({ type }) => type === wanted);
  const ending = (...events) => [...before, ...gate.slice(0, -1), ...events, gate.at(-1)];

  it('passes as it was recorded', () => {
    assert.deepEqual(failuresIn(ending()), []);
  });

  it('does not count a result from any other tree, even one that was made during the gate', () => {
    const edited = gate.map((event) =>
      event.type === 'evidence_recorded' ? { ...event, evidence: { ...event.evidence, snapshot: 'edited' } } : event,
    );
    assert.equal(failuresIn([...before, ...edited]).length, 2);
  });

  it('does not pass with a check left out', () => {
    const fewer = gate.map((event) => (event.checks ? { ...event, checks: event.checks.slice(1) } : event));
    assert.deepEqual(failuresIn([...before, ...fewer]), ['was not run']);
  });

  it('does not pass a tree that a slice has left behind', () => {
    const slice = [
      { ...find(before, 'slice_started'), id: 'S3' },
      { ...find(before, 'slice_finished'), slice: 'S3', snapshot: 'later' },
    ];
    const [started, ...rest] = gate;
    assert.deepEqual(failuresIn([...before, started, ...slice, ...rest]), ['changed under its proof']);
  });

  it('passes after an undo and a redo only if they lead back to its tree', () => {
    const move = (type, after) => ({ ...gate[0], type, slices: ['S2'], before: 'any', after, paths: [] });
    const undo = move('slices_undone', 'undone');
    assert.deepEqual(failuresIn(ending(undo, move('slices_redone', snapshot))), []);
    assert.deepEqual(failuresIn(ending(undo, move('slices_redone', 'other'))), ['changed under its proof']);
  });
});
