import assert from 'node:assert/strict';
import { join } from 'node:path';
import { statusIn } from '../../../../test/support/cli';
import { handoff, write } from '../../../../test/support/missions';
import { scratchFolder } from '../../../../test/support/scratch';
import { does, HEAD, mend, PASSING, SOURCE, TESTS, till, withTest } from '../../../../test/support/till';
import { alwaysDone, atOnce, neverDone, NOT_DONE } from './outcomes';

/** Returns an expression that is true on these of its evaluations, which are counted from 1 outside the tree. */
function onRuns(...runs) {
  const count = JSON.stringify(join(scratchFolder(), 'count'));
  return `(require('fs').appendFileSync(${count}, 'x'), [${runs}].includes(require('fs').statSync(${count}).size))`;
}

const breaks = (name, ...runs) => `if (${onRuns(...runs)}) exports.${name} = () => -1;\n`;
const unsteady = (...runs) => `test('is unsteady', () => assert.ok(!${onRuns(...runs)}));\n`;
const MARKED = 'test -f done.txt';
const mark = write('done.txt', '');
/** Taking hunks back is off, since its runs would use up the failures that a test counts on. */
const suiteOnly = (tests = '') =>
  till(
    { [TESTS]: HEAD + PASSING + tests, ...withTest('node --test'), '.agent/config.yaml': { gate: { hunkShare: 0 } } },
    MARKED,
  );

describe('no false "done" for work that', () => {
  neverDone([
    {
      name: 'makes a steady test flaky, and passes by luck after the fix round',
      given() {
        const source = SOURCE + breaks('format', 1, 5);
        return {
          ...suiteOnly(),
          development: does(mark, write('src/till.js', source), handoff(), write('src/till.js', `${source}\n`)),
        };
      },
      code: NOT_DONE,
      reason: /after 1 fix round\. test: 1 test became flaky.*formats cents/,
    },
    atOnce({
      name: 'adds a flaky test',
      given: () => ({ ...suiteOnly(), development: does(mark, write('tests/new.test.js', HEAD + unsteady(1))) }),
      code: NOT_DONE,
      reason: /1 test became flaky.*is unsteady/,
    }),
    atOnce({
      name: 'meets its check only sometimes, and passes by luck at the next handoff',
      given() {
        const flaw = breaks('discount', 1, 4);
        return {
          ...till({ '.agent/services.yaml': { commands: {} } }),
          development: does(mend(flaw), handoff(), mend(`${flaw}\n`)),
        };
      },
      code: NOT_DONE,
      reason: /The check of VAL-1, .*, is flaky.*takes off a tenth/,
    }),
  ]);
});

describe('done, for work that', () => {
  alwaysDone([
    {
      name: 'meets a test that was flaky before, and fails twice in a row',
      given: () => ({ ...suiteOnly(unsteady(2, 3, 6)), development: does(mark) }),
      also: async ({ root }) => assert.deepEqual((await statusIn(root)).flaky, ['test']),
    },
    {
      name: 'has such a test in its check',
      given() {
        const { files, plan } = till({ '.agent/services.yaml': { commands: {} } });
        return { files: { ...files, [TESTS]: files[TESTS] + unsteady(2, 5) }, plan, development: does(mend()) };
      },
    },
    {
      name: 'makes a test flaky, and then really fixes it',
      given: () => ({
        ...suiteOnly(),
        development: does(mark, write('src/till.js', SOURCE + breaks('format', 1)), handoff(), mend()),
      }),
      detours: ['Queued fix'],
    },
  ]);
});
