import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { git, scratchFolder } from '../../../../test/support/scratch';
import { settledStampOf } from '../files/raw-paths';
import { changesBy, withGitShim } from './changes';
import { fresh } from './open';

describe('snapshots of a few small changes', () => {
  it('take one git process each', async () => {
    const workspace = fresh({ a: '1' });
    await workspace.snapshot();
    const log = join(scratchFolder(), 'log');
    await withGitShim(`echo run >>"${log}"`, async () => {
      assert.equal((await changesBy(workspace, 'echo 2 >a; mkdir new; echo 1 >new/b')).summary, '~a +new/b');
      assert.equal((await changesBy(workspace, 'echo 3 >a')).summary, '~a');
    });
    assert.equal(readFileSync(log, 'utf8'), 'run\n'.repeat(4));
  });

  it('keep a new file in view when it is ignored later, and survive pruning', async () => {
    const workspace = fresh({ a: '1' });
    await changesBy(workspace, 'echo 1 >new');
    await workspace.prune([], [], 1);
    assert.equal((await changesBy(workspace, 'echo new >.git/info/exclude; echo 2 >new')).summary, '~new');
    assert.equal((await changesBy(workspace, 'echo new >.gitignore; echo 3 >new')).summary, '+.gitignore ~new');
  });

  it("do not trust a fresh file's times where those are in whole seconds", () => {
    const second = Math.floor((Date.now() - 100) / 1000) * 1000;
    const isTrusted = (ctimeMs) => settledStampOf({ ctimeMs }) !== undefined;
    assert.deepEqual([second, second + 0.5, second - 2000].map(isTrusted), [false, true, true]);
  });

  it('give the trees and the changes that git gives', async () => {
    const path = fc.constantFrom('a', 'a/b', 'a/b/c', 'a.b', 'd/e', 'd');
    const write = fc.tuple(path, fc.nat(2)).map(([to, n]) => `mkdir -p $(dirname ${to}) && echo ${n} >${to}`);
    const other = fc.tuple(fc.constantFrom('rm -r', 'chmod +x', 'ln -s d'), path).map((words) => words.join(' '));
    const steps = fc.array(fc.oneof({ arbitrary: write, weight: 3 }, other), { minLength: 12, maxLength: 12 });
    const property = fc.asyncProperty(steps, async (commands) => {
      const workspace = fresh({ 'd/e': '0\n' });
      const treeByGit = () => (git(workspace.root, 'add', '-A'), git(workspace.root, 'write-tree').trim());
      let before = await workspace.snapshot();
      treeByGit();
      for (const command of commands) {
        execFileSync('sh', ['-c', `${command} || true`], { cwd: workspace.root, stdio: 'ignore' });
        const after = await workspace.snapshot();
        assert.equal(after, treeByGit());
        const paths = (await workspace.changes(before, after)).map((change) => `${change.path}\n`);
        assert.equal(paths.join(''), git(workspace.root, 'diff-tree', '-r', '--name-only', before, after));
        before = after;
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 8 });
  });
});
