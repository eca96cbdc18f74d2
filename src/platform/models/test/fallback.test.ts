import assert from 'node:assert/strict';
import { modelOf } from '../../../core/models/role-models';
import { charge } from '../../../core/spending/fold';
import { nothingSpent } from '../../../core/spending/state';

const at = (minutes) => new Date(minutes * 60_000).toISOString();
const FELL = { type: 'model_fell_back', role: 'development', from: 'own', to: 'other', reason: '', at: at(0) };

describe('a fallback', () => {
  const cases = {
    'stands in for that role alone': ['other', FELL, { type: 'tool_called', at: at(59) }],
    'gives way after an hour': ['own', FELL, { type: 'tool_called', at: at(61) }],
    'gives way to a new runner': ['own', FELL, { type: 'runner_started', at: at(1) }],
    "does not move a role for a helper's request": ['own', { ...FELL, once: true }],
  };
  for (const [name, [expected, ...events]] of Object.entries(cases)) {
    it(name, () => {
      const runner = { models: { master: 'own', development: 'own' } };
      const mission = {
        spent: nothingSpent(at(0)),
        patrol: { assigned: { escalation: {}, owner: {} } },
        options: {},
        remote: {},
        runner,
      };
      for (const event of events) charge(mission, event);
      assert.deepEqual([modelOf(mission, 'development'), modelOf(mission, 'master')], [expected, 'own']);
    });
  }
});
