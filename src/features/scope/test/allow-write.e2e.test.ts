import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { allText, assertExit, handoff, inTurn, ONE_FILE, setUp, shell } from '../../../../test/support/missions';
import { scratchFolder, writeFiles } from '../../../../test/support/scratch';
import { needsSandbox } from '../../../../test/support/skips';

describe('a folder outside the repository', () => {
  it('is writable in commands and checks once the owner allows it, which the repository cannot do', async function () {
    await needsSandbox(this);
    const HOME = scratchFolder({ 'sdk/own': '' });
    const work = shell('touch ~/sdk/command && echo ok >out.txt');
    const { root, run, cli, model } = await setUp({
      files: { '.agent/config.yaml': 'allowWrite: [~/sdk]\n' },
      plan: { ...ONE_FILE, contract: '### VAL-1: It says ok\nCheck: `grep -qx ok out.txt && touch ~/sdk/check`\n' },
      env: { HOME },
      development: inTurn(work, work, handoff()),
    });
    const configured = await run('--yes');
    assertExit(configured, 2);
    assert.match(configured.output, /--allow-write/);
    writeFiles(root, { '.agent/config.yaml': '' });
    assertExit(await run('--yes', '--allow-write', '/'), 2);

    assertExit(await run('--yes', '--max-steps', '1'), 1);
    assert.deepEqual(readdirSync(join(HOME, 'sdk')), ['own']);
    assertExit(await cli('resume', '--max-steps', '50', '--allow-write', '~/sdk'), 0);
    assert.match(allText(model.requests[1]), /--allow-write or allowWrite/);
    assert.deepEqual(readdirSync(join(HOME, 'sdk')), ['check', 'command', 'own']);
  });
});
