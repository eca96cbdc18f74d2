import assert from 'node:assert/strict';
import { eventsIn } from '../../../../test/support/cli';
import { assertExit, handoff, inTurn, setUp, TWO_FILES, write } from '../../../../test/support/missions';
import { linuxOnly } from '../../../../test/support/skips';
import { onTerminal } from '../../../../test/support/terminal';

describe('text pasted in the terminal', () => {
  it('is taken whole, as comments of several lines and on several lines', async function () {
    linuxOnly(this);
    const development = inTurn(write('a.txt', 'ok\nsecond\nthird\n'), handoff());
    const mission = await setUp({ plan: TWO_FILES, development });
    const terminal = onTerminal(mission, ['run', 'Do the work.', ...mission.planFlags]);
    await terminal.shows('Approve the plan?');
    terminal.type('y\n');
    await terminal.shows('Approve S1?');
    terminal.type('c\n');
    await terminal.shows('An empty line sends them.');
    terminal.type('In general:\n\nbe brief.\na.txt:2-3 Drop these.\nBoth of them.\n');
    await terminal.shows('Both of them.\r\r\n\x1b[1G\x1b[0J> ');
    terminal.type('\n');
    await terminal.shows('Approve S2?');
    terminal.type('l\n');
    assertExit(await terminal.ended, 1);
    const [{ review }] = await eventsIn(mission.root, 'slice_reviewed');
    assert.equal(review.text, 'In general:\n\nbe brief.');
    assert.deepEqual(review.comments, [
      { path: 'a.txt', line: 2, endLine: 3, text: 'Drop these.\nBoth of them.', code: 'second third' },
    ]);
  });
});
