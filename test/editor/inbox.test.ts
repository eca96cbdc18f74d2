import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { requestFor, routerRig, routes } from '../support/router';
import { standInSlack } from '../support/stand-ins/slack';
import { describeInBrowser, openWindow } from './support/window';

describeInBrowser('the Inbox', () => {
  let slack, rig;
  afterEach(async () => {
    await rig?.close();
    slack?.close();
  });

  it("starts the router with a channel's secrets, takes a request to its mission, and shows every decision", async () => {
    slack = await standInSlack();
    rig = await routerRig({
      triggers: { slack: true, listen: 0, allow: ['slack:U1'] },
      router: routes(({ text }) => (/How far/.test(text) ? { action: 'answer', text: 'Part a is done.' } : undefined)),
    });
    const window = await openWindow(rig.root, []);
    await window.setUpModel(rig.model);
    await window.page.locator('.activitybar [aria-label^="Longhaul"]').first().click();
    await window.row('Inbox', 'Start Router').click();
    await window.pick('Unattended');
    for (const name of ['SLACK_BOT_TOKEN', 'SLACK_SIGNING_SECRET', 'SLACK_API_URL'])
      await window.type(name, slack.env[name]);
    await window
      .view('Inbox')
      .getByText(/Serving, port \d+/)
      .waitFor();

    await window.row('Inbox', 'Write to Inbox').click();
    await window.type('Write to Inbox', requestFor('a'));
    await window.row('Inbox', /task-1.*Done/).waitFor();
    await window.row('Inbox', /Started task-1.*Scripted/).click();
    await window.shows('Done');
    await window.screenshot('inbox');

    for (const name of ['Pitfalls', 'Events', 'Progress']) await window.view(name).locator('h3.title').click();
    const { address } = await rig.sees((router) => router);
    await slack.deliver(address, slack.event({ ts: '1.1', user: 'U2', text: 'Delete [it](command:a) $(trash)' }));
    await slack.deliver(address, slack.event({ ts: '1.2', text: '<@UBOT> How far is it?' }));
    await window.row('Inbox', 'Part a is done.').waitFor();
    await rig.sees(() => slack.messages.length === 1);
    await window.row('Inbox', 'Ignored').click();
    await window.row('Inbox', 'Delete [it]').click();
    await window.row('Inbox', 'U2: Delete').click();
    await window.editor.getByText('The sender is not allowed').waitFor();
    await window.screenshot('inbox decisions');

    await window.command('Longhaul: Stop Router');
    await window.row('Inbox', 'Start Router').waitFor();
    await rig.sees(() => rig.view.pid === null);
    assert.ok(!readFileSync(rig.view.store.journal, 'utf8').includes(slack.env.SLACK_BOT_TOKEN));
  });
});
