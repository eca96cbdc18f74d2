import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { codeServer } from '../editor/support/code-server';
import { describeInBrowser, openWindow } from '../editor/support/window';
import { assertExit, ONE_FILE, setUp } from '../support/missions';
import { until } from '../support/scratch';

const RUNS = Number(process.env.RUNS ?? 5);
const GOAL_MS = 100;

/** Runs in the page, so that the time does not depend on when the benchmark gets to look. */
function noteStatusBar() {
  const { document, MutationObserver } = globalThis;
  const observer = new MutationObserver(() => {
    if (!document.getElementById('longhaul.longhaul.mission')?.textContent.includes('Needs you')) return;
    globalThis.shownAt = Date.now();
    observer.disconnect();
  });
  observer.observe(document, { childList: true, subtree: true });
}

/** When an extension host last set about activating Longhaul, by its own log. */
function latestBeginning(logs) {
  const text = readdirSync(logs, { recursive: true })
    .filter((path) => path.endsWith('remoteexthost.log'))
    .map((path) => readFileSync(join(logs, path), 'utf8'))
    .join('\n');
  const lines = text.matchAll(/^(\S+) (\S+) .*_doActivateExtension longhaul\.longhaul/gm);
  return Math.max(...[...lines].map(([, day, time]) => Date.parse(`${day}T${time}`)));
}

/** Longhaul's line of the table "Extension Activation Stats". */
async function editorsFigures(window) {
  await window.command('Developer: Startup Performance');
  // The editor draws only the lines in sight.
  const size = window.page.viewportSize();
  await window.page.setViewportSize({ ...size, height: 1600 });
  const line = await window.editor.locator('.view-line', { hasText: /^\|\slonghaul\.longhaul/ }).innerText();
  const [load, call, finish] = line.split('|').slice(3, 6).map(Number);
  await window.page.setViewportSize(size);
  await window.command('View: Close All Editors');
  return { activation: load + call, resolved: load + call + finish };
}

describeInBrowser('activation', () => {
  it(`takes under ${GOAL_MS} ms in a folder with a mission`, async () => {
    const mission = await setUp({ plan: ONE_FILE });
    assertExit(await mission.run(), 3);
    const { logs } = await codeServer();
    const window = await openWindow(mission.root);
    await window.shows('Needs you');
    await window.page.addInitScript(noteStatusBar);
    const runs = [];
    while (runs.length < RUNS) {
      const reloadedAt = Date.now();
      await window.reload();
      await window.shows('Needs you');
      const beganAt = await until(() => [latestBeginning(logs)].find((at) => at > reloadedAt), "the host's log");
      const shown = (await window.page.evaluate(() => globalThis.shownAt)) - beganAt;
      runs.push({ ...(await editorsFigures(window)), shown });
    }
    const report = (name, what) => {
      const times = runs.map((run) => run[name]);
      const median = times.toSorted((a, b) => a - b)[RUNS >> 1];
      console.log(`      ${what}: a median of ${median} ms (${times.join(', ')})`);
      return median;
    };
    const activation = report('activation', "VS Code's activation time, which is loading the entry and calling it");
    report('resolved', 'until all that follows a mission is loaded and started');
    report('shown', 'until the status bar shows the mission');
    console.log(`      The machine's load was ${loadavg()[0].toFixed(1)}.`);
    assert.ok(activation < GOAL_MS, `The median is ${activation} ms.`);
  });
});
