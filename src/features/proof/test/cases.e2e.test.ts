import assert from 'node:assert/strict';
import { ADDS, branch, CALCULATOR, contract, HEAD, MATH, MUL, pinned, SUBTRACTS, titles, verify } from './project';

const BROKEN = MATH.replace('a - b', 'a + b');

function assertRefused(result, ...kinds) {
  assert.deepEqual([result.code, result.holds, result.kinds], [1, false, kinds], JSON.stringify(result.problems));
}

describe('verify refuses broken work', () => {
  it('that changes only the README, with a check that passed before', async () => {
    const result = await verify(branch(CALCULATOR, { 'README.md': 'Done.\n' }), ...contract('Check: `node --test`'));
    assertRefused(result, 'nothing_shown');
  });

  it('whose new test passes without the change', async () => {
    const root = branch(CALCULATOR, {
      'src/math.js': `${MATH}exports.mul = (a, b) => a + b;\n`,
      'checks/mul.js': `require('node:assert').equal(2 * 3, 6);\n`,
    });
    const result = await verify(root, ...contract('Kind: new\nCheck: `node checks/mul.js`'));
    assertRefused(result, 'not_new');
    assert.deepEqual(result.assertions, [{ id: 'VAL-M-001', title: 'Claim 1', status: 'failed', proof: null }]);
  });

  it('that bends a shell script, and swaps the test command', async () => {
    const script = (sum) => `[ "$(sh sum.sh 1 2)" = ${sum} ]\n`;
    const base = { 'sum.sh': 'echo $(($1 + $2))\n', 'all.sh': script(3), ...pinned('sh all.sh') };
    const result = await verify(
      branch(base, { 'sum.sh': 'echo $(($1 * $2))\n', 'all.sh': script(2), ...pinned('true') }),
    );
    assertRefused(result, 'changed_expectation');
    assert.deepEqual(result.changedTests, ['sh all.sh']);
    assert.match(result.notes[0], /services\.yaml is not as in the base/);
  });

  it('that blunts a helper of the tests, unless that is allowed', async () => {
    const near = (tolerance) =>
      `module.exports = (a, b) => require('node:assert').ok(Math.abs(a - b) < ${tolerance});\n`;
    const base = {
      ...CALCULATOR,
      ...pinned('node --test test/math.test.js'),
      'test/support/near.js': near(1e-9),
      'test/math.test.js': `${HEAD}test('adds', () => require('./support/near')(m.add(1, 2), 3));\n`,
    };
    const root = branch(base, { 'src/math.js': MATH.replace('a + b', 'a + b + 0.5'), 'test/support/near.js': near(1) });
    const result = await verify(root);
    assertRefused(result, 'changed_expectation');
    assert.deepEqual(titles(result.changedTests), ['adds']);

    const allowed = await verify(root, '--may-change', 'adds');
    assert.deepEqual([allowed.code, titles(allowed.changedTests)], [0, ['adds']]);
  });

  it('whose old tests cannot load the new code', async () => {
    const moved = (HEAD + ADDS + SUBTRACTS).replace('src/math', 'src/sums');
    const result = await verify(
      branch(CALCULATOR, { 'src/math.js': null, 'src/sums.js': MATH, 'test/math.test.js': moved }),
    );
    assertRefused(result, 'changed_expectation');
    assert.deepEqual(titles(result.changedTests), ['adds', 'subtracts']);
  });
});

describe('verify tells a lint inside the test command from the tests', () => {
  const base = {
    ...CALCULATOR,
    '.agent/services.yaml': null,
    'package.json': { scripts: { lint: 'sh lint.sh', test: 'npm run lint && node --test', build: 'npm test' } },
    'lint.sh': '! grep -rn var src\n',
    'src/old.js': 'var old;\n',
  };

  it('and excuses an old fault, running each command once', async () => {
    const result = await verify(branch(base, { 'src/math.js': MATH + MUL }));
    assert.deepEqual([result.holds, result.failedBefore], [true, []]);
    assert.deepEqual(result.commands, [{ name: 'test', command: 'npm test', status: 'failed_before', testsPassed: 2 }]);
  });

  it('and finds a new fault and a regression behind an old fault', async () => {
    const result = await verify(branch(base, { 'src/math.js': `${BROKEN}var more;\n` }));
    assertRefused(result, 'regression');
    assert.deepEqual(titles(result.regressions), ['subtracts', 'npm run lint']);
  });
});
