import assert from 'node:assert/strict';
import { verdict } from '../run/tools/verdict';

const assertions = [{ id: 'VAL-1', passed: true }];
const give = (input) => verdict.run(verdict.input.parse(input), { giveVerdict: () => undefined });

describe('a verdict', () => {
  it('is refused if its findings stand under another name', async () => {
    await assert.rejects(give({ summary: 'The total is wrong.' }), /no argument "summary"/);
    await assert.rejects(give({ assertions, issues: [{ text: 'It crashes.' }] }), /no argument "issues"/);
  });

  it('may have a remark beside its assertions', async () => {
    assert.deepEqual(await give({ assertions, summary: 'Fine.', evidence: ['E1'] }), {
      finished: 'Your verdict is recorded.',
    });
  });
});
