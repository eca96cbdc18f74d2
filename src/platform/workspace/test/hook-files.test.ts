import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { git, scratchRepository, writeFiles } from '../../../../test/support/scratch';
import { runByHooks } from '../branches/hook-files';
import { findRepository } from '../repository';

const OTHERS = ['README.md', 'src/index.js', 'test/index.test.js', '.gitignore', '.github/workflows/ci.yml'];
const HOOK = '.git/hooks/pre-commit';

async function reached(files, changed, { action = 'commit', setUp }: { action?; setUp? } = {}) {
  const root = scratchRepository();
  writeFiles(root, files);
  setUp?.(root);
  return runByHooks(await findRepository(root), action, [...changed, ...OTHERS]);
}

describe("the changed files that git's hooks would run", () => {
  it('are none without a hook, or with one that names none of them', async () => {
    assert.deepEqual(await reached({}, ['lefthook.yml', '.husky/pre-commit', 'package.json']), []);
    const hook = '#!/bin/sh\n# See src/index.js\ngrep -q . README.md\ntest -n "$CI" || git diff --check src/\n';
    assert.deepEqual(await reached({ [HOOK]: hook }, ['package.json']), []);
  });

  it('include a hook behind a link, and the scripts that a script names', async () => {
    const setUp = (root) => symlinkSync('../../tools/hook', join(root, HOOK));
    const files = {
      '.git/hooks/x.sample': '',
      'tools/hook': '. "$(dirname "$0")/lib.sh"',
      'tools/lib.sh': 'sh $ROOT/ci/lint',
    };
    for (const path of ['tools/hook', 'tools/lib.sh', 'ci/lint'])
      assert.deepEqual(await reached(files, [path], { setUp }), [path]);
  });

  it("include husky's script for that action, and the package's scripts and tools' settings that it uses", async () => {
    const setUp = (root) => git(root, 'config', 'core.hooksPath', '.husky/_');
    const files = {
      '.husky/_/pre-commit': '',
      '.husky/_/pre-push': '',
      '.husky/pre-commit': 'npm run --silent check && npx lint-staged',
      'package.json': JSON.stringify({
        main: 'src/index.js',
        scripts: { test: 'jest', check: 'node tools/check.js' },
        'lint-staged': { '*.js': 'eslint' },
      }),
    };
    for (const path of ['.husky/pre-commit', 'package.json', 'tools/check.js', 'eslint.config.js', 'a/.lintstagedrc'])
      assert.deepEqual(await reached(files, [path, '.husky/pre-push'], { setUp }), [path]);
    const hooks = ['.husky/pre-commit', '.husky/pre-push'];
    assert.deepEqual(await reached(files, hooks, { setUp, action: 'push' }), ['.husky/pre-push']);
    assert.deepEqual(await reached(files, hooks, { setUp, action: 'draft' }), []);
  });

  it('include the settings and scripts of Lefthook and pre-commit', async () => {
    const lefthook = {
      [HOOK]: 'lefthook run pre-commit',
      'lefthook.yml': 'pre-commit:\n  jobs:\n    - run: make tidy',
    };
    for (const path of ['lefthook.yml', 'lefthook-local.yml', '.lefthook/pre-commit/new.sh', 'Makefile'])
      assert.deepEqual(await reached(lefthook, [path]), [path]);
    const files = {
      [HOOK]: 'ARGS=(hook-impl --config=.pre-commit-config.yaml)',
      '.pre-commit-config.yaml': 'entry: ./a.py',
    };
    for (const path of ['.pre-commit-config.yaml', 'a.py']) assert.deepEqual(await reached(files, [path]), [path]);
  });

  it('are all but prose if a hook runs the tests', async () => {
    assert.deepEqual(await reached({ [HOOK]: 'npm test' }, []), OTHERS.slice(1).sort());
  });

  it("include a filter's script, even with the hooks turned off", async () => {
    const setUp = (root) => git(root, 'config', 'filter.upper.clean', 'sh tools/upper');
    assert.deepEqual(await reached({}, ['tools/upper'], { setUp, action: 'draft' }), ['tools/upper']);
  });
});
