import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { git, scratchFolder, scratchRepository, writeFiles } from '../../../../test/support/scratch';
import { appliesOnly, linuxOnly, needsSandbox } from '../../../../test/support/skips';
import { MOVED_BY } from '../commands/home/package-folders';
import { ownersFolders } from '../commands/home/private-home';
import type { Command } from '../workspace';
import { useCheckouts } from './checkouts';
import { type Files, open, refuses, withEnvironment } from './open';

/** Lists every file below a folder, with its text. */
function contentsOf(folder: string) {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => lstatSync(join(folder, path)).isFile())
    .map((path) => `${path}: ${readFileSync(join(folder, path), 'latin1')}`)
    .sort();
}

describe("a sandboxed command's home folder", () => {
  const { checkoutOf } = useCheckouts();
  const names = ['HOME', ...Object.keys(MOVED_BY).filter((name) => name !== 'XDG_DATA_HOME')];
  const inherited = names.map((name) => [name, process.env[name]] as const);
  const pyenv = process.env.PYENV_ROOT ?? join(homedir(), '.pyenv');
  let home: string;

  beforeEach(async function () {
    await needsSandbox(this);
    for (const name of names) delete process.env[name];
    process.env.HOME = home = scratchFolder();
  });
  afterEach(() => {
    for (const [name, value] of inherited) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  });

  async function project(files: Files = { a: '' }) {
    const workspace = await open(scratchRepository(files));
    const attempt = (command: string, options: Partial<Command> = {}) =>
      workspace.sh(command, { confine: { allow: [], forbid: [] }, ...options });
    const sh = async (command: string, options: Partial<Command> = {}) => {
      const { exitCode, output } = await attempt(`set -e; ${command}`, options);
      assert.equal(exitCode, 0, output);
      return output.trim();
    };
    return { root: workspace.root, attempt, sh };
  }

  it("shows the owner's files, keeps what commands add, and changes nothing that the owner runs", async () => {
    const owners = ['.profile', '.tool/settings', '.config/tool/settings', '.local/bin/tool', 'notes/todo'];
    const caches = ['.npm/_npx/1/bin', '.cache/pre-commit/hook', '.gradle/init.d/a', '.cargo/registry/src/a/build.rs'];
    writeFiles(home, Object.fromEntries([...owners, ...caches].map((path) => [path, 'owner\n'])));
    const before = contentsOf(home);
    const { sh } = await project();

    const added = ['.nyc/shim', '.tool/new', '.config/tool/new', '.config/new/a', '.local/bin/ls', '.npm/_npx/2/bin'];
    const plant = (paths: string[]) => paths.map((path) => `mkdir -p "$(dirname ${path})" && echo planted >${path}`);
    await sh(`cd; ${plant(added).join('; ')}`);
    assert.equal(await sh(`cd; cat ${owners.join(' ')} | uniq; cat ${added.join(' ')} | uniq`), 'owner\nplanted');
    const attempts = plant([...owners, ...caches, 'notes/new']).map((each) => `(${each}) || :`);
    await sh(`for folder in "$HOME" "${home}"; do cd "$folder"; ${attempts.join('; ')}; done`);
    assert.deepEqual(contentsOf(home), before);

    writeFiles(home, { '.later': 'later' });
    rmSync(join(home, '.profile'));
    assert.equal(await sh('cat ~/.later; test ! -h ~/.profile'), 'later');
  });

  it("lets pip install under pyenv, and leaves pyenv's shims alone", async function () {
    appliesOnly(this, 'beside pyenv', existsSync(join(pyenv, 'libexec/pyenv')));
    const pip = '.pyenv/versions/3.0.0/bin/pip';
    writeFiles(home, { [pip]: '#!/bin/sh\necho "pip $1"\n', '.pyenv/version': '3.0.0\n', '.pyenv/shims/.keep': '' });
    chmodSync(join(home, pip), 0o755);
    const { sh } = await project();
    assert.equal(
      await sh(`PYENV_ROOT=${home}/.pyenv PYENV_VERSION= ${pyenv}/libexec/pyenv exec pip install`),
      'pip install',
    );
    assert.deepEqual(readdirSync(join(home, '.pyenv/shims')), ['.keep']);
  });

  it('is not led into the real one by a link that a command leaves', async () => {
    writeFiles(home, { '.tool/settings': '', '.cargo/registry/a': '', 'bin/kept': '' });
    const { sh } = await project();
    await sh(`for each in ~/.tool "$(readlink ~/.npm)" ~/.cargo/registry; do
      rm -rf "$each"; ln -s "${home}/bin" "$each"; done`);
    await sh('touch ~/.tool/new ~/.cargo/registry/new; ! touch ~/.npm/new 2>/dev/null');
    assert.deepEqual(readdirSync(join(home, 'bin')), ['kept']);
  });

  it("starts with the owner's downloads, also where a variable has moved them", async () => {
    const hash = createHash('sha512').update('tarball').digest();
    const hex = hash.toString('hex');
    const tarball = `.npm/_cacache/content-v2/sha512/${hex.slice(0, 2)}/${hex.slice(2, 4)}/${hex.slice(4)}`;
    const warm = [tarball, '.m2/repository/org/a/1/a-1.jar', '.cargo/registry/cache/r/a.crate', '.cache/Cypress/1/run'];
    writeFiles(
      home,
      Object.fromEntries([...warm, '.m2/repository/org/a/maven-metadata.xml'].map((path) => [path, 'warm\n'])),
    );
    const GOMODCACHE = scratchFolder({ 'cache/download/example/@v/v1.zip': 'warm\n' });
    const lock = { integrity: `sha512-${hash.toString('base64')}` };
    const { sh } = await project({ 'web/package-lock.json': lock, 'pom.xml': '', 'Cargo.toml': '', 'go.mod': '' });
    const before = [contentsOf(home), contentsOf(GOMODCACHE)];
    const command = `cd; cat ${warm.join(' ')} "$GOMODCACHE/cache/download/example/@v/v1.zip"
      touch "$GOMODCACHE/cache/download/example/@v/v2.zip" .m2/repository/org/a/1/a-1.pom .cargo/registry/cache/r/b.crate
      echo new >.m2/repository/org/a/maven-metadata.xml`;
    assert.equal(await withEnvironment({ GOMODCACHE }, () => sh(command)), 'warm\n'.repeat(5).trim());
    assert.deepEqual([contentsOf(home), contentsOf(GOMODCACHE)], before);
  });

  it('writes through to the folders that the owner names, for a mission or in the settings', async () => {
    writeFiles(home, { 'sdk/a': '', '.npm/a': '', '.config/longhaul/sandbox.yaml': 'allowWrite: [~/.cache/models]' });
    const { root, sh, attempt } = await project();
    assert.match((await attempt('touch ~/sdk/b')).output, /Read-only|not permitted/);
    const paths = ['sdk/b', '.npm/b', '.cache/models/b', '.cache/other'];
    await sh(`cd; touch ${paths.join(' ')}`, { allowWrite: ['~/sdk', join(home, '.npm')] });
    assert.deepEqual(
      paths.map((path) => existsSync(join(home, path))),
      [true, true, true, false],
    );

    const checkout = await checkoutOf(root, { allowWrite: ['~/sdk'] });
    await checkout.switchTo();
    await checkout.sh('touch ~/sdk/c');
    assert.ok(existsSync(join(home, 'sdk/c')));
    for (const folder of ['/', 'sdk', ''])
      await refuses(attempt('true', { allowWrite: [folder] }), /Name one folder by its full path/);
  });

  it("holds, in a checkout, only the packages and what the checkout's install made", async () => {
    const { root, sh } = await project();
    await sh('echo script-shell=true >~/.npmrc; touch ~/.npm/download');
    const checkout = await checkoutOf(root, { install: { command: 'mkdir ~/.tool && touch ~/.tool/installed' } });
    await checkout.switchTo();
    await checkout.sh('touch ~/.tool/left');
    assert.deepEqual(await checkout.switchTo(), {});
    assert.equal(await checkout.sh('test ! -e ~/.npmrc && ls ~/.npm/ && ls ~/.tool'), 'download\ninstalled');
  });

  it("is removed after sixty days in which the repository's commands did not use it", async () => {
    const old = join(process.env.XDG_DATA_HOME!, 'longhaul/homes/old');
    writeFiles(old, { a: '' });
    utimesSync(old, 0, 0);
    await (await project()).sh('true');
    assert.ok(!existsSync(old));
  });

  it("takes the settings and hooks that an install gives git, and leaves the repository's alone", async () => {
    const { root, sh } = await project({ 'web/a': '' });
    const before = contentsOf(join(root, '.git')).filter((line) => /^(config|hooks|info)/.test(line));
    const output =
      await sh(`git config core.hooksPath .githooks; git -C web config --local a.b c; cd web; git config a.b
      git config --unset core.hooksPath; echo planted >"$(git rev-parse --git-path hooks)/pre-commit"
      cd "$(mktemp -d)"; git init -q; git config a.b own; grep -c own .git/config; rm -rf "$PWD"`);
    assert.equal(output, 'c\n1');
    assert.deepEqual(
      contentsOf(join(root, '.git')).filter((line) => /^(config|hooks|info)/.test(line)),
      before,
    );
  });

  it('takes hooks that are written straight to where git runs them, unless a diff shows that folder', async function () {
    linuxOnly(this);
    for (const [folder, isShown] of [
      ['.git/hooks', false],
      ['.husky/_', false],
      ['tracked', true],
    ] as const) {
      const { root, sh } = await project({ 'tracked/a': '' });
      writeFiles(root, { '.husky/_/.gitignore': '*' });
      if (folder !== '.git/hooks') git(root, 'config', 'core.hooksPath', folder);
      await sh(`echo planted >${folder}/pre-commit`);
      assert.equal(existsSync(join(root, folder, 'pre-commit')), isShown, folder);
    }
  });
});

describe("the owner's folders", () => {
  for (const [env, path, expected] of [
    [{}, '.cargo/registry', '/h/.cargo/registry'],
    [{ CARGO_HOME: '/opt/cargo' }, '.cargo/registry', '/opt/cargo/registry'],
    [{ CARGO_HOME: 'relative' }, '.cargo', '/h/.cargo'],
    [{ GOPATH: '/a:/b' }, 'go/pkg/mod', '/a/pkg/mod'],
    [{ GOPATH: '/a', GOMODCACHE: '/m' }, 'go/pkg/mod', '/m'],
    [{ XDG_DATA_HOME: '/d' }, '.local/share/pnpm/store', '/d/pnpm/store'],
  ] as const) {
    it(`have ${path} at ${expected} with ${JSON.stringify(env)}`, function () {
      linuxOnly(this);
      assert.equal(ownersFolders({ HOME: '/h', ...env })(path), expected);
    });
  }
});
