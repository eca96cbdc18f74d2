import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { eventsIn } from '../../support/cli';
import { assertExit, handoff, inTurn, TWO_FILES, write } from '../../support/missions';
import { until } from '../../support/scratch';
import { never } from '../support/scripts';
import { click, command, frontTab, root, setUpHere, shows } from './editor';

const files = () => ['a.txt', 'b.txt'].filter((path) => existsSync(join(root, path)));

describe('commands', () => {
  it('undo and redo once on a running mission, whose runner then exits', async () => {
    const mission = await setUpHere({
      plan: TWO_FILES,
      development: inTurn(write('a.txt', 'a\n'), handoff(), write('b.txt', 'b\n'), handoff(), never),
    });
    const { scripts } = mission;
    scripts.acceptance = inTurn(scripts.acceptance, never);
    const running = mission.run('--yes');
    await until(() => mission.requestsOf('acceptance').length === 2);
    await shows('Running');
    await command('undoSlice', 'slice S2');
    await frontTab(/^Preview: Undo S2/);
    await command('confirmPreview');
    await running;
    assert.deepEqual(files(), ['a.txt']);

    // With two undos standing, a repeated Redo would take back both.
    assertExit(await mission.cli('undo', 'S1', '--yes'), 0);
    const resumed = mission.cli('resume');
    await until(() => mission.requestsOf('development').length === 5);
    await shows('Running');
    await command('redo');
    await frontTab(/^Preview: Redo/);
    await command('confirmPreview');
    await resumed;
    assert.deepEqual(files(), ['a.txt']);
    assert.equal((await eventsIn(root, 'slices_redone')).length, 1);
  });

  it('offer Resume for work that a terminal has queued', async () => {
    const mission = await setUpHere({ plan: TWO_FILES, development: never });
    assertExit(await mission.run(), 3);
    assertExit(await mission.cli('approve'), 0);
    await shows('Ready to resume');
    await click('progress', /^Resume/);
    await shows('Running');
  });
});
