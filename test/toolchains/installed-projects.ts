import { PROJECTS } from './projects';

const nodeTest = (from: string) =>
  `const { add } = require('${from}');\nrequire('node:test')('sum', () => require('node:assert').equal(add(1, 2), 3));\n`;
const NODE_SOURCE = "const ms = require('ms');\nexports.add = (a, b) => ms('0') + a - b;\n";

const python = (more: string) => ({
  'pyproject.toml': `[build-system]
requires = ["setuptools", "setuptools-scm"]
build-backend = "setuptools.build_meta"

[project]
name = "till"
dynamic = ["version"]

[dependency-groups]
dev = ["pytest"]

[tool.setuptools_scm]
version_file = "src/till/_version.py"
${more}`,
  'src/till/__init__.py': 'from ._version import version\n\n\ndef add(a, b):\n    return a - b\n',
  'tests/test_add.py':
    'import till\n\n\ndef test_sum():\n    assert till.add(1, 2) == 3\n\n\ndef test_version():\n    assert till.version.startswith("1.")\n',
});
const PYTHON = {
  source: 'src/till/__init__.py',
  ignored: '.venv\n__pycache__\n*.egg-info\n_version.py\nbuild\n',
  probe: 'python3 -m venv --help',
};

/**
 * Projects as their owners have them: `setUp` has installed their dependencies in the folder. In each, `source` has
 * `a - b` where a test expects `a + b`. Python's take their version from git's tags.
 */
export const INSTALLED_PROJECTS = {
  npm: {
    probe: 'npm --version',
    files: {
      'package.json': { name: 'till', scripts: { test: 'node --test' }, dependencies: { ms: '2.1.3' } },
      'add.js': NODE_SOURCE,
      'test/add.test.js': nodeTest('../add'),
    },
    ignored: 'node_modules\n',
    source: 'add.js',
    setUp: 'npm install',
    commands: { install: 'npm ci', test: 'npm test' },
  },
  'pnpm workspaces': {
    probe: 'pnpm --version',
    files: {
      'package.json': { private: true, scripts: { test: 'pnpm -r test' } },
      'pnpm-workspace.yaml': 'packages:\n  - packages/*\n',
      'packages/sum/package.json': { name: 'sum', dependencies: { ms: '2.1.3' } },
      'packages/sum/index.js': NODE_SOURCE,
      'packages/app/package.json': {
        name: 'app',
        scripts: { test: 'node --test' },
        dependencies: { sum: 'workspace:*' },
      },
      'packages/app/test/add.test.js': nodeTest('sum'),
    },
    ignored: 'node_modules\n',
    source: 'packages/sum/index.js',
    setUp: 'pnpm install --no-frozen-lockfile',
    commands: { install: 'pnpm install', test: 'pnpm test' },
  },
  'a virtual environment with an editable install': {
    ...PYTHON,
    files: python(''),
    setUp: 'python3 -m venv .venv && .venv/bin/pip install pytest -e .',
    commands: { test: '.venv/bin/pytest' },
  },
  'a virtual environment with a copy of the project': {
    ...PYTHON,
    files: python(''),
    setUp: 'python3 -m venv .venv && .venv/bin/pip install pytest .',
    commands: { test: '.venv/bin/python -m pytest' },
    installsEachTree: true,
  },
  uv: {
    ...PYTHON,
    probe: 'uv --version',
    files: python('\n[tool.uv]\n'),
    setUp: 'uv sync',
    commands: { install: 'uv sync', test: 'uv run python -m pytest' },
  },
  Go: { ...PROJECTS.Go, setUp: 'go build ./...' },
  Cargo: {
    ...PROJECTS.Rust,
    files: {
      ...PROJECTS.Rust.files,
      'Cargo.toml': `${PROJECTS.Rust.files['Cargo.toml']}\n[dependencies]\nitoa = "1"\n`,
    },
    setUp: 'cargo build',
    compiledOnce: /Compiling itoa/,
  },
  Maven: { ...PROJECTS.Maven, setUp: 'mvn -B compile' },
};
