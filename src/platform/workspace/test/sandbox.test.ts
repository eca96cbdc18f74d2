import assert from 'node:assert/strict';
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { heldSandbox } from '../../../../test/support/held-sandbox';
import { git, scratchFolder, scratchRepository, writeFiles } from '../../../../test/support/scratch';
import { linuxOnly, needsSandbox } from '../../../../test/support/skips';
import { LockSocket } from '../../store/lock';
import { liveHolder } from '../../store/lock-holder';
import type { Command } from '../workspace';
import { fresh, open, withEnvironment } from './open';

/** Those of the commands that end well. */
async function succeeding(workspace: ReturnType<typeof fresh>, commands: string[], options: Partial<Command>) {
  const script = commands.map((command, index) => `(${command}) >/dev/null 2>&1 && echo ${index}`).join('\n');
  const { output } = await workspace.sh(`${script}\necho end`, options);
  assert.match(output, /end\n$/);
  return commands.filter((_, index) => output.split('\n').includes(String(index)));
}

describe('the sandbox', () => {
  const confine = { allow: ['src'], forbid: ['src\\pay\\', 'app/[id]', '*.sql', 'pkg/*/gen', 'absent', '../up'] };
  let workspace: Awaited<ReturnType<typeof open>>;
  let original: string;

  before(async function () {
    const paths = ['src/pay/a', 'src/b', 'app/[id]/c', 'db/d.sql', 'pkg/one/gen/e', 'ignored.sql', '.agent/f'];
    const files = Object.fromEntries(paths.map((path) => [path, 'x']));
    workspace = await open(scratchRepository({ ...files, '.gitignore': 'ignored.sql' }));
    await needsSandbox(this);
    writeFiles(workspace.root, { '.git/longhaul/journal': 'x' });
    original = await workspace.snapshot();
  });

  const blocked = [
    'echo y >src/pay/a',
    'touch src/pay/new',
    'chmod +x src/pay/a',
    'rm -r src/pay',
    'mv src src2',
    'mv "$PWD" "$PWD-moved"',
    'mv pkg pkg2',
    'mv pkg/one pkg/two',
    'ln src/pay/a linked',
    'echo y >"app/[id]/c"',
    'echo y >db/d.sql',
    'echo y >ignored.sql',
    'touch pkg/one/gen/new',
    'echo y >.agent/f',
    'git branch other',
    'mv .git git',
    'cat .git/longhaul/journal',
  ];
  it('keeps forbidden paths, git data and the records out of reach', async () => {
    assert.deepEqual(await succeeding(workspace, blocked, { confine }), []);
    assert.equal(await workspace.snapshot(), original);
  });

  it('leaves the rest of the machine read-only', async () => {
    assert.equal((await workspace.sh('test -w /etc || test -w /usr; echo $?', { confine })).output, '1\n');
  });

  it('lets ordinary work through', async () => {
    const server = `const s = http.createServer((_, r) => r.end('served')).listen(0, '127.0.0.1', () =>
      http.get({ host: '127.0.0.1', port: s.address().port }, (r) => r.on('data', (d) => {
        fs.renameSync('out', 'src/out'); console.log(String(d)); process.exit() })))`;
    const home = scratchFolder();
    const command = `set -e; echo y >src/b; touch out ~/.cache/x; rm "$(mktemp)"; "${process.execPath}" -e "${server}"
      git status --short; git diff --name-only; exit 7`;
    const result = await withEnvironment({ HOME: home, XDG_CACHE_HOME: join(home, '.cache') }, () =>
      workspace.sh(command, { confine }),
    );
    assert.deepEqual([result.output, result.exitCode], ['served\n M src/b\n?? src/out\nsrc/b\n', 7]);
  });

  it('works in a linked worktree, also one among the records', async () => {
    for (const folder of [join(scratchFolder(), 'one'), join(workspace.root, '.git/longhaul/worktrees/two')]) {
      git(workspace.root, 'worktree', 'add', '-q', folder);
      const command = `touch new; { rm .git; git add new; touch "${workspace.root}/stray"
        cat "${workspace.root}/.git/longhaul/journal"; } 2>/dev/null
        git status --short`;
      assert.equal((await (await open(folder)).sh(command, { confine })).output, '?? new\n');
    }
    assert.ok(!existsSync(join(workspace.root, 'stray')));
  });

  it('ends a daemon with the command, and a command at its deadline', async () => {
    const command = '(setsid flock src/b sh -c "touch held; sleep 300" &); until [ -f held ]; do sleep 0.01; done';
    await workspace.sh(command, { confine });
    assert.equal((await workspace.sh('flock -w 10 src/b true')).exitCode, 0);
    assert.equal((await workspace.sh('sleep 300', { confine, timeoutSeconds: 0.05 })).exitCode, 124);
  });

  it('waits for a daemon that an agent may keep, although it has closed its output', async () => {
    const command = '(setsid sh -c "until [ -f go ]; do sleep 0.01; done; touch last" >/dev/null 2>&1 &)';
    const own = fresh();
    const handle = await own.start({ command, confine, keepsChildren: true, timeoutSeconds: 60 });
    const ending = async () => {
      const next = await own.progress(handle);
      return 'output' in next ? ending() : next;
    };
    assert.equal((await ending()).leftRunning, true);
    writeFiles(own.root, { go: '' });
    assert.equal((await ending()).leftRunning, false);
    assert.ok(existsSync(join(own.root, 'last')));
  });

  it('opens what is granted below a forbidden folder, and nothing beside it', async () => {
    const paths = ['a/edit', 'a/gone', 'a/other', 'a/deep/other', 'b/open/x', 'b/other', 'c/1.snap', 'c/other'];
    const granting = fresh(Object.fromEntries(paths.map((path) => [path, '1'])));
    symlinkSync('../a/deep', join(granting.root, 'c/link'));
    const grants = ['a/edit', 'a/gone', 'a/new/file', 'b/open', 'c/link', '*.snap', '.git/config'];
    const open = ['sed -i s/1/2/ a/edit', 'rm a/gone', 'mkdir a/new', 'echo >a/new/file', 'touch b/open/y c/1.snap'];
    const closed = ['echo >a/other', 'rm a/other', 'touch a/deep/x', 'touch b/x', 'mv a z', 'echo >.git/config'];
    const fence = { allow: [], forbid: ['a', 'b', 'c'], grants };
    assert.deepEqual(
      await succeeding(granting, [...open, ...closed, 'echo >c/other', 'mv b/open b/shut'], { confine: fence }),
      open,
    );
    const everything = { ...fence, forbid: ['**'], grants: ['top'] };
    assert.deepEqual(await succeeding(granting, ['touch top', ...closed], { confine: everything }), ['touch top']);
  });

  it('empties secret files, wherever git keeps or ignores them', async () => {
    const secrets = ['.env', 'app/.ENV', 'keys/deep/a.pem', 'nested/.env'];
    const others = ['.env.example', 'env/site-packages/ca.pem'];
    const hiding = fresh({
      ...Object.fromEntries([...secrets, ...others].map((path) => [path, `${path}\n`])),
      '.gitignore': '/.env\nkeys',
      'nested/.gitignore': '.env',
    });
    git(hiding.root, 'init', '-q', 'nested');
    const command = `cat ${[...secrets, ...others].join(' ')}; (echo >.env; echo >nested/.git/config) 2>/dev/null`;
    const result = await hiding.sh(command, { confine, hidden: ['.env*', '**/*.pem', '!**/.env.example'] });
    assert.deepEqual([result.output, result.exitCode], ['.env.example\nenv/site-packages/ca.pem\n', 1]);
    assert.equal(hiding.bytes('.env').toString(), '.env\n');
  });

  it("keeps a runner's socket out of reach, in the store and in the temporary folder", async () => {
    for (const name of ['lock', 'long'.repeat(30)]) {
      const lock = join(workspace.root, '.git/longhaul', name);
      const lockSocket = await LockSocket.open(lock);
      try {
        await lockSocket.claim(lock, { kind: 'runner', mission: 'm' });
        const env = { SOCKET: (await liveHolder(lock))!.socket };
        const connect = [`"${process.execPath}" -e "net.connect(process.env.SOCKET, () => process.exit())"`];
        assert.deepEqual(await succeeding(workspace, connect, { env }), connect);
        assert.deepEqual(await succeeding(workspace, connect, { env, confine }), []);
      } finally {
        lockSocket.close();
      }
    }
  });

  it('starts although another runner closes its socket at that moment', async function () {
    linuxOnly(this);
    const other = await LockSocket.open(join(workspace.root, 'long'.repeat(30)));
    const { PATH, meanwhile } = heldSandbox();
    const [{ output, exitCode }] = await withEnvironment({ PATH }, () =>
      Promise.all([workspace.sh('echo started', { confine }), meanwhile(() => other.close())]),
    );
    assert.deepEqual([output, exitCode], ['started\n', 0]);
  });

  it('can forbid everything', async () => {
    const result = await workspace.sh('touch anything', { confine: { allow: [], forbid: ['.'] } });
    assert.match(result.output, /Read-only/);
  });
});
