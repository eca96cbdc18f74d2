import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { filesIn } from '../../../../test/support/owner';
import { git, scratchRepository, writeFiles } from '../../../../test/support/scratch';
import { switchBranch } from '../branches/switch-branch';
import { findRepository } from '../repository';

const RESULT = { 'a.txt': 'a\nmore\n', 'né w.txt': 'new\n', 'c.txt': 'changed\n' };

/** A repository on main, whose branch `work` has the result. */
function withBranch() {
  const root = scratchRepository({ 'a.txt': 'a\n', 'c.txt': 'c\n', 'old.txt': 'old\n', 'mine.txt': 'mine\n' });
  git(root, 'switch', '-qc', 'work');
  writeFiles(root, RESULT);
  git(root, 'rm', '-q', 'old.txt');
  git(root, 'add', '-A');
  git(root, 'commit', '-qm', 'Work');
  git(root, 'switch', '-q', 'main');
  return root;
}

const switchIn = async (root, hasResult) => switchBranch(await findRepository(root), { branch: 'work', hasResult });
const stateOf = (root) => [filesIn(root), git(root, 'ls-files', '--stage'), git(root, 'branch', '--show-current')];

describe("switching to a mission's branch", () => {
  it("leaves only the owner's own edits uncommitted, staged or not, and brings back what the folder lacks", async () => {
    const root = withBranch();
    writeFiles(root, { ...RESULT, 'a.txt': 'draft\na\nmore\n', 'c.txt': 'c\n', 'mine.txt': 'staged\n' });
    rmSync(join(root, 'old.txt'));
    git(root, 'add', 'mine.txt');
    assert.deepEqual(await switchIn(root, true), ['a.txt', 'mine.txt']);
    assert.equal(git(root, 'status', '--porcelain', '-b'), '## work\n M a.txt\nM  mine.txt\n');
    assert.equal(readFileSync(join(root, 'a.txt'), 'utf8'), 'draft\na\nmore\n');
    assert.deepEqual(await switchIn(root, true), ['a.txt', 'mine.txt']);
  });

  it('changes nothing if a version that only the index has would be lost', async () => {
    const root = withBranch();
    writeFiles(root, { 'a.txt': 'only staged\n' });
    git(root, 'add', 'a.txt');
    writeFiles(root, RESULT);
    const before = stateOf(root);
    await assert.rejects(switchIn(root, true), /would lose what you have staged in a.txt/);
    assert.deepEqual(stateOf(root), before);
  });

  it('leaves a detached HEAD only if a branch holds its commits', async () => {
    const root = withBranch();
    git(root, 'switch', '-q', '--detach');
    git(root, 'commit', '-qm', 'Mine', '--allow-empty');
    await assert.rejects(switchIn(root, false), /commits that are on no branch/);
    git(root, 'branch', 'mine');
    assert.deepEqual(await switchIn(root, false), []);
  });

  it('overwrites no ignored file, and puts the index back', async () => {
    const root = withBranch();
    writeFiles(root, { ...RESULT, 'né w.txt': 'mine\n', '.git/info/exclude': 'né w.txt\n' });
    const before = stateOf(root);
    await assert.rejects(switchIn(root, true), /Nothing was changed, because git refused/);
    assert.deepEqual(stateOf(root), before);
  });

  it("brings a worktree's result, unless the owner has edited the same file", async () => {
    const root = withBranch();
    writeFiles(root, { 'a.txt': 'draft\n' });
    await assert.rejects(switchIn(root, false), /a.txt.*longhaul apply/);
    writeFiles(root, { 'a.txt': 'a\n' });
    assert.deepEqual(await switchIn(root, false), []);
  });
});
