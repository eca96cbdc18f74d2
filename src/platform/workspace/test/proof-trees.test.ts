import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { git, scratchRepository, writeFiles } from '../../../../test/support/scratch';
import { posixOnly } from '../../../../test/support/skips';
import { useCheckouts } from './checkouts';
import { refuses } from './open';

const LOCAL = ['-c', 'protocol.file.allow=always'];

describe('The trees of a proof', () => {
  const { treesOf } = useCheckouts();

  async function changesSince(root: string, revision: string) {
    const trees = await treesOf(root);
    const { tree } = await trees.ofRevision(revision);
    const changes = await trees.changes(tree, await trees.present());
    return { trees, tree, changes: changes.map(({ kind, path }) => `${kind} ${path}`) };
  }

  it('compare a revision with the present files, and leave the repository as it is', async () => {
    const root = scratchRepository({ a: 'a', 'b/é': 'b', c: 'c', '.gitignore': 'gen\n', '.agent/config.yaml': '' });
    rmSync(join(root, 'b'), { recursive: true });
    rmSync(join(root, 'c'));
    writeFiles(root, { a: 'new', b: 'file', 'c/d': '', 'gen/x': '', '.agent/more': '' });
    const state = () => [readdirSync(root, { recursive: true }).sort(), readFileSync(join(root, '.git/index'))];
    const before = state();

    const { trees, tree, changes } = await changesSince(root, 'main');
    assert.deepEqual(changes, ['modified a', 'added b', 'deleted b/é', 'deleted c', 'added c/d']);
    assert.deepEqual(await trees.files(tree), ['.gitignore', 'a', 'b/é', 'c']);
    assert.deepEqual([await trees.read(tree, 'a'), await trees.read(tree, 'b')], ['a', undefined]);
    await refuses(trees.ofRevision('--all'), /There is no commit "--all"/);
    await trees.close();
    assert.ok(!existsSync(trees.snapshotDir));
    assert.deepEqual(state(), before);
  });

  it("take paths and texts from elsewhere, and keep git's ids", async () => {
    const root = scratchRepository({ 'src/a': 'old', 'test/a': 'old', 'test/gone': '' });
    rmSync(join(root, 'test/gone'));
    writeFiles(root, { 'src/a': 'new', 'test/a': 'new' });
    const { trees, tree } = await changesSince(root, 'HEAD');
    assert.equal(tree, git(root, 'rev-parse', 'HEAD^{tree}').trim());

    const mixed = await trees.withPaths(tree, await trees.present(), ['test/a', 'test/gone', 'src']);
    assert.deepEqual(await trees.files(mixed), ['src/a', 'test/a']);
    assert.equal(mixed, await trees.withTexts(tree, { 'test/a': 'new', 'test/gone': undefined }));
  });

  it('see no change in a large file, nor in one that git converts or filters', async function () {
    posixOnly(this);
    const root = scratchRepository({ '.gitattributes': '*.bat eol=crlf\n*.bin filter=upper\n' });
    git(root, 'config', 'filter.upper.clean', 'tr a-z A-Z');
    git(root, 'config', 'filter.upper.smudge', 'tr A-Z a-z');
    writeFiles(root, { 'a.bat': 'a\r\n', 'a.bin': 'same', 'b.bin': 'old', large: Buffer.alloc(20_000_001) });
    git(root, 'add', '-A');
    git(root, 'commit', '-qm', 'Add files');
    writeFiles(root, { 'b.bin': 'new' });
    const { trees, tree, changes } = await changesSince(root, 'HEAD');
    assert.deepEqual(changes, ['modified b.bin']);
    assert.equal(await trees.read(tree, 'b.bin'), 'old');
  });

  it("hold a submodule's files at each revision, or say which commit is missing", async () => {
    const root = scratchRepository();
    git(root, ...LOCAL, 'submodule', 'add', scratchRepository({ a: 'old', b: '' }), 'lib');
    git(root, 'commit', '-qm', 'Add lib');
    writeFiles(root, { 'lib/a': 'new' });
    git(join(root, 'lib'), 'commit', '-qam', 'Change a');
    git(root, 'commit', '-qam', 'Update lib');
    const { trees, tree, changes } = await changesSince(root, 'HEAD~');
    assert.deepEqual(changes, ['modified lib/a']);
    assert.equal(await trees.read(tree, 'lib/a'), 'old');

    git(root, 'submodule', 'deinit', 'lib');
    assert.deepEqual((await changesSince(root, 'HEAD')).changes, []);
    await refuses(changesSince(root, 'HEAD~'), /The submodule lib .*git submodule update --init/);
  });

  it('leave out a virtual environment that git neither ignores nor tracks', async () => {
    const root = scratchRepository({ 'fixture/pyvenv.cfg': '' });
    writeFiles(root, { '.venv/pyvenv.cfg': '', '.venv/bin/python': '', 'fixture/new': '' });
    assert.deepEqual((await changesSince(root, 'HEAD')).changes, ['added fixture/new']);
  });

  it('refuse a sparse checkout', async () => {
    const root = scratchRepository({ 'a/x': '', 'b/x': '' });
    git(root, 'sparse-checkout', 'set', 'a');
    await refuses(changesSince(root, 'HEAD'), /sparse checkout lacks b\/x/);
  });
});
