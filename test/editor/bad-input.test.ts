import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { startScriptedModel } from '../../examples/scripted-model/server';
import { eventsIn, statusIn } from '../support/cli';
import { allText, setUp } from '../support/missions';
import { scratchFolder, scratchRepository, until } from '../support/scratch';
import { never, plansOneFile } from './support/scripts';
import { describeInBrowser, openWindow } from './support/window';

describeInBrowser('bad input', () => {
  it('keeps the goal through no git, no model, no commits, a refused connection and a wrong key', async () => {
    const goal = 'Write out.txt, and nothing else';
    const mission = await setUp({ root: scratchFolder(), master: plansOneFile() });
    const gone = await startScriptedModel(never);
    const window = await openWindow(mission.root);

    await window.command('Longhaul: Start Mission');
    await window.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Run git init' }).click();
    await window.type('Start a Mission in', goal);
    await window.confirmStart();
    await window.press('No model is set up', 'Set Up Model');
    await window.fillInModel(gone);
    await gone.close();

    await window.press('will use scripted', 'Start Mission');
    assert.equal(await (await window.prompt('Start a Mission in')).inputValue(), goal);
    await window.input.press('Enter');
    await window.confirmStart();
    await window.notification('no commits yet').waitFor();
    await window.notification(new RegExp(`Paused: .*${new URL(gone.baseUrl).host}`)).waitFor();
    await window.screenshot('refused');

    await window.press('Paused: ', 'Set Up Model');
    await window.choose(': Provider', 'Another endpoint');
    await window.type('Endpoint', 'localhost:11434');
    await window.page.locator('.quick-input-message', { hasText: 'is not an http or https address' }).waitFor();
    await window.type('Endpoint', gone.baseUrl);
    await window.type('API Key', 'a-key-for-the-first');
    await window.decide('No model service answers', 'Change Address');
    await window.type('Endpoint', mission.model.baseUrl);
    assert.equal(await (await window.prompt('API Key')).inputValue(), '', "another endpoint's key is not offered");
    await window.type('API Key', 'a-wrong-key');
    await window.decide('did not accept the API key', "Type a Model's Name");
    await window.type(': Model', 'scripted');
    await window.decide('did not accept the API key', 'Use It Anyway');
    await window.press('will use scripted', 'Resume');
    await window.press('did not accept the API key', 'Set Up Model');
    await window.fillInModel(mission.model);
    await window.press('will use scripted', 'Resume');

    await window.shows('Needs you');
    assert.ok(allText(mission.model.requests[0]).includes(goal));
    assert.equal((await eventsIn(mission.root, 'mission_paused')).length, 2);
  });

  it('keeps a mission in the folder chosen for it, refuses a second runner there, and raises a spent budget', async () => {
    const other = scratchRepository();
    const mission = await setUp({
      files: { '.agent/config.yaml': 'budgets: {steps: 2}\n', 'only.txt': '' },
      master: plansOneFile(),
    });
    const workspace = scratchFolder({ 'two.code-workspace': { folders: [{ path: other }, { path: mission.root }] } });
    const window = await openWindow(join(workspace, 'two.code-workspace'), [mission.root]);
    const startThere = async () => {
      await window.command('Longhaul: Start Mission');
      await window.pick(basename(mission.root));
    };
    await window.setUpModel(mission.model);
    await startThere();
    await window.type('Start a Mission in', 'Write out.txt');
    await window.confirmStart();

    await window.press('budget of 2 steps is spent', 'Raise Budget and Resume…');
    await window.type('Raise the Budget', '50');
    await window.shows('Needs you');
    await window.clearNotifications();
    const { id, runnerPid } = await statusIn(mission.root);

    await window.openFile('only.txt');
    await window.command("Longhaul: Add to the Mission's Allowed Paths");
    const narrowing = window.page.locator('.monaco-dialog-box', { hasText: 'Allow only only.txt?' });
    await narrowing.getByRole('button', { name: 'Allow Only This' }).click();
    await window.notification('Allowed only.txt').waitFor();

    await startThere();
    await window.notification('is already running').getByRole('button', { name: 'Start in a Worktree' }).waitFor();
    await window.press('is already running in this folder', 'Show Progress');
    await window.command('Longhaul: Switch Mission');
    await window.pick(id);
    await window.command('Longhaul: Stop Mission');
    await window.shows('Stopped');
    await until(async () => (await statusIn(mission.root)).runnerPid !== runnerPid);
    assert.equal((await statusIn(mission.root)).id, id);
    assert.ok(!existsSync(join(other, '.agent')));
  });
});
