import assert from 'node:assert/strict';
import { chmodSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { filesIn } from '../../../../test/support/owner';
import { git, scratchFolder, scratchRepository, writeFiles } from '../../../../test/support/scratch';
import { mergedTrees } from '../branches/merge-branch';
import { openWorkspace } from '../local-workspace';
import { findRepository } from '../repository';
import { restoreTo } from './changes';

/** The same file in several encodings, with this word in its middle. */
const encoded = (word) => ({
  'crlf.txt': `\ufeffa\r\n${word}\r\nc\r\n`,
  'gbk.txt': Buffer.concat([Buffer.from([0xd6, 0xd0, 0x0a]), Buffer.from(`${word}\n`)]),
  'utf16.txt': Buffer.from(`\ufeff${word}\n`, 'utf16le'),
  '名 字.txt': `${word}\n`,
  lock: `${word}\n`,
});

describe('merging a commit into snapshots', () => {
  it('marks what is text on both sides, keeps the bytes of the rest, and changes no file itself', async () => {
    const root = scratchRepository({ ...encoded('old'), 'run.sh': 'run\n', gone: 'old\n', swap: 'file\n' });
    const since = git(root, 'rev-parse', 'HEAD').trim();
    rmSync(join(root, 'swap'));
    writeFiles(root, { ...encoded('theirs'), both: 'theirs\n', gone: 'theirs\n', 'swap/in': 'in\n', clash: 'file\n' });
    chmodSync(join(root, 'run.sh'), 0o755);
    symlinkSync('run.sh', join(root, 'link'));
    git(root, 'add', '-A');
    git(root, 'commit', '-qm', 'Theirs');
    const commit = git(root, 'rev-parse', 'HEAD').trim();
    const theirs = filesIn(root);
    git(root, 'checkout', '-q', since);

    const [repository, snapshotDir] = [await findRepository(root), scratchFolder()];
    const workspace = openWorkspace(repository, { snapshotDir, secrets: [] });
    const base = await workspace.snapshot();
    rmSync(join(root, 'gone'));
    writeFiles(root, { ...encoded('ours'), both: 'ours\n', 'run.sh': 'run fast\n', 'clash/in': 'ours\n' });
    const [work, ours] = [await workspace.snapshot(), filesIn(root)];
    const request = { snapshotDir, branch: 'main', since, commit, work, base, yielding: ['lock'] };
    const merged = await mergedTrees(repository, request);
    assert.deepEqual(filesIn(root), ours);
    assert.deepEqual(Object.fromEntries(merged.conflicts.map(({ path, kind }) => [path, kind])), {
      both: 'marked',
      clash: 'unmergeable',
      'crlf.txt': 'marked',
      'gbk.txt': 'marked',
      gone: 'deleted_here',
      'utf16.txt': 'unmergeable',
      '名 字.txt': 'marked',
    });

    const filesOf = async (tree) => {
      const changes = await workspace.changes(await workspace.snapshot(), tree);
      await restoreTo(
        workspace,
        tree,
        changes.map(({ path }) => path),
      );
      return filesIn(root);
    };
    const files = await filesOf(merged.work);
    assert.match(files['crlf.txt'], /^644 ï»¿a\r\n<{7} this mission\r\nours\r\n[^]*>{7} main\r\nc\r\n$/);
    assert.match(files['gbk.txt'], /^644 ÖÐ\n<{7} this mission\n/);
    assert.equal(files['run.sh'], '755 run fast\n');
    for (const path of ['utf16.txt', 'clash/in', 'gone']) assert.equal(files[path], ours[path]);
    for (const path of ['link', 'swap/in', 'lock']) assert.equal(files[path], theirs[path]);
    assert.deepEqual(await filesOf(merged.base), theirs);
  });
});
