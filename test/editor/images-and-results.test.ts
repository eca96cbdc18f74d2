import assert from 'node:assert/strict';
import { statusIn } from '../support/cli';
import { imagesIn, png, urlOf } from '../support/images';
import { assertExit, call, handoff, inTurn, ONE_FILE, setUp, write } from '../support/missions';
import { git, scratchFolder, scratchRepository } from '../support/scratch';
import { standInGitHub } from '../support/stand-ins/github';
import { DashboardPage } from './support/dashboard';
import { describeInBrowser, openWindow } from './support/window';

describeInBrowser("the owner's images, and what they do with a result", () => {
  let github;
  afterEach(() => github?.close());

  it('takes a pasted and a chosen image, and goes from the commits to their branch and a pull request', async () => {
    const bug = png(50, 20, 200);
    const root = scratchRepository({ 'goal.md': 'Make it look like this: ', 'bug.png': bug });
    const [bare, url] = [scratchFolder(), 'https://github.example/acme/shop.git'];
    git(bare, 'init', '-q', '--bare', '-b', 'main');
    const settings = { 'user.name': 'Owner', 'user.email': 'owner@example.invalid', [`url.${bare}.insteadOf`]: url };
    for (const setting of Object.entries(settings)) git(root, 'config', ...setting);
    git(root, 'remote', 'add', 'origin', url);
    git(root, 'push', '-q', 'origin', 'main');
    github = await standInGitHub({
      headOf: (branch) => git(bare, 'for-each-ref', '--format=%(objectname)', `refs/heads/${branch}`).trim(),
    });
    const mission = await setUp({
      root,
      master: inTurn(
        call('survey', { summary: 'One file.' }),
        call('contract', { assertions: [{ id: 'VAL-1', title: 'It says ok', check: 'grep -qx ok out.txt' }] }),
        call('features', { features: ONE_FILE.features }),
        call('propose', { summary: 'One file.' }),
      ),
      development: inTurn(write('out.txt', 'ok\n'), handoff('Add out.txt\n\nIt was missing.')),
    });
    const window = await openWindow(root);
    const { page } = window;
    await window.setUpModel(mission.model);
    await window.clearNotifications();

    await window.openFile('goal.md');
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await page.evaluate(
      (bytes) => {
        const image = new Blob([new Uint8Array(bytes)], { type: 'image/png' });
        return navigator.clipboard.write([new globalThis.ClipboardItem({ 'image/png': image })]);
      },
      [...png()],
    );
    // The Markdown extension handles the paste, and has started once it can show a preview.
    await window.command('Markdown: Open Preview to the Side');
    await window.preview.getByText('Make it look like this').waitFor();
    await window.command('View: Close All Editors');
    await window.openFile('goal.md');
    await page.keyboard.press('End');
    await page.keyboard.press('ControlOrMeta+V');
    await window.editor.getByText('image.png').waitFor();
    await window.screenshot('pasted image');
    await window.command('Longhaul: Start Mission');
    await window.prompt('Start a Mission in');
    await window.pick('Use the open file');
    await window.confirmStart();
    await window.shows('Needs you');
    assert.equal(imagesIn(mission.requestsOf('master')[0]).length, 1);

    await window.command('Longhaul: Send Image to the Agents');
    await window.prompt('Choose Images');
    await window.screenshot('choose an image');
    await window.pick('bug.png');
    await window.prompt('Message to the Agents, with bug.png');
    await window.screenshot('message with an image');
    await window.type('Message to the Agents', 'This is the bug.');
    await window.row('Events', 'This is the bug.').waitFor();
    await window.approveUntilDone();
    const seen = imagesIn(mission.requestsOf('development')[0]);
    assert.deepEqual([seen.length, seen.at(-1)], [2, urlOf(bug)]);
    await window.screenshot('done with images');

    await window.clearNotifications();
    await window.command('Longhaul: Commit Slices to a Branch');
    await window.type('Commit Slices to a Branch', 'look');
    await window.notification('Made 1 commit').waitFor();
    await window.screenshot('committed');
    await window.clearNotifications();
    await window.row('Progress', 'Switch to look').click();
    await window.notification('You are on look.').waitFor();
    assert.equal(git(root, 'branch', '--show-current'), 'look\n');
    await window.screenshot('switched');

    await window.command('Longhaul: Create Pull Request');
    assert.equal(await (await window.prompt('Create Pull Request')).inputValue(), 'main');
    await window.screenshot('base of the pull request');
    await window.input.press('Enter');
    await window.prompt('GITHUB_TOKEN');
    await window.screenshot('token for the pull request');
    await window.type('GITHUB_TOKEN', github.env.GITHUB_TOKEN);
    await window.type('GITHUB_API_URL', github.env.GITHUB_API_URL);
    await window.notification('The pull request is at').waitFor();
    await window.screenshot('pull request');
    assert.deepEqual(
      github.pulls().map(({ branch, base, title }) => [branch, base.ref, title]),
      [['look', 'main', 'Make it look like this']],
    );
  });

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
