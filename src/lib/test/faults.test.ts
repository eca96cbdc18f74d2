import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { faultsIn } from '../output/faults';

const outputOf = (tool: string): string => readFileSync(join(__dirname, 'output', `${tool}.txt`), 'utf8');

function newFaults(before: string, after: string): string[] {
  const known = faultsIn(before);
  return faultsIn(after).filter((fault) => !known.includes(fault));
}

describe("the faults in a command's output", () => {
  const expected: Record<string, string[]> = {
    'node-tap': ['broken.test.js', 'cart.test.js > cart > tax > rounds', 'cart.test.js > alone'],
    'node-spec': ['test/broken.test.js', 'test/cart.test.js > adds 2 items'],
    mocha: ['alone', 'cart > tax > rounds', 'db > "before all" hook for "x"'],
    'mocha-load': ["Exception during run: Error: Cannot find module './missing'"],
    jest: ['j/broken.test.js > Test suite failed to run', 'j/cart.test.js > cart > adds 2 items'],
    vitest: ['broken.test.js > failed to load', 'cart.test.js > cart > tax > rounds', 'cart.test.js > db'],
    pytest: ['param_test.py::test_db', 'param_test.py::test_name[a - b]', 'test_cart.py::CartTest::test_adds'],
    'pytest-quiet': ['CartTest.test_tax', 'ERROR at setup of test_db'],
    'pytest-collect': ['test_broken.py', "E ModuleNotFoundError: No module named 'missing'"],
    unittest: ['test_tax (test_cart.CartTest.test_tax)', 'ImportError: Failed to import test module: test_broken'],
    go: ['shop/bad > build failed', 'bad/bad.go:N:N: undefined: missing', 'shop/cart > TestAdds/two_items'],
    cargo: ['src/lib.rs > tests::adds', 'shop > src/lib.rs - f'],
    'cargo-build': ['error[E0425]: cannot find value `missing` in this scope in src/lib.rs:N:N'],
    maven: ['shop.CartTest.adds', 'shop.CartTest.tax'],
    'maven-build': ['[ERROR] Bad.java:[N,N] cannot find symbol'],
    eslint: ["a.js: N:N error 'c' is not defined no-undef"],
    tsc: ["t.ts(N,N): error TS2304: Cannot find name 'y'.", "t.ts(N,N): error TS2304: Cannot find name 'y'. (#2)"],
  };
  for (const [tool, named] of Object.entries(expected)) {
    it(`are named for ${tool}, and are the same in another folder, later, and with lines moved`, () => {
      const output = outputOf(tool);
      const faults = faultsIn(output);
      assert.deepEqual(
        named.filter((fault) => !faults.includes(fault)),
        [],
      );
      assert.deepEqual(
        faults.filter((fault) => /is empty|later|test_ok|tests::ok/.test(fault)),
        [],
      );
      const elsewhere = output
        .replaceAll('/home/ada/shop', '/tmp/base-x7Gq2/tree')
        .replace(/\d+\.\d+(?= ?m?s)/g, '41.5')
        .replace(/(?<=\.(js|py|go|rs):)\d+|(?<=line )\d+/g, '77')
        .replaceAll('\n', '\r\n');
      assert.deepEqual(faultsIn(elsewhere), faults);
    });
  }

  it('show a test that fails beside old failures', () => {
    for (const tool of ['node-tap', 'node-spec', 'mocha', 'jest', 'vitest']) {
      assert.equal(newFaults(outputOf(tool), outputOf(tool).replaceAll('adds 2', 'adds 3')).length, 1, tool);
    }
  });

  it('show a crash, a compiler or an early end behind old failures', () => {
    const tap = outputOf('node-tap');
    assert.deepEqual(newFaults(tap, tap.slice(0, tap.indexOf('# Subtest: later'))), ['The test run did not finish']);
    assert.equal(newFaults(tap, outputOf('tsc') + tap).length, 3);
    assert.equal(newFaults(outputOf('pytest'), `${outputOf('pytest')}Fatal Python error: Aborted`).length, 1);
  });

  it('count a repeated line, so that one more is new and one fewer is not', () => {
    const lint = (count: number): string =>
      `${'a.py:3:1: E501 Line too long (99 > 88)\n'.repeat(count)}Found ${count} error${count > 1 ? 's' : ''}.`;
    assert.deepEqual(newFaults(lint(2), lint(1)), []);
    assert.equal(newFaults(lint(2), lint(3)).length, 1);
  });

  it('hold no time, duration, address or temporary name', () => {
    const log = (a: string, b: string): string =>
      `2030-01-0${a}T10:00:0${a}Z died at 0x7ffe00${a}f after ${b}: /tmp/run${b.at(-2)}/out`;
    assert.deepEqual(newFaults(log('1', '900ms'), log('2', '1m 3.5s')), []);
  });

  it('are bounded, and hide nothing beyond the bound', () => {
    const many = Array.from({ length: 3000 }, (_, index) => `bad name${index}`).join('\n');
    assert.equal(faultsIn(many).length, 2000);
    assert.equal(newFaults(many, `${many}\nzebra`).length, 1);
  });
});
