import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { git, scratchFolder, scratchRepository, until, writeFiles } from '../../../../test/support/scratch';
import { linuxOnly } from '../../../../test/support/skips';
import { changesBy, picture, restoreTo, withGitShim } from './changes';
import { fresh, KEY, open, opened, refuses, withEnvironment } from './open';

describe('snapshots', () => {
  it('restore every byte, mode, link and name', async () => {
    const names = ['中文 文件', '*', '[a]', 'a', '-rf', ':(top)x', 'line\nbreak', 'quote"s', 'folder/deep/x'];
    const workspace = fresh({
      ...Object.fromEntries(names.map((name) => [name, name])),
      '.gitattributes': '* text=auto eol=lf ident\nwide working-tree-encoding=UTF-16\n',
      crlf: 'a\r\n$Id$\n',
      wide: 'x',
      script: 'x',
      private: 'x',
    });
    execFileSync('sh', ['-c', 'chmod 755 script; chmod 600 private; ln -s crlf link'], { cwd: workspace.root });
    const original = picture(workspace.root);
    const { before, paths } = await changesBy(
      workspace,
      `chmod 644 script; echo y >private; rm -r folder; echo >folder; rm -- 中* '*' '[a]' -rf :* li* q* wide
       printf 'a\\n$Id$\\n' >crlf; rm a; mkdir -p a new/deep; echo >a/b; echo >new/deep/c`,
    );
    await restoreTo(workspace, before, paths);
    assert.deepEqual(picture(workspace.root), original);
    assert.equal(await workspace.snapshot(), before);
  });

  it('leave out the temporary file of an atomic write, and remove it if the writer is gone', async () => {
    const workspace = fresh({ 'src/a': 'a' });
    const before = await workspace.snapshot();
    writeFiles(workspace.root, { 'src/.longhaul-0123456789ab.tmp': 'half' });
    const isRemoved = async () => {
      assert.equal(await workspace.snapshot(), before);
      return fs.readdirSync(join(workspace.root, 'src')).length === 1;
    };
    await until(isRemoved, 'the temporary file to be removed');
  });

  describe('of a large repository', () => {
    const many = Object.fromEntries(Array.from({ length: 1000 }, (_, n) => [`src/${n % 10}/${n}`, `${n}\n`]));
    const files = { ...many, '.gitattributes': '*.txt text\n', 'crlf.txt': 'a\r\n', edited: 'committed' };
    const looseIn = (dir: string) => parseInt(git(dir, 'count-objects'));

    it('take committed files as one pack, keep exact bytes, and outlive the git data', async () => {
      const workspace = await open(scratchRepository(files));
      writeFiles(workspace.root, { edited: 'uncommitted', untracked: 'new' });
      const original = picture(workspace.root);
      const before = await workspace.snapshot();
      assert.ok(looseIn(workspace.snapshotDir) < 10);
      execFileSync('rm', ['-r', 'src/0', 'crlf.txt', 'edited', 'untracked'], { cwd: workspace.root });
      fs.rmSync(join(workspace.root, '.git/objects'), { recursive: true });
      fs.mkdirSync(join(workspace.root, '.git/objects'));
      await restoreTo(workspace, before, ['src/0', 'crlf.txt', 'edited', 'untracked']);
      assert.deepEqual(picture(workspace.root), original);
    });

    it('read the disk if the git data lacks an object', async () => {
      const workspace = await open(scratchRepository(files));
      const id = git(workspace.root, 'rev-parse', 'HEAD:edited').trim();
      fs.rmSync(join(workspace.root, '.git/objects', id.slice(0, 2), id.slice(2)));
      const tree = await workspace.snapshot();
      assert.equal(git(workspace.snapshotDir, 'show', `${tree}:edited`), 'committed');
    });
  });

  it("honour the owner's ignore rules", async () => {
    const workspace = fresh({ '.gitignore': '*.log\n!.agent\n', 'kept.log': '', later: '' });
    writeFiles(workspace.root, { '.git/info/exclude': 'local', '.git/global': 'global\n' });
    git(workspace.root, 'config', 'core.excludesFile', join(workspace.root, '.git/global'));
    git(workspace.root, 'add', '-f', 'kept.log');
    const steps = [
      ['mkdir .agent; touch a.log local global .agent/x; echo 1 >kept.log', '~kept.log'],
      ['rm kept.log', '-kept.log'],
      ['touch kept.log', '+kept.log'],
      ['echo later >>.gitignore; echo 1 >later', '~.gitignore ~later'],
      ['git add -f a.log', '+a.log'],
      [': >.git/info/exclude', '+local'],
    ];
    for (const [command, summary] of steps) assert.equal((await changesBy(workspace, command)).summary, summary);
  });

  it("leave the owner's git data alone, and run none of the owner's programs", async () => {
    const root = scratchRepository({ a: '1\r\n', b: '1', '.gitattributes': '* filter=x diff=x' });
    writeFiles(root, { a: '2' });
    git(root, 'stash', '-q');
    writeFiles(root, { b: 'staged' });
    git(root, 'add', 'b');
    const home = scratchFolder();
    const trap = join(home, 'post-index-change');
    fs.writeFileSync(trap, `#!/bin/sh\ntouch "${home}/ran"\n`, { mode: 0o755 });
    const config = `[core]\nfsmonitor=${trap}\nhooksPath=${home}\nautocrlf=true\n[color]\nui=always
      [diff]\nexternal=${trap}\nnoprefix=true\n[filter "x"]\nclean=${trap}\nsmudge=${trap}\n`;
    writeFiles(home, { '.gitconfig': config });
    fs.appendFileSync(join(root, '.git/config'), config);
    const data = () => picture(join(root, '.git'), /^longhaul/);
    const original = data();

    await withEnvironment({ HOME: home, GIT_INDEX_FILE: join(root, '.git/index') }, async () => {
      const workspace = await open(root);
      const { before, after } = await changesBy(workspace, 'echo 3 >a');
      assert.match(await workspace.diff(before, after, { paths: ['a'], maxBytes: 999 }), /^--- a\/a\n[^]*^-1\r\n\+3$/m);
      await restoreTo(workspace, before, ['a']);
      await workspace.search({ pattern: '1', path: '', limit: 1 });
      await workspace.files();
    });
    assert.deepEqual(data(), original);
    assert.equal(fs.existsSync(join(home, 'ran')), false);
  });

  it('cover the files of submodules and nested repositories, and not their git data', async () => {
    const workspace = fresh({ 'nested/a': '1', 'nested/inner/b': '1' });
    const { root } = workspace;
    git(root, '-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', scratchRepository({ c: '1' }), 'sub');
    for (const folder of ['nested', 'nested/inner', 'empty']) git(root, 'init', '-q', folder);
    const original = picture(root, /^\.git\/longhaul/);
    const { before, paths, summary } = await changesBy(
      workspace,
      'rm nested/a sub/c; echo >nested/inner/b; echo >empty/d',
    );
    assert.equal(summary, '+empty/d -nested/a ~nested/inner/b -sub/c');
    await restoreTo(workspace, before, paths);
    assert.deepEqual(picture(root, /^\.git\/longhaul/), original);
  });

  it('take one git process when nothing has changed, and still see an edit of the same size', async () => {
    const workspace = fresh({ a: '0', 'nested/b': '', 'kept.log': '', '.gitignore': '*.log' });
    git(workspace.root, 'add', '-f', 'kept.log');
    git(workspace.root, 'init', '-q', 'nested');
    const seen = new Set([await workspace.snapshot()]);
    const log = join(scratchFolder(), 'calls');
    seen.add(await withGitShim(`echo >>"${log}"`, () => workspace.snapshot()));
    assert.equal(fs.readFileSync(log, 'utf8'), '\n');
    for (const a of ['1', '2', '3']) {
      writeFiles(workspace.root, { a });
      seen.add(await workspace.snapshot());
    }
    assert.equal(seen.size, 4);
  });

  it('recover from a stale lock and a damaged index', async () => {
    const workspace = fresh({ a: '1' });
    const first = await workspace.snapshot();
    const name = fs.readdirSync(workspace.snapshotDir).find((entry) => entry.startsWith('index'));
    const index = join(workspace.snapshotDir, name!);
    fs.writeFileSync(`${index}.lock`, '');
    fs.utimesSync(`${index}.lock`, 1, 1);
    fs.truncateSync(index, 20);
    writeFiles(workspace.root, { b: '1' });
    const second = await opened(workspace.repository).snapshot();
    assert.deepEqual(await workspace.changes(first, second), [{ path: 'b', kind: 'added' }]);
  });

  it('tolerate a file that vanishes midway, and calls made at once', async () => {
    const workspace = fresh({ a: '1', fleeting: '1' });
    const taken = await withGitShim('case "$*" in *update-index*) rm -f fleeting;; esac', () =>
      Promise.all([workspace.snapshot(), workspace.snapshot(), workspace.snapshot()]),
    );
    assert.equal(new Set(taken).size, 1);
    assert.equal(git(workspace.snapshotDir, '--git-dir=.', 'ls-tree', '--name-only', taken[0]), 'a\n');
  });

  it('hold a note about a large file, which shows its changes, and restore it from a copy if there was room', async () => {
    const workspace = fresh({ big: 'small', other: '1' });
    const grow = (size: number) => `dd if=/dev/null of=big bs=1 seek=${size} 2>/dev/null`;
    const grown = await changesBy(workspace, grow(30_000_000));
    assert.match(await workspace.diff(grown.before, grown.after, { paths: ['big'], maxBytes: 999 }), /30000000 bytes/);

    const reopened = opened(workspace.repository);
    const again = await changesBy(reopened, `${grow(40_000_000)}; echo 2 >other`);
    assert.deepEqual([again.before, again.summary], [grown.after, '~big ~other']);
    await restoreTo(reopened, again.before, again.paths);
    assert.deepEqual([workspace.bytes('big').length, await reopened.snapshot()], [30_000_000, again.before]);

    const full = opened(workspace.repository, 1);
    await changesBy(full, grow(25_000_000));
    assert.match((await full.skipped())[0].why, /no room for a copy/);
    const uncopied = await changesBy(full, `${grow(26_000_000)}; echo 2 >other`);
    await refuses(restoreTo(full, uncopied.before, uncopied.paths), /^big was not restored: no copy of it was kept/);
    assert.deepEqual([workspace.bytes('big').length, workspace.bytes('other').toString()], [26_000_000, '1']);

    await restoreTo(reopened, grown.before, ['big']);
    assert.equal(await reopened.snapshot(), grown.before);
    // What is overwritten is copied first, whatever the quota.
    await restoreTo(full, uncopied.after, ['big']);
    assert.equal(workspace.bytes('big').length, 26_000_000);
  });

  it('leave a file alone that has changed since the snapshot that they start from', async () => {
    const workspace = fresh({ '.gitignore': '*.log', changed: '1', removed: '1', fine: '1' });
    const { before, after, paths } = await changesBy(
      workspace,
      'echo 2 >changed; echo 2 >fine; rm removed; echo 2 >added',
    );
    execFileSync('sh', ['-c', 'for f in changed removed added; do echo mine >$f; done'], { cwd: workspace.root });
    await refuses(
      workspace.restore({ from: after, to: before, paths }),
      /^added was not[^]*^changed was not[^]*^removed was not/m,
    );
    assert.equal(['added', 'changed', 'removed', 'fine'].map(workspace.bytes).join(''), 'mine\nmine\nmine\n1');
  });

  it('bring a removed file and its folder back with their permissions', async () => {
    const workspace = fresh({ 'keys/private': '1', replaced: '1' });
    execFileSync('sh', ['-c', 'chmod 600 keys/private replaced; chmod 700 keys'], { cwd: workspace.root });
    const original = picture(workspace.root);
    const { before, paths } = await changesBy(workspace, 'rm -r keys replaced; echo 2 >replaced');
    await restoreTo(opened(workspace.repository), before, paths);
    assert.deepEqual(picture(workspace.root), original);
  });

  it('never restore through a link, nor over a folder of ignored files', async () => {
    const away = scratchFolder({ a: 'theirs', b: 'theirs' });
    const workspace = fresh({ '.gitignore': '*.log', 'dir/a': 'ours', file: '' });
    const command = `rm -r dir file; ln -s "${away}" dir; mkdir file; touch file/x.log y.log`;
    const { before } = await changesBy(workspace, command);
    await refuses(restoreTo(workspace, before, ['dir/a', 'dir/b', 'file', 'y.log']), /^file was not restored/);
    assert.equal(workspace.bytes('dir/a').toString(), 'ours');
    assert.deepEqual(await workspace.entries(''), ['.git', '.gitignore', 'dir', 'file', 'y.log']);
    assert.deepEqual(picture(away), picture(scratchFolder({ a: 'theirs', b: 'theirs' })));
    await refuses(restoreTo(workspace, before, ['.git/config']), /no snapshot covers it/);
    await refuses(restoreTo(workspace, '0'.repeat(40), ['file']), /no snapshot 0+/);
  });

  it('hold a file whose name is not UTF-8', async function () {
    linuxOnly(this);
    const workspace = fresh();
    const { before, paths } = await changesBy(workspace, String.raw`echo >"$(printf 'a\377')"`);
    await restoreTo(workspace, before, paths);
    assert.deepEqual([paths, await workspace.entries('')], [['a\uFFFD'], ['.git']]);
  });

  it('give diffs to read, and patches that git applies', async () => {
    const workspace = fresh({ '*': '1\n', gbk: '1\n', binary: '\0', key: '', long: '', 文: '1\r\n' });
    const { before, after, paths } = await changesBy(
      workspace,
      String.raw`echo 2 >'*'; printf '\326\320\316\304\n' >gbk; printf '\0\377' >binary; echo ${KEY} >key
        seq 1 2000 >long; printf '2\r\n' >文`,
    );
    const diff = (paths: string[], maxBytes = 99_999) => workspace.diff(before, after, { paths, maxBytes });
    assert.deepEqual((await diff(['*', '文'])).match(/^diff.*/gm), ['diff --git a/* b/*', 'diff --git a/文 b/文']);
    assert.match(await diff(['gbk', 'key']), /^\+中文$[^]*^\+\[hidden key\]$/m);
    assert.equal(await diff([]), '');
    const cut = await diff(['long'], 300);
    assert.ok(cut.length <= 300 && cut.endsWith('left out.]\n'));

    const input = await workspace.diff(before, after, { paths, maxBytes: 99_999, binary: true });
    await restoreTo(workspace, before, ['']);
    execFileSync('git', ['apply'], { cwd: workspace.root, input, stdio: 'pipe' });
    assert.equal(await workspace.snapshot(), after);
  });
});
