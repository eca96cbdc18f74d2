import assert from 'node:assert/strict';
import { execSync, spawnSync } from 'node:child_process';
import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { useCheckouts } from '../../src/platform/workspace/test/checkouts';
import { refuses, withEnvironment } from '../../src/platform/workspace/test/open';
import { longhaul } from '../support/cli';
import { git, scratchFolder, scratchRepository, writeFiles } from '../support/scratch';
import { needs, needsSandbox } from '../support/skips';
import { INSTALLED_PROJECTS } from './installed-projects';
import { providePackageManagers } from './package-managers';

/** Lists everything in the owner's folder with its time. Git touches an object that it is asked to store again. */
function stateOf(root: string) {
  const paths = readdirSync(root, { recursive: true, encoding: 'utf8' });
  return paths.map((path) =>
    path.startsWith('.git/objects/') ? path : `${path} ${lstatSync(join(root, path)).mtimeMs}`,
  );
}

describe('The clean checkout, with no set-up', () => {
  before(providePackageManagers);

  describe('with uv', () => {
    const { checkoutOf } = useCheckouts();
    const { files, ignored, source } = INSTALLED_PROJECTS.uv;

    it("does not take the project's last build from uv's cache", async () => {
      const root = scratchRepository({ ...files, '.gitignore': ignored });
      const checkout = await checkoutOf(root, { install: { command: 'uv sync --no-editable' } });
      const sum = '.venv/bin/python -c "import till; print(till.add(1, 2))"';
      await checkout.switchTo();
      assert.equal(await checkout.sh(sum), '-1');
      await checkout.switchTo(await checkout.edited({ [source]: files[source].replace('a - b', 'a + b') }));
      assert.equal(await checkout.sh(sum), '3');
    });

    it("notices a patch that has reached uv's cache from the owner's environment, with no sandbox", () =>
      withEnvironment({ UV_CACHE_DIR: scratchFolder() }, async () => {
        const root = scratchRepository({ ...files, '.gitignore': ignored });
        execSync('uv sync -q --link-mode hardlink && echo "X = 1" >>$(echo .venv/lib/*/*/pluggy/__init__.py)', {
          cwd: root,
        });
        const checkout = await checkoutOf(root, { sandbox: 'off', install: { command: 'uv sync' } });
        await refuses(checkout.switchTo(), /pluggy\/__init__\.py was edited .*uv cache clean/);
      }));
  });

  for (const [name, project] of Object.entries(INSTALLED_PROJECTS)) {
    describe(name, () => {
      const { checkoutOf } = useCheckouts();
      const { files, ignored, source, commands } = project;
      let root: string;

      before(async function () {
        needs(this, `a working "${project.probe}"`, spawnSync('sh', ['-c', project.probe]).status === 0);
        await needsSandbox(this);
        root = scratchRepository({
          ...files,
          '.gitignore': ignored,
          [source]: files[source].replace('a - b', 'a + b'),
        });
        git(root, 'tag', 'v1.0');
        execSync(project.setUp, { cwd: root, stdio: 'pipe' });
        git(root, 'add', '-A');
        git(root, 'commit', '-q', '--allow-empty', '-m', 'Lock the dependencies');
      });

      for (const sandbox of ['required', 'off'] as const) {
        it(`tests each tree and leaves the owner's folder alone, with the sandbox ${sandbox}`, async () => {
          const before = stateOf(root);
          const checkout = await checkoutOf(root, {
            sandbox,
            install: commands.install && { command: commands.install },
          });
          const broken = await checkout.edited({ [source]: files[source] });
          const times: string[] = [];
          for (const [at, tree] of [checkout.base, broken, checkout.base].entries()) {
            const started = performance.now();
            const { install } = await checkout.switchTo(tree);
            times.push(`${Math.round(performance.now() - started)} ms`);
            assert.equal(install?.exitCode ?? 0, 0, install?.output);
            if (at > 0) assert.equal(install !== undefined, project.installsEachTree ?? false, 'It installed again.');
            const { exitCode, output } = await checkout.run(commands.test);
            assert.equal(exitCode !== 0, tree === broken, `${install?.output}\n${output}`);
            if (project.compiledOnce) assert.equal(project.compiledOnce.test(output), at === 0, output);
          }
          console.log(`      Ready in ${times.join(', ')}.`);
          assert.deepEqual(stateOf(root), before);
        });
      }

      it('lets verify find that a change breaks a test, and that its repair holds', async () => {
        const verify = async () => {
          const { code, stdout, output } = await longhaul(root, ['verify', '--base', 'HEAD', '--json']);
          assert.ok(stdout, output);
          return { code, output, ...JSON.parse(stdout) };
        };
        writeFiles(root, { [source]: files[source] });
        const broken = await verify();
        assert.deepEqual([broken.code, broken.regressions.length], [1, 1], broken.output);

        git(root, 'commit', '-qam', 'Break the sum');
        git(root, 'checkout', 'HEAD~', '--', source);
        const repaired = await verify();
        assert.deepEqual([repaired.code, repaired.holds], [0, true], repaired.output);
      });
    });
  }
});
