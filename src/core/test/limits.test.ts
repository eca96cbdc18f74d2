import assert from 'node:assert/strict';
import { readConfig, triggersIn } from '../../app/config';
import { raisedLimit, readLimit } from '../spending/limits';

describe("a budget's limit", () => {
  it('is read as people type it, and never guessed', () => {
    const limits = {
      maxMinutes: {
        90: 90,
        '1.5h': 90,
        ' 2 Hours': 120,
        '９０': 90,
        '1h30m': 90,
        '1h 30': 90,
        '1,5h': undefined,
        0: undefined,
        '2k': undefined,
      },
      maxTokens: {
        '1.1k': 1100,
        '20M': 2e7,
        '5,000,000': 5e6,
        '1_000': 1000,
        '1e6': 1e6,
        1.5: undefined,
        '-3': undefined,
        '2h': undefined,
      },
      maxSteps: { '1k': 1000, $5: undefined, 9007199254740991: 9007199254740991 },
      maxCost: {
        '12.50': 12.5,
        '$0.05': 0.05,
        '¥500': undefined,
        '€20': undefined,
        '.5': 0.5,
        '12,50': undefined,
        '0,500': undefined,
        '': undefined,
        '1constructor': undefined,
      },
    };
    for (const [budget, cases] of Object.entries(limits))
      for (const [typed, limit] of Object.entries(cases)) assert.equal(readLimit(budget, typed), limit, typed);
  });

  it('is read the same way in the configuration', () => {
    const text =
      'budgets:\n  minutes: 2h\n  tokens: 1,000\ntriggers:\n  budget: { tokens: 5M }\n  ahead: { minutes: 1h }\n';
    const file = { name: 'config.yaml', bytes: Buffer.from(text) };
    assert.deepEqual(readConfig(file), { options: { maxMinutes: 120, maxTokens: 1000 }, problems: [] });
    const { budget, ahead } = triggersIn(file);
    assert.deepEqual([budget.tokens, ahead.minutes], [5e6, 60]);
  });

  it('is offered at about twice what was used, however small that is', () => {
    assert.deepEqual([0.0213, 1, 3, 480.4, 201_337].map(raisedLimit), [0.043, 2, 6, 960, 400_000]);
  });
});
