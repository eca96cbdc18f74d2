import assert from 'node:assert/strict';
import { eventsIn, readIn } from '../support/cli';
import {
  allText,
  assertExit,
  call,
  handoff,
  inTurn,
  ONE_FILE_TO_REVIEW,
  setUp,
  shell,
  write,
} from '../support/missions';
import { until } from '../support/scratch';
import { describeInBrowser, openWindow } from './support/window';

const CART =
  'export function total(items) {\n  const cents = items.map((item) => item.price);\n  return cents.reduce((a, b) => a + b, 0);\n}\n';
const RATES = 'export const VAT = 0.2;\n\nexport const SHIPPING = 499;\n\nexport const CURRENCY = "EUR";\n';

describeInBrowser('the fence and the first review', () => {
  it('highlights a stray and fixes it, keeps a review through a reload, and gets a comment to the model', async () => {
    const doubt = { kind: 'defect', text: 'An item with no price gives NaN.', path: 'app/cart.txt', line: 3 };
    const mission = await setUp({
      files: { 'rates.txt': RATES, 'notes.txt': 'Notes\n', 'legacy/old.txt': 'Leave me alone.\n' },
      plan: ONE_FILE_TO_REVIEW,
      acceptance: ({ tools }) => call('verdict', { findings: tools.includes('shell') ? [doubt] : [] }),
      development: inTurn(
        write('legacy/old.txt', 'Touched.\n'),
        shell('sed s/499/599/ rates.txt > rates.tmp && mv rates.tmp rates.txt && echo More >> notes.txt'),
        write('app/cart.txt', CART),
        write('out.txt', 'ok\n'),
        handoff('The cart adds up in cents.'),
        write('app/cart.txt', CART.replaceAll('cents', 'prices')),
        handoff('Renamed.'),
      ),
    });
    assertExit(await mission.run('--allow', 'app', '--allow', 'out.txt', '--forbid', 'legacy'), 3);
    await mission.cli('approve');
    assertExit(await mission.cli('resume'), 3);
    const window = await openWindow(mission.root);
    const { page } = window;
    await window.setUpModel(mission.model);
    await window.clearNotifications();

    await window.openFile('old.txt');
    await page.locator('.codelens-decoration', { hasText: "Forbidden to the mission's agents" }).waitFor();
    await page.locator('.tab.active .monaco-icon-label[aria-label*="Forbidden"]').waitFor();
    await page.locator('.explorer-item[aria-label*="legacy"][aria-label*="Forbidden"]').first().waitFor();
    await window.screenshot('forbidden');

    const highlights = page.locator('.editor-instance .view-overlays [class*="TextEditorDecorationType"]');
    const quickFix = async (line, title) => {
      await window.editor.getByText(line).click();
      await page.keyboard.press('ControlOrMeta+.');
      const fix = page.locator('.action-widget .monaco-list-row', { hasText: title });
      await fix.waitFor();
      await window.screenshot(title);
      // A layer over the menu takes the pointer until it has moved.
      await fix.hover({ force: true });
      await fix.click();
      await highlights.first().waitFor({ state: 'detached' });
    };
    await window.command('View: Focus Problems (Errors, Warnings, Infos)');
    await page.locator('.markers-panel').getByText("Changed outside the mission's scope").first().waitFor();
    await window.openFile('rates.txt');
    await highlights.first().waitFor();
    assert.equal(await highlights.count(), 1);
    await quickFix('599', 'Revert This File');
    assert.equal(readIn(mission.root, 'rates.txt'), RATES);
    await window.openFile('notes.txt');
    await highlights.first().waitFor();
    await quickFix('More', 'Allow This Path');
    assert.equal(readIn(mission.root, 'notes.txt'), 'Notes\nMore\n');

    await window.command('View: Toggle Panel Visibility');
    await window.clearNotifications();
    await window.command('Longhaul: Show Progress');
    await window.row('Progress', 'Review Slice').click();
    const diff = page.locator('.multiDiffEditor');
    const codeLine = (text) => diff.locator('.editor.modified .view-line', { hasText: text }).first();
    await codeLine(/const.cents/).click();
    const cart = diff.locator('.multiDiffEntry', { hasText: 'cart.txt' });
    const gutter = await cart.locator('.editor.modified .comment-range-glyph').first().boundingBox();
    const line = await codeLine(/const.cents/).boundingBox();
    await page.mouse.click(gutter.x + 2, line.y + line.height / 2);
    await diff.locator('.review-widget .comment-form .monaco-editor').first().click();
    await page.keyboard.insertText('Call these');
    await diff.getByRole('button', { name: 'Add Comment' }).click();
    const draft = diff.locator('.review-comment', { hasText: 'draft' });
    await draft.hover();
    await draft.getByRole('button', { name: 'Edit Comment' }).click();
    await draft.locator('.monaco-editor').first().click();
    await page.keyboard.press('End');
    await page.keyboard.insertText(' prices.');
    await draft.getByRole('button', { name: 'Save Comment' }).click();
    await draft.getByRole('button', { name: 'Save Comment' }).waitFor({ state: 'hidden' });
    const comment = diff.locator('.review-comment', { hasText: 'Call these prices.' });
    await comment.waitFor();
    await window.screenshot('review');

    await window.reload();
    await window.notification('waits for your review').waitFor();
    // VS Code restores the old tab only if it had saved its layout. A diff that is opened during that can stay blank.
    const tab = page.locator('.tab', { hasText: 'Review S1' });
    if (await tab.isVisible()) await codeLine(/return.cents/).waitFor();
    await window.command('View: Close All Editors');
    await tab.waitFor({ state: 'hidden' });
    await window.command('Longhaul: Show Progress');
    await window.row('Progress', 'Review Slice').click();
    await comment.waitFor();
    // The file's header can cover its first line.
    await codeLine(/return.cents/).click();
    await page.keyboard.press('ControlOrMeta+Home');
    await page.keyboard.insertText('// Mine.\n');
    // An edit of the comment that is not saved goes with the answer too.
    await draft.hover();
    await draft.getByRole('button', { name: 'Edit Comment' }).click();
    await draft.locator('.monaco-editor').first().click();
    await page.keyboard.press('End');
    await page.keyboard.insertText(' Please.');
    await page.locator('.editor-actions').getByRole('button', { name: 'Request Changes' }).click();
    await window.type('Request Changes to S1', '');
    const request = await until(() => mission.requestsOf('development')[5]);
    assert.match(allText(request), /app\/cart\.txt:3 \(const cents = .*\): Call these prices\. Please\./);
    assert.match((await eventsIn(mission.root, 'slice_reviewed'))[0].review.edits, /^\+\/\/ Mine\.$/m);

    await window.press('S2 waits for your review', 'Review Slice');
    await page.locator('.tab.active', { hasText: 'Review S2: since your last look' }).waitFor();
    await codeLine(/const.prices/).waitFor();
    await window.screenshot('revision');
    await page.locator('.editor-actions').getByRole('button', { name: 'Approve Slice' }).click();
    await window.shows('Done');
    await window.clearNotifications();
    await window.command('Longhaul: Review Slice');
    await window.pick('S2');
    await diff.locator('.review-comment', { hasText: doubt.text }).waitFor();
    await window.screenshot('finding');

    await window.command('Longhaul: Undo Slice');
    await window.pick('S2');
    await page.locator('.tab.active', { hasText: 'Preview: Undo S2' }).waitFor();
    await codeLine(/const.cents/).waitFor();
    await window.screenshot('undo');
    await window.press('Undoing S2', 'Cancel');

    await window.command('Longhaul: Reject Slice');
    await page.locator('.monaco-dialog-box').getByRole('button', { name: 'Reject', exact: true }).click();
    await window.type('Reject S2', 'It was better before.');
    await until(async () => (await eventsIn(mission.root, 'slices_undone')).length === 1);
  });
});
