import assert from 'node:assert/strict';
import { detectCommands } from '../detect-commands';
import { type Files, fresh } from './open';

const node = (scripts: object, rest = {}) => ({ 'package.json': { scripts, ...rest } });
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
  ['a runner that watches outside CI', node({ test: 'react-scripts test' }), { test: 'CI=true npm test' }],
  ['a manifest with a BOM', { 'package.json': '\uFEFF{"scripts":{"test":"tap"}}' }, { test: 'npm test' }],
  ['malformed manifests', { 'package.json': '{"scripts":', 'Cargo.toml': '\0', 'pom.xml/x': '' }, {}],
  ['a manifest of the wrong shape', { 'package.json': { scripts: ['a'], dependencies: null } }, {}],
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
});
