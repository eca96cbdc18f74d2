// How long a person waits for the dashboard and for a slice's review, as the plan and the repository grow.
import assert from 'node:assert/strict';
import { loadavg } from 'node:os';
import { DashboardPage } from '../editor/support/dashboard';
import { describeInBrowser, openWindow } from '../editor/support/window';
import { mission, repositoryWith } from './sized-mission';

const GOAL_MS = 1000;
const SIZES = [
  { files: 5000, features: 30, isUsual: true },
  { files: 100, features: 300 },
  { files: 50_000, features: 3 },
];

async function waitFor(locator) {
  const start = performance.now();
  await locator.first().waitFor();
  return Math.round(performance.now() - start);
}

describeInBrowser('opening the dashboard and a review', () => {
  for (const { files, features, isUsual } of SIZES) {
    it(`with ${files.toLocaleString('en-US')} files and ${features} features`, async () => {
      const root = repositoryWith(files);
      await mission(root, features);
      const window = await openWindow(root);
      await window.shows('Done');
      await window.clearNotifications();

      await window.command('Longhaul: Open Dashboard');
      const dashboard = await waitFor(new DashboardPage(window).body.locator('.span'));
      await window.command('Longhaul: Review Slice');
      await window.choose('Review Slice', `part-${features}`);
      const review = await waitFor(
        window.page.locator('.multiDiffEditor .line-insert, .monaco-diff-editor .line-insert'),
      );

      console.log(
        `      The dashboard takes ${dashboard} ms and the review ${review} ms, at a load of ${loadavg()[0].toFixed(1)}.`,
      );
      if (isUsual) assert.ok(Math.max(dashboard, review) < GOAL_MS, `The goal at this size is ${GOAL_MS} ms.`);
    });
  }
});
