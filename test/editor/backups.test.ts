import assert from 'node:assert/strict';
import { readIn } from '../support/cli';
import { assertExit, handoff, inTurn, ONE_FILE, setUp, shell, write } from '../support/missions';
import { until, writeFiles } from '../support/scratch';
import { describeInBrowser, openWindow } from './support/window';

describeInBrowser('undo and backups', () => {
  it("names a binary file in an undo's preview, and restores an ignored file that a command replaced", async () => {
    const mission = await setUp({
      files: { '.gitignore': '*.cfg\n' },
      plan: ONE_FILE,
      development: inTurn(
        shell("printf 'a\\0b' > logo.png; echo agent > local.cfg"),
        write('out.txt', 'ok\n'),
        handoff(),
      ),
    });
    writeFiles(mission.root, { 'local.cfg': 'mine\n' });
    assertExit(await mission.run('--yes'), 0);
    const window = await openWindow(mission.root);
    await window.shows('Done');

    await window.command('Longhaul: Undo Slice');
    await window.notification('Binary files change too, which the diff may not show: logo.png').waitFor();
    await window.screenshot('undo with a binary file');
    await window.press('Undoing S1 changes 2 files', 'Undo S1');
    await window.notification(/is not undone: B1 \(local.cfg\)/).waitFor();

    await window.command('Longhaul: Restore a File from a Backup');
    await window.prompt('Restore a File from a Backup');
    await window.screenshot('backups');
    await window.pick('local.cfg');
    await window.notification('Restoring local.cfg (B1)').waitFor();
    await window.screenshot('restore');
    await window.press('Restoring local.cfg (B1)', 'Restore');
    await until(() => readIn(mission.root, 'local.cfg') === 'mine\n');
    await window.notification('What was there is kept: local.cfg as B2').waitFor();
    assert.doesNotMatch(await window.notification('What was there is kept').innerText(), /longhaul restore/);
  });
});
