import fc from 'fast-check';
import { activeSlices, openSlice } from '../../src/core/mission';
import { advance, journal } from '../support/played-journal';

function review({ record }, slice, ruling) {
  record({
    type: 'slice_reviewed',
    review: { slice, ruling, text: 'So.', comments: [], edits: '' },
    unattended: false,
  });
}

/** What the owner or a check does, once there is a finished slice. */
const TURNS = {
  fail: (each) => advance(each, true),
  revise: (each, slice) => review(each, slice, 'revise'),
  undo({ record }, slice) {
    record({ type: 'slices_undone', slices: [slice], before: 'tree', after: 'undone', paths: ['file'] });
    record({ type: 'rewrite_finished' });
  },
};

/** The events of a small mission that is played to done, with a turn of its course at some of its steps. */
function play(turns) {
  const each = journal({ maxMinutes: 1e6 });
  for (let step = 0; step < 200 && !each.mission.proof; step++) {
    const { halt, question } = each.mission;
    const slice = openSlice(each.mission) ? undefined : activeSlices(each.mission).at(-1)?.id;
    if (halt) each.record({ type: 'mission_resumed' });
    else if (question?.kind === 'review') review(each, question.slice, 'approve');
    else if (slice && turns[step]) TURNS[turns[step]](each, slice);
    else advance(each);
  }
  return each.events;
}

/** Each is a function that gives the events, and is printed as its turns when a property fails. */
export const playedJournals = fc
  .array(fc.option(fc.constantFrom(...Object.keys(TURNS)), { freq: 2 }), { maxLength: 16, size: 'max' })
  .map((turns) => Object.assign(() => play(turns), { [fc.toStringMethod]: () => JSON.stringify(turns) }));
