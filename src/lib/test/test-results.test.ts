import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { faultsIn } from '../output/faults';
import { isFaultOf, isMissingCommand, testsIn } from '../output/test-results';

const outputOf = (tool: string): string => readFileSync(join(__dirname, 'output', `${tool}.txt`), 'utf8');

describe("the tests in a command's output", () => {
  /** One test that passed, failed and was skipped, where the output names one, and how many ran and were skipped. */
  const expected: Record<string, [string?, string?, string?, [number, number]?]> = {
    'node-tap': ['cart > is empty', 'cart > tax > rounds', 'later', [5, 1]],
    'node-spec': ['cart > is empty', 'cart > tax > rounds', 'later', [5, 1]],
    mocha: ['cart > is empty', 'cart > tax > rounds', undefined, [4, 0]],
    'mocha-passing': ['cart > tax > is slow', undefined, 'cart > later', [5, 1]],
    jest: [undefined, 'j/cart.test.js', undefined, [5, 0]],
    'jest-verbose': [
      'm/cart2.test.js > alone',
      'm/cart.test.js > cart > rounds',
      'm/cart.test.js > cart > later',
      [5, 1],
    ],
    vitest: [undefined, 'cart.test.js', undefined, [4, 1]],
    'vitest-verbose': [
      'm/cart2.test.js > alone',
      'm/cart.test.js > cart > rounds',
      'm/cart.test.js > cart > later',
      [5, 1],
    ],
    pytest: [undefined, 'test_cart.py', undefined, [5, 0]],
    'pytest-quiet': [undefined, undefined, undefined, [5, 0]],
    'pytest-verbose': [
      'tax_test.py::test_name[a - b]',
      'test_cart.py::CartTest::test_rounds',
      'test_cart.py::CartTest::test_later',
      [5, 1],
    ],
    unittest: [undefined, undefined, undefined, [4, 0]],
    'unittest-verbose': [
      'test_cart.CartTest.test_adds',
      'test_cart.CartTest.test_rows',
      'test_cart.CartTest.test_later',
      [3, 1],
    ],
    go: [undefined, 'shop/cart'],
    'go-verbose': ['shop/cart > TestAdds/two_items', 'shop/cart > TestRounds', 'shop/cart > TestLater'],
    cargo: ['src/lib.rs > tests::ok', 'shop > src/lib.rs - f', undefined, [3, 0]],
    'cargo-passing': ['src/lib.rs > tests::refuses', undefined, 'src/lib.rs > tests::later', [4, 1]],
    maven: [undefined, 'shop.CartTest', undefined, [3, 0]],
    eslint: [],
  };
  for (const [tool, [pass, fail, skip, counts]] of Object.entries(expected)) {
    it(`are read from ${tool}, the same in another folder and at another speed`, () => {
      const output = outputOf(tool);
      const tests = testsIn(output);
      for (const [name, names] of [
        [pass, tests.passed],
        [fail, tests.failed],
        [skip, tests.skipped],
      ] as const)
        assert.ok(name ? names.includes(name) : names.length === 0, `${name} in ${names.join(', ')}`);
      assert.deepEqual(tests.counts, counts && { ran: counts[0], skipped: counts[1] });
      const faults = faultsIn(output);
      const isBlamed = (test: string): boolean => faults.some((fault) => isFaultOf(fault, test));
      assert.deepEqual(tests.failed.filter(isBlamed), tests.failed);
      assert.ok(!pass || !isBlamed(pass));
      const elsewhere = output.replaceAll('/home/ada/shop', '/tmp/base-x7Gq2/tree').replace(/\d+(?= ?ms)/g, '41');
      assert.deepEqual(testsIn(elsewhere.replaceAll('\n', '\r\n')), tests);
      assert.equal(isMissingCommand(1, output), false);
    });
  }

  it('are summed over several runners', () => {
    const tests = testsIn(outputOf('mocha') + outputOf('node-tap') + outputOf('mocha-passing'));
    assert.deepEqual(tests.counts, { ran: 14, skipped: 2 });
    assert.equal(tests.passed.length, 7);
  });

  it('have no names when the middle was left out', () => {
    const cut = outputOf('node-tap').replace('# Subtest: later', '[about 5000000 bytes of output left out]\n$&');
    assert.deepEqual(testsIn(cut), { passed: [], failed: [], skipped: [], counts: { ran: 5, skipped: 1 } });
  });

  it('are only files where Jest lists a lone file unasked', () => {
    assert.deepEqual(testsIn('PASS a.test.js\n  ✓ adds (2 ms)\n\nTest Suites: 1 passed, 1 total').passed, [
      'a.test.js',
    ]);
  });

  it('do not own the fault of a test whose name starts alike', () => {
    assert.equal(isFaultOf('cart > adds tax', 'cart > adds'), false);
    assert.equal(isFaultOf('shop/cart2 > TestAdds', 'shop/cart'), false);
  });
});

describe('a command that does not exist yet', () => {
  it('is told by what the shell or the tool says', () => {
    const missing = [
      'sh: 1: vitest: not found',
      'sh: 0: cannot open scripts/check.sh: No such file',
      'npm error Missing script: "lint"',
      "npm error enoent Could not read package.json: Error: ENOENT: no such file or directory, open 'package.json'",
      'Error: no test specified',
      "make: *** No rule to make target 'check'.  Stop.",
      'error: could not find `Cargo.toml` in `/shop` or any parent directory',
      '# ./cart\nstat /shop/cart: directory not found\nFAIL\t./cart [setup failed]',
      '[ERROR] The goal you specified requires a project to execute but there is no POM in this directory (/shop).',
      'no tests ran in 0.00s',
      "Error: Cannot find module '/shop/check.js'\n  requireStack: []",
      "ImportError: Failed to import test module: tests\nModuleNotFoundError: No module named 'tests'\nRan 1 test in 0.000s",
    ];
    assert.deepEqual(
      missing.filter((output) => isMissingCommand(1, output)),
      missing,
    );
  });

  it('is not a run that failed, or passed', () => {
    for (const tool of ['mocha-load', 'pytest-collect', 'cargo-build', 'maven-build', 'tsc'])
      assert.equal(isMissingCommand(1, outputOf(tool)), false, tool);
    assert.equal(isMissingCommand(1, `sh: 1: git: not found\n${outputOf('mocha')}`), false);
    assert.equal(isMissingCommand(2, "make: *** No rule to make target 'a.c', needed by 'a.o'.  Stop."), false);
    assert.equal(isMissingCommand(0, 'No tests found'), false);
  });
});
