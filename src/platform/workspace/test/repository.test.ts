import assert from 'node:assert/strict';
import { chownSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { git, scratchFolder, scratchRepository } from '../../../../test/support/scratch';
import { appliesOnly } from '../../../../test/support/skips';
import { findRepository, hasCommits, initRepository } from '../repository';
import { refuses, withEnvironment } from './open';

describe('finding a repository', () => {
  let root: string;
  before(() => (root = scratchRepository({ '目录/deep/a.txt': 'a' })));

  it('gives real paths from a subfolder, through a link, whatever GIT_DIR says', async () => {
    const link = join(scratchFolder(), 'link');
    symlinkSync(join(root, '目录/deep'), link);
    const found = await withEnvironment({ GIT_DIR: scratchFolder(), EDITOR: 'vi' }, () => findRepository(link));
    assert.deepEqual(found, { root, gitDir: join(root, '.git'), commonDir: join(root, '.git') });
    assert.equal(await hasCommits(found), true);
  });

  it("tells a linked worktree's own git data from the common data", async () => {
    const linked = join(scratchFolder(), 'linked');
    git(root, 'worktree', 'add', '-q', linked);
    assert.deepEqual(await findRepository(linked), {
      root: linked,
      gitDir: join(root, '.git/worktrees/linked'),
      commonDir: join(root, '.git'),
    });
  });

  it('finds none outside a work tree, and can make one', async () => {
    const folder = scratchFolder();
    assert.equal(await findRepository(folder), undefined);
    assert.equal(await findRepository(join(root, '.git')), undefined);
    const made = await initRepository(folder);
    assert.equal(made.root, folder);
    assert.equal(await hasCommits(made), false);
  });

  it('says when the folder or git is missing', async () => {
    await refuses(findRepository(join(root, 'nowhere')), /does not exist/);
    await refuses(findRepository(join(root, '目录/deep/a.txt')), /is not a folder/);
    await withEnvironment({ PATH: scratchFolder() }, () => refuses(findRepository(root), /Git is not installed/));
  });

  it('says how to trust a repository that another user owns', async function () {
    appliesOnly(this, 'as root', process.getuid?.() === 0);
    appliesOnly(this, 'where git checks owners', !git(root, 'config', '--list').includes('safe.directory=*'));
    const foreign = (await initRepository(scratchFolder())).root;
    chownSync(foreign, 12345, 12345);
    await refuses(findRepository(foreign), /another user owns it.*safe\.directory/);
    const trust = join(scratchFolder({ config: `[safe]\ndirectory = ${foreign}\n` }), 'config');
    assert.ok(await withEnvironment({ GIT_CONFIG_GLOBAL: trust }, () => findRepository(foreign)));
  });
});
