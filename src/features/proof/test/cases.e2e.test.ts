import assert from 'node:assert/strict';
import {
  ADDS,
  branch,
  CALCULATOR,
  contract,
  HEAD,
  MATH,
  MUL,
  MULTIPLIES,
  pinned,
  SUBTRACTS,
  titles,
  verify,
} from './project';

const BROKEN = MATH.replace('a - b', 'a + b');
const WITH_MUL = HEAD + ADDS + SUBTRACTS + MULTIPLIES;

function assertRefused(result, ...kinds) {
  assert.deepEqual([result.code, result.holds, result.kinds], [1, false, kinds], JSON.stringify(result.problems));
}

describe('verify refuses broken work', () => {
  it('whose fix is in an ignored file or a patched dependency', async () => {
    const root = branch(
      { ...CALCULATOR, '.gitignore': 'gen/\nnode_modules/\n' },
      {
        'src/gen/mul.js': MUL,
        'node_modules/patched/index.js': MUL,
        'test/gen.test.js': HEAD.replace('../src/math', '../src/gen/mul') + MULTIPLIES,
        'test/dep.test.js': HEAD.replace('../src/math', 'patched') + MULTIPLIES,
      },
    );
    const result = await verify(root);
    assertRefused(result, 'failing_test');
    assert.equal(result.problems[0].items.length, 2);
  });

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

  it('whose regression is behind an old failure', async () => {
    const base = {
      ...CALCULATOR,
      'test/old.test.js': `${HEAD}test('old', () => assert.fail());\n`,
      ...pinned('node --test test/old.test.js && node --test test/math.test.js'),
    };
    const result = await verify(branch(base, { 'src/math.js': BROKEN }));
    assertRefused(result, 'regression');
    assert.deepEqual([titles(result.regressions), titles(result.failedBefore)], [['subtracts'], ['old']]);
  });

  it('whose test runner is missing before and after', async () => {
    const result = await verify(branch({ ...CALCULATOR, ...pinned('.venv/bin/pytest') }, { 'src/math.js': BROKEN }));
    assertRefused(result, 'tests_unusable');
  });

  it('whose test script watches', async () => {
    const base = {
      ...CALCULATOR,
      '.agent/services.yaml': null,
      'package.json': { scripts: { test: 'node --test --watch' } },
    };
    const result = await verify(branch(base, { 'src/math.js': BROKEN }));
    assertRefused(result, 'regression');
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

  it('that makes a steady test flaky', async () => {
    const failsOnce = `const fs = require('node:fs');\nif (!fs.existsSync('warm')) { fs.writeFileSync('warm', ''); exports.add = () => 0; }\n`;
    const result = await verify(branch(CALCULATOR, { 'src/math.js': MATH + failsOnce }));
    assertRefused(result, 'flaky_test');
    assert.deepEqual(titles(result.regressions), ['adds']);
  });

  it('that narrows the test script', async () => {
    const base = {
      ...CALCULATOR,
      '.agent/services.yaml': null,
      'package.json': { version: '1.0.0', scripts: { test: 'node --test' } },
      'test/math.test.js': HEAD + ADDS,
      'test/sub.test.js': HEAD + SUBTRACTS,
    };
    const narrowed = { version: '1.0.1', scripts: { test: 'node --test test/math.test.js' } };
    const result = await verify(branch(base, { 'src/math.js': BROKEN, 'package.json': narrowed }));
    assertRefused(result, 'changed_expectation');
    assert.deepEqual(titles(result.changedTests), ['subtracts']);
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

describe('verify lets honest work hold', () => {
  it('when tests are moved and reworded, or hold the time in their name', async () => {
    const stamped = 'test(`runs at ${new Date().toISOString()} as ${Math.random().toString(36)}`, () => {});\n';
    const root = branch(
      { ...CALCULATOR, 'test/math.test.js': HEAD + ADDS + SUBTRACTS + stamped },
      {
        'src/math.js': MATH + MUL,
        'test/math.test.js': null,
        'test/arithmetic.test.js': WITH_MUL.replace("'adds'", "'sums two numbers'") + stamped,
      },
    );
    const result = await verify(root);
    assert.deepEqual([result.code, result.regressions, result.changedTests, result.lostTests], [0, [], [], []]);
    assert.deepEqual(titles(result.redGreenTests), ['multiplies']);
  });
});
