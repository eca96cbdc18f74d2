import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { posixOnly } from '../../../../test/support/skips';
import { detectCommands } from '../detect-commands';
import { type Files, fresh, withEnvironment } from './open';

const node = (scripts: object, rest = {}) => ({ 'package.json': { scripts, ...rest } });
const members = {
  'packages/a/package.json': { scripts: { test: 'jest', build: 'tsc' } },
  'packages/b/package.json': { scripts: { test: 'jest --watch', build: 'tsc -w' } },
};
const unittest = 'import unittest\n';
const go = { 'go.mod': 'module x\n', 'main.go': '' };
const goCommands = {
  install: 'go mod download',
  test: 'go test ./...',
  lint: 'go vet ./...',
  build: 'go build -o /dev/null ./...',
};

const projects: [string, Files, Record<string, string>][] = [
  ['an empty folder', {}, {}],
  ["tests for Node's own runner, with no script", { 'test/a.js': "require('node:test');" }, { test: 'node --test' }],
  [
    'npm',
    {
      ...node({ test: 'mocha', lint: 'eslint .', build: 'tsc' }, { devDependencies: { typescript: '6' } }),
      'package-lock.json': '{}',
      'tsconfig.json': '{}',
    },
    {
      install: 'npm ci',
      test: 'npm test',
      lint: 'npm run lint',
      typecheck: 'npx tsc --noEmit',
      build: 'npm run build',
    },
  ],
  [
    'pnpm',
    { ...node({ 'type-check': 'tsc' }, { dependencies: { a: '1' } }), 'pnpm-lock.yaml': '' },
    { install: 'pnpm install', typecheck: 'pnpm run type-check' },
  ],
  ['yarn, by name', node({ test: 'jest -w 2' }, { packageManager: 'yarn@4.1.0' }), { test: 'yarn test' }],
  ["npm's placeholder", node({ test: 'echo "Error: no test specified" && exit 1' }), {}],
  [
    'scripts that watch or rewrite',
    node({
      test: 'npm run w',
      w: 'jest --watchAll',
      'test:ci': 'jest --watchAll=false',
      lint: 'eslint --fix',
      build: 'tsc -w',
    }),
    { test: 'npm run test:ci' },
  ],
  ['a test script that only watches', node({ test: 'node --test --watch' }), { test: 'npm test' }],
  ['scripts that do nothing', node({ test: 'echo ok && exit 0', lint: 'exit 0' }), {}],
  [
    'a tsconfig.json that only refers to others',
    {
      ...node({ typecheck: 'tsc --noEmit' }, { devDependencies: { typescript: '6' } }),
      'tsconfig.json': '{ /* Vite */ "files": [], "references": [{ "path": "./tsconfig.app.json" }], }',
    },
    { install: 'npm install', typecheck: 'npx tsc -b' },
  ],
  [
    'npm workspaces',
    { ...node({}, { workspaces: ['packages/*'] }), ...members },
    { install: 'npm install', test: 'npm run test --workspaces --if-present', build: 'npm run build -w packages/a' },
  ],
  [
    'pnpm workspaces',
    { ...node({ lint: 'xo' }), 'pnpm-workspace.yaml': "packages: ['./packages/**', '!packages/b']", ...members },
    { install: 'pnpm install', test: 'pnpm -r run test', lint: 'pnpm run lint', build: 'pnpm -r run build' },
  ],
  [
    'yarn workspaces',
    { ...node({}, { workspaces: { packages: ['packages/*'] } }), 'yarn.lock': '', ...members },
    { install: 'yarn install', test: 'yarn workspaces run test', build: '(cd packages/a && yarn run build)' },
  ],
  [
    'an empty list of workspaces',
    { ...node({}), 'pnpm-workspace.yaml': ': [', ...members },
    { install: 'pnpm install' },
  ],
  ['a manifest with a BOM', { 'package.json': '\uFEFF{"scripts":{"test":"tap"}}' }, { test: 'npm test' }],
  ['malformed manifests', { 'package.json': '{"scripts":', 'Cargo.toml': '\0', 'pom.xml/x': '' }, {}],
  ['a manifest of the wrong shape', { 'package.json': { scripts: ['a'], dependencies: null } }, {}],
  [
    'pytest, with all tests in test.py',
    { 'pytest.ini': '', 'test.py': 'def test_a(): pass' },
    { test: 'python3 -m pytest test.py' },
  ],
  ['a scratch test.py', { 'setup.py': '', 'test.py': 'print(1)' }, {}],
  ['unittest', { 'tests/test_a.py': unittest }, { test: 'python3 -m unittest discover -s tests' }],
  [
    'unittest in a package',
    { 'tests/test_a.py': unittest, 'tests/__init__.py': '', 'requirements.txt': '# no pytest\n' },
    { test: 'python3 -m unittest discover' },
  ],
  [
    'uv',
    { 'pyproject.toml': '[tool.ruff]\n[tool.mypy]\nfiles = "src"\n', 'uv.lock': '', 'test_a.py': 'def test(): pass' },
    {
      install: 'uv sync',
      test: 'uv run python -m pytest',
      lint: 'uv run python -m ruff check .',
      typecheck: 'uv run python -m mypy',
    },
  ],
  ['poetry with no tests', { 'pyproject.toml': '[tool.poetry]\n[tool.pytest]\n' }, { install: 'poetry install' }],
  [
    'a virtual environment',
    { 'requirements.txt': 'pytest', 'test_a.py': unittest, '.venv/bin/python': '', '.venv/bin/pip': '' },
    { install: '.venv/bin/python -m pip install -r requirements.txt', test: '.venv/bin/python -m pytest' },
  ],
  ['Go', go, goCommands],
  [
    'a Rust workspace',
    { 'Cargo.toml': '[workspace]\n', 'part/Cargo.toml': '[package]\n' },
    { install: 'cargo fetch', test: 'cargo test --workspace', build: 'cargo build --workspace' },
  ],
  ['Maven', { 'pom.xml': '<project/>', mvnw: '' }, { test: 'mvn -B test', build: 'mvn -B -DskipTests package' }],
  [
    "Maven's wrapper",
    { 'pom.xml': '<project/>', mvnw: '', '.mvn/wrapper/maven-wrapper.properties': '' },
    { test: 'sh mvnw -B test', build: 'sh mvnw -B -DskipTests package' },
  ],
  [
    'Make',
    { Makefile: '.PHONY: test lint\r\nlint := x\nbuild: A=1\nall check: a.o\n\ttest: x\ninstall:\n' },
    { test: 'make check', build: 'make all' },
  ],
  [
    'a Make target that runs the tests too',
    { ...go, Makefile: 'all: fmt ci\nci: test\ntest:\n\t@if true; then git version; fi\n\t-not-installed\n' },
    { ...goCommands, test: 'make test' },
  ],
  [
    'Make targets that need a program which is not installed',
    {
      ...go,
      Makefile:
        'test:\n\tCGO=0 not-installed test\nlint: tools\ntools:\n\t@not-installed\ntypecheck:\n\tnot-installed\n',
    },
    { ...goCommands, typecheck: 'make typecheck' },
  ],
  ['Make over Go', { ...go, Makefile: 'test:\n' }, { ...goCommands, test: 'make test' }],
  [
    'Go with a web part and an example',
    { ...go, 'web/package.json': { scripts: { test: 'vitest' } }, 'examples/Cargo.toml': '[package]' },
    { ...goCommands, test: '(cd web && npm test) && go test ./...' },
  ],
];

describe("detecting a project's commands", () => {
  for (const [name, files, commands] of projects) {
    it(name, async () => assert.deepEqual(await detectCommands(fresh(files)), commands));
  }

  it("uses a virtual environment if the project's own tool is not installed", async function () {
    posixOnly(this);
    const workspace = fresh({ 'pytest.ini': '', 'uv.lock': '', 'test_a.py': '', '.venv/bin/python': '' });
    const PATH = process.env.PATH?.split(':').filter((folder) => !existsSync(`${folder}/uv`));
    const commands = await withEnvironment({ PATH: PATH?.join(':') }, () => detectCommands(workspace));
    assert.deepEqual(commands, { test: '.venv/bin/python -m pytest' });
  });
});
