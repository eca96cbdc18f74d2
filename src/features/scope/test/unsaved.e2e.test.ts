import assert from 'node:assert/strict';
import { eventsIn, statusIn } from '../../../../test/support/cli';
import { assertExit, handoff, inTurn, ONE_FILE, setUp, shell, write } from '../../../../test/support/missions';
import { asEditor, heldCommand } from '../../../../test/support/owner';
import { until } from '../../../../test/support/scratch';

describe('unsaved edits', () => {
  it('is named in the status while it holds up a command or a file tool, and no longer', async () => {
    const [first, second] = [heldCommand(), heldCommand()];
    const mission = await setUp({
      files: { 'out.txt': 'old\n', 'lib/a.txt': 'a\n', 'idle.txt': '' },
      plan: ONE_FILE,
      development: inTurn(
        shell(first.command),
        shell('sed -i s/a/b/ lib/a.txt'),
        write('out.txt', 'ok\n'),
        shell(second.command),
        handoff(),
      ),
    });
    const report = (...paths: string[]) => asEditor(mission.root, { type: 'report_unsaved', window: 'w', paths });
    const run = mission.run('--yes');
    await first.begun();
    await report('idle.txt', 'out.txt', 'lib/a.txt');
    first.release();
    await until(async () => (await eventsIn(mission.root, 'saves_awaited')).length === 2);
    assert.match((await mission.cli('status')).stdout, /cannot change lib\/a\.txt, out\.txt until you save/);
    await report('idle.txt');
    await second.begun();
    assert.equal((await statusIn(mission.root)).reason, undefined);
    second.release();
    assertExit(await run, 0);
  });
});
