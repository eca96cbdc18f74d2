import assert from 'node:assert/strict';
import { longhaul } from '../../../../test/support/cli';
import { allText, assertExit, handoff, inTurn, setUp, TWO_FILES, write } from '../../../../test/support/missions';
import { git, scratchFolder, scratchRepository, writeFiles } from '../../../../test/support/scratch';
import { standInGitHub } from '../../../../test/support/stand-ins/github';

describe("from an owner's mission to a pull request (a stand-in for GitHub, a real git remote and a scripted model)", () => {
  let github;
  afterEach(() => github?.close());

  it('commits each feature with its revision, switches to the branch, and posts the report', async () => {
    const [root, bare] = [scratchRepository({ 'mine.txt': 'mine\n' }), scratchFolder()];
    const url = 'https://github.example/acme/shop.git';
    git(bare, 'init', '-q', '--bare', '-b', 'main');
    const settings = { 'user.name': 'Owner', 'user.email': 'owner@example.invalid', [`url.${bare}.insteadOf`]: url };
    for (const setting of Object.entries(settings)) git(root, 'config', ...setting);
    for (const subject of ['fix: one (#1)', 'feat: two']) git(root, 'commit', '-q', '--allow-empty', '-m', subject);
    git(root, 'remote', 'add', 'origin', url);
    git(root, 'push', '-q', 'origin', 'main');
    const headOf = (branch) => git(bare, 'for-each-ref', '--format=%(objectname)', `refs/heads/${branch}`).trim();
    github = await standInGitHub({ headOf });
    const pr = (env, ...args) => longhaul(root, ['pr', ...args], { ...github.env, ...env });

    const development = inTurn(
      ...[write('a.txt', 'a\n'), handoff('feat: add a\n\nIt was missing.')],
      ...[write('a.txt', 'A\n'), handoff('fix: write a in capitals')],
      ...[write('b.txt', 'b\n'), handoff('feat: add b')],
    );
    const mission = await setUp({ root, plan: TWO_FILES, development });
    assertExit(await mission.run(), 3);
    assertExit(await mission.cli('approve'), 0);
    assertExit(await mission.cli('resume'), 3);
    assert.match((await pr()).stderr, /is not done/);
    assertExit(await mission.cli('comment', 'Use capitals.'), 0);
    assertExit(await mission.cli('resume', '--yes'), 0);
    assert.equal(allText(mission.requestsOf('development').at(-1)).split('| feat: two\n| fix: one\n').length, 2);

    assert.match((await pr({ GITHUB_TOKEN: 'wrong' })).stderr, /GitHub answered 401/);
    assert.equal(git(root, 'branch') + git(bare, 'branch'), '* main\n* main\n');
    const opened = await pr({}, '--json');
    assertExit(opened, 0);
    const { branch } = JSON.parse(opened.stdout);
    assert.equal(
      git(bare, 'log', '--reverse', '--format=%B', '--name-only', `main..${branch}`).replace(/\n+/g, '|'),
      'feat: add a|It was missing.|- fix: write a in capitals|a.txt|feat: add b|b.txt|',
    );
    assertExit(await pr(), 0);
    const [pull, ...others] = github.pulls();
    assert.deepEqual([pull.branch, pull.base.ref, others], [branch, 'main', []]);
    assert.match(pull.body, /VAL-B/);

    writeFiles(root, { 'mine.txt': 'draft\n' });
    assert.match((await mission.cli('switch')).stdout, /Still uncommitted, as they were: mine.txt\./);
    const status = () => git(root, 'status', '--porcelain', '-uall');
    const five = ['PITFALLS.md', 'architecture.md', 'config.yaml', 'environment.md', 'services.yaml'];
    assert.equal(status(), ` M mine.txt\n${five.map((name) => `?? .agent/${name}\n`).join('')}`);
    assert.equal(git(root, 'branch', '--show-current'), `${branch}\n`);

    // A project that tracks a mission goes on sharing, unless its settings say otherwise.
    git(root, 'add', '-f', mission.path('GOAL.md'));
    assertExit(await mission.cli('init'), 0);
    assert.match(status(), /REPORT.md/);
    writeFiles(root, { '.agent/config.yaml': 'shareMissions: false\n' });
    assertExit(await mission.cli('init'), 0);
    assert.doesNotMatch(status(), /REPORT.md/);
  });
});
