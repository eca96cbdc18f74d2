import assert from 'node:assert/strict';
import {
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, scratchRepository, writeFiles } from '../../../../test/support/scratch';
import { needsSandbox, posixOnly } from '../../../../test/support/skips';
import { unsavedWorkIn } from '../branches/unsaved-work';
import { addWorktree } from '../branches/worktree';
import { saveIgnored } from '../checkout/save-ignored';
import { requirementsOf } from '../python/requirements';
import { useCheckouts } from './checkouts';
import { refuses } from './open';

const NEVER = new AbortController().signal;
const LIST = 'git ls-files --others | xargs';
const SITE = '.venv/lib/python3.12/site-packages';
const ENVIRONMENT = {
  '.venv/pyvenv.cfg': '',
  [`${SITE}/dep.py`]: 'clean',
  [`${SITE}/dep-1.dist-info/RECORD`]: 'dep.py,,\n',
};

function project(ignored: Record<string, string> = {}, tracked: Record<string, string> = {}) {
  const root = scratchRepository({
    '.gitignore': '.env\n.venv\nnode_modules\ngen\n',
    '.worktreeinclude': '.env\n',
    ...tracked,
  });
  writeFiles(root, { '.env': 'A=1', ...ignored });
  return root;
}

describe('The ignored files from before a mission', () => {
  const { missionOf } = useCheckouts();
  before(function () {
    posixOnly(this);
  });

  it('reach the checkout, whatever has been done to them since', async () => {
    const root = project({ ...ENVIRONMENT, 'gen/old.js': '' });
    const mission = await missionOf(root);
    const { files, names } = await mission.save();
    assert.deepEqual([files, names], [4, ['.venv', '.env']]);
    writeFiles(root, { '.env': 'A=2', [`${SITE}/dep.py`]: 'patched', [`${SITE}/new-1.dist-info/RECORD`]: '' });
    const checkout = await mission.checkout({ copy: ['gen'] });
    await checkout.switchTo();
    assert.equal(await checkout.sh(`cat .env ${SITE}/dep.py; ls ${SITE}; ls`), 'A=1cleandep-1.dist-info\ndep.py');
    await checkout.sh('echo A=3 >.env');
    await checkout.switchTo();
    assert.equal(await checkout.sh('cat .env'), 'A=1');
  });

  it("come from the owner's folder for a mission in a worktree, even through a link", async () => {
    const [root, elsewhere] = [project({ ...ENVIRONMENT, 'gen/a.js': 'old' }), join(scratchFolder(), 'env')];
    renameSync(join(root, '.venv'), elsewhere);
    symlinkSync(elsewhere, join(root, '.venv'));
    writeFiles(elsewhere, { 'bin/pytest': `#!${elsewhere}/bin/python\n` });
    const { owner } = await missionOf(root);
    const mission = await missionOf(root, 'two', await addWorktree(owner, { id: 'two', copy: [] }));
    await mission.save({ all: true });
    writeFiles(elsewhere, { 'bin/pytest': 'changed' });
    const checkout = await mission.checkout();
    await checkout.switchTo();
    assert.equal(await checkout.sh('cat .venv/bin/pytest gen/a.js'), `#!${checkout.root}/.venv/bin/python\nold`);
  });

  it('can be all of them, except build output and caches', async () => {
    const kept = ['.env', 'gen/a.js', 'gen/bin/tool', 'node_modules/m/dist/a.js', 'old/local.json', 'src/b.js'];
    const left = ['.agent/x', 'dist/a.js', 'lib/a.js', 'src/a.js', 'src/__pycache__/a.pyc', 'old/dist/a.js'];
    const caches = [
      'node_modules/.vite/a.js',
      'gen/x/CACHEDIR.TAG',
      'gen/tree/.git',
      'gen/tree/a.js',
      '.tox/py/pyvenv.cfg',
    ];
    const root = project(Object.fromEntries([...kept, ...left, ...caches].map((path) => [path, 'old'])), {
      '.gitignore': '.env\n.agent\n.tox\nnode_modules\ngen\ndist\ntmp\n*.js\n*.pyc\nlocal.json\n',
      'src/a.ts': '',
    });
    mkdirSync(join(root, 'tmp'));
    const mission = await missionOf(root);
    const names = ['gen', '.env', 'node_modules', 'old', 'src/b.js', 'tmp'];
    const saved = await mission.save({ all: true });
    assert.deepEqual('names' in saved && saved.names.sort(), names.sort());
    writeFiles(root, { 'node_modules/m/dist/a.js': 'patched', 'gen/new.js': '' });
    const checkout = await mission.checkout();
    for (let run = 0; run < 2; run++) {
      await checkout.switchTo();
      assert.equal(
        await checkout.sh(`${LIST}; cat node_modules/m/dist/a.js; rm gen/a.js; rmdir tmp`),
        `${kept.join(' ')}\nold`,
      );
    }
  });

  it('are what an install starts from, if they are all of them', async () => {
    const ignored = { 'node_modules/m/a.js': 'm', 'node_modules/gone/a.js': '', 'gen/a.js': 'stale' };
    const root = project(ignored, { 'package.json': 'one' });
    const mission = await missionOf(root);
    await mission.save({ all: true });
    const command = 'rm -r node_modules/gone && cat node_modules/m/a.js package.json >gen/a.js';
    const checkout = await mission.checkout({ install: { command } });
    await checkout.switchTo();
    assert.deepEqual(await checkout.switchTo(), {});
    assert.equal(await checkout.sh('ls node_modules; cat gen/a.js'), 'm\nmone');
    writeFiles(root, { 'package.json': 'two' });
    await checkout.switchTo(await mission.snapshot());
    assert.equal(await checkout.sh('cat gen/a.js'), 'mtwo');
  });

  it('are stored once, and keep the checkout warm, while they stay the same', async () => {
    const root = project(ENVIRONMENT);
    const run = async (id: string) => {
      const mission = await missionOf(root, id);
      await mission.save();
      const checkout = await mission.checkout({ install: { command: 'true' } });
      const { install } = await checkout.switchTo();
      const text = await checkout.sh(`cat ${SITE}/dep.py`);
      await checkout.close();
      return {
        installed: !!install,
        text,
        copies: statSync(join(mission.store.folder, 'ignored/files', SITE, 'dep.py')).nlink,
      };
    };
    assert.deepEqual(await run('one'), { installed: true, text: 'clean', copies: 1 });
    writeFiles(root, { ...ENVIRONMENT, '.env': 'A=2', [`${SITE}/__pycache__/dep.pyc`]: '' });
    assert.deepEqual(await run('two'), { installed: false, text: 'clean', copies: 2 });
    writeFiles(root, { [`${SITE}/dep.py`]: 'newer' });
    assert.deepEqual(await run('three'), { installed: true, text: 'newer', copies: 1 });
  });

  it('are removed when long unused, and a checkout then says so', async () => {
    const root = project();
    const [old, next] = [await missionOf(root), await missionOf(root, 'two')];
    await old.save();
    const checkout = await old.checkout();
    utimesSync(join(old.store.folder, 'ignored/manifest.json'), 0, 0);
    await next.save();
    assert.ok(!existsSync(join(old.store.folder, 'ignored')));
    await refuses(checkout.switchTo(), /copy of the ignored files from before this mission is gone/);
    await refuses(old.checkout(), /is gone/);
    assert.equal(readFileSync(join(next.store.folder, 'ignored/files/.env'), 'utf8'), 'A=1');
  });

  it('are refused if they are too large for the limit or the disk, and the earlier copy stays', async () => {
    const root = project({ 'gen/data': 'x' });
    const mission = await missionOf(root);
    await mission.save();
    const request = { base: mission.base, copy: [], all: true };
    assert.deepEqual(await saveIgnored(mission.owner, mission.store.snapshots, request, () => 2 ** 20), {
      refused: 'Copying the ignored files needs 257 MB, and the disk has 1 MB free. Free some space.',
    });
    truncateSync(join(root, 'gen/data'), 11 * 2 ** 30);
    assert.match(
      JSON.stringify(await mission.save(request)),
      /take 11 GB, over the limit of 10 GB\. The largest part is gen\./,
    );
    const checkout = await mission.checkout();
    await checkout.switchTo();
    assert.equal(await checkout.sh(LIST), '.env');
  });

  it("are out of reach of agents' commands, in the copy and in the checkout", async function () {
    await needsSandbox(this);
    const mission = await missionOf(project());
    await mission.save();
    const unconfined = await mission.checkout({ sandbox: 'off' });
    await unconfined.switchTo();
    const files = [join(mission.store.folder, 'ignored/files/.env'), join(unconfined.root, '.env')];
    const command = files.map((file) => `cat ${file}; echo A=2 >${file}`).join('; ');
    const confine = { allow: [], forbid: [] };
    assert.doesNotMatch((await mission.run({ command, confine, timeoutSeconds: 60 }, NEVER)).output, /A=1/);
    const { checkout, switchTo, sh } = await mission.checkout();
    await switchTo();
    const inside = await checkout.run(
      { command: `${command}; cat .env; echo ran`, hidden: ['.env'], timeoutSeconds: 60 },
      NEVER,
    );
    assert.match(inside.output, /ran/);
    assert.doesNotMatch(inside.output, /A=1/);
    assert.deepEqual([await sh('cat .env'), ...files.map((file) => readFileSync(file, 'utf8'))], ['A=1', 'A=1', 'A=1']);
  });

  it('include a virtual environment that only its own .gitignore ignores', async () => {
    const root = project(
      { 'a/b/env/.gitignore': '*', 'a/b/env/pyvenv.cfg': '', 'a/b/env/lib/x.py': 'x' },
      { 'a/b/c': '' },
    );
    const mission = await missionOf(root);
    await mission.save({ all: true });
    const checkout = await mission.checkout();
    await checkout.switchTo();
    assert.equal(await checkout.sh('cat a/b/env/lib/x.py'), 'x');
    assert.deepEqual((await unsavedWorkIn(mission.owner)).ignored, ['.env']);
  });

  it('include a virtual environment that is in the snapshots, since git does not ignore it', async () => {
    const root = project(ENVIRONMENT, { '.gitignore': '.env\n', 'fixture/pyvenv.cfg': '' });
    const mission = await missionOf(root);
    await mission.save();
    const checkout = await mission.checkout({ install: { command: 'true' } });
    await checkout.switchTo();
    writeFiles(root, { [`${SITE}/dep.py`]: 'patched', [`${SITE}/x/setup.py`]: '', 'a/env/pyvenv.cfg': '' });
    assert.deepEqual(await checkout.switchTo(await mission.snapshot()), {});
    assert.equal(await checkout.sh(`cat ${SITE}/dep.py; ls; git status -s`), 'cleanfixture');
  });
});

describe('The requirements of a pyproject.toml', () => {
  it('are those of the project, its extras and its groups', () => {
    const text = `[build-system]\nrequires = ["no"]\n[project] # it\nkeywords = ["no"]\ndependencies = [
      "a[x]>=1", # "no", ]\n  'b; os_name == "nt"',\r\n]\n[project.optional-dependencies]\n"te-st" = ["c; os_name == \\"nt\\""]
      [dependency-groups]\ndev = [{ include-group = "no" }, "d"]\n[[tool.x]]\ndependencies = ["no"]\n[constructor]\na = ["no"]`;
    assert.deepEqual(requirementsOf(text), ['a[x]>=1', 'b; os_name == "nt"', 'c; os_name == "nt"', 'd']);
  });
});
