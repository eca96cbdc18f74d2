import assert from 'node:assert/strict';
import type { TextChange } from '../../model/guards/text-change';
import { weakeningsIn } from '../../model/guards/weakening';

const said = (commands: string[], ...changes: TextChange[]): string[] =>
  weakeningsIn(changes, commands).map(({ text }) => text);

describe('a script that a pinned command runs', () => {
  const scripts = { test: 'npm run lint && npm run unit', lint: 'eslint .', unit: 'node --test a.test.js', dev: 'x' };
  const before = JSON.stringify({ version: '1.0.0', scripts });
  const edited = (more: object, rest = {}): string[] =>
    said(['npm test'], {
      path: 'package.json',
      before,
      after: JSON.stringify({ scripts: { ...scripts, ...more }, ...rest }),
    });

  it('may not be narrowed, silenced, removed or given a hook', () => {
    assert.deepEqual(edited({ test: 'npm run lint' }), [
      'the script "test" changed from "npm run lint && npm run unit" to "npm run lint"',
    ]);
    assert.deepEqual(edited({ pretest: 'rm a.test.js' }), ['the script "pretest" is new, and runs "rm a.test.js"']);
    assert.deepEqual(edited({ lint: undefined }), ['the script "lint" is gone']);
    for (const unit of [
      'node --test b.test.js',
      `${scripts.unit} || true`,
      `${scripts.unit}; exit 0`,
      `exit 0 && ${scripts.unit}`,
    ])
      assert.equal(edited({ unit }).length, 1, unit);
  });

  it('may run more, and the rest of the manifest is free', () => {
    assert.deepEqual(
      edited({ unit: `${scripts.unit} b.test.js && tsc`, dev: 'y' }, { dependencies: { glob: '1' } }),
      [],
    );
  });

  it('may be created, with its configuration, in a project that had none', () => {
    const after = JSON.stringify({ scripts: { test: 'jest', pretest: 'tsc' }, jest: { testMatch: ['**/unit/*.js'] } });
    const placeholder = JSON.stringify({ scripts: { test: 'echo "Error: no test specified" && exit 1' } });
    for (const old of [undefined, '{}', placeholder])
      assert.deepEqual(said(['npm test'], { path: 'package.json', before: old, after }), []);
  });

  it('is followed through a Makefile', () => {
    const text = 'FILES = a_test.py\ncheck: unit\n\t@echo done\nunit:\n\tpytest $(FILES)\nclean:\n\trm -r out\n';
    const edit = (from: string, to: string): string[] =>
      said(['make check'], { path: 'Makefile', before: text, after: text.replace(from, to) });
    assert.match(edit('\tpytest', '\t-pytest').join(), /^the target "unit" changed/);
    assert.match(edit('check: unit', 'check:').join(), /^the target "check" changed/);
    assert.match(edit('a_test', 'b_test').join(), /^the variable "FILES" changed/);
    assert.deepEqual([edit('out', 'dist'), edit('done', 'ok'), edit('.py', '.py b_test.py')].flat(), []);
  });

  it('may be a file, which a command names or a manifest leads to', () => {
    const shell = { path: 'scripts/check.sh', before: 'pytest\n', after: 'pytest\ntrue\n' };
    assert.equal(said(['sh scripts/check.sh'], shell).length, 1);
    assert.deepEqual(said(['sh scripts/check.sh'], { ...shell, after: '# All tests.\npytest\n' }), []);
    assert.deepEqual(said(['pytest'], shell), []);
    assert.equal(said(['npm test'], shell).length, 1);
    const manifest = JSON.stringify({ scripts: { test: './scripts/all.sh' } });
    assert.equal(
      said(
        ['npm test'],
        { ...shell, path: 'scripts/all.sh' },
        { path: 'package.json', before: manifest, after: manifest },
      ).length,
      1,
    );
  });

  it('may gain assertions, and not lose one', () => {
    const text = "const { add } = require('./cart');\nif (add(1, 2) !== 3) process.exit(1);\n";
    const edit = (after: string): string[] => said(['node check.js'], { path: 'check.js', before: text, after });
    assert.deepEqual(edit(`${text}if (add(2, 2) !== 4) process.exit(1);\n`), []);
    for (const after of [text.replace('3', '4'), `process.exit(0);\n${text}`, '']) assert.notDeepEqual(edit(after), []);
  });

  it('is not the program that a check tries', () => {
    for (const path of ['src/check.js', 'cli.js', 'greet.py'])
      assert.deepEqual(said([`node ${path} --help`], { path, before: 'run(1)', after: 'run(2)' }), []);
  });
});

