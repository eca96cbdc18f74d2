// Runs the real test runners through the proof's hooks. node:test and mocha are in src/features/proof/test.
import assert from 'node:assert/strict';
import { execSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { assertResults, useTestRuns } from '../../src/features/proof/test/test-runs';
import { scratchFolder } from '../support/scratch';
import { needs } from '../support/skips';
import { PROJECTS } from './projects';

function need(test, probe) {
  needs(test, `a working "${probe}"`, spawnSync('sh', ['-c', probe]).status === 0);
}

describe('results by test', () => {
  const project = useTestRuns();

  describe('in JavaScript', () => {
    let packages: string;
    before(() => {
      const cwd = scratchFolder({ 'package.json': {} });
      execSync('npm install --prefer-offline --no-audit jest vitest @playwright/test pnpm@10', { cwd, stdio: 'pipe' });
      packages = join(cwd, 'node_modules');
    });

    const suite = (describe = 'describe') => `${describe}('cart', () => {
      test('fails', () => { throw new Error('no'); });
      test.skip('waits', () => {});
      ${describe}('inner', () => { test('adds', () => {}); });
    });`;
    const resultsIn = (file: string) => [
      `! ${file} > cart > fails`,
      `- ${file} > cart > waits`,
      `+ ${file} > cart > inner > adds`,
    ];
    const FILES = { 'a.test.js': suite(), 'b.test.js': suite(), 'c.test.js': "require('./missing');" };
    const ALL = [...resultsIn('a.test.js'), ...resultsIn('b.test.js'), '! c.test.js'];

    it('come from jest', async () => {
      const scripts = { test: 'npm run unit', unit: 'NODE_OPTIONS=--no-warnings jest --watchAll --bail -i' };
      const run = await project({ ...FILES, 'package.json': { scripts, jest: { bail: 1 } } }, packages);
      assertResults(await run('npm test'), ALL);
      assertResults(await run('npm test', { files: ['b.test.js'] }), resultsIn('b.test.js'));
      assertResults(await run('npx jest nothing'), [], 'no_tests');
    });

    it('come from vitest', async () => {
      const files = {
        ...FILES,
        'package.json': { scripts: { test: 'vitest watch --bail 1' } },
        'vitest.config.mjs': 'export default { test: { globals: true, bail: 1, watch: true } };',
      };
      const run = await project(files, packages);
      assertResults(await run('npm test'), ALL);
      assertResults(await run('npm test', { files: ['b.test.js'] }), resultsIn('b.test.js'));
    });

    for (const command of ['npx jest --coverage', 'npx vitest run --globals']) {
      it(`of ${command} can be limited to the tests that a change may affect`, async () => {
        const uses = (path) => `${command.includes('jest') ? `require('${path}')` : `import '${path}'`};\n`;
        const test = (path) => `${uses(path)}test('works', () => {});`;
        const files = {
          '.gitignore': 'dist\nnode_modules\n',
          'package.json': { jest: { coverageThreshold: { global: { lines: 101 } } } },
          'src/price.js': '',
          'src/cart.js': uses('./price.js'),
          'src/user.js': '',
          'cart.test.js': test('./src/cart.js'),
          'user.test.js': test('./src/user.js'),
          'built.test.js': test('./dist/all.js'),
          'cli.test.js': test('node:child_process'),
        };
        const run = await project(files, packages);
        const some = await run(`mkdir dist && touch dist/all.js && ${command}`, {
          affectedBy: ['src/price.js', 'new.js'],
        });
        assertResults(
          some,
          ['built', 'cart', 'cli'].map((name) => `+ ${name}.test.js > works`),
        );
        assert.equal(some.isSelection, true);
      });
    }

    it('come from Playwright', async () => {
      const test = `const { test } = require('@playwright/test');\n${suite('test.describe')}`;
      const files = {
        'e2e/a.spec.js': test,
        'e2e/b.spec.js': test,
        'playwright.config.js': "module.exports = { testDir: 'e2e', maxFailures: 1, workers: 1 };",
      };
      const run = await project(files, packages);
      assertResults(await run('npx playwright test -x'), [
        ...resultsIn('e2e/a.spec.js'),
        ...resultsIn('e2e/b.spec.js'),
      ]);
      assertResults(
        await run('echo "require(1)" > e2e/c.spec.js; npx playwright test'),
        ['! e2e/c.spec.js'],
        'incomplete',
      );
    });

    it('come from each package of pnpm -r, though the first fails', async () => {
      const files = {
        'package.json': {},
        'pnpm-workspace.yaml': 'packages: [one, two]\n',
        'one/package.json': { name: 'one', scripts: { test: 'jest' } },
        'one/a.test.js': suite(),
        'two/package.json': { name: 'two', scripts: { test: 'node --test' } },
        'two/a.test.js': `const { describe, test } = require('node:test');\n${suite()}`,
      };
      const run = await project(files, packages);
      const result = await run('npx pnpm -r --workspace-concurrency=1 test');
      assertResults(result, [...resultsIn('one/a.test.js'), ...resultsIn('two/a.test.js')]);
    });
  });

  describe('in Python', () => {
    const FILES = {
      'tests/__init__.py': '',
      'tests/test_a.py': `import subprocess, sys, unittest
class Cart(unittest.TestCase):
    def test_1_fails(self): self.fail()
    @unittest.skip("later")
    def test_2_waits(self): pass
    def test_3_starts_runners(self):
        for runner in ("unittest", "pytest"):
            self.assertEqual(subprocess.run([sys.executable, "-m", runner, "inner.py"]).returncode, 1)
`,
      'tests/test_b.py': 'import missing\n',
      'inner.py': 'import unittest\nclass T(unittest.TestCase):\n    def test(self): self.fail()\n',
    };
    const ALL = [
      '! tests/test_a.py > Cart > test_1_fails',
      '- tests/test_a.py > Cart > test_2_waits',
      '+ tests/test_a.py > Cart > test_3_starts_runners',
      '! tests/test_b.py',
    ];
    before(function () {
      need(this, 'pytest --version && make --version');
    });

    it('come from pytest, behind make', async () => {
      const run = await project({
        ...FILES,
        'tests/test_c.py': 'import pytest\n@pytest.mark.parametrize("x", ["a::b"])\ndef test_each(x): pass\n',
        'pytest.ini': '[pytest]\naddopts = --maxfail=1\n',
        Makefile: 'test:\n\tPYTHONPATH=. pytest -x -q\n\t@echo went on\n',
      });
      const each = '+ tests/test_c.py > test_each[a::b]';
      const result = await run('make test');
      assertResults(result, [...ALL, each]);
      assert.match(result.output, /went on/);
      assertResults(await run('python3 -m pytest', { files: ['tests/test_c.py'] }), [each, '! tests/test_b.py']);
      assertResults(await run('pytest tests/test_c.py -k nothing'), [], 'no_tests');
    });

    it('come from unittest', async () => {
      assertResults(await (await project(FILES))('python3 -m unittest --failfast'), ALL);
    });
  });

  it('come from go test, also after a panic or an exit', async function () {
    need(this, 'go version');
    const run = await project({
      'go.mod': 'module shop\n\ngo 1.21\n',
      'cart/cart_test.go': `package cart
import ("os"; "testing")
func TestFails(t *testing.T) { t.Error("<no>") }
func TestParallel(t *testing.T) { t.Parallel() }
func TestPanics(t *testing.T) { panic("no") }
func TestTable(t *testing.T) {
  t.Run("a+b <c>", func(t *testing.T) { panic("no") })
  t.Run("after", func(t *testing.T) {})
}
func TestExits(t *testing.T) { os.Exit(1) }
func TestWaits(t *testing.T) { t.Skip() }
func TestLast(t *testing.T) {}
`,
      'broken/broken_test.go': 'package broken\nvar x int = ""\n',
    });
    const result = await run('go test -failfast -timeout 60s ./...');
    const inCart = ['! TestFails', '+ TestParallel', '! TestPanics', '! TestTable', '! TestTable/a+b_<c>']
      .concat('+ TestTable/after', '! TestExits', '- TestWaits', '+ TestLast')
      .map((each) => each.replace(' ', ' shop/cart > '));
    assertResults(result, [...inCart, '! shop/broken']);
    assert.match(result.output, /^--- FAIL: TestFails/m);
    assert.equal((await run('go test -skip TestFails ./cart')).problem?.kind, 'incomplete');
    assertResults(await run('go test -run Nothing ./cart'), [], 'no_tests');
  });

  it('of go test can be limited to some packages, or to those that a change may affect', async function () {
    need(this, 'go version');
    const uses = (name, path) => `package ${name}\n${path ? `import _ "${path}"\n` : ''}`;
    const test = (name, path) => `${uses(name, path)}import "testing"\nfunc TestIt(t *testing.T) {}\n`;
    const run = await project({
      'go.mod': 'module shop\n\ngo 1.21\n',
      'price/price.go': uses('price'),
      'cart/cart.go': uses('cart', 'shop/price'),
      'cart/cart_test.go': test('cart'),
      'order/order_test.go': `//go:build slow\n\n${test('order_test', 'shop/cart')}`,
      'user/user_test.go': test('user'),
      'cli/cli_test.go': test('cli', 'os/exec'),
      'testdata/sample.go': uses('sample'),
    });
    const ran = async (limit) => {
      const { tests, isSelection } = await run('go test -tags slow -timeout 60s ./...', limit);
      return isSelection
        ? tests
            .map((each) => each.package.replace('shop/', ''))
            .sort()
            .join()
        : tests.length;
    };
    assert.equal(await ran({ files: ['shop/user'] }), 'user');
    assert.equal(await ran({ affectedBy: ['price/price.go', 'new/new_test.go'] }), 'cart,cli,order');
    assert.equal(await ran({ affectedBy: ['user/user_test.go'] }), 'cli,user');
    assert.equal(await ran({ affectedBy: ['user/user_test.go', 'testdata/sample.go'] }), 4);
  });

  it('come from cargo', async function () {
    need(this, 'cargo --version');
    const run = await project({
      'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs': `/// \`\`\`
/// shop::add();
/// \`\`\`
pub fn add() {}
#[cfg(test)] mod cart {
  #[test] fn fails() { println!("test fake ... ok"); panic!() }
  #[test] #[ignore] fn waits() {}
  mod inner { #[test] #[should_panic] fn panics() { panic!() } }
}
`,
      'tests/api.rs': '#[test] fn later() { if std::env::var("CRASH").is_ok() { std::process::abort() } }\n',
    });
    assertResults(await run('cargo test -q -- --nocapture'), [
      '! shop > src/lib.rs > cart::fails',
      '- shop > src/lib.rs > cart::waits',
      '+ shop > src/lib.rs > cart::inner::panics',
      '+ api > tests/api.rs > later',
      '+ shop > Doc-tests > src/lib.rs - add',
    ]);
    assertResults(await run('CRASH=1 cargo test --test api'), ['! api > tests/api.rs'], 'incomplete');
    assertResults(await run('echo oops > tests/api.rs; cargo test'), ['! shop (test "api")'], 'incomplete');
  });

  it('come from Maven', async function () {
    need(this, 'mvn --version');
    const run = await project({
      'pom.xml': PROJECTS.Maven.files['pom.xml'],
      '.mvn/maven.config': '--offline\n',
      'src/test/java/CartTest.java': `import org.junit.*;
@org.junit.runner.RunWith(org.junit.experimental.runners.Enclosed.class) public class CartTest {
  public static class Inner {
    @Test public void fails() { Assert.fail(); }
    @Ignore @Test public void waits() {}
  }
}`,
      'src/test/java/TillTest.java': 'public class TillTest { @org.junit.Test public void adds() {} }',
    });
    assertResults(await run('mvn -q test'), [
      '! CartTest > CartTest$Inner > fails',
      '- CartTest > CartTest$Inner > waits',
      '+ TillTest > adds',
    ]);
    assertResults(await run('mvn test -DskipTests'), [], 'no_tests');
    assertResults(await run('echo oops > src/test/java/TillTest.java; mvn test'), ['! till'], 'incomplete');
  });
});
