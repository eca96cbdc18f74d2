import assert from 'node:assert/strict';
import { join } from 'node:path';
import { eventsIn, longhaul, readIn } from '../support/cli';
import { allText, assertExit, handoff, inTurn, ONE_FILE, ONE_FILE_TO_REVIEW, setUp, write } from '../support/missions';
import { scratchFolder, scratchRepository, until } from '../support/scratch';
import { DashboardPage } from './support/dashboard';
import { describeInBrowser, openWindow } from './support/window';

const CART = ['one', 'two', 'three', 'four', 'five', 'six'].map((word) => `const ${word} = 0;\n`).join('');

describeInBrowser('what the owner types', () => {
  it('reaches the agents or is kept: comments not yet added, advice, and words for a settled question', async () => {
    const mission = await setUp({
      files: { 'src/payments/card.txt': '', 'out.txt': 'old\n' },
      plan: ONE_FILE,
      development: () => handoff('The licence is missing.', 'blocked'),
    });
    const { root } = mission;
    assertExit(await mission.cli('run', 'Blocked work.', ...mission.planFlags, '--yes'), 1);
    mission.scripts.development = () => (readIn(root, 'out.txt') === 'ok\n' ? handoff() : write('out.txt', 'ok\n'));
    const window = await openWindow(root);
    const { page } = window;
    await window.setUpModel(mission.model);
    await window.clearNotifications();
    const dashboard = new DashboardPage(window);
    const [answerBox, messageBox] = ['.status-card textarea', '.conversation textarea'].map((box) =>
      dashboard.body.locator(box),
    );

    // Advice outlasts a closed panel, and Resume sends it.
    await dashboard.open();
    await answerBox.fill('The licence is MIT.\nSee the wiki.');
    assert.equal(await messageBox.count(), 0);
    await window.screenshot('advice');
    await window.command('View: Close All Editors');
    await dashboard.open();
    assert.equal(await answerBox.inputValue(), 'The licence is MIT.\nSee the wiki.');
    await window.openFile('out.txt');
    await window.editor.click();
    await page.keyboard.insertText('mine');
    await dashboard.open();
    const asked = mission.requestsOf('development').length;
    await dashboard.button('What needs you', 'Resume').click();
    const resumed = await until(() => mission.requestsOf('development')[asked]);
    assert.match(allText(resumed), /The licence is MIT\.\nSee the wiki\./);

    // The unsaved tab now holds Development up.
    await window.shows('Unsaved out.txt');
    await window.screenshot('unsaved tab');
    await window.press('cannot change out.txt', 'Open out.txt');
    await page.locator('.tab.active', { hasText: 'out.txt' }).waitFor();
    await window.command('File: Revert File');
    await window.shows('Done');
    await dashboard.open();
    assert.equal(await messageBox.count(), 0);

    // Words for a question that is approved instead move to the message box.
    mission.scripts.development = inTurn(
      write('cart.txt', CART),
      handoff('The cart.'),
      write('cart.txt', CART.replaceAll('0', '2')),
      handoff('Revised.'),
    );
    const features = join(
      scratchFolder({ 'features.json': { features: ONE_FILE_TO_REVIEW.features } }),
      'features.json',
    );
    assertExit(await mission.cli('run', 'Reviewed work.', ...mission.planFlags.slice(0, 2), '--features', features), 3);
    await dashboard.body.locator('h1', { hasText: 'Reviewed work' }).waitFor();
    await window.clearNotifications();
    await answerBox.fill('Mind the VAT.');
    await dashboard.button('What needs you', /Approve Plan$/).click();
    await window.notification('Mind the VAT.').waitFor();
    await until(async () => (await messageBox.inputValue()) === 'Mind the VAT.');
    await window.screenshot('unsent words');

    // Each mission has its own draft.
    const switchTo = async (title: string) => {
      await window.command('Longhaul: Switch Mission');
      await window.pick(title);
      await dashboard.body.locator('h1', { hasText: title }).waitFor();
    };
    await switchTo('Blocked work');
    assert.equal(await messageBox.count(), 0);
    await switchTo('Reviewed work');
    assert.equal(await messageBox.inputValue(), 'Mind the VAT.');

    // One comment is left in its box, also while its tab is hidden, and another, on three lines, still has the focus.
    await window.clearNotifications();
    await window.command('Longhaul: Show Progress');
    await window.row('Progress', 'Review Slice').click();
    const diff = page.locator('.multiDiffEditor');
    const codeLine = (word: string) => diff.locator('.editor.modified .view-line', { hasText: word }).first();
    const comment = async (from: string, to: string, text: string) => {
      await codeLine(from).click();
      const boxes = diff.locator('.review-widget .comment-form .monaco-editor');
      const count = await boxes.count();
      const gutter = await diff.locator('.editor.modified .comment-range-glyph').first().boundingBox();
      const [first, last] = [await codeLine(from).boundingBox(), await codeLine(to).boundingBox()];
      await page.mouse.move(gutter.x + 2, first.y + first.height / 2);
      await page.mouse.down();
      await page.mouse.move(gutter.x + 2, last.y + last.height / 2, { steps: 3 });
      await page.mouse.up();
      await boxes.nth(count).click();
      await page.keyboard.insertText(text);
    };
    await comment('six', 'six', 'Drop the last one.');
    await page.locator('.tab', { hasText: 'Longhaul Dashboard' }).click();
    await page.locator('.tab', { hasText: 'Review S1' }).click();
    await diff.locator('.comment-form', { hasText: /Drop.the.last/ }).waitFor();
    await comment('two', 'four', 'Name these.\nAll three.');
    await page.locator('.editor-actions').getByRole('button', { name: 'Request Changes' }).click();
    await page.locator('.monaco-dialog-box', { hasText: 'Drop the last one.' }).waitFor();
    await window.screenshot('comment not added');
    await window.decide('Drop the last one.', 'Send Without the Line');
    await window.type('Request Changes to S1', '');
    const [{ review }] = await until(async () => {
      const reviews = await eventsIn(root, 'slice_reviewed');
      return reviews.length > 0 && reviews;
    });
    assert.equal(review.text, 'Drop the last one.');
    await until(() => readIn(root, 'cart.txt').includes('2'));
    assert.match(
      allText(mission.requestsOf('development').at(-1)),
      /cart\.txt:2-4 \(const two = 0; const three = 0; const four = 0;\): Name these\.\n\s*All three\./,
    );
  });

  it('is questioned when it is a mistyped path, and reaches the rule when it is an edit of a pitfall', async () => {
    const root = scratchRepository({ 'src/payments/card.txt': '' });
    const window = await openWindow(root, []);
    await window.setUpModel((await setUp({ root })).model);
    await window.command('Longhaul: Start Mission');
    await window.type('Start a Mission in', 'Any goal');
    await window.choose('Ready to Start', 'Must not change');
    await window.type('What Must Not Change', 'src/paymnets');
    await window.prompt('Did you mean "src/payments"?');
    await window.screenshot('near miss');
    await window.pick('Use src/payments');
    await window.page
      .locator('.quick-input-list .monaco-list-row', { hasText: /Must not change.*src\/payments/ })
      .waitFor();
    await window.input.press('Escape');

    await window.command('Longhaul: Add Pitfall');
    await window.choose('Add a Pitfall', 'Title');
    await window.type('Add a Pitfall: Title', 'Count in cents');
    await window.pick('Save');
    await window.notification('Added PF1').waitFor();
    assertExit(await longhaul(root, ['pitfalls', 'promote', 'PF1']), 0);
    await window.openFile('PITFALLS.md');
    await window.editor.getByText(/Count.in.cents/).click();
    await window.page.keyboard.press('End');
    await window.page.keyboard.insertText(' only');
    await window.command('File: Save');
    await until(() => readIn(root, 'AGENTS.md') === '- Count in cents only (PF1)\n');

    await window.command('Longhaul: Delete Pitfall');
    await window.pick('Count in cents only');
    await window.decide('Delete PF1?', 'Delete and Keep the Rule');
    await until(() => !readIn(root, '.agent/PITFALLS.md').includes('PF1'));
    await window.command('Longhaul: Remove Rule');
    await window.pick('PF1');
    await window.decide('Remove the rule PF1?', 'Remove');
    await until(() => !readIn(root, 'AGENTS.md').includes('PF1'));
  });
});
