import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../../../../test/support/scratch';
import { supervisorScript } from '../commands/supervisor';
import { fresh, isAlive, KEY, refuses, withEnvironment } from './open';

describe('running a command', () => {
  let workspace: ReturnType<typeof fresh>;
  before(() => (workspace = fresh({ key: KEY })));

  const commands: [string, command: string, exitCode: number, output: string | RegExp][] = [
    ['interleaves its output', 'echo a; echo b >&2; echo c; echo d >/dev/stderr; exit 3', 3, 'a\nb\nc\nd\n'],
    ['has no input', 'cat; read -r line', 1, ''],
    ['has no terminal', '(: </dev/tty) 2>/dev/null', 1, ''],
    ['opens no editor', 'git -c user.name=T -c user.email=t@x.invalid commit --allow-empty', 1, /empty commit message/],
    ['reports a signal', 'kill -9 $$', 137, ''],
    ['leaves signals at their defaults', "sh -c 'kill -INT $$; echo ignored'", 130, ''],
    ['may signal its own group', "trap '' TERM; kill 0; echo after", 0, 'after\n'],
    ['may kill its own group', 'kill -9 0', 137, ''],
    ['may wait for its children', 'echo a & wait; echo b', 0, 'a\nb\n'],
    ['reports bad syntax', 'echo "', 2, /unexpected EOF/],
    ['loses terminal codes', String.raw`printf '\033[31mred\033[0m\r\n10%%\r99%%\n\0'`, 0, 'red\n99%\n'],
    ['may print GBK', String.raw`printf '\326\320\316\304\n好\n'`, 0, '中文\n好\n'],
    ['shows no key', 'cat key; echo " none"', 0, '[hidden key] none\n'],
  ];
  for (const [name, command, exitCode, output] of commands) {
    it(name, async () => {
      const result = await workspace.sh(command);
      if (typeof output === 'string') assert.equal(result.output, output);
      else assert.match(result.output, output);
      assert.deepEqual([result.exitCode, result.timedOut], [exitCode, false]);
    });
  }

  it('gets its input as it is, and need not read it', async () => {
    const input = ' {"a": "\\n $(id) %s \\c"}\n\n好 ';
    assert.equal((await workspace.sh('cat /dev/stdin', { input })).output, input);
    assert.equal((await workspace.sh('exit 3', { input: 'x'.repeat(100_000) })).exitCode, 3);
  });

  it("inherits neither keys nor git's repository variables", async () => {
    const dropped = { HEADER: `Bearer ${KEY}`, OPENAI_API_KEY: 'x', ELECTRON_RUN_AS_NODE: '1', GIT_INDEX_FILE: 'x' };
    const command = `echo ${Object.keys(dropped)
      .map((name) => `$${name}`)
      .join('')}$LONGHAUL_COMMAND$MODE`;
    const { output } = await withEnvironment({ ...dropped, MODE: 'none' }, () => workspace.sh(command));
    assert.equal(output, 'none\n');
  });

  it('keeps all of a large output, and both ends of a huge one', async () => {
    const numbers = Array.from({ length: 250_000 }, (_, index) => `${index + 1}\n`).join('');
    assert.ok((await workspace.sh('seq 1 250000')).output === numbers);
    const { output } = await workspace.sh('echo first; yes 中文 | head -n 3000000; echo last');
    assert.ok(/^first\n[中文\n]+\[about 190\d{5} bytes of output left out\][中文\n]+last\n$/.test(output));
    assert.ok(Buffer.byteLength(output) < 2_000_100);
  });

  it('refuses what no shell can be given', async () => {
    await refuses(workspace.sh(`: ${'x'.repeat(3_000_000)}`), /too long/);
    await refuses(workspace.sh('echo \0'), /NUL/);
  });
});

