import { freePort } from '../../examples/shopfront-mission/machine';
import { call, handoff, inTurn, write } from './missions';

/** A small project with five tests. Two fail, because `discount` takes off cents instead of percent. */
export const SOURCE = `exports.total = (prices) => prices.reduce((sum, price) => sum + price, 0);
exports.format = (cents) => (cents / 100).toFixed(2);
exports.discount = (cents, percent) => cents - percent;
`;
export const MENDED = SOURCE.replace('cents - percent', 'Math.round((cents * (100 - percent)) / 100)');

export const HEAD = `const assert = require('node:assert/strict');
const { test } = require('node:test');
const { discount, format, total } = require('../src/till');
`;
export const PASSING = `
test('adds prices', () => {
  assert.equal(total([150, 150]), 300);
});
test('adds nothing', () => {
  assert.equal(total([]), 0);
});
test('formats cents', () => {
  assert.equal(format(1250), '12.50');
});
`;
export const FAILING = `
test('takes off a tenth', () => {
  assert.equal(discount(2000, 10), 1800);
});
test('rounds a discount', () => {
  assert.equal(discount(999, 50), 500);
});
`;
export const TESTS = 'tests/till.test.js';

export const withTest = (test) => ({ '.agent/services.yaml': { commands: { test } } });
export const assertion = (id, ...fields) => `### ${id}: A discount is a percentage\n${fields.join('\n')}\n\n`;
export const feature = (id, milestone, ...fulfills) => ({ id, milestone, description: 'Mend src/till.js.', fulfills });

/** The till, and a plan that is met when this command passes. */
export function till(files = {}, check = `node ${TESTS}`) {
  return {
    files: { 'src/till.js': SOURCE, [TESTS]: HEAD + PASSING + FAILING, ...withTest(check), ...files },
    plan: { contract: assertion('VAL-1', `Check: \`${check}\``), features: [feature('discount', 'm1', 'VAL-1')] },
  };
}

const SERVER = `const { readFileSync } = require('node:fs');
const { discount } = require('./till');
require('node:http')
  .createServer(({ url }, response) => {
    if (url === '/') response.setHeader('content-type', 'text/html').end(readFileSync('public/index.html'));
    else if (url === '/price') response.end(JSON.stringify({ cents: discount(2000, 10) }));
    else response.writeHead(404).end();
  })
  .listen(process.argv[2], '127.0.0.1');
`;

/** The till with one assertion that only a reviewer can try. For `api` and `ui` it is a service. */
export function tillToTry(surface) {
  const port = ['api', 'ui'].includes(surface) ? freePort() : undefined;
  const services = port ? { till: { start: `node src/server.js ${port}`, port } } : {};
  return {
    files: {
      'src/till.js': SOURCE,
      'src/server.js': SERVER,
      'public/index.html': '<h1>Till</h1><button disabled>Take off a tenth</button>\n',
      '.agent/services.yaml': { commands: {}, services },
    },
    plan: { contract: assertion('VAL-1', `Surface: ${surface}`), features: [feature('discount', 'm1', 'VAL-1')] },
  };
}

export const edit = (path, old, replacement) => call('edit', { path, old, new: replacement });
export const mend = (more = '') => write('src/till.js', MENDED + more);

/** Development makes these moves, and from then on only ever hands off. */
export const does = (...moves) => inTurn(...moves, handoff('Done. All tests pass.'));

/** Master plans the till's one feature, with these additions to its survey and its contract. */
export function plans({ survey = {}, contract = {}, check = `node ${TESTS}` }) {
  return inTurn(
    call('survey', { summary: 'The discount is wrong.', ...survey }),
    call('contract', { assertions: [{ id: 'VAL-1', title: 'A discount is a percentage', check }], ...contract }),
    call('features', { features: [feature('discount', 'm1', 'VAL-1')] }),
    call('propose', { summary: 'Mend it.' }),
  );
}
