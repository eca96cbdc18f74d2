import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import type { Writable } from 'node:stream';
import { writeFiles } from '../../../../test/support/scratch';
import { linuxOnly, needsSandbox } from '../../../../test/support/skips';
import { COMMAND_DESCRIPTOR, supervisorScript } from '../commands/supervisor';
import type { Command } from '../workspace';
import { fresh, refuses } from './open';

describe("an agent's commands, one after another", () => {
  let workspace: ReturnType<typeof fresh>;
  before(async function () {
    linuxOnly(this);
    await needsSandbox(this);
    workspace = fresh({ '.env': 'first', locked: 'x' });
  });

  async function outputOf(command: string, options: Partial<Command> = {}) {
    const fence = { confine: { allow: [], forbid: ['locked'] }, hidden: ['**/.env'] };
    const handle = await workspace.start({ command, timeoutSeconds: 30, keepsChildren: true, ...fence, ...options });
    for (let output = ''; ;) {
      const next = await workspace.progress(handle);
      if ('output' in next) output += next.output;
      else return `${output}[${next.exitCode}]`;
    }
  }

  it('each get their own text, variables and exit code, and no descriptor of ours', async () => {
    assert.equal(await outputOf('echo one'), 'one\n[0]');
    assert.equal(await outputOf("cat <<'END'; exit 3\n$a  好 \\n *\nEND\n\n"), '$a  好 \\n *\n[3]');
    assert.equal(await outputOf('for n in 3 4 5 6; do test ! -e /proc/$$/fd/$n || echo $n; done'), '[0]');
    assert.equal(await outputOf('echo "$ADDED"', { env: { ADDED: 'a' } }), 'a\n[0]');
    assert.equal(await outputOf('echo "$ADDED"'), '\n[0]');
    await refuses(outputOf(`: ${'x'.repeat(3_000_000)}`), /too long/);
  });

  it('are kept from files that the owner has replaced or added in between', async () => {
    const attempt = 'cat .env web/.env 2>/dev/null; (echo y >locked) 2>/dev/null';
    assert.equal(await outputOf(attempt), '[1]');
    writeFiles(workspace.root, { a: 'second', b: 'x' });
    renameSync(join(workspace.root, 'a'), join(workspace.root, '.env'));
    renameSync(join(workspace.root, 'b'), join(workspace.root, 'locked'));
    assert.equal(await outputOf(attempt), '[1]');
    writeFiles(workspace.root, { 'web/.env': 'third' });
    assert.equal(await outputOf(attempt), '[1]');
  });

  it('do not run if only a part of the text arrives', async () => {
    const args = ['-c', supervisorScript('linux', 7, { awaitsCommand: true }), 'longhaul', 'sh', '-c'];
    for (const sent of ['touch ran', 'touch ran 7']) {
      const supervisor = spawn('/bin/sh', args, { cwd: workspace.root, detached: true, stdio: Array(7).fill('pipe') });
      (supervisor.stdio.at(COMMAND_DESCRIPTOR) as Writable).end(sent);
      await once(supervisor.stderr, 'data');
      supervisor.stdin.end();
      assert.equal(existsSync(join(workspace.root, 'ran')), sent.endsWith('7'));
    }
  });
});
