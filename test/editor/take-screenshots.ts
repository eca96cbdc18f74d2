import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { copyShopfront } from '../../examples/shopfront-mission/scratch';
import { eventsIn, longhaul, statusIn } from '../support/cli';
import { scratchFolder, until } from '../support/scratch';
import { DashboardPage } from './support/dashboard';
import { modelsOf, openExample } from './support/example';
import { PROJECT } from './support/programs';
import { describeInBrowser, openWindow } from './support/window';

/** A palette makes the file a third of the size, which keeps the VSIX under 4 MB. */
async function take(window, name, part = window.page) {
  const path = join(PROJECT, 'media/screenshots', `${name}.png`);
  await window.page.mouse.move(0, 0);
  await window.page.locator('.part.statusbar').blur();
  await part.screenshot({ path, animations: 'disabled' });
  execFileSync('pngquant', ['--force', '--strip', '--nofs', '--output', path, path]);
}

/** Not for the README: these go to `test/editor/screenshots/`, for whoever changes the page to look at. */
async function takeInEveryLook(window) {
  const { page } = window;
  const takeAt = async (width, height, name) => {
    await page.setViewportSize({ width, height });
    await page.mouse.move(0, 0);
    // The page lays itself out anew, and tells nobody when it has.
    await page.waitForTimeout(2000);
    await page.screenshot({ path: join(PROJECT, 'test/editor/screenshots', `dashboard-${name}.png`) });
  };
  await takeAt(1440, 1500, 'whole');
  await takeAt(760, 2000, 'narrow');
  await page.emulateMedia({ colorScheme: 'light' });
  await page.locator('.monaco-workbench.vs').waitFor();
  await takeAt(1440, 1500, 'light');
  await page.emulateMedia({ colorScheme: 'dark', forcedColors: 'active' });
  await page.locator('.monaco-workbench.hc-black').waitFor();
  await takeAt(1440, 1500, 'high-contrast');
  await page.emulateMedia({ forcedColors: 'none' });
  await page.locator('.monaco-workbench.vs-dark').waitFor();
  await page.setViewportSize({ width: 1440, height: 900 });
}

async function takeProof(window, dashboard) {
  await window.page.setViewportSize({ width: 1300, height: 2600 });
  const contract = dashboard.region('Contract');
  await contract
    .getByRole('button', { name: /red-green/ })
    .first()
    .click();
  await contract.locator('figure').nth(1).waitFor();
  await take(window, 'proof', contract);
  await window.page.setViewportSize({ width: 1440, height: 900 });
}

describeInBrowser('the screenshots of the README and the walkthrough', () => {
  it('show Try the Example Mission, run to its end', async () => {
    const window = await openWindow();
    const { page } = window;
    const takeWindow = async (name) => {
      await window.clearNotifications();
      await take(window, name);
    };
    await page.setViewportSize({ width: 1440, height: 600 });
    const root = await openExample(window);

    await new DashboardPage(window).button('What needs you', 'Approve Plan').waitFor({ timeout: 180_000 });
    await window.screenshot('example plan');
    await window.press('The plan waits', 'Approve Plan');
    await window.press('waits for your review', 'Review Slice');
    await page.locator('.multiDiffEditor .line-insert').first().waitFor();
    await window.row('Progress', 'Approve Slice').waitFor();
    await takeWindow('slice');
    await page.setViewportSize({ width: 1440, height: 900 });
    await window.command('View: Close All Editors');
    await window.row('Progress', 'Approve Slice').click();

    // The fence is shown only until the mission is done.
    await until(async () => (await statusIn(root)).violations.length > 0, 'the forbidden edit', 600);
    await longhaul(root, ['pause']);
    await window.shows('Paused');
    await window.openFile('gateway.js');
    await page.locator('.codelens-decoration', { hasText: 'Forbidden' }).waitFor();
    await window.command('View: New Editor Group to the Right');
    await window.view('Progress').locator('.monaco-list').press('End');
    await window.row('Progress', /gateway\.js\s*refused/).click();
    await page.locator('.editor-group-container.active .view-lines', { hasText: '@@' }).waitFor();
    await window.command('View: Focus Problems (Errors, Warnings, Infos)');
    await page.locator('.markers-panel').getByText('It was refused').waitFor();
    await takeWindow('fence');
    await window.command('View: Toggle Panel Visibility');
    await window.command('View: Close All Editor Groups');
    await window.view('Progress').locator('.monaco-list').press('Home');

    await window.row('Progress', 'Resume').click();
    await until(async () => (await statusIn(root)).status === 'done', 'the mission to be done', 600);
    await window.shows('Done');
    const dashboard = new DashboardPage(window);
    await dashboard.open();
    await dashboard.body.getByText('the gate passed').first().waitFor();
    await takeWindow('dashboard');
    await takeInEveryLook(window);
    await takeProof(window, dashboard);
    assert.equal((await eventsIn(root, 'runner_started')).length, 2);
    await until(() => modelsOf(root).length === 0, 'the scripted model to end');

    await window.command('View: Close All Editors');
    await window.command('Longhaul: Open Report');
    await window.preview.getByText('What changed').first().waitFor();
    await takeWindow('report');
  });

  it('show the prompts before a mission', async () => {
    const window = await openWindow(copyShopfront(scratchFolder()), []);
    const takePrompt = async (title, name) => {
      await window.prompt(title);
      await take(window, name, window.page.locator('.quick-input-widget'));
      await window.page.keyboard.press('Escape');
    };
    await window.command('Longhaul: Set Up Model');
    await takePrompt('Set Up Model', 'model');
    await window.command('Longhaul: Start Mission');
    await window.type('Start a Mission in', 'Let a customer cancel an order until it ships');
    await window.prompt('Ready to Start');
    await window.pick('Must not change');
    await window.type('What Must Not Change', 'payments');
    await takePrompt('Ready to Start', 'start');
  });
});
