import assert from 'node:assert/strict';
import { servicesFor } from '../model/plan';

const SERVICES = [
  { name: 'db', start: 'db', port: 5433, dependsOn: [] },
  { name: 'api', start: 'api', port: 300, dependsOn: ['db'] },
  { name: 'web', start: 'API=http://localhost:300 web', port: 3000, dependsOn: [] },
  { name: 'worker', start: 'worker', dependsOn: [] },
];

describe('the services that a check gets', () => {
  const cases = [
    ['cli', 'node --test', []],
    ['api', 'node ask.js', ['db', 'api', 'web', 'worker']],
    ['data', 'psql localhost:5433', ['db', 'worker']],
    ['api', 'curl localhost:300/cart', ['db', 'api', 'worker']],
    ['cli', 'curl localhost:3000', ['db', 'api', 'web', 'worker']],
  ];
  for (const [surface, check, expected] of cases) {
    it(`are ${expected.join(', ') || 'none'} for \`${check}\``, () =>
      assert.deepEqual(
        servicesFor({ surface, check }, SERVICES).map(({ name }) => name),
        expected,
      ));
  }
});
