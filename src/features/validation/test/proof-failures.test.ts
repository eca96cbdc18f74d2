import assert from 'node:assert/strict';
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
