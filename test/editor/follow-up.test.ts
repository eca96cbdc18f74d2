import assert from 'node:assert/strict';
import { statusIn } from '../support/cli';
import { assertExit, call, handoff, inTurn, ONE_FILE, setUp, write } from '../support/missions';
import { DashboardPage } from './support/dashboard';
import { describeInBrowser, openWindow } from './support/window';

describeInBrowser('a finished mission', () => {
  it('has a box that starts a follow-up, whose drafted amendment is shown as a diff', async () => {
    const mission = await setUp({
      plan: ONE_FILE,
      master: inTurn(
        call('survey', { summary: 'One file.' }),
        call('contract', { assertions: [{ id: 'VAL-2', title: 'The code is 200', check: 'grep -qx 200 code.txt' }] }),
        call('features', { features: [{ id: 'code', milestone: 'm', description: 'Write it.', fulfills: ['VAL-2'] }] }),
        call('propose', { summary: 'One file.' }),
      ),
      development: inTurn(
        write('out.txt', 'ok\n'),
        handoff(),
        () => mission.cli('say', 'Use 201, not 200.').then(() => write('code.txt', '201\n')),
        handoff(),
      ),
      amender: () =>
        call('amend', {
          summary: 'The code is 201, not 200.',
          contract: [
            { old: 'is 200', new: 'is 201' },
            { old: '-qx 200', new: '-qx 201' },
          ],
        }),
    });
    assertExit(await mission.run('--yes'), 0);
    const window = await openWindow(mission.root);
    await window.setUpModel(mission.model);
    await window.clearNotifications();
    const dashboard = new DashboardPage(window);
    await dashboard.open();
    await dashboard.body.locator('.status-card textarea').fill('Write the status code.');
    await window.screenshot('follow-up box');
    await dashboard.button('Result', 'Start a Follow-up').click();

    await dashboard.button('What needs you', 'Approve Plan').click();
    await dashboard.region('What needs you').getByText('+ Check: `grep -qx 201 code.txt`').waitFor();
    await window.screenshot('drafted amendment');
    await dashboard.button('What needs you', 'Amend Plan').click();
    await dashboard.region('Result').waitFor();
    const { title, assertions } = await statusIn(mission.root);
    assert.match(title, /^Write the status code/);
    assert.deepEqual(
      assertions.map(({ id, proof }) => `${id} ${proof}`),
      ['VAL-2 red-green', 'VAL-1 kept'],
    );
  });
});