describe("the end of a command's processes", () => {
  let workspace: ReturnType<typeof fresh>;
  let bystander: ReturnType<typeof spawn>;
  before(() => {
    workspace = fresh();
    bystander = spawn('sleep', ['300']);
  });
  after(() => bystander.kill());
  afterEach(() => {
    rmSync(join(workspace.root, 'pid'), { force: true });
    assert.ok(isAlive(bystander.pid!));
  });

  const sleeper = "sh -c 'echo $$ >pid.new; mv pid.new pid; exec sleep 300'";
  const ready = 'until [ -f pid ]; do sleep 0.01; done';
  const started = () => until(() => existsSync(join(workspace.root, 'pid')));
  const ended = () => until(() => !isAlive(workspace.bytes('pid').toString()), 'the child to end', 10);

  const children = {
    'holds the output open': `${sleeper} &`,
    'keeps printing': 'yes & echo $! >pid;',
    'ignores the request to end': `(trap '' TERM; ${sleeper} >/dev/null 2>&1 &);`,
    ...(process.platform === 'linux' && {
      'has its own process group': `set -m; ${sleeper} &`,
      'has become a daemon': `(env -i setsid ${sleeper} >/dev/null 2>&1 &);`,
    }),
  };
  for (const [name, child] of Object.entries(children)) {
    it(`ends a child that ${name}`, async () => {
      assert.equal((await workspace.sh(`${child} ${ready}`)).exitCode, 0);
      await ended();
    });
  }

  it('comes at the deadline', async () => {
    const result = await workspace.sh('sleep 300', { timeoutSeconds: 0.05 });
    assert.deepEqual([result.exitCode, result.timedOut], [124, true]);
  });

  it('comes on abort, after a chance to clean up', async () => {
    const abort = new AbortController();
    const command = `trap 'echo >cleaned' TERM; ${sleeper} & wait`;
    const running = workspace.run({ command, timeoutSeconds: 1e9 }, abort.signal);
    await started();
    abort.abort(new Error('Stopped'));
    await assert.rejects(running, /Stopped/);
    await ended();
    assert.ok(existsSync(join(workspace.root, 'cleaned')));
    await assert.rejects(workspace.run({ command: ':', timeoutSeconds: 9 }, abort.signal), /Stopped/);
  });

  it('comes when the runner is killed', async () => {
    const command = `${process.platform === 'linux' ? 'setsid' : ''} ${sleeper} & wait`;
    const script = `require(${JSON.stringify(join(__dirname, '../commands/run.ts'))}).runCommand(
      { command: ${JSON.stringify(command)}, timeoutSeconds: 60, prefix: [], cwd: '.', env: process.env },
      new AbortController().signal)`;
    const runner = spawn(process.execPath, ['-r', require.resolve('tsx/cjs'), '-e', script], { cwd: workspace.root });
    await started();
    runner.kill('SIGKILL');
    await ended();
  });

  it('reaches a child in another process group by its ancestry, as on macOS', async () => {
    const env = { ...process.env, LONGHAUL_COMMAND: `set -m; ${sleeper} & wait` };
    const args = ['-c', supervisorScript('darwin', 0), 'longhaul', 'bash', '-c'];
    const supervisor = spawn('/bin/sh', args, { cwd: workspace.root, env, detached: true });
    await started();
    supervisor.stdin.end();
    await ended();
  });
});

describe("a command's own variables", () => {
  it('are added to its environment, and to no other', async () => {
    const workspace = fresh();
    assert.equal((await workspace.sh('echo "$ADDED $PAGER $CI"', { env: { ADDED: 'a b' } })).output, 'a b cat true\n');
    assert.equal((await workspace.sh('echo "$ADDED"')).output, '\n');
  });
});

describe("a command's folder", () => {
  it('is where it runs, also in the sandbox', async () => {
    const workspace = fresh({ 'web/name': 'web' });
    const confine = 'name' in (await workspace.sandbox()) ? { allow: [], forbid: [] } : undefined;
    assert.equal((await workspace.sh('cat name', { cwd: 'web' })).output, 'web');
    assert.equal((await workspace.sh('cat name', { cwd: './web/', confine })).output, 'web');
  });

  it('must be a folder in the repository', async () => {
    const workspace = fresh({ file: '' });
    for (const cwd of ['gone', 'file']) {
      const { exitCode, output } = await workspace.sh(':', { cwd });
      assert.deepEqual([exitCode, output.includes(`there is no folder ${cwd}`)], [127, true]);
    }
    await refuses(workspace.sh(':', { cwd: '..' }), /outside the repository/);
  });
});
