import assert from 'node:assert/strict';
import fc from 'fast-check';
import { advance, journal, MINUTE } from '../../../test/support/played-journal';
import { activeSlices, openSlice, openValidation } from '../../core/mission';
import { fold } from '../fold';
import { statusOf } from '../status';

function review({ mission, record }, ruling) {
  const slice = activeSlices(mission).at(-1)?.id;
  if (slice)
    record({
      type: 'slice_reviewed',
      review: { slice, ruling, text: 'So.', comments: [], edits: '' },
      unattended: false,
    });
}

function rewrite({ mission, record }, type, slices) {
  if (slices.length === 0 || openSlice(mission)) return;
  record({ type, slices, before: 'x', after: 'y', paths: [] });
  record({ type: 'rewrite_finished' });
}

const MOVES = {
  advance: (each) => advance(each),
  fail: (each) => advance(each, true),
  approve: (each) => review(each, 'approve'),
  revise: (each) => review(each, 'revise'),
  undo: (each) =>
    rewrite(
      each,
      'slices_undone',
      activeSlices(each.mission)
        .slice(0, 1)
        .map(({ id }) => id),
    ),
  rewind: (each) =>
    rewrite(
      each,
      'slices_undone',
      activeSlices(each.mission)
        .slice(-2)
        .map(({ id }) => id),
    ),
  redo: (each) => rewrite(each, 'slices_redone', each.mission.delivery.undos.at(-1)?.slices ?? []),
  pause: ({ record }) => record({ type: 'mission_paused', reason: 'Paused.', cause: 'owner' }),
  resume: ({ record }) => record({ type: 'mission_resumed' }),
};
const moves = fc.array(
  fc.oneof({ weight: 4, arbitrary: fc.constant('advance') }, fc.constantFrom(...Object.keys(MOVES))),
  { maxLength: 80, size: 'max' },
);
const check = (property) => fc.assert(fc.property(moves, fc.boolean(), property), { seed: 7, numRuns: 300 });

describe('the fold and the due steps', () => {
  it('are done only when the latest work has passed every check at the gate', () => {
    let done = 0;
    check((names, provisional) => {
      const each = journal({ provisional });
      for (const name of names) {
        MOVES[name](each);
        if (statusOf(each.mission).status !== 'done') continue;
        done++;
        const since = each.events.slice(each.events.findLastIndex(({ type }) => /^slice(_finished|s_)/.test(type)));
        const gate = since.slice(
          since.findLastIndex(({ type, milestone }) => type === 'validation_started' && milestone === null),
        );
        assert.deepEqual(
          gate.flatMap(({ type, evidence }) => (type === 'evidence_recorded' ? [evidence.exitCode] : [])),
          [0, 0],
        );
        assert.deepEqual(
          ['a', 'b'].filter((id) => !activeSlices(each.mission).some((slice) => slice.feature === id)),
          [],
        );
      }
    });
    assert.ok(done > 100);
  });

  it('can always be brought to done, whatever the owner did before', () => {
    check((names, provisional) => {
      const each = journal({ provisional, maxMinutes: 1e6 });
      for (const name of names) MOVES[name](each);
      for (let step = 0; step < 400 && !each.mission.proof; step++) {
        const { halt, question } = each.mission;
        if (halt) MOVES.resume(each);
        else if (question?.kind !== 'review') advance(each);
        else
          each.record({
            type: 'slice_reviewed',
            review: { slice: question.slice, ruling: 'approve', text: '', comments: [], edits: '' },
            unattended: false,
          });
      }
      assert.equal(statusOf(each.mission).status, 'done');
      assert.equal(openValidation(each.mission), undefined);
      assert.deepEqual(fold(each.events), each.mission);
    });
  });

  it('charge no time while the mission waits for its owner', () => {
    const each = journal();
    while (each.mission.question?.kind !== 'review') advance(each);
    const { milliseconds } = each.mission.spent;
    for (let minute = 0; minute < 5; minute++) each.record({ type: 'message_sent', text: 'Soon.' });
    review(each, 'approve');
    each.record({ type: 'validation_started', id: 'V1', milestone: 'm1', snapshot: 'tree', idle: [] });
    assert.equal(each.mission.spent.milliseconds, milliseconds + MINUTE);
  });
});
