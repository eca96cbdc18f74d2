import assert from 'node:assert/strict';
import { allText, setUp } from '../support/missions';
import { KIRO } from '../support/other-plans';
import { until } from '../support/scratch';
import { never } from './support/scripts';
import { describeInBrowser, openWindow } from './support/window';

describeInBrowser("another tool's plan", () => {
  it('has a lens that says what it holds, and starts a mission from it', async () => {
    const mission = await setUp({ files: KIRO, master: never });
    const window = await openWindow(mission.root);
    await window.setUpModel(mission.model);
    // An editor that regains the focus renews its lenses, which can swallow a click. So the file is opened last.
    await window.openFile('requirements.md');
    const lens = (text) => window.page.locator('.codelens-decoration').getByText(text);
    await lens('Kiro: 4 requirements, 3 tasks (1 done)').waitFor();
    await window.screenshot('plan lens');
    await lens('Start Longhaul Mission from This Plan').click();
    await window.confirmStart();
    await until(() => mission.requestsOf('master').length > 0, "Master's first request");
    assert.match(allText(mission.requestsOf('master')[0]), /2\.3: THE lamp SHALL have a label/);
  });
});
