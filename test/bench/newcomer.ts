import assert from 'node:assert/strict';
import { loadavg } from 'node:os';
import { codeServer } from '../editor/support/code-server';
import { DashboardPage } from '../editor/support/dashboard';
import { plansOneFile } from '../editor/support/scripts';
import { describeInBrowser, openWindow } from '../editor/support/window';
import { handoff, inTurn, setUp, write } from '../support/missions';
import { until } from '../support/scratch';

const GOAL_SECONDS = 180;

/** Nothing here reads or thinks, so the times are what the product and the editor add to a person's own. */
describeInBrowser('a newcomer', () => {
  let installing;

  before(async () => {
    const start = Date.now();
    await codeServer();
    installing = Date.now() - start;
    console.log(`      installing the VSIX, and starting the editor and a browser: ${Math.round(installing / 1000)} s`);
  });

  function stopwatch() {
    const start = Date.now() - installing;
    return (what) => {
      const seconds = Math.round((Date.now() - start) / 1000);
      console.log(`      ${seconds} s: ${what} (load ${loadavg()[0].toFixed(1)})`);
      return seconds;
    };
  }

  async function welcome(window, button) {
    await window.page.locator('.activitybar [aria-label^="Longhaul"]').first().click();
    await window.view('Progress').getByRole('button', { name: button }).click();
  }

  it('sees the example at work within three minutes of installing', async () => {
    const lap = stopwatch();
    const window = await openWindow();
    await welcome(window, 'Try the Example Mission');
    lap('pressed Try the Example Mission');
    window.roots.push(await until(() => new URL(window.page.url()).searchParams.get('folder'), 'the copy to open'));
    const dashboard = new DashboardPage(window);
    const approval = dashboard.button('What needs you', 'Approve Plan');
    await approval.waitFor({ timeout: 180_000 });
    lap('the plan is there');
    await window.screenshot('newcomer plan');
    await approval.click();
    await dashboard.button('What needs you', 'Approve Slice').click({ timeout: 180_000 });
    const seconds = lap('approved the first slice');
    await dashboard.region('Result').waitFor({ timeout: 480_000 });
    lap('done');
    assert.ok(seconds < GOAL_SECONDS);
  });

  it('has a small mission of their own done within three minutes of installing', async () => {
    const mission = await setUp({ master: plansOneFile(), development: inTurn(write('out.txt', 'ok\n'), handoff()) });
    const lap = stopwatch();
    const window = await openWindow(mission.root);
    await welcome(window, 'Set Up Model');
    await window.fillInModel(mission.model);
    lap('the model is set up');
    await window.press('will use scripted', 'Start Mission');
    await window.type('Start a Mission in', 'Write out.txt');
    await window.confirmStart();
    await window.shows('Needs you');
    lap('the plan is there');
    await window.screenshot('newcomer own plan');
    await window.approveUntilDone();
    assert.ok(lap('done') < GOAL_SECONDS);
  });
});
