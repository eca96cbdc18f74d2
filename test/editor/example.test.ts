import assert from 'node:assert/strict';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startScriptedModel } from '../../examples/scripted-model/server';
import { copyShopfront } from '../../examples/shopfront-mission/scratch';
import { shopfrontScript } from '../../examples/shopfront-mission/script';
import { eventsIn, KEY, statusIn } from '../support/cli';
import { allText, roleOf } from '../support/missions';
import { git, writeFiles } from '../support/scratch';
import { heldBack } from './support/scripts';
import { describeInBrowser, openWindow } from './support/window';

describeInBrowser('the example mission', () => {
  const middle = heldBack();
  let root, model;

  before(async () => {
    root = copyShopfront();
    const script = async (request) => {
      const isThirdSlice = roleOf(request) === 'development' && slicesSeen(request) >= 3;
      if (isThirdSlice) await middle.reply();
      return shopfrontScript(request);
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

  after(async () => {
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
    await window.approveUntil(() => middle.isAsked, 'the third slice');
    await window.row('Progress', /Development\s*thinking/).waitFor();
    await window.screenshot('running');

    const { runnerPid } = await statusIn(root);
    await window.reload();
    await window.shows('Running');
    assert.equal((await statusIn(root)).runnerPid, runnerPid);
    middle.release();
    await window.approveUntilDone();

    const { status, assertions } = await statusIn(root);
    assert.equal(status, 'done');
    assert.equal((await eventsIn(root, 'runner_started')).length, 1);
    assert.deepEqual(model.refusals, []);
    assert.equal(git(root, 'status', '--porcelain', 'src/payments', 'legacy'), '');

    await window.press('the gate passed', 'Open Report');
    await window.preview.getByText(assertions[0].id).first().waitFor();
    await window.row('Events', 'The gate passed').waitFor();
    await window.row('Pitfalls', /./).waitFor();
    await window.screenshot('done');
    await window.row('Progress', assertions[0].id).click();
    await window.editor.getByText(`Evidence ${assertions[0].evidence[0]}`).waitFor();
    await window.editor.locator('.mtkb', { hasText: 'Evidence' }).first().waitFor();
    await window.screenshot('evidence');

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
