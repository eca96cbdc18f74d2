import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { git, scratchRepository, writeFiles } from '../../../../test/support/scratch';
import { bytesIn } from '../snapshots/quota';
import { readSnapshotFile } from '../snapshots/snapshot-reader';
import { changesBy, picture, restoreTo, withGitShim } from './changes';
import { fresh, opened, refuses } from './open';

const QUOTA = 1_000_000;

describe('the store of snapshots', () => {
  it('stays under its quota, names what it skips, and has room again once pruned', async () => {
    const workspace = opened(fresh({ '.gitignore': '*.bin' }).repository, QUOTA);
    const watch = { fence: { allow: [], forbid: ['ignored.bin'] }, reserved: false };
    const rewrite = (name: string) => writeFileSync(join(workspace.root, name), randomBytes(150_000));
    const taken = [];
    for (let round = 0; round < 8; round++) {
      ['big', 'ignored.bin'].forEach(rewrite);
      taken.push(await workspace.snapshot(watch));
    }
    assert.equal(new Set(taken).size, 8);
    assert.ok(bytesIn(workspace.snapshotDir) < QUOTA);
    const why = 'the storage quota for snapshots is nearly used up';
    assert.deepEqual(await workspace.skipped(), [
      { path: 'big', why },
      { path: 'ignored.bin', why },
    ]);

    await workspace.prune([taken[0]], [], QUOTA);
    assert.equal(await workspace.snapshot(watch), taken.at(-1));
    await refuses(workspace.changes(taken[0], taken[1]), /no snapshot/);
    rewrite('big');
    await workspace.snapshot();
    assert.deepEqual(await workspace.skipped(), [{ path: 'ignored.bin', why }]);

    const full = opened(workspace.repository, 1);
    await restoreTo(full, taken[0], [''], watch);
    assert.equal(await full.snapshot(watch), taken[0]);
  });

  it('is packed while a kept snapshot is read, and left alone when there is nothing to do', async () => {
    const workspace = fresh({ a: '1' });
    const { before } = await changesBy(workspace, 'echo 2 >a');
    let isTidy = false;
    const tidying = workspace.prune([before], [], 0).finally(() => (isTidy = true));
    while (!isTidy) assert.deepEqual(await readSnapshotFile(workspace.snapshotDir, before, 'a'), Buffer.from('1'));
    await tidying;
    assert.match(git(workspace.snapshotDir, '--git-dir=.', 'count-objects', '-v'), /^count: 0$[^]*^packs: 1$/m);
    await withGitShim('exit 1', () => workspace.prune([before], [], 0));
    assert.equal((await changesBy(workspace, 'echo 1 >a')).summary, '~a');
  });

  it('needs no process to repeat a comparison, or to drop a snapshot while it is nearly empty', async () => {
    const workspace = fresh({ a: '1' });
    await changesBy(workspace, 'echo 2 >a');
    const { before, after } = await changesBy(workspace, 'echo 3 >a');
    const compare = () => workspace.changes(before, after);
    const first = await compare();
    assert.deepEqual(await withGitShim('exit 1', compare), first);
    await withGitShim('exit 1', () => workspace.prune([], [], 2 ** 30));
    await refuses(compare(), /no snapshot/);
  });

  it("survives an interruption at each step, with every repository's git data as it was", async () => {
    const workspace = fresh({ a: '0', 'nested/b': '0' });
    const { root, snapshotDir } = workspace;
    git(root, '-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', scratchRepository({ c: '0' }), 'sub');
    git(root, 'init', '-q', 'nested');
    const gitData = () => picture(root, /^\.git\/longhaul|^(a|nested\/b|sub\/c)$/);
    const original = gitData();
    const first = await workspace.snapshot();
    const leftovers = ['objects/ab/tmp_obj_x', 'objects/pack/tmp_pack_x', 'refs/snapshots/.longhaul-0123456789ab.tmp'];
    for (const step of ['status', 'update-index', 'write-tree']) {
      writeFiles(root, { a: step, 'nested/b': step, 'sub/c': step });
      const killed = `case "$*" in *" ${step}"*) kill -9 $$;; esac`;
      await assert.rejects(withGitShim(killed, () => opened(workspace.repository).snapshot()));
      writeFiles(snapshotDir, Object.fromEntries(leftovers.map((path) => [path, 'half'])));
      const next = opened(workspace.repository);
      await next.prune([first], [], QUOTA);
      assert.deepEqual(
        leftovers.filter((path) => existsSync(join(snapshotDir, path))),
        [],
      );
      assert.equal((await next.changes(first, await next.snapshot())).length, 3);
    }
    assert.deepEqual(gitData(), original);
  });
});
