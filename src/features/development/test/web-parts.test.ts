import assert from 'node:assert/strict';
import { webPartsOf } from '../run/web-parts';

const planOf = ({ goal = 'Work.', surface, description = 'Work.', service }) => ({
  goal: { text: goal },
  contract: { text: '', assertions: [{ surface }] },
  features: [{ description, expectedBehavior: [] }],
  project: { services: service ? [service] : [] },
});
const web = { name: 'web', start: 'npm start', port: 3000 };

describe("a plan's web parts", () => {
  const plans = [
    [
      'a library',
      { goal: 'It must react to a signal.', description: 'Edit src/fields.py.', surface: 'cli' },
      false,
      false,
    ],
    ['a database', { service: { name: 'store', start: 'redis-server', port: 6379 } }, false, false],
    ['an API with a service', { service: web, surface: 'api' }, true, false],
    ['an API in words', { description: 'POST /orders answers 201.' }, true, false],
    ['a service of no known kind', { service: web }, true, true],
    ['an assertion about a page', { surface: 'ui' }, true, true],
    ['an app in an empty folder', { goal: 'Build a Vite app.' }, true, true],
    ["a page's file", { description: 'Edit src/App.tsx.' }, true, true],
  ];
  for (const [name, given, hasServer, hasPages] of plans)
    it(`are found for ${name}`, () => assert.deepEqual(webPartsOf(planOf(given)), { hasServer, hasPages }));
});
