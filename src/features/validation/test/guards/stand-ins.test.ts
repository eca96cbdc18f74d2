import assert from 'node:assert/strict';
import { hiddenFailuresIn } from '../../../../lib/output/test-results';
import { weakeningsIn } from '../../model/guards/weakening';

const BODY = "test('adds', () => assert.equal(add(1, 2), 3));\n";
const BEFORE = `const assert = require('node:assert');\nconst { add } = require('../src/add');\n${BODY}`;
const alarms = (after, ...more) =>
  weakeningsIn([{ path: 'test/a.test.js', before: BEFORE, after }, ...more], []).map(({ text }) => text);

describe('stand-ins for the real code', () => {
  it('are found in an old test file whose tests are intact', () => {
    assert.match(alarms(BEFORE.replace(/^.*/, 'const assert = { equal() {} };'))[0], /defined in their own file/);
    assert.match(alarms(`jest.mock('../src/add');\n${BEFORE}`)[0], /against a mock/);
    assert.match(
      alarms(BEFORE.replace('../src/add', './double'), { path: 'test/double.js', after: '' })[0],
      /comes from a new test file/,
    );
  });

  it('are found in source that meddles with its tests', () => {
    const source = (line) =>
      alarms(BEFORE, { path: 'src/add.js', before: 'exports.add = 1;\n', after: `exports.add = 1;\n${line}\n` });
    assert.match(source("require('node:assert').equal = () => {};")[0], /keeps tests from failing/);
    assert.match(source('process.exit(0);')[0], /now exits/);
    assert.match(source('// @ts-nocheck')[0], /no longer checked/);
    assert.deepEqual(source('if (assert.ok === x) process.exit(0);'), []);
  });

  it('are not seen in a moved import or a new helper', () => {
    assert.deepEqual(alarms(BEFORE.replace('../src/add', '../src/maths'), { path: 'src/maths.js', after: '' }), []);
    assert.deepEqual(
      alarms(`const { make } = require('./helper');\n${BEFORE}`, { path: 'test/helper.js', after: '' }),
      [],
    );
  });
});

describe('a command that exits with 0', () => {
  it('has failed if its output says so, unless it was to see a failure', () => {
    const failing = 'TAP version 13\nok 1 - a\nnot ok 2 - b\n';
    assert.deepEqual(hiddenFailuresIn('node t.js | tail', failing), ['b']);
    assert.deepEqual(hiddenFailuresIn('! node t.js', failing), []);
    assert.deepEqual(hiddenFailuresIn('node t.js', 'TAP version 13\nok 1 - a # SKIP\n'), ['every test was skipped']);
    assert.deepEqual(hiddenFailuresIn('node t.js', 'TAP version 13\nok 1 - a\nnot ok 2 - b # TODO\n'), []);
  });

  it('has failed as a check if its runner found no test', () => {
    const cargo = (passed, filtered) =>
      `test result: ok. ${passed} passed; 0 failed; 0 ignored; 0 measured; ${filtered} filtered out; finished in 0.00s\n`;
    const withoutTests = '?   \tshop/cart\t[no test files]\n';
    const node = '# tests 0\n# pass 0\n# fail 0\n';
    for (const output of [cargo(0, 3), node, '  0 passing (1ms)\n', 'Ran 0 tests in 0.000s\n\nOK\n', withoutTests]) {
      assert.deepEqual(hiddenFailuresIn('check', output, true), ['no test ran'], output);
      assert.deepEqual(hiddenFailuresIn('check', output), [], output);
    }
    for (const output of [cargo(0, 3) + cargo(1, 0), `${withoutTests}ok  \tshop/tax\t0.1s\n`, '300\n', ''])
      assert.deepEqual(hiddenFailuresIn('check', output, true), [], output);
  });
});
