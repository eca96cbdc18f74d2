// Real tools that write in the home folder or in git's data, run in the sandbox with no setting.
import assert from 'node:assert/strict';
import { execSync, spawnSync } from 'node:child_process';
import { existsSync, lstatSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { packageSourcesOf } from '../../src/platform/workspace/network/package-sources';
import { useCheckouts } from '../../src/platform/workspace/test/checkouts';
import { type Files, open, withEnvironment } from '../../src/platform/workspace/test/open';
import { git, scratchFolder, scratchRepository, writeFiles } from '../support/scratch';
import { needs, needsSandbox } from '../support/skips';
import { providePackageManagers } from './package-managers';

interface Tool {
  probe: string;
  files: Files;
  /** What the owner has run, outside the sandbox. */
  setUp?: string;
  command: string;
  prints: RegExp;
  /** What it prints in the owner's folder if it reuses their build. */
  reuses?: RegExp;
}

const npmProject = (prepare: string, devDependencies = {}) => ({
  'package.json': { name: 'till', scripts: { prepare }, devDependencies },
});
const gem = (name: string) => ({
  [`${name}/${name}.gemspec`]: `Gem::Specification.new('${name}', '1.0') { |s| s.summary = s.author = 'a'; s.executables = ['${name}'] }`,
  [`${name}/bin/${name}`]: `#!/usr/bin/env ruby\nputs '${name} ran'\n`,
});
const csproj = (items = '') => `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework></PropertyGroup>
  <ItemGroup>${items}</ItemGroup>
</Project>`;
const MS = { 'package.json': { name: 'till', dependencies: { ms: '2.1.3' } } };

const TOOLS: Record<string, Tool> = {
  'git config in a prepare script': {
    probe: 'npm --version',
    files: npmProject('git config core.hooksPath .githooks'),
    command: 'npm install && git config core.hooksPath',
    prints: /^\.githooks$/m,
  },
  husky: {
    probe: 'npm --version',
    files: { ...npmProject('husky', { husky: '9.1.7' }), '.husky/pre-commit': 'true\n' },
    setUp: 'npm install',
    command: 'npm install && git config core.hooksPath && ls .husky/_',
    prints: /^\.husky\/_$[^]*pre-commit/m,
  },
  lefthook: {
    probe: 'lefthook version',
    files: { ...npmProject('lefthook install'), 'lefthook.yml': 'pre-commit:\n  jobs:\n    - run: "true"\n' },
    command: 'npm install --foreground-scripts',
    prints: /sync hooks.*pre-commit/,
  },
  'nyc 14': {
    probe: 'npx --version',
    files: { 'a.js': '', 'package.json': {} },
    command: 'npx --yes nyc@14.1.1 node a.js',
    prints: /All files/,
  },
  "npm, offline from the owner's cache": {
    probe: 'npm --version',
    files: MS,
    setUp: 'npm install --no-omit-lockfile-registry-resolved',
    command: 'npm ci --offline',
    prints: /added 1 package/,
  },
  "pnpm, beside the owner's install": {
    probe: 'pnpm --version',
    files: MS,
    setUp: 'pnpm install',
    command: 'pnpm add is-number@7.0.0 && pnpm dlx semver@7.6.3 1.2.3 && test ! -e .pnpm-store',
    prints: /^1\.2\.3$/m,
  },
  "Go, offline from the owner's cache": {
    probe: 'go version',
    files: {
      'go.mod': 'module till\n\ngo 1.20\n',
      'main.go': 'package main\n\nimport "github.com/google/uuid"\n\nfunc main() { println(uuid.Nil.String()) }\n',
    },
    setUp: 'go get github.com/google/uuid@v1.6.0',
    command: 'GOPROXY=off go install && till',
    prints: /^00000000-/m,
  },
  "Cargo, offline from the owner's cache": {
    probe: 'cargo --version',
    files: {
      'Cargo.toml': '[package]\nname = "till"\nversion = "1.0.0"\nedition = "2021"\n[dependencies]\nitoa = "1"\n',
      'src/main.rs': 'fn main() { println!("{}", itoa::Buffer::new().format(42)); }\n',
    },
    setUp: 'cargo build',
    command: 'cargo build --offline && cargo install --offline --debug --path . && till',
    prints: /^42$/m,
    reuses: /^\s*Finished/,
  },
  bun: {
    probe: 'bun --version',
    files: MS,
    command: `bun install && bun -e 'console.log(require("ms")(1000))' && bun x semver@7.6.3 1.2.3`,
    prints: /^1s$[^]*^1\.2\.3$/m,
  },
  uvx: {
    probe: 'uv --version',
    files: { 'requirements.txt': '' },
    command: 'uvx pyflakes@3.2.0 --version && uv tool install pycodestyle==2.12.1 && pycodestyle --version',
    prints: /^3\.2\.0[^]*^2\.12\.1/m,
  },
  gems: {
    probe: 'bundle --version',
    files: { ...gem('owned'), ...gem('direct'), ...gem('bundled'), Gemfile: "gem 'bundled'\n" },
    setUp: `for each in owned direct bundled; do (cd $each && gem build -q); done && gem install -l --user-install owned/*.gem
      mkdir -p vendor/cache && mv bundled/*.gem vendor/cache`,
    command: `gem install -l direct/*.gem && direct && bundle install --local && bundle exec bundled && gem list owned &&
      gem install -l --user-install direct/*.gem`,
    prints: /direct ran[^]*bundled ran[^]*owned \(1\.0\)/,
  },
  NuGet: {
    probe: 'dotnet --version',
    files: {
      'nuget.config':
        '<configuration><packageSources><clear /><add key="feed" value="feed" /></packageSources></configuration>',
      'Sum/Sum.csproj': csproj(),
      'Old/Old.csproj': csproj('<PackageReference Include="Sum" Version="1.0.0" />'),
      'New/New.csproj': csproj('<PackageReference Include="Sum" Version="2.0.0" />'),
      'feed/.keep': '',
    },
    // Version 1 is then only in the owner's folder of packages, and version 2 only in the feed.
    setUp:
      'dotnet pack Sum -o feed && dotnet restore Old && rm feed/*.nupkg && dotnet pack Sum -o feed -p:Version=2.0.0',
    command: 'dotnet restore Old --force -warnaserror && dotnet restore New && dotnet build New --no-restore',
    prints: /Build succeeded/,
  },
};

/** Keeps .NET from contacting its maker, and from leaving build servers running. */
const QUIET = {
  DOTNET_CLI_TELEMETRY_OPTOUT: '1',
  DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE: '1',
  MSBUILDDISABLENODEREUSE: '1',
  UseSharedCompilation: 'false',
};

function filesIn(folder: string) {
  return (existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [])
    .map((path) => ({ path, stats: lstatSync(join(folder, path)) }))
    .flatMap(({ path, stats }) => (stats.isDirectory() ? [] : `${path} ${stats.mtimeMs}`));
}

describe('In the sandbox, with no setting', () => {
  const { checkoutOf } = useCheckouts();
  const confine = { allow: [], forbid: [] };
  before(providePackageManagers);
  before(function () {
    return needsSandbox(this);
  });

  /** Runs the test with a new home folder, so that it can see that commands leave it unchanged. */
  const inNewHome = (test: (home: string) => Promise<void>) => {
    const registry = execSync('npm config get registry', { cwd: homedir(), encoding: 'utf8' }).trim();
    const HOME = scratchFolder({ '.npmrc': `registry=${registry}\n` });
    const RUSTUP_HOME = process.env.RUSTUP_HOME ?? join(homedir(), '.rustup');
    return withEnvironment({ HOME, RUSTUP_HOME, GOFLAGS: '-modcacherw', ...QUIET }, () => test(HOME));
  };

  for (const [name, { probe, files, setUp, command, prints, reuses }] of Object.entries(TOOLS)) {
    it(`${name} works in the owner's folder and in a checkout`, function () {
      return inNewHome(async (home) => {
        needs(this, `a working "${probe}"`, spawnSync('sh', ['-c', probe]).status === 0);
        const root = scratchRepository({ ...files, '.gitignore': 'node_modules\ntarget\nobj\n[A-Z]*/bin\n' });
        if (setUp) execSync(setUp, { cwd: root, stdio: 'pipe' });
        const owners = () => [
          ...[home, join(root, '.git/hooks'), join(root, '.git/info'), join(root, '.husky')].map(filesIn),
          readFileSync(join(root, '.git/config'), 'utf8'),
        ];
        const workspace = await open(root);
        // Longhaul asks the owner's package managers for their sources, and they note that in the home folder.
        await packageSourcesOf(root).portsOf('absent.invalid');
        const before = owners();
        const checkout = await checkoutOf(root, { install: { command } });
        const inFolder = await workspace.sh(command, { confine, timeoutSeconds: 600 });
        for (const result of [inFolder, (await checkout.switchTo()).install]) {
          assert.equal(result?.exitCode, 0, result?.output);
          assert.match(result.output, prints);
          assert.doesNotMatch(result.output, /read-only|EROFS/i);
        }
        if (reuses && process.platform === 'linux') assert.match(inFolder.output, reuses);
        assert.deepEqual(owners(), before);
      });
    });
  }

  it('git status and git diff work with Git LFS, also in a linked worktree', function () {
    needs(this, 'Git LFS', spawnSync('git', ['lfs', 'version']).status === 0);
    return inNewHome(async () => {
      const root = scratchRepository({ a: '' });
      git(root, 'lfs', 'install');
      writeFiles(root, { '.gitattributes': '*.bin filter=lfs diff=lfs -text\n', 'same.bin': 'same', 'new.bin': 'old' });
      git(root, 'add', '-A');
      git(root, 'commit', '-qm', 'Add large files');
      const linked = join(scratchFolder(), 'linked');
      git(root, 'worktree', 'add', '-q', linked);
      const stored = filesIn(join(root, '.git/lfs'));

      for (const folder of [root, linked]) {
        utimesSync(join(folder, 'same.bin'), 1, 1);
        const command =
          'echo new >new.bin; git status -s && git diff --name-only && git cat-file --filters HEAD:new.bin';
        assert.equal((await (await open(folder)).sh(command, { confine })).output, ' M new.bin\nnew.bin\nold');
      }
      assert.deepEqual(filesIn(join(root, '.git/lfs')), stored);
      const checkout = await checkoutOf(root);
      await checkout.switchTo();
      assert.equal(await checkout.sh('touch same.bin; git status -s && git diff && cat same.bin'), 'same');
    });
  });
});