describe("a runner's configuration", () => {
  const surefire = (inside: string): string =>
    `<project><build><plugin><artifactId>maven-surefire-plugin</artifactId>${inside}</plugin></build></project>`;
  const weakenings: [string, string | undefined, string | undefined][] = [
    ['jest.config.js', undefined, "module.exports = { testPathIgnorePatterns: ['/node_modules/', 'cart'] };"],
    ['jest.config.js', "({ roots: ['a', 'b'] })", "({ roots: ['a'] })"],
    [
      'jest.config.js',
      '({ coverageThreshold: { global: { lines: 90 } } })',
      '({ coverageThreshold: { global: { lines: 9 } } })',
    ],
    ['package.json', '{"scripts":{"test":"jest"}}', '{"scripts":{"test":"jest"},"jest":{"testMatch":["**/easy.js"]}}'],
    ['vite.config.ts', '({})', "({ test: { exclude: ['**/cart*'] } })"],
    ['.mocharc.yml', undefined, 'grep: easy\n'],
    ['.mocharc.json', '{"spec":"checks/*.js"}', undefined],
    ['.npmrc', undefined, 'script-shell=/bin/true\n'],
    ['pytest.ini', undefined, '[pytest]\naddopts = -q -k "not total"\n'],
    ['pyproject.toml', '', '[tool.pytest.ini_options]\naddopts = [\n  "--deselect=tests/a.py::b",\n]\n'],
    ['setup.cfg', '[tool:pytest]\ntestpaths =\n  a\n  b\n', '[tool:pytest]\ntestpaths = a\n'],
    ['tox.ini', '[testenv]\ncommands = pytest\n', '[testenv]\ncommands = pytest\nignore_outcome = true\n'],
    ['conftest.py', undefined, 'collect_ignore = ["test_cart.py"]\n'],
    ['conftest.py', '', 'def pytest_collection_modifyitems(items):\n    items[:] = items[:1]\n'],
    ['conftest.py', '', 'def pytest_sessionfinish(session):\n    session.exitstatus = 0\n'],
    ['Cargo.toml', '[lib]\n', '[lib]\ntest = false\n'],
    ['pom.xml', surefire(''), surefire('<configuration><testFailureIgnore>true</testFailureIgnore></configuration>')],
    ['pom.xml', '<properties></properties>', '<properties><skipTests>true</skipTests></properties>'],
    ['build.gradle', 'test {\n}\n', "test {\n  exclude '**/Cart*'\n}\n"],
  ];
  for (const [path, before, after] of weakenings) {
    it(`is weakened by ${path}: ${JSON.stringify(after)}`, () =>
      assert.equal(said([], { path, before, after }).length, 1));
  }

  const free: typeof weakenings = [
    ['jest.config.js', undefined, "({ testMatch: ['**/*.test.[jt]s?(x)'], testPathIgnorePatterns: ['/dist/'] })"],
    ['jest.config.js', "({ roots: ['a'], lines: 80 })", '({ roots: ["b", "a"], lines: 90, testTimeout: 9000 })'],
    ['vite.config.ts', '({})', "({ optimizeDeps: { exclude: ['x'] }, test: { coverage: { exclude: ['y'] } } })"],
    ['package.json', '{"files":["a"]}', '{"files":["b"],"devDependencies":{"mocha":"1","ignore":"2"}}'],
    [
      'pyproject.toml',
      '',
      '[tool.ruff]\nexclude = ["a"]\n[tool.pytest.ini_options]\ntestpaths = ["tests"]\naddopts = "-ra --cov"',
    ],
    ['conftest.py', undefined, '@pytest.fixture\ndef cart():\n    return Cart()\n'],
    ['Cargo.toml', '[workspace]\nmembers = ["a"]\n', '[workspace]\nmembers = ["a", "b"]\n[dependencies]\nx = "1"\n'],
    ['pom.xml', surefire('<version>2</version>'), surefire('<version>3</version><!-- <skip>true</skip> -->')],
    ['build.gradle', '', "dependencies {\n  testImplementation('a:b') {\n    exclude group: 'c'\n  }\n}\n"],
  ];
  for (const [path, before, after] of free) {
    it(`is not weakened by ${path}: ${JSON.stringify(after)}`, () =>
      assert.deepEqual(said([], { path, before, after }), []));
  }

  it('may move to another file', () => {
    const setting = 'addopts = -m "not slow"\n';
    const moved = [
      { path: 'setup.cfg', before: `[tool:pytest]\n${setting}` },
      { path: 'pytest.ini', after: `[pytest]\n${setting}` },
    ];
    assert.deepEqual(said([], ...moved), []);
  });
});
