import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { eventsIn, statusIn } from '../support/cli';
import { assertExit, handoff, inTurn, ONE_FILE, setUp, TWO_FILES, write } from '../support/missions';
import { until } from '../support/scratch';
import { describeInBrowser, openWindow } from './support/window';

const lens = (window, text) => window.page.locator('.codelens-decoration a', { hasText: text }).first();

async function rowAction(window, goal, action) {
  const row = window.row('Missions', goal);
  await row.hover();
  await row.getByRole('button', { name: action }).click();
}

/** A mission that is done in a worktree, and one whose plan waits. */
async function twoWindows() {
  const earlier = await setUp({ plan: ONE_FILE, development: inTurn(write('out.txt', 'ok\n'), handoff()) });
  const { root } = earlier;
  assertExit(await earlier.cli('run', 'Write the receipt file', ...earlier.planFlags, '--yes', '--worktree'), 0);
  const { worktree } = await statusIn(root);
  const mission = await setUp({ root, plan: TWO_FILES, development: inTurn(write('a.txt', 'a\n'), handoff()) });
  assertExit(await mission.cli('run', 'Add the two price lists', ...mission.planFlags, '--detach'), 0);

  const [one, two] = [await openWindow(root), await openWindow(root)];
  for (const window of [one, two]) {
    await window.page.bringToFront();
    await window.shows('Needs you');
    await window.command('Longhaul: Show Progress');
  }
  return { root, worktree, one, two };
}

describeInBrowser('two windows on one folder', () => {
  it('agree on an answer', async function () {
    this.timeout(900_000);
    const { root, one, two } = await twoWindows();
    await one.page.bringToFront();
    await one.clearNotifications();
    await one.command('Longhaul: Edit Plan');
    await one.pick('Features');
    await lens(one, 'Approve plan').waitFor();
    await one.editor.getByText('VAL-A').dblclick();
    await one.page.keyboard.press('End');
    await one.page.keyboard.type(', "VAL-C", /* mine */');
    await one.page.keyboard.press('Escape');
    await lens(one, 'Problems to fix').click();
    await one.page.locator('.markers-panel', { hasText: 'VAL-C' }).waitFor();
    await one.editor.getByText('milestone').first().hover();
    await one.page.locator('.monaco-hover', { hasText: 'validated with' }).waitFor();
    await one.screenshot('plan problems');
    assert.equal(await one.page.locator('.markers-panel .marker-message').count(), 1);
    await one.editor.click();
    await one.command('File: Revert File');
    await one.command('Longhaul: Edit Plan');
    await one.pick('Contract');
    await lens(one, 'Run check').click();
    await lens(one, 'Your run failed').waitFor();
    await one.screenshot('plan lenses');

    await two.page.bringToFront();
    await two.row('Progress', 'Send Back').click();
    await two.prompt('Send the Plan Back');
    await one.page.bringToFront();
    await lens(one, 'Approve plan').click();
    await two.page.bringToFront();
    await two.row('Progress', 'Approve Plan').waitFor({ state: 'hidden' });
    await two.type('Send the Plan Back', 'Too late');
    await two.notification('answered already').locator('.codicon-info').waitFor();
    await two.screenshot('second answer');
    assert.deepEqual(await eventsIn(root, 'plan_rejected'), []);
    await two.press('was not sent', 'Send My Text as a Message');
    await until(async () => (await eventsIn(root, 'message_sent'))[0]?.text === 'Too late');
  });

  it('agree on which missions there are', async function () {
    this.timeout(900_000);
    const { root, worktree, one, two } = await twoWindows();
    await one.page.bringToFront();
    await rowAction(one, 'Add the two', 'Delete Mission');
    await one.press('is running', 'Stop Mission');
    await until(async () => (await statusIn(root)).runnerPid === null);
    await one.command('Longhaul: Switch Mission');
    await one.prompt('Switch Mission');
    await one.screenshot('switch mission');
    await one.pick('Write the receipt');
    await one.shows('Done');
    // Unlike the browser's reload, this one stores the window's state first.
    await Promise.all([one.page.waitForEvent('load'), one.command('Developer: Reload Window')]);
    await one.ready();
    await one.shows('Done');

    await two.page.bringToFront();
    await two.shows('Stopped');
    await rowAction(two, 'Write the receipt', 'Delete Mission');
    const dialog = two.page.locator('.monaco-dialog-box');
    await dialog.waitFor();
    await two.screenshot('delete mission');
    await dialog.getByRole('button', { name: 'Discard Work Too' }).click();
    await dialog.getByRole('button', { name: 'Delete and Discard the Work' }).click();
    await one.page.bringToFront();
    await one.shows('Stopped');
    await one.view('Missions').waitFor({ state: 'hidden' });
    assert.ok(!existsSync(worktree));

    await one.command('Longhaul: Archive Mission');
    await one.pick('Add the two');
    await two.page.bringToFront();
    await two.statusBar.waitFor({ state: 'hidden' });
    await two.row('Missions', 'Archived').click();
    await two.row('Missions', 'Add the two').waitFor();
    await two.screenshot('archived mission');
    await rowAction(two, 'Add the two', 'Bring Mission Back');
    await two.shows('Stopped');
    await one.page.bringToFront();
    await one.shows('Stopped');
  });
});
