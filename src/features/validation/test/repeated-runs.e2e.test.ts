import assert from 'node:assert/strict';
import { countedRuns } from '../../../../test/support/counted-runs';
import { NO_OVERLAP } from '../../../../test/support/missions';

describe('the runs of a mission (scripted model)', () => {
  it('never repeat a command on a tree, across questions, a kill and a fix that changes nothing', async function () {
    this.timeout(600_000);
    // With no overlap, one checkout serves the whole mission.
    const { runs, endings, events, installs } = await countedRuns(NO_OVERLAP);
    assert.deepEqual(
      endings.map(({ code }) => code),
      [3, 0, 3, 0, 'SIGKILL', 0],
    );
    assert.ok(['hunk_tried', 'fix_planned'].every((wanted) => events.some(({ type }) => type === wanted)));
    assert.deepEqual([[...runs].filter(([, count]) => count > 1), installs], [[], 1]);
  });
});
