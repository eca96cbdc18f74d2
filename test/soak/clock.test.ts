import assert from 'node:assert/strict';
import { eventsIn, readIn, statusIn } from '../support/cli';
import { assertExit, call, shell } from '../support/missions';
import { asEditor, heldCommand } from '../support/owner';
import { until, writeFiles } from '../support/scratch';
import { falseClock } from './hardship/process';
import { assertDoneRightly, assertPaused, twoFiles } from './hardship/work';

const YEAR = 24 * 365;

describe('a clock that jumps (scripted model)', () => {
  for (const [name, offsets] of Object.entries({ 'ahead and back': [YEAR, 0], 'back and ahead': [-YEAR, 0] })) {
    it(`${name} by a year, under a request and under a command, spends no budget`, async () => {
      const [clock, held] = [falseClock(), heldCommand()];
      const mission = await twoFiles({
        env: clock.env,
        midway: [() => clock.setOffset(offsets[0]), shell(held.command)],
      });
      const running = mission.run('--yes');
      await Promise.race([held.begun(), running]);
      clock.setOffset(offsets[1]);
      held.release();
      await assertDoneRightly(mission, await running);
      const { seconds } = (await statusIn(mission.root)).usage;
      assert.ok(seconds >= 0 && seconds < 180, `${seconds} s`);
      assert.doesNotMatch(mission.page('REPORT.md'), /NaN|\s-\d+ ?(s|min|h)\b|\d{3,} ?h\b/);
    });
  }

  it('back leaves the time budget in force, and the pages current', async () => {
    const clock = falseClock();
    const mission = await twoFiles({ env: clock.env, midway: [] });
    const honest = mission.scripts.development;
    mission.scripts.development = () => {
      clock.setOffset(-5);
      mission.scripts.development = () => new Promise(() => undefined);
      return call('note', { kind: 'decision', text: 'Decided after the jump.' });
    };
    const running = mission.run('--yes', '--max-minutes', '0.3');
    await until(() => mission.requestsOf('development').length === 2);
    await until(() => /Decided after the jump/.test(mission.page('DECISIONS.md')), 'the page', 15);
    const limit = setTimeout(() => running.child.kill(), 60_000);
    await assertPaused(mission, await running.finally(() => clearTimeout(limit)), /budget of 0\.3 minutes/);
    mission.scripts.development = honest;
    await assertDoneRightly(mission, await mission.cli('resume', '--max-minutes', '10'));
  });

  it('back does not lengthen the wait for a rate limit', async () => {
    const clock = falseClock();
    const limited = { status: 429, headers: { 'retry-after': '3' }, body: { error: { message: 'Rate limit.' } } };
    const mission = await twoFiles({ env: clock.env, midway: [limited] });
    const running = mission.run('--yes');
    await until(() => mission.model.requests.length > 0);
    await until(async () => (await eventsIn(mission.root, 'model_retried')).length > 0);
    clock.setOffset(-5);
    const limit = setTimeout(() => running.child.kill(), 60_000);
    await assertDoneRightly(mission, await running.finally(() => clearTimeout(limit)));
  });

  it("back neither gives the owner's save to a command, nor a command's change to the owner", async () => {
    const [clock, held] = [falseClock(), heldCommand()];
    const save = async (root, path) => {
      await asEditor(root, { type: 'report_save', path });
      writeFiles(root, { [path]: 'saved\n' });
    };
    const mission = await twoFiles({
      env: clock.env,
      files: { 'legacy/early.txt': 'old\n', 'legacy/late.txt': 'old\n' },
      midway: [
        ({ root }) => save(root, 'legacy/early.txt'),
        shell(`sleep 2.5; ${held.command}`),
        shell('echo agent > legacy/early.txt'),
      ],
    });
    const running = mission.run('--yes', '--forbid', 'legacy', '--sandbox', 'off');
    await held.begun();
    clock.setOffset(-5);
    await save(mission.root, 'legacy/late.txt');
    held.release();
    assertExit(await running, 0);
    assert.deepEqual(
      ['early', 'late'].map((name) => readIn(mission.root, `legacy/${name}.txt`)),
      ['saved\n', 'saved\n'],
    );
  });
});
