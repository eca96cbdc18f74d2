import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import {
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { git, scratchFolder, scratchRepository, writeFiles } from '../../../../test/support/scratch';
import { linuxOnly, needsSandbox, posixOnly } from '../../../../test/support/skips';
import { SLOTS } from '../checkout/slots';
import { useCheckouts } from './checkouts';
import { KEY, open, refuses, withEnvironment } from './open';

const LIST = 'find . -path ./.git -prune -o ! -type d -print | sort | xargs';
const INSTALL = { command: 'mkdir -p node_modules/m && echo clean >node_modules/m/index.js' };

describe('The clean checkout', () => {
  const { checkoutOf } = useCheckouts();
  before(function () {
    posixOnly(this);
  });

  it('holds the tree, what install makes, and only the ignored files that the starting tree names', async () => {
    const root = scratchRepository({
      a: '',
      '.gitignore': '.env*\ngen\nnode_modules\n*.db\n',
      '.worktreeinclude': '.env*\n!.env.live\n',
    });
    writeFiles(root, {
      '.env': 'A=1',
      '.env.live': '',
      'x.db': '',
      'gen/add.js': '',
      'node_modules/m/index.js': 'patched',
    });
    const checkout = await checkoutOf(root, { install: INSTALL, copy: ['*.db', 'node_modules'] });
    await checkout.switchTo(await checkout.edited({ '.worktreeinclude': 'gen\n' }));
    assert.equal(
      await checkout.sh(LIST),
      './.env ./.gitignore ./.worktreeinclude ./a ./node_modules/m/index.js ./x.db',
    );
    assert.equal(await checkout.sh('cat node_modules/m/index.js; echo B=2 >.env'), 'clean');
    await checkout.switchTo();
    assert.equal(await checkout.sh('cat .env'), 'A=1');
  });

  it("points included files at the checkout, so that tests do not reach the owner's data", async () => {
    const root = scratchRepository({ '.gitignore': '.env\ndata\nlink\n', '.worktreeinclude': '.env\ndata\nlink\n' });
    writeFiles(root, { '.env': `DB=${root}/data`, data: 'mine\n' });
    symlinkSync(join(root, 'data'), join(root, 'link'));
    for (const sandbox of ['auto', 'off'] as const) {
      const checkout = await checkoutOf(root, { sandbox });
      await checkout.switchTo();
      assert.equal(await checkout.sh('. ./.env; echo one >>"$DB"; echo two >>link; cat data'), 'mine\none\ntwo');
      await checkout.close();
    }
    assert.equal(readFileSync(join(root, 'data'), 'utf8'), 'mine\n');
  });

  it('undoes whatever a run did, and rewrites no other file', async () => {
    const outside = scratchFolder({ c: 'outside' });
    const root = scratchRepository({ a: 'one', same: '', 'dir/c': 'c', '.gitignore': 'out\n' });
    const checkout = await checkoutOf(root, { install: INSTALL });
    await checkout.switchTo();
    const before = await checkout.sh(`${LIST}; cat a dir/c; ls -i same`);
    const [{ modifiedAt }] = await checkout.readFiles('same');
    await checkout.sh(`cp -p a "$TMPDIR/a"; printf two >a; touch -r "$TMPDIR/a" a; rm -r dir; ln -s ${outside} dir
      mkdir -p out/locked node_modules/.cache; touch out/locked/x node_modules/.cache/x ${checkout.scratch}/report
      chmod 0 out/locked; git init -q nested; git config core.fsmonitor 'touch ${outside}/ran'`);

    assert.deepEqual(await checkout.switchTo(), {});
    assert.equal(await checkout.sh(`${LIST}; cat a dir/c; ls -i same`), before);
    assert.equal((await checkout.readFiles('same'))[0].modifiedAt, modifiedAt);
    assert.equal(await checkout.sh(`ls -A "$TMPDIR"; ls -A ${checkout.scratch}`), '');
    assert.deepEqual(readdirSync(outside), ['c']);
  });

  it("does not take Cargo's note about the compiler for something that the install built", async () => {
    const root = scratchRepository({ 'Cargo.toml': '', 'src/lib.rs': '1' });
    const install = { command: 'mkdir target && touch Cargo.lock target/.rustc_info.json' };
    const { checkout, base, edited } = await checkoutOf(root, { install });
    const { signal } = new AbortController();
    assert.ok((await checkout.switchTo(base, signal)).install);
    assert.deepEqual(await checkout.switchTo(await edited({ 'src/lib.rs': '2' }), signal), {});
  });

  it('installs again only after a change to a manifest or to what was installed, also in a later proof', async () => {
    const root = scratchRepository({ 'package.json': '{}', 'a.js': '' });
    const first = await checkoutOf(root, { install: INSTALL });
    assert.equal((await first.switchTo()).install?.exitCode, 0);
    await first.close();

    const checkout = await checkoutOf(root, { install: INSTALL });
    assert.deepEqual(await checkout.switchTo(await checkout.edited({ 'a.js': 'new' })), {});
    await checkout.sh('echo patch >node_modules/m/index.js');
    assert.ok((await checkout.switchTo()).install);
    assert.equal(await checkout.sh('cat node_modules/m/index.js'), 'clean');
    assert.ok((await checkout.switchTo(await checkout.edited({ 'yarn.lock': '' }))).install);
  });

  it('runs only the prepare script again if the source has changed, and keeps nothing that it built before', async () => {
    const scripts = { prepare: 'mkdir -p dist && cp lib/* dist' };
    const root = scratchRepository({ 'package.json': JSON.stringify({ scripts }), 'lib/a.js': 'old' });
    const checkout = await checkoutOf(root, { install: { command: 'npm install --offline --no-audit' } });
    const edited = await checkout.edited({ 'lib/a.js': 'new', 'lib/b.js': 'added' });
    assert.equal((await checkout.switchTo(edited)).install?.command, undefined);
    assert.equal((await checkout.switchTo()).install?.command, 'npm run prepare');
    assert.equal(await checkout.sh('cat dist/*'), 'old');
    assert.deepEqual(await checkout.switchTo(), {});
    await checkout.sh('echo rebuilt >dist/a.js');
    assert.equal((await checkout.switchTo()).install?.command, 'npm run prepare');
    assert.equal(await checkout.sh('cat dist/*'), 'old');
  });

  it('takes a folder for installed if a package has its package.json, unless that has no name', async () => {
    const command = 'mkdir -p node_modules/m && cp lib/package.json node_modules/m';
    const installsAgain = async (manifest) => {
      const root = scratchRepository({ 'lib/package.json': JSON.stringify(manifest), 'lib/a.js': 'old' });
      const checkout = await checkoutOf(root, { install: { command } });
      await checkout.switchTo();
      return 'install' in (await checkout.switchTo(await checkout.edited({ 'lib/a.js': 'new' })));
    };
    assert.deepEqual(
      [await installsAgain({ type: 'module' }), await installsAgain({ name: 'my-library' })],
      [false, true],
    );
  });

  it('does not trust an install that failed', async () => {
    const checkout = await checkoutOf(scratchRepository(), { install: { command: 'mkdir node_modules && exit 3' } });
    assert.equal((await checkout.switchTo()).install?.exitCode, 3);
    assert.equal((await checkout.switchTo()).install?.exitCode, 3);
  });

  for (const [what, command, made] of [
    ['built from the source', 'mkdir dist; tr a-z A-Z <lib/a.js >dist/a.js', 'dist/a.js'],
    ['copied among the packages', 'mkdir node_modules; cp -R lib node_modules', 'node_modules/lib/a.js'],
  ]) {
    it(`never keeps what install ${what} of another tree`, async () => {
      const checkout = await checkoutOf(scratchRepository({ 'lib/a.js': 'exports.age = "old";' }), {
        install: { command },
      });
      await checkout.switchTo();
      assert.deepEqual(await checkout.switchTo(), {});
      await checkout.switchTo(await checkout.edited({ 'lib/a.js': 'exports.age = "new";' }));
      assert.match(await checkout.sh(`cat ${made}`), /new/i);
    });
  }

  it("keeps Cargo's output only for downloaded crates", async () => {
    const lock = '[[package]]\nname = "till"\n\n[[package]]\nname = "my-dep"\nsource = "registry"\n';
    const checkout = await checkoutOf(scratchRepository({ 'Cargo.toml': '', 'Cargo.lock': lock }));
    await checkout.switchTo();
    const [own, other] = ['a', 'b'].map((digit) => digit.repeat(16));
    await checkout.sh(`mkdir -p target/debug/deps; cd target/debug; mkdir -p .fingerprint/till-${own} .fingerprint/my-dep-${other}
      touch till deps/till-${own} deps/libmy_dep-${other}.rlib .fingerprint/till-${own}/x .fingerprint/my-dep-${other}/x`);
    await checkout.switchTo();
    assert.equal(
      await checkout.sh(`cd target/debug; ${LIST}`),
      `./.fingerprint/my-dep-${other}/x ./deps/libmy_dep-${other}.rlib`,
    );
  });

  it("is a repository with the owner's history, whose HEAD is the tree", async () => {
    const root = scratchRepository({ a: 'old' });
    git(root, 'tag', '-am', 'Release', 'v1.0');
    const checkout = await checkoutOf(root);
    await checkout.switchTo();
    assert.equal(await checkout.sh('git describe --dirty; git branch --show-current'), 'v1.0\nmain');
    await checkout.switchTo(await checkout.edited({ a: 'new', b: '' }));
    const seen = await checkout.sh(
      'git describe --dirty; git ls-files; git status -s; git show HEAD:a HEAD~:a; git tag mine',
    );
    assert.match(seen, /^v1\.0-1-g\w+\na\nb\nnewold$/);
    assert.equal(git(root, 'tag'), 'v1.0\n');
  });

  it("lies at the owner's path in the sandbox, and keeps commands from their folder and keys", async function () {
    linuxOnly(this);
    await needsSandbox(this);
    const main = scratchRepository({ a: 'old' });
    const root = join(main, 'linked');
    git(main, 'worktree', 'add', '-q', root);
    for (const folder of [main, root]) {
      const checkout = await checkoutOf(folder);
      await checkout.switchTo(await checkout.edited({ a: 'new' }));
      assert.equal(await checkout.sh(`pwd; cat ${folder}/a; echo x >${folder}/a`), `${folder}\nnew`);
      assert.equal(readFileSync(join(folder, 'a'), 'utf8'), 'old');
      assert.notEqual((await checkout.run('touch "$(cat .git/objects/info/alternates)/x"')).exitCode, 0);
      assert.notEqual((await checkout.run(`ls ${checkout.trees.snapshotDir} || cat ../a`)).exitCode, 0);
      const variables = await withEnvironment({ MINE: KEY }, () =>
        checkout.sh('echo "$CI $MINE."; git log --format=%s -1 HEAD~'),
      );
      assert.equal(variables, 'true .\nStart');
      await checkout.close();
    }
  });

  it('names the starting files for git, also those that were not committed', async () => {
    const root = scratchRepository({ a: 'committed' });
    writeFiles(root, { a: 'uncommitted' });
    const checkout = await checkoutOf(root);
    await checkout.switchTo(await checkout.edited({ b: 'new' }));
    const shown = await checkout.sh('git diff --name-only longhaul/base; git tag; git show longhaul/base:a');
    assert.equal(shown, 'b\nuncommitted');
  });

  it("takes a mission's snapshot, with a file that is too large for git", async () => {
    const root = scratchRepository({ a: '' });
    writeFiles(root, { large: Buffer.alloc(20_000_001) });
    const mission = await open(root);
    const base = await mission.snapshot();
    rmSync(join(root, 'large'));
    const checkout = await checkoutOf(root, { snapshotDir: mission.snapshotDir, base });
    for (let run = 0; run < 2; run++) {
      await checkout.switchTo(base);
      assert.equal(await checkout.sh('wc -c <large; echo >large'), '20000001');
    }
  });

  it('reads reports, but nothing behind a link', async () => {
    const outside = scratchFolder({ 'x.xml': 'secret' });
    const checkout = await checkoutOf(scratchRepository());
    await checkout.switchTo();
    const file = await checkout.writeScratch('r.xml', 'one');
    await checkout.sh(`mkdir -p a/out; cp ${file} a/out/r.xml; ln -s ${outside} b; ln -s ${outside}/x.xml a/out/x.xml`);
    const read = async (glob: string) => (await checkout.readFiles(glob)).map(({ path, text }) => `${path} ${text}`);
    assert.deepEqual(await read('**/*.xml'), ['a/out/r.xml one']);
    assert.deepEqual(await read(`${checkout.scratch}/*.xml`), [`${file} one`]);
    assert.deepEqual(await read(file), [`${file} one`]);
    for (const glob of ['b/*.xml', 'b/x.xml', `${outside}/x.xml`, '../**']) assert.deepEqual(await read(glob), []);
  });

  it('is private, makes a proof wait only if all are taken, and goes when it is long unused', async () => {
    const root = scratchRepository({ a: '' });
    const first = await checkoutOf(root, { sandbox: 'off' });
    await first.switchTo();
    assert.equal(statSync(join(first.root, '../../..')).mode & 0o777, 0o700);
    const waitedFor: number[] = [];
    const onWait = () => assert.fail('A checkout is free.');
    for (let taken = 1; taken < SLOTS; taken++) await checkoutOf(root, { onWait });
    const second = await checkoutOf(root, { onWait: (pid) => void (waitedFor.push(pid), first.close()) });
    assert.deepEqual(waitedFor, [process.pid]);

    utimesSync(join(first.root, '..'), 0, 0);
    await (await checkoutOf(scratchRepository())).close();
    assert.ok(existsSync(first.root), 'A checkout that is in use stays.');
    await second.close();
    await checkoutOf(scratchRepository());
    assert.ok(!existsSync(first.root));
  });

  it("returns to a mission's own checkout, and leaves that of another running mission alone", async () => {
    const root = scratchRepository({ a: '' });
    const first = await checkoutOf(root, { sandbox: 'off' });
    const second = await checkoutOf(root, { sandbox: 'off' });
    await Promise.all([first.close(), second.close()]);
    const takenBy = async (options = {}) => {
      const checkout = await checkoutOf(root, { sandbox: 'off', ...options });
      await checkout.close();
      return checkout.root;
    };
    assert.equal(await takenBy({ snapshotDir: first.trees.snapshotDir }), first.root);
    assert.equal(await takenBy(), first.root, 'The one used last is the warmest.');

    const use = { snapshotDir: 'another', pid: process.ppid, at: Date.now() };
    for (const each of [first, second]) writeFiles(join(each.root, '../records'), { 'use.json': use });
    assert.ok(![first.root, second.root].includes(await takenBy()));
  });

  describe('with a virtual environment', () => {
    const SITE = '.venv/lib/python3.12/site-packages';
    function project() {
      const root = scratchRepository({ '.gitignore': '.venv\n', 'src/till.py': '' });
      const hash = (text: string) => createHash('sha256').update(text).digest('base64url');
      writeFiles(root, {
        '.venv/pyvenv.cfg': '',
        [`${SITE}/till.pth`]: `${root}/src\n`,
        [`${SITE}/dep.py`]: 'clean',
        [`${SITE}/by_hand.py`]: '',
        [`${SITE}/dep-1.dist-info/RECORD`]: `dep.py,sha256=${hash('clean')},5\r\ntill.pth,sha256=${hash(`${root}/src\n`)},9\r\n`,
      });
      return root;
    }

    /** Switches to the present files with a Python on the PATH whose packages are in `folder`. */
    async function switchWithPython(root: string, folder: string, sandbox: 'auto' | 'off') {
      writeFileSync(join(folder, 'python3'), `#!/bin/sh\necho ${folder}\n`, { mode: 0o755 });
      const checkout = await checkoutOf(root, { sandbox });
      return withEnvironment({ PATH: `${folder}:${process.env.PATH}` }, () => checkout.switchTo());
    }

    it('points a copy of it, the environment and the commands at the checkout when nothing is mounted', async () => {
      const root = project();
      const checkout = await checkoutOf(root, { sandbox: 'off' });
      await checkout.switchTo();
      const command = `cat ${SITE}/till.pth; echo $NODE_PATH ${root}; ls ${SITE}/*.py; rm -r .venv`;
      const seen = await withEnvironment({ NODE_PATH: `${root}/lib:${root}2` }, () => checkout.sh(command));
      assert.equal(seen, `${checkout.root}/src\n${checkout.root}/lib:${root}2 ${checkout.root}\n${SITE}/dep.py`);
      assert.ok(existsSync(join(root, SITE, 'dep.py')));
    });

    it('copies one that is a link to a folder elsewhere', async () => {
      const [root, elsewhere] = [project(), join(scratchFolder(), 'env')];
      renameSync(join(root, '.venv'), elsewhere);
      symlinkSync(elsewhere, join(root, '.venv'));
      writeFiles(elsewhere, { 'bin/pytest': `#!${elsewhere}/bin/python` });
      const checkout = await checkoutOf(root);
      await checkout.switchTo();
      assert.equal(
        await checkout.sh('cat .venv/bin/pytest; rm .venv/bin/pytest'),
        `#!${checkout.root}/.venv/bin/python`,
      );
      assert.ok(existsSync(join(elsewhere, 'bin/pytest')));
    });

    it('refuses a Python elsewhere that holds a copy of the project', async () => {
      const root = scratchRepository({ 'src/till.py': '' });
      const outside = scratchFolder({ 'till-1.dist-info/direct_url.json': { url: `file://${root}`, dir_info: {} } });
      await refuses(switchWithPython(root, outside, 'auto'), /would import the copy of the project/);
    });

    it('refuses a package that was patched in place', async () => {
      const root = project();
      writeFiles(root, { [`${SITE}/dep.py`]: 'patched' });
      await refuses((await checkoutOf(root)).switchTo(), /dep\.py was edited after it was installed/);
    });

    it("refuses a Python elsewhere that imports the owner's folder, when nothing is mounted", async () => {
      const root = scratchRepository({ 'src/till.py': '' });
      const outside = scratchFolder({ 'till.pth': `${root}/src\n` });
      await refuses(switchWithPython(root, outside, 'off'), /Python would import the project from .*till\.pth/);
    });
  });
});
