import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { git, scratchFolder, writeFiles } from '../../../../test/support/scratch';
import { appliesOnly } from '../../../../test/support/skips';
import { open } from './open';

for (const format of ['files', 'reftable']) {
  describe(`HEAD, with refs stored as ${format}`, () => {
    it('is followed through commits, switches and resets, also in a linked worktree', async function () {
      const main = scratchFolder({ a: '1', b: '1' });
      const flags = format === 'files' ? [] : [`--ref-format=${format}`];
      const { status } = spawnSync('git', ['init', '-q', '-b', 'main', ...flags, main]);
      appliesOnly(this, 'with git 2.45 or later', status === 0);
      assert.deepEqual(await (await open(main)).head(), { branch: 'main', logged: 0 });
      git(main, 'add', '-A');
      git(main, 'commit', '-qm', 'Start');
      git(main, 'tag', 'start');
      const linked = join(scratchFolder(), 'linked');
      git(main, 'worktree', 'add', '-q', '-b', 'linked', linked);

      for (const [root, name] of [
        [main, 'main'],
        [linked, 'linked'],
      ]) {
        const workspace = await open(root);
        /** Runs git, and returns the branch after it and the files that it checked out. */
        const after = async (...args: string[]) => {
          const before = await workspace.head();
          git(root, ...args);
          const { branch, logged } = await workspace.head();
          assert.ok(logged > before.logged);
          return [branch, await workspace.checkedOutSince(before, [])];
        };
        writeFiles(root, { a: '2' });
        assert.deepEqual(await after('commit', '-qam', '改'), [name, []]);
        assert.deepEqual(await after('checkout', '-qb', `${name}-old`, 'start'), [`${name}-old`, ['a']]);
        assert.deepEqual(await after('checkout', '-q', '--detach'), [null, []]);
        assert.deepEqual(await after('reset', '-q', '--hard', name), [null, ['a']]);
      }
    });
  });
}
