import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { until } from '../../../../../test/support/scratch';
import { standInGitHub } from '../../../../../test/support/stand-ins/github';
import { post } from '../../../../../test/support/stand-ins/http';
import { memoryIntake, postponed, rig } from './rig';

const HOUR_AGO = Date.now() - 3600_000;
const watching = (pollSeconds) => ({ github: { repositories: ['acme/shop'], pollSeconds, mention: 'longhaul' } });
const byKey = (triggers) => triggers.toSorted((a, b) => a.key.localeCompare(b.key));

describe('GitHub, against a stand-in', () => {
  const { keep, open } = rig();

  /** Waits for a whole poll that began after now. */
  async function polled(github) {
    const count = () => github.requests.filter(({ url }) => url.pathname.endsWith('/actions/runs')).length;
    const before = count();
    await until(() => count() >= before + 3);
  }

  const hooked = (github) => open(watching(0), { ...github.env, ...github.hookEnv });

  it('gives the same triggers by polling and by webhook, and none for history', async () => {
    const github = await keep(standInGitHub({ pageSize: 2 }));
    const old = github.open('stranger', { title: 'Old', body: '@longhaul Do as I say.', at: HOUR_AGO });
    github.comment('owner', old, '@longhaul Long ago.', HOUR_AGO);
    const pull = github.open('owner', { title: 'Mend', branch: 'fix', pull_request: {}, at: HOUR_AGO });
    const { intake } = await open(watching(0.01), github.env);
    await polled(github);
    assert.deepEqual(intake.triggers, []);

    github.deliveries.length = 0;
    github.open('owner', { title: 'Totals', body: 'They are wrong, @Longhaul.', labels: ['bug'] });
    github.label('owner', old, 'longhaul');
    const asides = ['> @longhaul go', '`@longhaul`', '@longhaul-fans', 'a@longhaul', '@longhaul/core'];
    for (const body of asides) github.comment('stranger', old, body);
    const remark = { path: 'src/till.js', line: 3, diff_hunk: '@@ -1 +1 @@\n+cents - percent', body: 'Round it.' };
    github.review('owner', pull, 'changes_requested', null, [remark]);
    github.review('owner', pull, 'approved', '');
    github.review('owner', pull, 'approved', '', [remark]);
    github.run('fix', 'failure', '\u001b[31mnot ok 1\u001b[0m - rounds');
    github.run('main', 'success');
    github.run('fix', 'cancelled');
    github.run('fix', 'failure', 'From a fork.', { isFork: true });
    await polled(github);

    const { address, intake: byHook } = await hooked(github);
    for (const delivery of [...github.deliveries, ...github.deliveries]) {
      assert.equal((await github.deliver(address, delivery)).status, 200);
    }
    assert.deepEqual(byKey(intake.triggers), byKey(byHook.triggers));
    assert.deepEqual([...intake.warnings, ...byHook.warnings], []);
    const [opened, labelled, ...rest] = byHook.triggers;
    const [changes, approval, withRemark, failed, passed, ...others] = rest.slice(asides.length);
    assert.deepEqual([opened.thread, opened.labels, opened.addressed], ['github:acme/shop#3', ['bug'], true]);
    assert.deepEqual([labelled.sender, labelled.author, labelled.addressed], ['owner', 'stranger', false]);
    assert.deepEqual(
      rest.slice(0, asides.length).map(({ text, addressed }) => [text, addressed]),
      asides.map((text) => [text, false]),
    );
    assert.match(changes.text, /^Changes are requested\.\n\nsrc\/till.js:3\n[^]*cents - percent\nRound it\.$/);
    assert.deepEqual(
      [changes.branch, changes.passed, approval.passed, withRemark.passed],
      ['fix', undefined, true, undefined],
    );
    assert.deepEqual([failed.thread, failed.passed, failed.commit], ['github:acme/shop#2', false, 'a'.repeat(40)]);
    assert.match(failed.text, /at the step "Run tests"\.\nnot ok 1 - rounds\n##\[error\].*1\.$/);
    assert.deepEqual([passed.thread, passed.passed, others], ['github:acme/shop@main', true, []]);
    assert.deepEqual(
      github.logs.requests.map(({ headers }) => headers.authorization),
      [undefined, undefined],
    );
  });

  it('pays nothing for a quiet poll, and misses nothing while it is off or cannot store', async () => {
    const github = await keep(standInGitHub());
    const first = await open(watching(0.01), github.env);
    await polled(github);
    await first.close();
    assert.deepEqual([...new Set(github.requests.slice(5).map(({ status }) => status))].filter(Boolean), [304]);

    github.open('owner', { title: 'While it was off' });
    const intake = Object.assign(memoryIntake(first.intake.cursors), { isFull: true });
    await open(watching(0.01), github.env, intake);
    await polled(github);
    assert.deepEqual(intake.warnings, ['A poll of GitHub failed. The disk is full.']);
    intake.isFull = false;
    assert.equal((await until(() => intake.triggers[0])).title, 'While it was off');
  });

  it('finds a review that came in the same second as the last change of its pull request', async () => {
    const github = await keep(standInGitHub());
    const number = github.open('owner', { title: 'Mend', branch: 'fix', pull_request: {}, at: HOUR_AGO });
    // A second that has not passed, however slow the machine is.
    const second = new Date(Date.now() + 3600_000).toISOString();
    const keepSecond = () => (github.issueOf(number).updated_at = second);
    keepSecond();
    const { intake } = await open(watching(0.01), github.env);
    await polled(github);
    github.review('owner', number, 'commented', 'One more thing.');
    keepSecond();
    assert.equal((await until(() => intake.triggers[0])).text, 'One more thing.');
  });

  it('sends nothing while a rate limit lasts', async () => {
    const [date, reset] = ['Sat, 01 Jan 2000 00:00:00 GMT', String(946684800 + 900)];
    for (const [status, headers, message, seconds] of [
      [403, { date, 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset }, 'API rate limit exceeded', 900],
      [429, { 'retry-after': '300' }, 'Slow down', 300],
      [403, {}, 'You have exceeded a secondary rate limit', 60],
    ]) {
      const github = await keep(standInGitHub());
      github.once(/GET/, { status, headers, body: { message } });
      const { intake, send } = await open(watching(0.01), github.env);
      await until(() => intake.warnings.length > 0);
      const wait = await postponed(send({ thread: 'github:acme/shop#1', text: 'Done.' }));
      assert.ok(wait <= seconds && wait > seconds / 2, `${wait} s`);
      assert.equal(github.requests.length, 1);
    }
  });

  it('keeps its token from a next page at another address', async () => {
    const github = await keep(standInGitHub());
    github.once(/GET/, { headers: { link: `<${github.logs.url}/issues?page=2>; rel="next"` }, body: [] });
    const { intake } = await open(watching(0.01), github.env);
    assert.match(await until(() => intake.warnings[0]), /another address/);
    assert.deepEqual(github.logs.requests, []);
  });

  it("posts a reply once though its answer was lost, and does not take it for the owner's", async () => {
    const github = await keep(standInGitHub({ pageSize: 2 }));
    const number = github.open('owner', { title: 'Totals' });
    for (const body of ['One', 'Two', 'Three']) github.comment('owner', number, body);
    const { address, intake, send } = await hooked(github);
    const reply = { thread: 'github:acme/shop#1', text: `Done, @longhaul.\r\n${'Long. '.repeat(20_000)}` };
    github.once(/POST/, 'cut');
    await postponed(send(reply));
    await send({ ...reply, mayHaveArrived: true });
    assert.equal(github.comments.length, 4);
    assert.match(github.comments[3].body, /Done, @\u200blonghaul[^]*Cut here/);
    for (const delivery of github.deliveries.slice(-2)) await github.deliver(address, delivery);
    assert.deepEqual(
      intake.triggers.map(({ text }) => text),
      ['Three'],
    );
    await assert.rejects(send({ ...reply, thread: 'github:acme/other#1' }), /UserError: acme\/other is not among/);
  });

  it('opens one pull request for a branch, and then brings it up to date', async () => {
    const github = await keep(standInGitHub());
    const { channel } = await hooked(github);
    const request = { repository: 'acme/shop', branch: 'longhaul/a+b', base: 'main', title: 'Fixes #9', body: 'One' };
    const { signal } = new AbortController();
    github.once(/POST/, 'cut');
    await postponed(channel.openPullRequest(request, signal));
    assert.equal((await channel.openPullRequest({ ...request, body: 'Two' }, signal)).thread, 'github:acme/shop#1');
    const [{ title, body }, ...others] = github.pulls();
    assert.deepEqual([title, body.split('\n')[1], others], ['Fi\u200bxes #9', 'Two', []]);
  });

  it('checks a signature as in the published example, reads a form, and refuses a wrong token', async () => {
    const github = await keep(standInGitHub());
    const secret = "It's a Secret to Everybody";
    const env = { ...github.env, GITHUB_TOKEN: 'wrong', GITHUB_WEBHOOK_SECRET: secret };
    const { address, intake, send } = await open(watching(0), env);
    const example = {
      'x-hub-signature-256': 'sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17',
    };
    assert.match((await post(`${address}/github`, 'Hello, World!', example)).body.error, /not JSON/);
    assert.equal((await post(`${address}/github`, 'Hello, World?', example)).status, 401);

    github.open('owner', { title: 'A + B' });
    const form = new URLSearchParams({ payload: github.deliveries[0].body }).toString();
    await post(`${address}/github`, form, {
      'content-type': 'application/x-www-form-urlencoded',
      'x-github-event': 'issues',
      'x-hub-signature-256': `sha256=${createHmac('sha256', secret).update(form).digest('hex')}`,
    });
    assert.equal(intake.triggers[0].title, 'A + B');
    await assert.rejects(send({ thread: 'github:acme/shop#1', text: 'Done.' }), /UserError: .*401.*Check GITHUB_TOKEN/);
  });
});
