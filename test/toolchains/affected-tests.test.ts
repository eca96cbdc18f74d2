// Missions on a Go project, whose runner can tell which tests a change affects.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { eventsIn } from '../support/cli';
import { assertExit, handoff, inTurn, NO_OVERLAP, setUp, write } from '../support/missions';
import { needs } from '../support/skips';

const source = (name, value) => `package ${name}\n\nconst Value = ${value}\n`;
const tests = (name, ...titles) =>
  `package ${name}\n\nimport "testing"\n${titles.map((title) => `\nfunc Test${title}(t *testing.T) {\n\tif Value < 1 {\n\t\tt.Fail()\n\t}\n}\n`).join('')}`;

const FILES = {
  '.agent/config.yaml': `${NO_OVERLAP['.agent/config.yaml']}gate: { hunkShare: 0 }\n`,
  '.agent/services.yaml': { commands: { test: 'go test ./...' } },
  'go.mod': 'module shop\n\ngo 1.21\n',
  'price/price.go': source('price', 1),
  'price/price_test.go': tests('price', 'One', 'Two'),
  'cart/cart.go': 'package cart\n\nimport "shop/price"\n\nconst Value = 5 - price.Value\n',
  'cart/cart_test.go': tests('cart', 'One'),
  'red/red.go': source('red', 0),
  'red/red_test.go': tests('red', 'One'),
  'user/user.go': source('user', 1),
  'user/user_test.go': tests('user', 'One', 'Two', 'Three'),
};
const PLAN = {
  contract: '### VAL-A: a\nCheck: `! grep -q "= 1" price/price.go`\n\n### VAL-B: b\nCheck: `grep -q 7 user/user.go`\n',
  features: [
    { id: 'a', milestone: 'first', description: 'Raise the price.', fulfills: ['VAL-A'] },
    { id: 'b', milestone: 'second', description: 'Change the user.', fulfills: ['VAL-B'] },
  ],
};
const SECOND = [write('user/user.go', source('user', 7)), handoff()];

async function missionWith(...moves) {
  const mission = await setUp({ files: FILES, plan: PLAN, development: inTurn(...moves, ...SECOND) });
  assertExit(await mission.run('--yes'), 0);
  const evidence = (await eventsIn(mission.root, 'evidence_recorded')).map((event) => event.evidence);
  return {
    runs: evidence
      .filter(({ command, experiment }) => command === 'go test ./...' && experiment !== 'baseline')
      .map(({ experiment, partial }) => `${partial ? 'some' : 'all'} ${experiment}`),
    proofs: await eventsIn(mission.root, 'proof_decided'),
  };
}

describe('the tests between milestones', () => {
  before(function () {
    needs(this, 'a working "go version"', spawnSync('go', ['version']).status === 0);
  });

  it('are those that the change can affect, and the gate has the results of all', async () => {
    const { runs, proofs } = await missionWith(
      write('price/price.go', source('price', 2)),
      write('price/price_test.go', tests('price', 'One', 'Two', 'Three')),
      handoff(),
    );
    assert.deepEqual(runs, ['some final', 'some oldTests', 'all final', 'all oldTests']);
    assert.deepEqual(
      proofs.map(({ checks: [suite], failures }) => [suite.testsPassed, failures.length]),
      [
        [4, 0],
        [7, 0],
        [7, 0],
      ],
    );
  });

  it('still show a regression in a dependent package, and a test that is gone', async () => {
    const { proofs } = await missionWith(
      write('price/price.go', source('price', 9)),
      write('price/price_test.go', tests('price', 'One')),
      handoff(),
      write('price/price_test.go', FILES['price/price_test.go']),
      write('price/price.go', source('price', 2)),
      handoff(),
    );
    const found = proofs[0].failures.map(({ text }) => text).join('\n');
    assert.match(found, /shop\/cart > TestOne/);
    assert.match(found, /shop\/price > TestTwo/);
    assert.doesNotMatch(found, /shop\/(user|red)/);
  });
});
