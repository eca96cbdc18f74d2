import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { git, scratchFolder, scratchRepository } from '../../../../test/support/scratch';
import { readSnapshotFile, snapshotChanges, snapshotPatch } from '../snapshots/snapshot-reader';
import { changesBy, picture, restoreTo } from './changes';
import { fresh, open, refuses } from './open';

describe('merging snapshots', () => {
  it('undoes a change to the byte and keeps what came after it', async () => {
    const start = { crlf: '1\r\n2\r\n3\r\n4\r\n5', binary: '\0a', mode: '1\n', 'gone/a': '1', 'a.b': '', swap: '1' };
    const later = String.raw`printf '\377' >>crlf; echo 2 >>mode; echo >theirs`;
    const [workspace, expected] = [fresh(start), fresh(start)];
    const { before, after, paths } = await changesBy(
      workspace,
      String.raw`printf 'x\r\n2\r\n3\r\n4\r\n5' >crlf; printf '\0b' >binary; chmod +x mode; rm -r gone swap
        ln -s crlf link; mkdir -p a/new swap; echo >a/new/b; echo >swap/c`,
    );
    const now = (await changesBy(workspace, later)).after;
    const untouched = picture(workspace.root);
    const merged = await workspace.merge(now, [{ from: after, to: before, paths }]);
    assert.deepEqual(merged, { snapshot: (await changesBy(expected, later)).after, conflicts: [], lost: [] });
    assert.deepEqual(picture(workspace.root), untouched);
    await restoreTo(workspace, merged.snapshot, ['']);
    assert.deepEqual(picture(workspace.root), picture(expected.root));
  });

  it('leaves a path that conflicts in any step as it was, and names it', async () => {
    const workspace = fresh({ lines: '1\n2\n3\n4\n5\n', binary: '\0', deleted: '1', fine: '1', unnamed: '1' });
    const first = await changesBy(workspace, String.raw`sed -i.b s/1/a/ lines; rm *.b deleted; printf '\0a' >binary`);
    const second = await changesBy(
      workspace,
      `sed -i.b s/5/b/ lines; rm *.b; mkdir up; for f in fine unnamed added down up/x; do echo a >$f; done
       dd if=/dev/null of=big bs=1 seek=30000000 2>/dev/null`,
    );
    await restoreTo(workspace, first.before, ['']);
    const { after: onto } = await changesBy(
      workspace,
      String.raw`sed -i.b s/5/c/ lines; rm *.b; printf '\0b' >binary; mkdir down
        for f in deleted added up down/x; do echo b >$f; done`,
    );
    const { snapshot, conflicts } = await workspace.merge(
      onto,
      [first, second].map(({ before, after, paths }) => ({
        from: before,
        to: after,
        paths: paths.filter((path) => path !== 'unnamed'),
      })),
    );
    assert.deepEqual(conflicts, ['added', 'binary', 'deleted', 'down', 'lines', 'up/x']);
    assert.deepEqual(await workspace.changes(onto, snapshot), [
      { path: 'big', kind: 'added' },
      { path: 'fine', kind: 'modified' },
    ]);
  });

  it("brings a worktree's result to the owner's folder", async () => {
    const root = scratchRepository({ a: '1\n2\n3\n4\n' });
    const folder = join(scratchFolder(), 'linked');
    git(root, 'worktree', 'add', '-q', folder);
    const [owners, missions] = [await open(root), await open(folder)];
    const { before, after } = await changesBy(missions, 'echo 5 >>a; echo >b');
    execFileSync('sh', ['-c', 'sed -i.b s/1/0/ a; rm a.b'], { cwd: root });
    const { snapshot } = await owners.merge(await owners.snapshot(), [{ from: before, to: after, paths: [''] }]);
    await restoreTo(owners, snapshot, ['a', 'b']);
    assert.equal(owners.bytes('a').toString(), '0\n2\n3\n4\n5\n');
    await owners.prune([], [], 0);
    assert.deepEqual([await owners.snapshot(), await missions.snapshot()], [snapshot, after]);
  });
});

describe('the snapshot reader', () => {
  it('gives files, changes and patches, and writes nothing', async () => {
    const workspace = fresh({ 'dir/文 *': '1\r\n', 'dir/文 b': '' });
    const { snapshotDir } = workspace;
    const { before, after } = await changesBy(workspace, 'echo 2 >"dir/文 *"');
    const original = picture(snapshotDir);
    assert.deepEqual(await readSnapshotFile(snapshotDir, before, 'dir/文 *'), Buffer.from('1\r\n'));
    for (const path of ['', 'dir', 'dir/', 'absent', '../up']) {
      assert.equal(await readSnapshotFile(snapshotDir, before, path), undefined);
    }
    assert.deepEqual(await snapshotChanges(snapshotDir, before, after), [{ path: 'dir/文 *', kind: 'modified' }]);
    assert.match(await snapshotPatch(snapshotDir, before, after, { paths: ['dir'], maxBytes: 999 }), /文[^]*^\+2$/m);
    await refuses(readSnapshotFile(join(snapshotDir, 'absent'), before, 'a'), /no snapshot/);
    assert.deepEqual(picture(snapshotDir), original);
  });
});
