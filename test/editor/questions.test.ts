import assert from 'node:assert/strict';
import { RAISES, ratesMission, RESTORES_POST, WRITES_NOTE } from '../support/changed-tests';
import { eventsIn } from '../support/cli';
import { assertExit, handoff, setUp } from '../support/missions';
import { DashboardPage } from './support/dashboard';
import { describeInBrowser, openWindow } from './support/window';

describeInBrowser('changed tests that wait for the owner', () => {
  it("are shown with Development's reason and their diffs, and are answered one by one", async () => {
    const mission = await setUp(
      ratesMission(...RAISES, ...WRITES_NOTE, handoff('Post must rise.'), ...RESTORES_POST, handoff()),
    );
    assertExit(await mission.run('--yes'), 3);
    const window = await openWindow(mission.root);
    await window.setUpModel(mission.model);
    await window.command('Longhaul: Show Progress');
    await window.row('Progress', 'Show Changes').click();
    await window.page.locator('.multiDiffEditor').getByText('post.test.js').first().waitFor();

    await window.row('Progress', 'Accept Some').click();
    await window.page.locator('.quick-input-list .monaco-list-row', { hasText: 'tax on food' }).click();
    await window.screenshot('accept some');
    await window.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await window.type('Reject', 'Post stays.');
    await window.row('Events', 'Accepted item 2').waitFor();

    const dashboard = new DashboardPage(window);
    await dashboard.open();
    const item = dashboard.region('What needs you').getByRole('listitem');
    await item.getByText('Development said: Post must rise.').waitFor();
    await item.locator('.added', { hasText: 'rates.post, 4' }).waitFor();
    await window.screenshot('items');
    await dashboard.button('What needs you', 'Send Back').click();
    await window.type('Reject', 'It really stays.');
    await window.notification('the gate passed').waitFor();
    assert.deepEqual(
      (await eventsIn(mission.root, 'objections_answered')).map(({ items }) => items),
      [
        { accepted: [2], refused: [1] },
        { accepted: [], refused: [1] },
      ],
    );
  });
});
