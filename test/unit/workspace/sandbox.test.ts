import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { writableFolders } from '../../../src/workspace/commands/writable-folders';
import { git, scratchFolder, scratchRepository, writeFiles } from '../../support/scratch';
import { open, withEnvironment } from './open';

describe('the sandbox', () => {
  const confine = { allow: ['src'], forbid: ['src\\pay\\', 'app/[id]', '*.sql', 'pkg/*/gen', 'absent', '../up'] };
  let workspace: Awaited<ReturnType<typeof open>>;
  let original: string;

  before(async function () {
    const paths = ['src/pay/a', 'src/b', 'app/[id]/c', 'db/d.sql', 'pkg/one/gen/e', 'ignored.sql', '.agent/f'];
    const files = Object.fromEntries(paths.map((path) => [path, 'x']));
    workspace = await open(scratchRepository({ ...files, '.gitignore': 'ignored.sql' }));
    const sandbox = await workspace.sandbox();
    if ('missing' in sandbox) {
      console.log(`    Skipped: ${sandbox.missing}`);
      this.skip();
    }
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
    const script = blocked.map((command, index) => `(${command}) >/dev/null 2>&1 && echo ${index}`).join('\n');
    const { output } = await workspace.sh(`${script}\necho end`, { confine });
    assert.deepEqual(
      output.split('\n').flatMap((index) => (index === '' ? [] : (blocked[Number(index)] ?? index))),
      ['end'],
    );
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
      const command = `touch new; { rm .git; git add new; cat "${workspace.root}/.git/longhaul/journal"; } 2>/dev/null
        git status --short`;
      assert.equal((await (await open(folder)).sh(command, { confine })).output, '?? new\n');
    }
  });

  it('ends a daemon with the command, and a command at its deadline', async () => {
    const command = '(setsid flock src/b sh -c "touch held; sleep 300" &); until [ -f held ]; do sleep 0.01; done';
    await workspace.sh(command, { confine });
    assert.equal((await workspace.sh('flock -w 10 src/b true')).exitCode, 0);
    assert.equal((await workspace.sh('sleep 300', { confine, timeoutSeconds: 0.05 })).exitCode, 124);
  });

  it('can forbid everything', async () => {
    const result = await workspace.sh('touch anything', { confine: { allow: [], forbid: ['.'] } });
    assert.match(result.output, /Read-only/);
  });
});

describe('the folders that a sandbox leaves writable', () => {
  it('are caches, made only for the tools that are installed, and never the home folder', async () => {
    const home = scratchFolder();
    const env = { HOME: home, PATH: scratchFolder({ npm: '' }), TMPDIR: home, GOCACHE: '/' };
    const folders = await writableFolders({ platform: 'linux', env, exists: existsSync });
    assert.deepEqual(readdirSync(home), ['.npm']);
    assert.ok(folders.includes(join(home, '.npm')) && !folders.includes(home) && !folders.includes('/'));
  });
});
