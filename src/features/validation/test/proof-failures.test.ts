import assert from 'node:assert/strict';
import { isAmongFailures } from '../../../core/evidence';
import { failuresIn } from '../model/proof-failures';

describe('Tests that fail on the starting tree too', () => {
  const tests = ['old fault', 'own fault'].map((name) => ({ name: `a.test.js > ${name}`, outcome: 'failed' }));
  const proof = {
    verdict: { problems: [], commands: [{ name: 'test', status: 'failed_before' }] },
    observations: { commands: [{ command: { name: 'test', command: 'suite' }, results: { final: { tests } } }] },
  };
  const failures = (rebuilt, ...excluded) =>
    failuresIn({ notes: { rebuilt }, validation: { excluded } }, proof).map(({ text }) => text);

  it('are excused, but in a rebuilt mission only if the owner has excluded them', () => {
    assert.deepEqual(failures(undefined), []);
    assert.deepEqual(failures({}, 'old fault'), ['`suite` fails: a.test.js > own fault']);
    assert.deepEqual(failures({}, 'old fault', 'own fault'), []);
  });
});

describe('What the owner has accepted', () => {
  const found = (problem, versions, tests = []) =>
    failuresIn(
      { notes: {}, slices: [], validation: { accepted: new Map() } },
      {
        verdict: { problems: [{ message: 'Changed.', command: 'test', ...problem }] },
        split: { editedTests: Object.keys(versions), versions },
        runs: [{ result: { tests } }],
        observations: { commands: [] },
      },
    );
  const covers = ([accepted], [later]) => isAmongFailures(later, [accepted]);

  it('covers a named test in any form, but a whole command or file only as it was', () => {
    const edited = (kind, item, version, tests) => found({ kind, items: [item] }, { 'all.sh': version }, tests);
    const adds = (version) => edited('changed_expectation', 'adds', version, [{ name: 'adds' }]);
    assert.ok(covers(adds('1'), adds('2')));
    for (const [kind, item] of [
      ['changed_expectation', 'sh all.sh'],
      ['inseparable_tests', 'all.sh'],
    ]) {
      assert.ok(covers(edited(kind, item, '1'), edited(kind, item, '1')));
      assert.ok(!covers(edited(kind, item, '1'), edited(kind, item, '2')));
    }
  });

  it('covers loosened settings only for the faults that they hid then', () => {
    const hides = (output) => found({ kind: 'changed_configuration', items: ['.eslintrc'], output }, {});
    assert.ok(covers(hides('a.js:1: no var\n'), hides('a.js:7: no var\n')));
    assert.ok(!covers(hides('a.js:1: no var\n'), hides('a.js:1: no var\nb.js:1: no eval\n')));
  });
});
