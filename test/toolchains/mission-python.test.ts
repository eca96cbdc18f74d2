import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { join } from 'node:path';
import { addWorktree } from '../../src/platform/workspace/branches/worktree';
import { useCheckouts } from '../../src/platform/workspace/test/checkouts';
import { withEnvironment } from '../../src/platform/workspace/test/open';
import { git, scratchFolder, scratchRepository, writeFiles } from '../support/scratch';
import { needsSandbox } from '../support/skips';
import { INSTALLED_PROJECTS } from './installed-projects';
import { providePackageManagers } from './package-managers';

const NEVER = new AbortController().signal;
const SUM = '-c "import till; print(till.add(1, 2))"';
const EDITABLE = INSTALLED_PROJECTS['a virtual environment with an editable install'];
const { source } = EDITABLE;
const REPAIRED = { [source]: EDITABLE.files[source].replace('a - b', 'a + b') };

function installed({ files, ignored, setUp }: typeof EDITABLE) {
  const root = scratchRepository({ ...files, '.gitignore': ignored });
  git(root, 'tag', 'v1.0');
  execSync(setUp, { cwd: root, stdio: 'pipe' });
  return root;
}

const activated = (environment: string) => ({
  VIRTUAL_ENV: environment,
  PATH: `${environment}/bin:${process.env.PATH}`,
});

describe("A mission's Python, with no set-up", () => {
  const { missionOf } = useCheckouts();
  before(async function () {
    providePackageManagers();
    await needsSandbox(this);
  });

  /** Starts a mission in a worktree, and repairs the sum only there. */
  async function inWorktree(root: string) {
    const place = await addWorktree((await missionOf(root)).owner, { id: 'two', copy: [] });
    const mission = await missionOf(root, 'two', place);
    writeFiles(place.root, REPAIRED);
    const sh = async (command: string) => {
      const { exitCode, output } = await mission.run(
        { command, confine: { allow: [], forbid: [] }, timeoutSeconds: 300 },
        NEVER,
      );
      assert.equal(exitCode, 0, output);
      return output.trim();
    };
    return { mission, sh };
  }

  for (const [name, project] of Object.entries({
    'an editable install': EDITABLE,
    'an environment that git does not ignore': { ...EDITABLE, ignored: EDITABLE.ignored.replace('.venv\n', '') },
    uv: INSTALLED_PROJECTS.uv,
  })) {
    it(`imports the worktree's code, there and in the checkout, with ${name}`, async () => {
      const root = installed(project);
      const { mission, sh } = await inWorktree(root);
      assert.equal(await sh(`.venv/bin/python ${SUM}`), '3');
      await withEnvironment(activated(join(root, '.venv')), async () => {
        assert.equal(await sh(`python ${SUM}`), '3');
        await sh(`pytest && ${project.commands.test}`);
      });
      assert.equal(execSync(`.venv/bin/python ${SUM}`, { cwd: root }).toString(), '-1\n');

      await mission.save();
      const { install } = project.commands;
      const checkout = await mission.checkout({ install: install && { command: install } });
      await checkout.switchTo(await mission.snapshot());
      await checkout.sh(project.commands.test);
    });
  }

  it("imports the worktree's code with an activated environment outside the project", async () => {
    const outside = join(scratchFolder(), 'env');
    const { 'pyproject.toml': manifest } = EDITABLE.files;
    const files = {
      'pyproject.toml': manifest.replace('src/till/_v', 'till/_v'),
      'till/__init__.py': 'add = max\n',
      'tests/a.py': '',
    };
    const root = installed({
      ...EDITABLE,
      files,
      setUp: `python3 -m venv ${outside} && ${outside}/bin/pip install -e .`,
    });
    const { sh } = await inWorktree(root);
    const command = `echo 'add = min' >till/__init__.py; cd tests; python ${SUM}`;
    assert.equal(await withEnvironment(activated(outside), () => sh(command)), '1');
  });

  it('proves with the packages that a mission declares, and without those that it only installs', async () => {
    const root = installed({ ...EDITABLE, ignored: EDITABLE.ignored.replace('.venv\n', '') });
    const mission = await missionOf(root);
    await mission.save();
    execSync(
      '.venv/bin/pip install six idna && echo "raise SystemExit(3)" >>$(echo .venv/lib/*/*/pluggy/__init__.py)',
      { cwd: root, stdio: 'pipe' },
    );
    for (const sandbox of ['required', 'off'] as const) {
      const checkout = await mission.checkout({ sandbox });
      writeFiles(root, { ...REPAIRED, 'pyproject.toml': EDITABLE.files['pyproject.toml'] });
      await checkout.switchTo(await mission.snapshot());
      await checkout.sh('.venv/bin/pytest && ! .venv/bin/python -c "import six"');
      writeFiles(root, {
        'pyproject.toml': EDITABLE.files['pyproject.toml'].replace('"pytest"', '"pytest", "six>=1"'),
      });
      await checkout.switchTo(await mission.snapshot());
      await checkout.sh('.venv/bin/python -c "import six" && ! .venv/bin/python -c "import idna"');
      await checkout.close();
    }
  });

  it("proves with uv's saved environment where nothing can be installed", async () => {
    const root = installed(INSTALLED_PROJECTS.uv);
    const mission = await missionOf(root);
    await mission.save({ all: true });
    writeFiles(root, REPAIRED);
    for (const sandbox of ['required', 'off'] as const) {
      const checkout = await mission.checkout({ sandbox, env: { UV_OFFLINE: '1', UV_NO_CACHE: '1' } });
      await checkout.switchTo(await mission.snapshot());
      await checkout.sh(INSTALLED_PROJECTS.uv.commands.test);
      assert.deepEqual(await checkout.switchTo(), {});
      assert.equal(await checkout.sh(`uv run python ${SUM}`), '-1');
    }
  });
});
