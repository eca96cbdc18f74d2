import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cleanEnvironment, CLI } from '../../../../test/support/cli';
import { scratchFolder } from '../../../../test/support/scratch';
import { linuxOnly } from '../../../../test/support/skips';
import { branch, CALCULATOR, contract } from '../../../features/proof/test/project';

describe('a descriptor that Longhaul was started with', () => {
  it('does not reach a command', function () {
    linuxOnly(this);
    const file = join(scratchFolder(), 'owners');
    const check = contract('Check: `bash -c "echo written >&77"; test -f notes.txt`');
    const { status, output } = spawnSync(
      'bash',
      ['-c', 'exec "$@" 77>"$0"', file, process.execPath, CLI, 'verify', '--base', 'main', ...check],
      { cwd: branch(CALCULATOR, { 'notes.txt': 'Tidy.' }), env: cleanEnvironment(), encoding: 'utf8' },
    );
    assert.deepEqual([status, readFileSync(file, 'utf8')], [0, ''], output.join(''));
  });
});
