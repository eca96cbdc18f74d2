import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, scratchRepository, until, writeFiles } from '../../../../test/support/scratch';
import { posixOnly } from '../../../../test/support/skips';
import { repeatedGit } from '../repeated-git';
import { withGitShim } from './changes';
import { isAlive } from './open';

describe('a git command that is repeated', () => {
  const status = async (cwd: string) => String(await repeatedGit(['status', '-z', '-uall'], { cwd }));

  it('answers afresh each time, also at once and at length, and says why it fails', async () => {
    const root = scratchRepository({ a: '' });
    assert.equal(await status(root), '');
    const names = Array.from({ length: 500 }, (_, index) => `${1000 + index}`.padEnd(200, 'x'));
    writeFiles(root, Object.fromEntries(names.map((name) => [name, ''])));
    const expected = names.map((name) => `?? ${name}\0`).join('');
    assert.deepEqual(await Promise.all([status(root), status(root)]), [expected, expected]);
    writeFiles(root, { '.git/index': 'broken' });
    await assert.rejects(status(root), /index file/);
    rmSync(join(root, '.git/index'));
    assert.match(await status(root), /^D {2}a\0/);
  });

  it('is started by one shell, outlasts its death, and keeps few of them', async function () {
    posixOnly(this);
    const [root, log] = [scratchRepository({ a: '' }), join(scratchFolder(), 'log')];
    const parents = () => readFileSync(log, 'utf8').trim().split('\n').map(Number);
    await withGitShim(`echo $PPID >>"${log}"`, async () => {
      for (let run = 0; run < 3; run++) await status(root);
      const [shell, ...others] = new Set(parents());
      assert.ok(shell !== process.pid && others.length === 0);
      process.kill(shell, 'SIGKILL');
      assert.deepEqual([await status(root), await status(root)], ['', '']);
    });
    for (let run = 0; run < 4; run++) await status(scratchRepository({ a: '' }));
    await until(() => !isAlive(parents().at(-1)));
  });
});
