import type { Commands, Folder } from './folder';

const REQUIREMENTS = /^(requirements[\w.-]*|(dev|test)[-_]requirements|requirements\/(dev|test))\.txt$/;
const MANIFESTS = ['pyproject.toml', 'setup.py', 'setup.cfg', 'tox.ini', 'pytest.ini'];
const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test|tests)\.py$/;

interface Environment {
  install?: string;
  /** Returns the command that runs a module such as pytest. */
  run(module: string): string;
}

export async function detectPython(folder: Folder): Promise<Commands> {
  const requirements = folder.files.filter((path) => REQUIREMENTS.test(path));
  const manifests = [...MANIFESTS.filter((name) => folder.has(name)), ...requirements];
  const tests = folder.files.filter((path) => TEST_FILE.test(path));
  // A test.py is as often a scratch script.
  if (tests.length === 0 && /^\s*def test/m.test(await folder.text('test.py'))) tests.push('test.py');
  const hasOwnTests = folder.prefix === '' && tests.some((path) => /^(tests?\/|[^/]+$)/.test(path));
  if (manifests.length === 0 && !hasOwnTests) return {};

  const texts = await Promise.all(manifests.map((name) => folder.text(name)));
  const settings = texts.join('\n').replace(/#.*/g, '');
  const uses = (tool: string, ...files: string[]): boolean =>
    folder.has(...files) || new RegExp(`\\b${tool}\\b`).test(settings);
  const environment = await environmentOf(folder, settings, requirements);
  const usesPytest = uses('pytest', 'pytest.ini', 'conftest.py', 'tests/conftest.py');
  const test = await testModule(folder, tests, usesPytest);
  const mypy = /^\[(tool\.)?mypy\][^[]*^(files|packages)\s*=/m.test(`${settings}\n${await folder.text('mypy.ini')}`);
  return {
    install: environment.install,
    test: test && environment.run(test),
    lint: uses('ruff', 'ruff.toml', '.ruff.toml') ? environment.run('ruff check .') : undefined,
    typecheck: uses('mypy', 'mypy.ini', '.mypy.ini') ? environment.run(mypy ? 'mypy' : 'mypy .') : undefined,
  };
}

/**
 * Finds the project's Python environment. Without one there is no install command, since pip would change the system's
 * Python or refuse to.
 */
async function environmentOf(folder: Folder, settings: string, requirements: string[]): Promise<Environment> {
  const virtual = await virtualEnvironmentOf(folder, requirements);
  // A contributor may have made an environment with pip, without the tool that the project's authors use.
  const canUse = async (tool: string): Promise<boolean> => !virtual || folder.succeeds(`command -v ${tool}`);
  if ((folder.has('uv.lock') || /^\[tool\.uv[\].]/m.test(settings)) && (await canUse('uv'))) {
    return { install: 'uv sync', run: (module) => `uv run python -m ${module}` };
  }
  if ((folder.has('poetry.lock') || /^\[tool\.poetry[\].]/m.test(settings)) && (await canUse('poetry'))) {
    return { install: 'poetry install', run: (module) => `poetry run python -m ${module}` };
  }
  if (virtual) return virtual;
  // Windows has a `python3` that only opens its store. Elsewhere nothing is run, since a command may have left it.
  const has = (name: string): string =>
    `case $OSTYPE in msys | cygwin) ${name} --version ;; *) command -v ${name} ;; esac`;
  const python = (await folder.succeeds(`${has('python3')} || ! ${has('python')}`)) ? 'python3' : 'python';
  return { run: (module) => `${python} -m ${module}` };
}

async function virtualEnvironmentOf(folder: Folder, requirements: string[]): Promise<Environment | undefined> {
  for (const scripts of ['.venv/bin', 'venv/bin', '.venv/Scripts', 'venv/Scripts']) {
    const programs = (await folder.entries(scripts)).map((name) => name.replace(/\.exe$/, ''));
    if (!programs.includes('python')) continue;
    const run = (module: string): string => `${scripts}/python -m ${module}`;
    const canInstall = programs.includes('pip') && requirements.length > 0;
    return { install: canInstall ? run(`pip install -r ${requirements.join(' -r ')}`) : undefined, run };
  }
  return undefined;
}

/** Chooses the test runner. Returns undefined if there are no tests, since pytest and unittest both fail then. */
async function testModule(folder: Folder, tests: string[], usesPytest: boolean): Promise<string | undefined> {
  const [first] = tests;
  if (first === undefined) return undefined;
  // pytest does not find a test.py or tests.py by itself.
  const pytest = tests.length === 1 && /^tests?\.py$/.test(first) ? `pytest ${first}` : 'pytest';
  if (usesPytest) return pytest;
  if (folder.has('manage.py')) return 'manage test';
  const samples = await Promise.all(tests.slice(0, 5).map((path) => folder.text(path)));
  if (!samples.some((text) => /\bunittest\b/.test(text)) || samples.some((text) => /\bpytest\b/.test(text))) {
    return pytest;
  }
  // unittest's discovery enters only packages, so a plain folder of tests has to be named.
  const start = first.replace(/\/?[^/]+$/, '');
  const where = start === '' || folder.has(`${start}/__init__.py`) ? '' : ` -s ${start}`;
  return `unittest discover${where}${first.endsWith('_test.py') ? " -p '*_test.py'" : ''}`;
}
