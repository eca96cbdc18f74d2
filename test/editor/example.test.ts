import assert from 'node:assert/strict';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startScriptedModel } from '../../examples/scripted-model/server';
import { copyShopfront } from '../../examples/shopfront-mission/scratch';
import { shopfrontScript } from '../../examples/shopfront-mission/script';
import { eventsIn, KEY, statusIn } from '../support/cli';
import { allText, roleOf } from '../support/missions';
import { git, until, writeFiles } from '../support/scratch';
import { DashboardPage } from './support/dashboard';
import { heldBack } from './support/scripts';
import { describeInBrowser, openWindow } from './support/window';

const HOSTILE =
  '<img id="planted" src="planted.png" onerror="document.body.remove()"><script>document.body.remove()</script> ' +
  '[Quit](command:workbench.action.closeWindow) $(bug)';

describeInBrowser('the example mission', () => {
  let root, model, middle;

  beforeEach(async () => {
    middle = heldBack();
    root = copyShopfront();
    writeFiles(root, {
      '.agent/config.yaml':
        'prices: {scripted: {input: 3, cached: 0.3, output: 15}}\nbudgets: {cost: 1}\ncompaction: {tokens: 4500}\n' +
        // Taking changes back would record events while Development is held, when the test expects none.
        'gate: {hunkShare: 0}\n',
    });
    const script = async (request) => {
      const isThirdSlice = roleOf(request) === 'development' && slicesSeen(request) >= 3;
      if (isThirdSlice) await middle.reply();
      const reply = shopfrontScript(request);
      const isFirstHandoff = reply.calls?.[0]?.args.summary?.startsWith('Read receipts');
      return isFirstHandoff ? { text: HOSTILE, calls: [{ name: 'handoff', args: { summary: HOSTILE } }] } : reply;
    };
    const assignments = new Set();
    const slicesSeen = (request) =>
      assignments.add(
        allText(request)
          .match(/# Assignment: \S+/g)
          ?.at(-1),
      ).size;
    model = await startScriptedModel(script, { apiKey: KEY });
  });

  afterEach(async () => {
    await model.close();
    rmSync(root, { recursive: true, force: true, maxRetries: 3 });
  });

  it('reaches done from the palette, with a reload in the middle', async () => {
    const window = await openWindow(root);
    await window.setUpModel(model);
    await window.clearNotifications();
    await window.openFile('GOAL.md');
    await window.command('Longhaul: Start Mission');
    await window.prompt('Start a Mission in');
    await window.screenshot('start');
    await window.pick('Use the open file');
    await window.confirmStart();

    await window.press('The plan waits', 'Read Plan');
    await window.preview.getByText('Commands that it will run').waitFor();
    await window.screenshot('plan');
    await window.command('Longhaul: Approve Plan');
    await window.row('Progress', 'Read Plan').waitFor({ state: 'hidden' });
    const dashboard = new DashboardPage(window);
    await answerInDashboard(dashboard);
    await until(() => middle.isAsked, 'the third slice', 240);
    await until(async () => (await eventsIn(root, 'slice_inspected')).length === 2, "the second slice's review");
    await window.row('Progress', /Development\s*thinking/).waitFor();
    await window.screenshot('running');
    const box = dashboard.body.getByRole('textbox', { name: 'Message to the agents' });
    await box.fill('Keep the export names.');
    await box.press('Control+Enter');
    await window.row('Events', 'Said: Keep the export names.').waitFor();
    await until(async () => (await box.inputValue()) === '', 'the box to be emptied');
    await dashboard.button('Since you last looked', 'Mark as seen').click();
    await dashboard.body.getByText('Nothing new has happened.').waitFor();

    const { runnerPid } = await statusIn(root);
    await window.reload();
    await window.shows('Running');
    assert.equal((await statusIn(root)).runnerPid, runnerPid);
    await dashboard.region('At a glance').getByText('On course').waitFor();
    await dashboard
      .region('Spending')
      .getByText(/forecast \$0\.\d+ to/)
      .waitFor();
    middle.release();
    await window.approveUntilDone();

    const { status, assertions } = await statusIn(root);
    assert.equal(status, 'done');
    assert.equal((await eventsIn(root, 'runner_started')).length, 1);
    assert.deepEqual(model.refusals, []);
    assert.equal(git(root, 'status', '--porcelain', 'src/payments', 'legacy'), '');

    // The dashboard would pass for the report's preview.
    await window.command('View: Close All Editors');
    await window.press('the gate passed', 'Open Report');
    await window.preview.getByText(assertions[0].title).first().waitFor();
    await window.row('Events', 'The gate passed').waitFor();
    await window.row('Pitfalls', /./).waitFor();
    await window.screenshot('done');
    await window.row('Progress', assertions[0].id).click();
    await window.editor.getByText(`Evidence ${assertions[0].evidence[0]}`).waitFor();
    await window.editor.locator('.mtkb', { hasText: 'Evidence' }).first().waitFor();
    await window.screenshot('evidence');
    await readDashboard(dashboard, assertions);

    writeFiles(root, { '.agent/rules/idle.md': '---\npattern: never\n---\n' });
    await window.command('Longhaul: Review Harness');
    await window.pick(/idle.*0 runs, 0 caught/);
    await window.page.getByRole('button', { name: 'Remove', exact: true }).click();
    await window.prompt('Review Harness');
    assert.ok(!existsSync(join(root, '.agent/rules/idle.md')));
    await window.screenshot('harness');
    await window.page.keyboard.press('Escape');

    await window.command('Testing: Focus on Test Explorer View');
    const test = (id) => window.page.locator('.test-explorer .monaco-list-row', { hasText: id });
    await test(assertions[0].id).locator('.codicon-testing-passed-icon').waitFor();
    writeFileSync(join(root, 'src/checkout/receipt.js'), '// v1\n');
    await test(assertions[0].id).hover();
    await test(assertions[0].id).locator('.codicon-testing-run-icon').click();
    await test(assertions[0].id).locator('.codicon-testing-failed-icon').waitFor();
    await window.command('View: Close All Editors');
    await test('judged by Acceptance').last().hover();
    await test('judged by Acceptance').last().getByLabel('Open Evidence').click();
    await window.page
      .locator('.tab', { hasText: /E\d+\.png/ })
      .first()
      .waitFor();
    await window.preview.locator('img').first().waitFor();
    await window.screenshot('testing');
  });
});

/** The first slice waits for its review, and its model has said things that are meant to pass for markup. */
async function answerInDashboard(dashboard) {
  const { window, body } = dashboard;
  await window.command('View: Close All Editors');
  await window.statusBar.click();
  await dashboard.region('What needs you').getByText('Slice S1 waits for your review').waitFor();
  await window.clearNotifications();
  await window.screenshot('dashboard needs you');

  for (const region of ['Since you last looked', 'Timeline', 'Conversations'])
    await dashboard.region(region).getByText(HOSTILE).first().waitFor();
  assert.equal(await body.locator('#planted, main :is(img, script, a, .codicon-bug)').count(), 0);
  const blocked = await body.evaluate(
    (page) =>
      new Promise((resolve) => {
        page.ownerDocument.addEventListener('securitypolicyviolation', (event) => resolve(event.effectiveDirective));
        page.append(Object.assign(page.ownerDocument.createElement('script'), { text: 'document.body.remove()' }));
      }),
  );
  assert.equal(blocked, 'script-src-elem');

  await dashboard.marks('Development', /^Slice S1: receipt/).click();
  await window.page.locator('.multiDiffEditor').getByText('receipt.js').first().waitFor();
  await dashboard.open();
  await dashboard.button('What needs you', 'Approve Slice').press('Enter');
  await dashboard.region('What needs you').waitFor({ state: 'hidden' });
}

async function readDashboard(dashboard, assertions) {
  const { window } = dashboard;
  const { keyboard } = window.page;
  await dashboard.open();
  await dashboard.region('At a glance').getByText(`${assertions.length} of ${assertions.length}`).waitFor();
  await dashboard.region('Since you last looked').getByText('3 milestones passed').waitFor();
  await dashboard
    .region('Spending')
    .getByRole('row', { name: /^Development [\d.]+K \d+% [\d.]+K \$0\.\d+$/ })
    .waitFor();
  await dashboard.marks('Development', /^Stall/).waitFor();
  await dashboard
    .marks('Compactions', /^Compaction.*Criteria: right, Next: right, Fact: right/)
    .first()
    .waitFor();
  await window.screenshot('dashboard done');

  await dashboard.button('Contract', assertions[0].title).focus();
  for (let row = assertions.findIndex(({ id }) => id === 'VAL-PAGE-001'); row > 0; row--)
    await keyboard.press('ArrowDown');
  await keyboard.press('Enter');
  const shot = dashboard.region('Contract').getByRole('img', { name: /as Acceptance saw it/ });
  await until(() => shot.evaluate(({ naturalWidth }) => naturalWidth > 0), 'the screenshot');

  await dashboard
    .marks('Master', /^Planning/)
    .first()
    .click();
  await dashboard.region('Conversations').getByRole('tab', { name: 'Master', selected: true }).waitFor();
  await dashboard.focused.getByText('Input', { exact: true }).waitFor();
  for (const key of ['ArrowDown', 'Enter']) await keyboard.press(key);
  await dashboard.region('Conversations').locator('pre', { hasText: 'path: README.md' }).waitFor();

  const wide = window.page.viewportSize();
  await window.page.setViewportSize({ ...wide, width: 680 });
  await dashboard.region('Contract').getByText(assertions[0].id).waitFor({ state: 'hidden' });
  await until(async () => !(await dashboard.overflows()), 'the page to fit its width');
  await window.screenshot('dashboard narrow');
  await window.page.setViewportSize(wide);
  await window.command('View: Close All Editors');
}
