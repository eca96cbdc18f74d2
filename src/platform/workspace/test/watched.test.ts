import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { git, scratchFolder, scratchRepository } from '../../../../test/support/scratch';
import { changesBy, picture, restoreTo, withGitShim } from './changes';
import { fresh, open, refuses } from './open';

const watching = (...forbid: string[]) => ({ fence: { allow: [], forbid }, reserved: true });
const flood = (folder: string) => `mkdir -p ${folder}; (cd ${folder}; seq 1 1100 | xargs touch)`;

describe('watched snapshots', () => {
  const watch = watching('src/pay', '*.db', 'dist/keep');
  const ways: Record<string, [command: string, summary: string]> = {
    'an edit of an ignored file': ['echo 2 >src/pay/a.log', '~src/pay/a.log'],
    'new ignored files': ['touch src/pay/b.log src/pay/cache/y', '+src/pay/b.log +src/pay/cache/y'],
    'a deleted ignored folder': ['rm -r src/pay/cache', '-src/pay/cache/x'],
    'a pattern in an ignored folder': ['echo 2 >data/live.db', '~data/live.db'],
    'a named place in build output': ['rm dist/keep', '-dist/keep'],
    'a file hidden by .gitignore': ['echo new >>.gitignore; touch src/pay/new', '~.gitignore +src/pay/new'],
    'a folder that ignores itself': ['mkdir n; echo "*" >n/.gitignore; touch n/a.db', '+n/a.db'],
    'a file hidden by info/exclude': [
      'echo new >>.git/info/exclude; touch src/pay/new',
      '~.git/info/exclude +src/pay/new',
    ],
    'an ignore rule taken away': ['sed -i.log /cache/d .gitignore', '~.gitignore'],
    'a link for a file': ['ln -sf ../../free src/pay/a', '~src/pay/a'],
    'a link for a folder': ['rm -r src/pay/cache; ln -s ../../data src/pay/cache', '+src/pay/cache -src/pay/cache/x'],
    'a folder for a file': [
      'rm src/pay/a.log; mkdir src/pay/a.log; touch src/pay/a.log/x',
      '-src/pay/a.log +src/pay/a.log/x',
    ],
    'a write through a hard link': ['ln src/pay/a h; echo 2 >>h; rm h', '~src/pay/a'],
    'a mode': ['chmod +x src/pay/a src/pay/a.log', '~src/pay/a ~src/pay/a.log'],
    'permissions that git does not know': ['chmod 600 src/pay/a .git/config', '~.git/config ~src/pay/a'],
    "a folder's permissions": ['chmod 500 src/pay', '~src/pay'],
    'a deleted private file': ['rm src/pay/a.log', '-src/pay/a.log'],
    'a nested repository': ['cd src/pay/nested; echo 2 >n; echo 2 >n.tmp', '~src/pay/nested/n ~src/pay/nested/n.tmp'],
    "Longhaul's files": ['echo 2 >.agent/goal.md; touch .agent/new', '~.agent/goal.md +.agent/new'],
    'a hook': ['echo 2 >.git/hooks/pre-commit', '+.git/hooks/pre-commit'],
    'a configuration that git cannot read': ['git add free; echo "[[" >>.git/config', '~.git/config'],
  };
  const ignoredToo = /^\.git\/(longhaul|index|objects)|^\.gitignore\.log|^n(\/|$)/;
  const files = [
    'free',
    'src/pay/a',
    'src/pay/a.log',
    'src/pay/cache/x',
    'data/live.db',
    'dist/keep',
    '.agent/goal.md',
  ];
  let workspace: ReturnType<typeof fresh>;

  before(() => {
    workspace = fresh({
      ...Object.fromEntries([...files, 'src/pay/nested/n', 'src/pay/nested/n.tmp'].map((path) => [path, '1\n'])),
      '.gitignore': '*.log\ncache\n/data\n/dist\nnode_modules\n',
      'src/pay/nested/.gitignore': '*.tmp',
    });
    git(workspace.root, 'init', '-q', 'src/pay/nested');
    chmodSync(join(workspace.root, 'src/pay/a.log'), 0o600);
  });

  for (const [way, [command, expected]] of Object.entries(ways)) {
    it(`show and restore ${way}`, async () => {
      const [plain, original] = [await workspace.snapshot(), picture(workspace.root, ignoredToo)];
      const { before, paths, summary } = await changesBy(workspace, command, watch);
      assert.equal(summary, expected);
      await restoreTo(workspace, before, paths, watch);
      assert.deepEqual(picture(workspace.root, ignoredToo), original);
      assert.deepEqual([await workspace.snapshot(watch), await workspace.snapshot()], [before, plain]);
    });
  }

  it('pass over ignored output elsewhere', async () => {
    const command = 'mkdir node_modules; touch x.log data/other dist/copy.db node_modules/a.db';
    assert.equal((await changesBy(workspace, command, watch)).summary, '');
  });

  it('take one git process when nothing has changed', async () => {
    const first = await workspace.snapshot(watch);
    const log = join(scratchFolder(), 'calls');
    assert.equal(await withGitShim(`echo >>"${log}"`, () => workspace.snapshot(watch)), first);
    assert.equal(readFileSync(log, 'utf8'), '\n');
    assert.equal(await workspace.snapshot({ ...watching('absent'), reserved: false }), await workspace.snapshot());
  });

  it('see an edit that keeps the size and an old time, however soon it comes', async () => {
    const quick = fresh({ '.gitignore': '*.log' });
    const rewrite = (text: number) => `for f in a a.log; do echo ${text} >$f; touch -t 200001010000 $f; done`;
    await changesBy(quick, rewrite(0), watching('**'));
    for (const text of [1, 2, 3]) {
      assert.equal((await changesBy(quick, rewrite(text), watching('**'))).summary, '~a ~a.log');
    }
  });

  it('bring back what a renamed or linked parent took away', async () => {
    const moved = fresh({ '.gitignore': '*.log', 'src/pay/a': '1', 'src/pay/a.log': '1' });
    const { before, paths } = await changesBy(moved, 'mv src lib; ln -s lib src; echo 2 >lib/pay/a', watch);
    const forbidden = paths.filter((path) => path.startsWith('src/pay'));
    await restoreTo(moved, before, forbidden, watch);
    assert.equal(['src/pay/a', 'src/pay/a.log', 'lib/pay/a'].map(moved.bytes).join(), '1,1,2\n');
  });

  it("cover a linked worktree's git data", async () => {
    const main = scratchRepository({ a: '1' });
    const folder = join(scratchFolder(), 'linked');
    git(main, 'worktree', 'add', '-q', folder);
    const linked = await open(folder);
    const command = `git config alias.x '!true'; mkdir -p "${main}/.git/hooks"; touch "${main}/.git/hooks/x"; echo >.git`;
    const { before, after, paths, summary } = await changesBy(linked, command, watch);
    assert.equal(summary, '~.git/config ~.git/gitfile +.git/hooks/x');
    assert.match(await linked.diff(before, after, { paths: ['.git/config'], maxBytes: 999 }), /^\+\[alias\]$/m);
    await restoreTo(linked, before, paths, watch);
    assert.equal(await linked.snapshot(watch), before);
    await refuses(restoreTo(linked, await linked.snapshot(), ['.git/config'], watch), /no snapshot covers it/);
  });

  it('hold a file that the owner tracks in a huge ignored folder, from the first one on', async () => {
    const vendored = fresh({ '.gitignore': 'lib', 'src/pay/lib/a': '1' });
    execFileSync('sh', ['-c', `${flood('src/pay/lib/many')}; git add -f src/pay/lib/a`], { cwd: vendored.root });
    assert.equal((await changesBy(vendored, 'echo 2 >src/pay/lib/a', watch)).summary, '~src/pay/lib/a');
  });

  it('name a huge ignored folder, and never take its files for new ones', async () => {
    const huge = fresh({ '.gitignore': 'node_modules\ndata', 'src/pay/node_modules/kept': '1', 'data/a.db': '1' });
    const grown = await changesBy(huge, `${flood('src/pay/node_modules')}; ${flood('data')}`, watch);
    assert.equal(grown.summary, '~src/pay/node_modules');
    await refuses(restoreTo(huge, grown.before, grown.paths, watch), /what is new in it stays/);
    assert.deepEqual(
      (await huge.skipped()).map(({ path }) => path),
      ['data', 'src/pay/node_modules'],
    );

    execFileSync('sh', ['-c', 'rm src/pay/node_modules/1* data/1*'], { cwd: huge.root });
    const reopened = await open(huge.root);
    const shrunk = await reopened.changes(grown.after, await reopened.snapshot(watch));
    assert.deepEqual(shrunk, [{ path: 'src/pay/node_modules', kind: 'modified' }]);
    await refuses(restoreTo(reopened, grown.after, ['src/pay', 'data/a.db'], watch), /^data was not restored/);
    assert.ok(existsSync(join(huge.root, 'src/pay/node_modules/kept')));
  });
});
