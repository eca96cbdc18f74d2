import assert from 'node:assert/strict';
import { loadavg } from 'node:os';
import { describeInBrowser, openWindow } from '../editor/support/window';
import { assertExit, ONE_FILE, setUp } from '../support/missions';

const RUNS = Number(process.env.RUNS ?? 5);

/** VS Code's own figure, which is the loading of the bundle and the call of `activate` together. */
async function activationTime(window) {
  await window.shows('Needs you');
  await window.command('Developer: Show Running Extensions');
  const entry = window.page.locator('.runtime-extensions-editor .monaco-list-row', { hasText: 'Longhaul' });
  return Number(/(\d+)ms/.exec(await entry.locator('.activation-time').innerText())[1]);
}

describeInBrowser('activation', () => {
  it('takes under 100 ms in a folder with a mission', async function () {
    this.timeout(900_000);
    const mission = await setUp({ plan: ONE_FILE });
    assertExit(await mission.run(), 3);
    const window = await openWindow(mission.root);
    const times = [await activationTime(window)];
    while (times.length < RUNS) {
      await window.reload();
      times.push(await activationTime(window));
    }
    const median = times.toSorted((a, b) => a - b)[RUNS >> 1];
    console.log(`      ${times.join(', ')} ms: a median of ${median}, at a load of ${loadavg()[0].toFixed(1)}`);
    assert.ok(median < 100, `The median is ${median} ms.`);
  });
});
