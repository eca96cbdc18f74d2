import assert from 'node:assert/strict';
import { join } from 'node:path';
import { eventsIn, readIn, statusIn } from '../support/cli';
import { allText, setUp } from '../support/missions';
import { scratchFolder, until, writeFiles } from '../support/scratch';
import { modelsOf, openExample } from './support/example';
import { plansOneFile } from './support/scripts';
import { describeInBrowser, openWindow } from './support/window';

const MCP_SERVER = join(__dirname, '../support/mcp-server.js');

describeInBrowser('the first run', () => {
  it('goes from an empty window to the example, and then to a mission of chosen scope, budget and servers', async () => {
    const window = await openWindow();
    await window.command('Longhaul: Start Mission');
    await window.notification('none is open').getByRole('button', { name: 'Open Folder' }).waitFor();
    assert.equal(await window.statusBar.count(), 0);
    await window.command('Longhaul: Show Progress');
    await window.view('Progress').getByRole('button', { name: 'Try the Example Mission' }).waitFor();
    await window.screenshot('welcome without a folder');
    const root = await openExample(window);

    await window.notification(/Scripted example: .*The plan waits/).waitFor();
    await window.screenshot('example plan');
    assert.equal(modelsOf(root).length, 1);
    await window.reload();
    await window.press('The plan waits', 'Approve Plan');
    await window.row('Progress', 'Approve Slice').waitFor();
    assert.equal((await eventsIn(root, 'runner_started')).length, 1);
    await window.command('Longhaul: Stop Mission');
    await window.shows('Stopped');
    await until(() => modelsOf(root).length === 0, 'the scripted model to end');
    const example = (await statusIn(root)).id;

    const goal = '写一个 out.txt，内容是 ok';
    const mission = await setUp({
      root,
      master: plansOneFile(),
    });
    const docs = { command: process.execPath, args: [MCP_SERVER, join(scratchFolder(), 'pids')] };
    writeFiles(root, { '.vscode/mcp.json': { servers: { docs } } });
    const summary = async (row) => {
      await window.prompt('Ready to Start');
      await window.pick(row);
    };
    const back = () => window.page.locator('.quick-input-left-action-bar .action-label').click();
    await window.command('Longhaul: Start Mission');
    await window.type('Start a Mission in', goal);
    await summary('Must not change');
    await window.prompt('What Must Not Change');
    await window.pick('legacy/');
    await window.screenshot('scope');
    await window.type('What Must Not Change', 'payments');
    await summary('Budget');
    await window.pick('Working time');
    await window.type('Budget: Working time', 'soon');
    await window.page.locator('.quick-input-message.error, .quick-input-box .error').first().waitFor();
    await window.input.fill('1.5h');
    await window.input.press('Escape');

    await window.command('Longhaul: Start Mission');
    await (await window.prompt('Start a Mission in')).press('Enter');
    await summary('MCP servers');
    await window.prompt('MCP Servers');
    await window.pick('docs');
    await window.input.press('Enter');
    const consent = window.page.locator('.monaco-dialog-box', { hasText: 'mcp-server.js' });
    await consent.waitFor();
    await window.screenshot('consent');
    await consent.locator('.monaco-button:focus', { hasText: 'Leave It Out' }).waitFor();
    await consent.getByRole('button', { name: 'Use This Server' }).click();
    await summary('Waits for you');
    await window.pick('at the plan only');
    await window.prompt('Ready to Start');
    await window.screenshot('summary');
    await back();
    assert.equal(await (await window.prompt('Start a Mission in')).inputValue(), goal);
    await window.input.press('Enter');
    await window.confirmStart();
    // The example has left no model set up.
    await window.press('No model is set up', 'Set Up Model');
    await window.fillInModel(mission.model);
    await window.clearNotifications();

    await window.command('Longhaul: Start Mission');
    await window.pick('template');
    await window.pick('Migration');
    await window.editor.getByText('写一个').waitFor();
    const lens = window.page.locator('.codelens-decoration a', { hasText: 'Start a mission with this goal' });
    await lens.click();
    await window.notification('still has the blank ‹from what to what').waitFor();
    await window.screenshot('template');
    for (const words of ['从无到有', '别的文件不变', 'grep ok out.txt']) {
      await window.page.keyboard.insertText(words);
      await window.page.keyboard.press('Tab');
    }
    await lens.click();
    await window.confirmStart();
    await window.notification(/写一个.*docs, from \.vscode\/mcp\.json: 6 tools, about \d+ tokens/).waitFor();
    await window.screenshot('servers');
    const [{ id, options, plan }] = await eventsIn(root, 'mission_started');
    assert.notEqual(id, example);
    assert.deepEqual(plan.goal.scope, { allow: [], forbid: ['legacy/', 'src/payments/'] });
    assert.deepEqual([options.maxMinutes, options.provisional, options.yes], [90, true, false]);
    assert.match(readIn(root, '.agent/missions', id, 'PLAN.md'), /写一个[^]*6 tools, about \d+ tokens/);
    assert.match(allText(mission.model.requests[0]), /写一个 out\.txt，内容是 ok[^]*别的文件不变/);
    assert.match(mission.model.requests[0].system, /in the language of the goal/);
  });
});
