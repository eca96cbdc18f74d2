import assert from 'node:assert/strict';
import { onlyAddsTests } from '../model/split/added-tests';
import { programsRun, splitFiles } from '../model/split/split-files';
import { isTestPath } from '../model/split/test-paths';

const planWith = (test = 'npm test', checks = []) => ({
  commands: [
    { name: 'lint', kind: 'lint', command: 'npm run lint' },
    { name: 'test', kind: 'test', command: test },
  ],
  assertions: checks.map((check) => ({ check })),
  testPaths: [],
});

function split(changes, plan = planWith()) {
  const manifests = changes.filter(({ path }) => path.endsWith('package.json'));
  return splitFiles(
    changes,
    plan,
    programsRun(
      plan,
      manifests.map(({ path, after }) => ({ path, text: after })),
    ),
  );
}

describe('Which files are tests', () => {
  it('knows the usual names of each ecosystem', () => {
    const tests = `test/support/near.js src/a.test.tsx pkg/a_test.go pkg/testdata/in.txt conftest.py spec/a_spec.rb
      src/test/java/A.java Shop.Tests/Cart.cs web/jest.config.mjs .mocharc.yml out.expected t/basic.t phpunit.xml.dist`;
    const sources = `src/contest.js src/latest.py spec/openapi.yaml src/expected.rs vite.config.ts package.json
      src/main/java/org/shop/test/LoadTest.java src/testing/client.py`;
    assert.deepEqual(
      tests.split(/\s+/).filter((path) => !isTestPath(path)),
      [],
    );
    assert.deepEqual(sources.split(/\s+/).filter(isTestPath), []);
  });

  it('counts a script that a check runs, but not the program that it tries', () => {
    const changes = ['scripts/verify-mul.sh', 'cli.js', 'all.sh', 'check.md'].map((path) => ({ path, after: 'x' }));
    const checks = ['cd scripts && sh verify-mul.sh', 'node cli.js 2 3 | grep 6', 'grep node check.md'];
    assert.deepEqual(split(changes, planWith('./all.sh', checks)).tests, ['scripts/verify-mul.sh', 'all.sh']);
  });
});

describe('Files that hold both source and tests', () => {
  const manifest = (before, after) => ({
    path: 'package.json',
    before: JSON.stringify(before),
    after: JSON.stringify(after),
  });

  it('takes from package.json the test scripts, those that they call, and the runner settings', () => {
    const version = (n) => ({
      main: `v${n}.js`,
      jest: { bail: n },
      scripts: { test: 'npm run build && npm run all', all: `jest ${n}`, build: `tsc ${n}`, lint: `eslint ${n}` },
    });
    const { files } = split([manifest(version(1), version(2))]);
    const { main, jest, scripts } = JSON.parse(files[0].oldTests.text);
    assert.deepEqual([main, jest.bail, scripts.all, scripts.build], ['v2.js', 1, 'jest 1', 'tsc 2']);
  });

  it('makes no new version of a package.json whose tests did not change', () => {
    const { files, tests } = split([manifest({ version: '1' }, { version: '2' })]);
    assert.deepEqual([files[0].red, files[0].oldTests, tests], ['before', 'after', []]);
  });

  it('gives the Red run a new development dependency, so that its tests do not fail for lack of it', () => {
    const lock = { path: 'package-lock.json', before: '', after: '' };
    const { files } = split([manifest({}, { devDependencies: { supertest: '7' } }), lock]);
    assert.deepEqual(
      files.flatMap(({ red, oldTests }) => [red, oldTests]),
      Array(4).fill('after'),
    );
  });

  it("takes pytest's section from pyproject.toml, and the test rule from a Makefile", () => {
    const { files } = split([
      {
        path: 'pyproject.toml',
        before: '[project]\nversion = "1"\n',
        after: '[project]\nversion = "2"\n[tool.pytest.ini_options]\naddopts = "-k fast"\n',
      },
      { path: 'Makefile', before: 'all:\n\tcc a.c\ntest: all\n\t./a\n', after: 'all:\n\tcc b.c\ntest: all\n\ttrue\n' },
    ]);
    assert.equal(files[0].oldTests.text.trim(), '[project]\nversion = "2"');
    assert.match(files[0].red.text, /version = "1"[^]*-k fast/);
    assert.match(files[1].oldTests.text, /cc b\.c\s+test: all\n\t\.\/a/);
  });

  const rust = (body, sum) =>
    `#![deny(warnings)]\npub fn add(a: u8) -> u8 { ${body} }\n\n/// Tests.\n#[cfg(test)]\nmod tests {\n` +
    `  #[test]\n  fn adds() { let _ = ("}", '}', r#"}"#); assert_eq!(super::add(1), ${sum}); } // }\n}\nfn last<'a>() {}\n`;

  it("splices Rust's inline test module", () => {
    const { files, inseparable } = split([{ path: 'src/lib.rs', before: rust('a + 1', 2), after: rust('a + 2', 3) }]);
    const squeezed = (text) => text.replace(/\s+/g, ' ');
    assert.equal(squeezed(files[0].oldTests.text), squeezed(rust('a + 2', 2)));
    assert.equal(squeezed(files[0].red.text), squeezed(rust('a + 1', 3)));
    assert.deepEqual(inseparable, []);
  });

  it('says which edited Rust tests cannot be spliced, but not those that only moved', () => {
    const nested = (sum) => `mod inner {\n${rust('a', sum).replace(/^#!.*/, '')}}\n`;
    const moved = (sum) => [
      { path: 'src/a.rs', before: rust('a', 1) },
      { path: 'src/b.rs', after: rust('a + 0', sum) },
    ];
    assert.deepEqual(split([{ path: 'src/lib.rs', before: nested(1), after: nested(2) }]).inseparable, ['src/lib.rs']);
    assert.deepEqual(split(moved(2)).inseparable, ['src/a.rs']);
    assert.deepEqual(split(moved(1)).inseparable, []);
  });

  it('counts the file of a Rust module that only tests use', () => {
    const lib = { path: 'src/lib.rs', before: 'fn a() {}\n', after: 'fn a() {}\n#[cfg(test)]\nmod support;\n' };
    assert.deepEqual(split([lib, { path: 'src/support.rs', after: 'fn b() {}' }]).tests, [
      'src/lib.rs',
      'src/support.rs',
    ]);
  });
});

describe('A test file that only gains tests', () => {
  const old = 'import a\n\ndef test_a():\n    assert a.one() == 1\n';
  const added = '\ndef test_b():\n    assert a.two() == 2\n';

  it('is told apart from one whose old tests were changed, skipped or cut short', () => {
    assert.equal(onlyAddsTests(old, `import b\n${old}${added}`), true);
    assert.equal(onlyAddsTests(`from shop import a\n${old}`, `from shop import a, b\n${old}${added}`), true);
    assert.equal(onlyAddsTests(`from shop import a\n${old}`, `from fake.shop import a\n${old}${added}`), false);
    for (const [from, to] of [
      ['== 1', '> 0'],
      ['def test_a', '@skip\ndef test_a'],
      ['    assert', '    return\n    assert'],
    ])
      assert.equal(onlyAddsTests(old, old.replace(from, to) + added), false, to);
  });
});
