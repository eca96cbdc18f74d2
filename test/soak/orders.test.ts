import assert from 'node:assert/strict';
import fc from 'fast-check';
import { undisturbed } from './course';
import { checkDisorder } from './disorder';
import { playedJournals } from './played';
import { IS_QUICK, SEED } from './setting';

describe('no order of events reaches done without the gate', function () {
  this.timeout(30 * 60_000);

  function check(test, journals, runs) {
    const numRuns = IS_QUICK ? runs / 40 : runs;
    const { done, notDone } = checkDisorder(journals, { seed: SEED, numRuns });
    test.title += `: ${numRuns} orders, of which ${done} end as done`;
    assert.ok(Math.min(done, notDone) > numRuns / 20);
  }

  it('in small missions with fixes, revisions and undos', function () {
    check(this.test, playedJournals, 10_000);
  });

  if (IS_QUICK) return;
  it("in the example's journal", async function () {
    const { history } = await undisturbed();
    check(
      this.test,
      fc.constant(() => history),
      2000,
    );
  });
});
