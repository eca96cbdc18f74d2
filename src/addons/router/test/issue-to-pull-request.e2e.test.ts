import assert from 'node:assert/strict';
import { requestFor, routerRig } from '../../../../test/support/router';
import { git, scratchFolder, until } from '../../../../test/support/scratch';
import { standInGitHub } from '../../../../test/support/stand-ins/github';

describe('an issue on GitHub (a stand-in, with a real git remote and a scripted model)', () => {
  let github, rig;
  afterEach(async () => {
    await rig?.close();
    github?.close();
  });

  it('becomes a mission and a pull request, whose failed CI run and review the mission answers', async () => {
    const remote = scratchFolder();
    git(remote, 'init', '-q', '--bare', '-b', 'main');
    const headOf = (branch) => git(remote, 'for-each-ref', '--format=%(objectname)', `refs/heads/${branch}`).trim();
    github = await standInGitHub({ pageSize: 2, headOf });
    const triggers = {
      github: { repositories: ['acme/shop'], pollSeconds: 0.3 },
      listen: 0,
      allow: ['github:owner'],
      rules: [{ name: 'labelled', label: 'longhaul', do: 'Do what the issue asks.' }],
      pullRequests: true,
    };
    rig = await routerRig({ triggers, env: { ...github.env, ...github.hookEnv } });
    git(rig.root, 'remote', 'add', 'origin', remote);
    git(rig.root, 'push', '-q', 'origin', 'main');
    const main = headOf('main');
    github.open('owner', {
      title: 'From before',
      body: requestFor('a'),
      labels: ['longhaul'],
      at: Date.now() - 3600_000,
    });
    github.deliveries.length = 0;
    github.once(/GET/, { status: 429, headers: { 'retry-after': '1' }, body: { message: 'Slow down' } });
    await rig.serve('--yes');

    // The first reply meets a rate limit, and every event comes by poll and twice by webhook.
    github.once(/POST .*comments/, { status: 403, headers: { 'retry-after': '0' }, body: { message: 'Slow down' } });
    const redeliver = async () => {
      for (const each of [...github.deliveries, ...github.deliveries])
        await github.deliver(rig.view.router.address, each);
    };
    const issue = github.open('owner', { title: 'Part a is broken', body: requestFor('a'), labels: ['longhaul'] });
    await rig.sees(({ tasks }) => tasks.get('task-1')?.pull);
    const [{ number, branch, base, title, body }] = github.pulls();
    const part = () => git(remote, 'show', `${branch}:parts/a.txt`);
    assert.deepEqual([base.ref, title, part()], ['main', 'Part a is broken', 'ok\n']);
    assert.match(body, /VAL-1/);

    // Only the log of the run says what CI wants.
    github.run(branch, 'failure', 'not ok 1 - parts/a.txt lacks the line wish-ci');
    await redeliver();
    await rig.sees(() => part() === 'ok\nwish-ci\n');
    github.run(branch, 'success');
    await rig.sees(({ triggers }) => triggers.size === 3);
    github.review('stranger', number, 'changes_requested', 'Start again.');
    await rig.sees(
      ({ triggers, tasks }) => triggers.size === 4 && tasks.get('task-1').pull.mark === tasks.get('task-1').report.mark,
    );

    const remark = { path: 'parts/a.txt', line: 2, diff_hunk: '@@ -1 +1,2 @@\n+ok', body: 'Add wish-review too.' };
    github.review('owner', number, 'changes_requested', '', [remark]);
    await rig.sees(() => /wish-review/.test(part()));
    const said = (at) =>
      github.comments.filter((comment) => comment.number === at).map(({ body }) => body.split('\n')[1]);
    await until(() => said(issue).filter((text) => /is done/.test(text)).length === 3);
    await redeliver();

    const { router } = await rig.sees(({ outbox, open }) => outbox.size + open.size === 0 && rig.view);
    assert.deepEqual(
      [...router.triggers.values()].map(({ kind, decisions }) => [kind, ...decisions.map(({ action }) => action.type)]),
      [
        ['issue', 'start'],
        ['ci', 'deliver'],
        ['ci', 'ignore'],
        ['review', 'ignore'],
        ['review', 'deliver'],
      ],
    );
    assert.deepEqual([router.tasks.size, github.pulls().length, headOf('main')], [1, 1, main]);
    assert.equal(github.comments.length, router.replies.size);
    assert.match(said(issue).at(-1), /The gate passed.*Pull request: https:\/\/github\.example/);
    assert.ok(github.requests.some(({ status }) => status === 304));
    assert.equal(git(rig.root, 'status', '--porcelain', '--', 'parts'), '');
  });
});
