import assert from 'node:assert/strict';
import { until } from '../../../../../test/support/scratch';
import { memoryIntake, rig } from './rig';

describe('a schedule', () => {
  const { open } = rig();
  // Half a year away, so that no run falls due during the test.
  const cron = `0 3 1 ${((new Date().getUTCMonth() + 6) % 12) + 1} *`;
  const yearly = { name: 'audit', cron, timezone: 'Asia/Shanghai', text: 'Audit it.', catchUp: true };

  async function runOnce(schedule, intake) {
    await (await open({ schedules: [schedule] }, {}, intake)).close();
    return intake;
  }

  async function offForYears() {
    const { cursors, triggers } = await runOnce(yearly, memoryIntake());
    assert.deepEqual(triggers, []);
    return memoryIntake(cursors.set(await until(() => [...cursors.keys()][0]), '2001-01-01T00:00:00.000Z'));
  }

  it('has missed nothing when it is new, and makes up for many missed runs with one', async () => {
    const { triggers, cursors } = await runOnce(yearly, await offForYears());
    assert.deepEqual(
      triggers.map(({ kind, text }) => [kind, text]),
      [['schedule', 'Audit it.']],
    );
    const due = /^schedule:audit\/(.*T19:00:00\.000Z)$/.exec(triggers[0].key)[1];
    assert.ok(Date.now() - Date.parse(due) < 366 * 86400_000);
    assert.deepEqual((await runOnce(yearly, memoryIntake(cursors))).triggers, []);
  });

  it('only tells of a missed run if it is not to catch up', async () => {
    const { triggers, warnings } = await runOnce({ ...yearly, catchUp: false }, await offForYears());
    assert.deepEqual(triggers, []);
    assert.match(warnings.join(), /"audit" missed its run/);
  });

  it('is refused if its time is wrong or never comes', async () => {
    for (const cron of ['61 * * * *', '0 0 30 2 *']) {
      await assert.rejects(runOnce({ ...yearly, cron }), /UserError: The schedule "audit" cannot run/);
    }
  });
});
