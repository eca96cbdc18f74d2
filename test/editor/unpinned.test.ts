import assert from 'node:assert/strict';
import { assertExit, setUp, write } from '../support/missions';
import { until } from '../support/scratch';
import { does, mend, till } from '../support/till';
import { describeInBrowser, openWindow } from './support/window';

const TAX = `exports.tax = function (cents) {
  if (cents < 0) {
    throw new RangeError('A price cannot be negative.');
  }
  return cents / 5;
};
`;
const TAX_TEST = `require('node:test')('taxes', () => require('node:assert').equal(require('../src/tax').tax(100), 20));\n`;

describeInBrowser('a change that no test pins', () => {
  it('has a mark with a hover, which follows its lines and goes with them', async () => {
    const development = does(mend(), write('src/tax.js', TAX), write('tests/tax.test.js', TAX_TEST));
    const mission = await setUp({ ...till({}, 'node --test'), development });
    assertExit(await mission.run('--yes'), 0);
    const window = await openWindow(mission.root);
    const { page } = window;
    await window.clearNotifications();
    await window.openFile('tax.js');
    const marks = page.locator('.editor-instance .glyph-margin-widgets [class*="TextEditorDecorationType"]');
    const top = async () => Math.min(...(await marks.evaluateAll((all) => all.map((each) => each.offsetTop))));
    await marks.first().waitFor();
    assert.equal(await marks.count(), 3);

    const before = await top();
    await window.editor.getByText('exports').click();
    await page.keyboard.press('ControlOrMeta+Home');
    await page.keyboard.press('Enter');
    await until(async () => (await top()) > before, 'the mark to move');
    await window.editor.getByText('negative').hover();
    await page.locator('.monaco-hover', { hasText: 'took this change back, and no test failed' }).waitFor();
    await window.screenshot('unpinned');

    await window.editor.getByText('negative').click();
    await page.keyboard.press('ControlOrMeta+Shift+K');
    await marks.first().waitFor({ state: 'detached' });
  });
});
