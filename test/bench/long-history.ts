import '../support/english-vscode';
import assert from 'node:assert/strict';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { MissionView } from '../../src/hosts/client/mission-view';
import { findRepository } from '../../src/platform/workspace/repository';
import { EventRows } from '../../src/hosts/vscode/views/event-rows';
import { progressRows } from '../../src/hosts/vscode/views/progress-rows';
import { Feed } from '../../src/reports/dashboard/feed';
import { JOURNAL_HEADER } from '../../src/platform/store/journal-reader';
import { missionStore } from '../../src/platform/store/layout';
import { DashboardPage } from '../editor/support/dashboard';
import { describeInBrowser, openWindow } from '../editor/support/window';
import { longJournal } from '../support/long-journal';
import { scratchRepository } from '../support/scratch';

const EVENTS = 100_000;
const FEATURES = 1200;
const CALLS = 5000;
const ROUNDS = 21;

const lines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** The processor's time, which other programs on the machine do not lengthen. */
async function worked(action) {
  const start = process.cpuUsage();
  await action();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** The most CPU time that the action takes without giving other work a turn. */
async function longestTurn(action) {
  let [longest, isOver] = [0, false];
  const over = action().finally(() => (isOver = true));
  while (!isOver) longest = Math.max(longest, await worked(() => nextTurn()));
  await over;
  return longest;
}

/** Prints each figure, and fails at the end if one missed its goal. */
function figures() {
  const missed = [];
  return {
    report(what, value, unit, goal = Infinity) {
      const isMet = value <= goal;
      console.log(
        `      ${isMet ? '' : 'MISSED: '}${what}: ${Math.round(value).toLocaleString('en-US')} ${unit}${goal < Infinity ? ` (goal: ${goal})` : ''}`,
      );
      if (!isMet) missed.push(what);
    },
    check: () => assert.deepEqual(missed, []),
  };
}

/** A repository with a stored mission of 100,000 events, whose latest conversation is far longer than any window. */
function longMission(length = EVENTS) {
  const root = scratchRepository({ 'README.md': 'A long mission.\n' });
  const journal = longJournal(FEATURES);
  const events = journal.opening();
  while (events.length < length) events.push(...journal.slice());
  const store = missionStore(join(root, '.git'), events[0].id);
  mkdirSync(store.conversations, { recursive: true });
  writeFileSync(store.journal, lines([JOURNAL_HEADER, ...events]));
  const messages = [...Array(CALLS).keys()].flatMap((index) => [
    {
      role: 'assistant',
      model: 'scripted',
      text: `Step ${index}.`,
      calls: [{ id: `${index}`, name: 'read', arguments: '{"path":"a.js"}' }],
    },
    { role: 'tool', call: `${index}`, text: 'A line of the file.\n'.repeat(10) },
  ]);
  writeFileSync(
    join(store.conversations, `${journal.conversation()}.jsonl`),
    lines([{ system: '', tools: [] }, ...messages]),
  );
  const addSlice = () => {
    const added = journal.slice();
    appendFileSync(store.journal, lines(added));
    return added.find(({ type }) => type === 'slice_finished').summary;
  };
  return { root, addSlice };
}

function sizeOfUpdate(feed, events) {
  feed.record(events);
  return JSON.stringify(feed.changes({ status: { isWorking: true } }, 0)).length;
}

async function earlySize() {
  const { root, addSlice } = longMission(1000);
  const view = await MissionView.open(await findRepository(root));
  const feed = new Feed(view.mission);
  sizeOfUpdate(feed, view.history);
  const sizes = [];
  while (sizes.length < ROUNDS) {
    addSlice();
    sizes.push(sizeOfUpdate(feed, await view.refresh()));
  }
  return median(sizes);
}

describe('a made-up mission of 100,000 events', () => {
  it('costs the host little for each update', async () => {
    const { report, check } = figures();
    const { root, addSlice } = longMission();
    const repository = await findRepository(root);
    let view;
    const open = async () => (view = await MissionView.open(repository));
    report('reading the journal', await worked(open), 'ms of CPU');
    report('the longest that it holds up the host', await longestTurn(open), 'ms of CPU', 250);
    const [feed, rows] = [new Feed(view.mission), new EventRows()];
    const update = (events) => sizeOfUpdate(feed, events);
    let size;
    report('the first rows of Events', await worked(() => rows.take(view.history)), 'ms of CPU', 500);
    report("the dashboard's first message", await worked(() => (size = update(view.history))), 'ms of CPU', 1000);
    report('its size', size / 1000, 'kB');
    const [times, sizes, trees] = [[], [], []];
    for (let round = 0; round < ROUNDS; round++) {
      addSlice();
      const events = await view.refresh();
      times.push(await worked(() => sizes.push(update(events))));
      trees.push(
        await worked(() => rows.take(events) && progressRows(view.mission, { state: 'running', actions: [] }, [], 0)),
      );
    }
    report('an update with a whole slice, median', median(times), 'ms of CPU', 50);
    report('the rows of Progress and Events for it, median', median(trees), 'ms of CPU', 50);
    report('the size of the update, median', median(sizes), 'bytes', 5000);
    report('that size against the one at 1,000 events', (100 * median(sizes)) / (await earlySize()), '%', 110);
    check();
  });

  describeInBrowser('in the editor', () => {
    it('leaves the trees and the dashboard responsive', async () => {
      const { report, check } = figures();
      const { root, addSlice } = longMission();
      const window = await openWindow(root);
      const dashboard = new DashboardPage(window);
      await window.shows('Interrupted');
      await window.command('Longhaul: Show Progress');
      await window.row('Events', /./).waitFor();
      await window.clearNotifications();
      await window.command('Longhaul: Open Dashboard');
      report('opening the dashboard', await timed(() => dashboard.body.locator('.span').first().waitFor()), 'ms');
      await window.screenshot('long history');

      // code-server serves a webview from the workbench's origin, so the two share the thread that is measured here.
      const browser = await window.page.context().newCDPSession(window.page);
      await browser.send('Performance.enable', { timeDomain: 'threadTicks' });
      const busy = async () =>
        (await browser.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value * 1000;
      const drawn = () =>
        window.page.evaluate(() => new Promise((done) => globalThis.requestAnimationFrame(() => setTimeout(done))));
      const drawing = async (action) => {
        const start = await busy();
        await action();
        await drawn();
        return (await busy()) - start;
      };

      const press = async (name, element, keys) => {
        await element.focus();
        const times = [];
        for (const key of [...keys, ...keys]) times.push(await drawing(() => window.page.keyboard.press(key)));
        report(`a key that jumps in ${name}, median`, median(times), 'ms of CPU', 100);
      };
      const jumps = ['End', 'PageUp', 'Home', 'PageDown'];
      for (const name of ['Progress', 'Events']) await press(name, window.view(name).locator('.monaco-list'), jumps);
      for (const name of ['Since you last looked', 'Contract', 'Conversations'])
        await press(name, dashboard.region(name).locator('[data-active] [tabindex="0"]'), jumps);
      const lane = dashboard.body.getByRole('toolbar', { name: 'Development' }).locator('[tabindex="0"]');
      await press('Timeline', lane, ['Home', 'ArrowRight', 'End', 'ArrowLeft']);
      report("elements on the dashboard's page", await dashboard.body.locator('*').count(), 'in all', 2000);

      const [delays, work] = [[], []];
      for (let round = 0; round < 7; round++) {
        const summary = addSlice();
        const rows = [dashboard.region('Since you last looked').getByText(summary), window.row('Events', summary)];
        const shown = () => Promise.all(rows.map((row) => row.waitFor()));
        work.push(await drawing(async () => delays.push(await timed(shown))));
      }
      report('from a new slice to the screen, with a look every 1.5 s, median', median(delays), 'ms');
      report('drawing it in the trees and the dashboard, median', median(work), 'ms of CPU', 250);
      check();
    });
  });
});
