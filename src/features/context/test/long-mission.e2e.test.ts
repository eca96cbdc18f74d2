import assert from 'node:assert/strict';
import { LARGE_WINDOW, LATE, longMission, SMALL_WINDOW } from '../../../../test/bench/long-mission';

describe('a long mission (scripted model)', function () {
  this.timeout(600_000);

  it('keeps 170 slices within a window of 32,000 tokens, on a prefix that only grows', async () => {
    const run = await longMission(SMALL_WINDOW);
    assert.deepEqual([run.code, run.slices, run.refused, run.rungs], [0, 170, 0, 0], run.output.slice(-2000));
    assert.ok(run.compactions > 10 && run.largest < 20_000, `${run.compactions} compactions, ${run.largest} tokens`);
    assert.equal(run.breaks, run.compactions);
    assert.ok(run.repeatedBytes / run.bytes >= 0.85, `${run.repeatedBytes} of ${run.bytes} bytes`);
  });

  // The benchmark runs all 170. These are one whole tooth of the later saw.
  it('takes at most 0.6 of the input of one that is compacted only when nearly full', async () => {
    const setting = { ...LARGE_WINDOW, slices: 20 };
    const [early, late] = await Promise.all([longMission(setting), longMission({ ...setting, flags: LATE })]);
    assert.deepEqual([early.code, late.code, early.refused + late.refused], [0, 0, 0], late.output.slice(-2000));
    assert.ok(early.inputTokens <= 0.6 * late.inputTokens, `${early.inputTokens} against ${late.inputTokens}`);
  });
});
