import assert from 'node:assert/strict';
import { writeFiles } from '../../../../test/support/scratch';
import { branch, CALCULATOR, contract, verify } from './project';

describe('longhaul verify, with ignored files', () => {
  it('gets those that the base asks for, and none that only the change does', async () => {
    const asking = (copied, included) => ({
      '.agent/config.yaml': `worktree:\n  copy: [${copied}]\n`,
      '.worktreeinclude': included,
    });
    const root = branch(
      { ...CALCULATOR, '.gitignore': '*.local\n', ...asking('a.local', 'b.local') },
      asking('c.local', 'd.local'),
    );
    writeFiles(root, { 'a.local': '', 'b.local': '', 'c.local': '', 'd.local': '' });
    const result = await verify(
      root,
      '--base',
      'main',
      ...contract('Check: `test "$(echo *.local)" = "a.local b.local"`'),
    );
    assert.deepEqual(
      result.assertions.map(({ proof }) => proof),
      ['kept'],
    );
  });
});
