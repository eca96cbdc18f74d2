import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { startScriptedModel } from '../../examples/scripted-model/server';
import { environmentFor, longhaul } from '../support/cli';
import { assertExit, handoff, inTurn, ONE_FILE, setUp, shell, write } from '../support/missions';
import { gateFor, routes } from '../support/router';
import { until } from '../support/scratch';
import { DashboardPage } from './support/dashboard';
import { describeInBrowser, openWindow } from './support/window';

describeInBrowser('a window with several missions and a router', () => {
  let mission, notFound;
  afterEach(async () => {
    await mission?.cli('serve', '--stop');
    await notFound?.close();
  });

  it('ties each button to its mission, says what waits and why, and tells each outcome once', async () => {
    const writesFile = () => inTurn(write('out.txt', 'ok\n'), handoff());
    mission = await setUp({
      files: { '.agent/config.yaml': { keepAwake: false, triggers: { inbox: true } } },
      plan: ONE_FILE,
      development: writesFile(),
      master: routes(() => ({ action: 'answer', text: 'One is done.\n\nTwo are not.' })),
    });
    const { cli, scripts } = mission;
    const start = (goal, ...flags) => cli('run', goal, ...mission.planFlags, '--yes', ...flags);
    const listed = async (title) =>
      JSON.parse((await cli('list', '--json')).stdout).find((each) => each.title === title);
    assertExit(await start('Oldest'), 0);
    rmSync(join(mission.root, 'out.txt'));
    const window = await openWindow(mission.root);
    const { page } = window;
    await window.notification(/Oldest.*Done/).waitFor();

    // A service that lists its models, and answers a bare 404 for one that it lacks.
    notFound = await startScriptedModel(() => ({ status: 404, body: 'Not Found' }));
    await window.command('Longhaul: Set Up Model');
    await window.choose(': Provider', 'Another endpoint');
    await window.type(': Endpoint', notFound.baseUrl);
    await window.type(': API Key', '');
    await window.choose(': Model', 'misspelt');
    await window.decide('does not serve misspelt.', 'Cancel');
    await window.setUpModel(mission.model);
    await window.clearNotifications();

    scripts.development = () => shell('true');
    assertExit(await start('Alpha', '--max-steps', '1'), 1);
    await window.notification(/Alpha.*budget of 1 step is spent/).waitFor();
    assertExit(await start('Beta', '--max-steps', '1'), 1);
    await window.notification(/Beta.*budget of 1 step is spent/).waitFor();
    await page.locator('.activitybar [aria-label^="Longhaul"]').first().click();
    await window.view('Missions').getByText('1 more waiting for you').waitFor();
    await window.screenshot('two paused missions');
    assert.doesNotMatch(await page.locator('.monaco-workbench').innerText(), /--max-steps|--yes/);

    // The window shows Beta, and Alpha's button is pressed. Its model then fails once, and hangs.
    const hanging = gateFor(writesFile());
    scripts.development = inTurn({ status: 503, body: 'Overloaded' }, hanging);
    const notifications = page.locator('.notifications-center .notification-list-item');
    const pressInCenter = async (text, name) => {
      await window.command('Notifications: Show Notifications');
      await notifications.filter({ hasText: text }).getByRole('button', { name, exact: true }).click();
    };
    await pressInCenter('Alpha', 'Raise Budget and Resume…');
    await window.type('Raise the Budget', '1k');
    await until(async () => (await listed('Alpha')).status === 'running', 'Alpha to run');
    assert.equal((await listed('Beta')).status, 'paused');
    await window.clearNotifications();
    const dashboard = new DashboardPage(window);
    await dashboard.open();
    const tile = (name) => dashboard.region('At a glance').locator('.tile', { hasText: name });
    await tile('Course').getByText('Held up').waitFor();
    await window.row('Progress', /Development.*thinking/).waitFor();
    const time = () => tile('Time at work').locator('.value').innerText();
    for (let ticks = 0; ticks < 2; ticks++) {
      const before = await time();
      await until(async () => (await time()) !== before, 'the time at work to go on');
    }
    await window.screenshot('outage');
    assert.match(await tile('Course').innerText(), /Held up[^]*Overloaded/);
    hanging.open();
    await window.notification(/Alpha.*Done/).waitFor();
    await window.clearNotifications();

    for (const title of ['Oldest', 'Beta', 'Alpha', 'Beta', 'Alpha', 'Oldest'])
      await window.row('Missions', title).dispatchEvent('click');
    await window.row('Missions', '→ Oldest').waitFor();
    await window.row('Progress', 'Oldest').waitFor();
    await window.row('Missions', 'Beta').click();
    await window.shows('Paused');
    await window.command('Notifications: Show Notifications');
    await page.locator('.notifications-center').waitFor();
    assert.deepEqual(await notifications.allInnerTexts(), []);
    await page.keyboard.press('Escape');

    const { id } = await listed('Beta');
    scripts.questions = () => ({ text: 'I do not know.' });
    assertExit(await cli('compact', id, '--now'), 0);
    assertExit(await cli('resume', id, '--max-steps', '0.1k'), 1);
    await window.notification(/Beta.*Blocked/).waitFor();
    await window.screenshot('stronger model');
    await window.press(/Beta.*Blocked/, 'Choose a Stronger Model…');
    await window.type('Reassign Development', 'stronger');
    await window.press('stronger takes over', 'Resume');
    await until(() => mission.model.requests.some(({ model }) => model === 'stronger'), 'the new model to be asked');
    await cli('stop', id);
    await window.shows('Stopped');
    await window.clearNotifications();

    const wrongKey = { ...environmentFor(mission.model), OPENAI_API_KEY: 'a-wrong-key' };
    assertExit(await longhaul(mission.root, ['serve', '--detach'], wrongKey), 0);
    await window.command('Longhaul: Write to Inbox');
    await window.type('Write to Inbox', 'How far are they?');
    await window.press(/Inbox waits.*did not accept the API key/, 'Set Up Model');
    await window.fillInModel(mission.model);
    await window.press('Inbox: One is done.', 'Read in Full');
    await window.editor.getByText('Two are not.').waitFor();
    await window.screenshot('inbox answer');
    const lines = await window.editor.locator('.view-line').allInnerTexts();
    assert.deepEqual(lines.map((line) => line.replace(/\s+/g, ' ').trim()).filter(Boolean), [
      'Reply from Longhaul',
      'One is done.',
      'Two are not.',
    ]);
  });
});
