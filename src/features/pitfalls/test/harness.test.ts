import assert from 'node:assert/strict';
import { journal } from '../../../../test/support/played-journal';
import { talliesOf } from '../model/harness';

describe("the harness's tallies", () => {
  it('count a weakened test that only the proof of a milestone found', () => {
    const at = new Date(0).toISOString();
    const failure = { kind: 'weakened', subject: 'a.test.js', text: 'is gone', evidence: [] };
    const history = [
      { type: 'guards_checked', at, objections: [] },
      { type: 'proof_decided', at, checks: [], failures: [failure] },
    ];
    const { ran, caught } = talliesOf([{ mission: journal().mission, history }]).find(
      ({ name }) => name === 'weakened tests',
    );
    assert.deepEqual([ran, caught], [1, 1]);
  });
});
