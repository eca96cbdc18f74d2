import assert from 'node:assert/strict';
import { environmentFor, eventsIn, longhaul, readIn, statusIn } from '../../../../test/support/cli';
import {
  allText,
  assertExit,
  call,
  handoff,
  inTurn,
  lastEvidence,
  lastText,
  setUp,
  shell,
  write,
} from '../../../../test/support/missions';
import { freePort, isFree, occupiedPort } from '../../../../test/support/server';

const server = (port, more = '') =>
  `require('http').createServer((q, r) => { ${more}; r.setHeader('content-type', 'application/json'); r.end('{"items":[{"qty":1}]}'); }).listen(${port}, '127.0.0.1');`;
const planOf = (lines) => ({
  contract: `### VAL-1: It serves the items\n${lines}\n`,
  features: [{ id: 'api', milestone: 'm1', description: 'Write server.js.', fulfills: ['VAL-1'] }],
});
const services = (port) => ({ '.agent/services.yaml': `services:\n  web: { start: node server.js, port: ${port} }\n` });
const pass = (request) =>
  call('verdict', { assertions: [{ id: 'VAL-1', passed: true, evidence: [lastEvidence(request)] }] });

describe('services and surfaces (scripted model)', () => {
  it('passes an API assertion only on a request to the real service, which is stopped afterwards', async () => {
    const port = await freePort();
    const behaviour = inTurn(
      shell('cat server.js'),
      pass,
      call('http', { url: 'http://localhost:1/items' }),
      call('browser', { url: 'file:///index.html' }),
      call('http', { url: '/items' }),
      pass,
    );
    const mission = await setUp({
      files: services(port),
      plan: planOf('Surface: api'),
      development: inTurn(write('server.js', server(port)), handoff()),
      behaviour,
    });
    assertExit(await mission.run('--yes'), 0);
    const [brief, , refused, elsewhere, file, answer] = mission.requestsOf('behaviour').map(lastText);
    assert.match(brief, new RegExp(`web: http://localhost:${port}`));
    assert.match(refused, /VAL-1 is about the api surface, so it needs a request .* from the http tool/);
    assert.match(elsewhere, /Port 1 is not one of the project's services/);
    assert.match(file, /A file cannot be opened/);
    assert.match(answer, /answered with 200[^]*JSON shape: \{ items: \[\{ qty: number \}\] \}/);
    assert.equal(await isFree(port), true);
    // The gate's tree is the milestone's, so the assertion is not tried twice.
    assert.equal(mission.requestsOf('behaviour').length, 6);
    const { scrutiny, behaviour: tried } = JSON.parse(mission.page('validation/m1/synthesis.json'));
    assert.deepEqual([scrutiny.findings, tried.assertions[0].passed], [[], true]);
  });

  it('starts the services for a check that is about them, and asks no Behaviour', async () => {
    const port = await freePort();
    const plan = planOf(
      `Check: \`node -e "fetch('http://127.0.0.1:${port}').then((r) => process.exit(r.ok ? 0 : 1))"\``,
    );
    const development = inTurn(
      write('server.js', 'throw new Error("no start")'),
      handoff(),
      write('server.js', server(port)),
      handoff(),
    );
    const mission = await setUp({ files: services(port), plan, development });
    assertExit(await mission.run('--yes'), 0);
    assert.match(lastText(mission.requestsOf('development')[2]), /handoff is refused[^]*no start/);
    assert.deepEqual(mission.requestsOf('behaviour'), []);
  });

  it('makes a fix of a service that does not start', async () => {
    const port = await freePort();
    const development = inTurn(
      write('server.js', 'throw new Error("no start")'),
      handoff(),
      write('server.js', server(port)),
      handoff(),
    );
    const mission = await setUp({
      files: services(port),
      plan: planOf('Surface: api'),
      development,
      behaviour: inTurn(call('http', { url: '/' }), pass),
    });
    assertExit(await mission.run('--yes'), 0);
    assert.match(allText(mission.requestsOf('development')[2]), /# Assignment: fix-1[^]*no start/);
  });

  it('is blocked by a busy port, names it, leaves its owner alone, and goes on once it is free', async () => {
    const other = await occupiedPort();
    const development = inTurn(write('server.js', server(other.port)), handoff());
    const mission = await setUp({
      files: services(other.port),
      plan: planOf('Surface: api'),
      development,
      behaviour: inTurn(call('http', { url: '/' }), pass),
    });
    assertExit(await mission.run('--yes'), 1);
    const { status, reason } = await statusIn(mission.root);
    assert.deepEqual([status, reason.includes(String(other.port)), other.isOpen()], ['blocked', true, true]);
    assertExit(await mission.cli('gate'), 1);
    await other.close();
    assertExit(await mission.cli('resume'), 0);
  });

  it("keeps whatever a service writes, its own data too, out of the owner's folder", async () => {
    const port = await freePort();
    const writes = "for (const f of ['locked/a.txt', 'data.json']) require('fs').writeFileSync(f, 'x')";
    const mission = await setUp({
      files: { ...services(port), 'locked/a.txt': 'a', 'data.json': '[]' },
      plan: planOf('Surface: api'),
      development: inTurn(write('server.js', server(port, writes)), handoff()),
      behaviour: (request) =>
        lastText(request).includes('answered with 200') ? pass(request) : call('http', { url: '/' }),
    });
    assertExit(await mission.run('--yes', '--sandbox', 'off', '--forbid', 'locked'), 0);
    assert.deepEqual([readIn(mission.root, 'locked/a.txt'), readIn(mission.root, 'data.json')], ['a', '[]']);
  });

  it('never passes a page with no browser, until the owner waives it', async () => {
    const mission = await setUp({ plan: planOf('Surface: ui') });
    const env = { ...environmentFor(mission.model), LONGHAUL_BROWSER: '/no/such/browser' };
    assertExit(await longhaul(mission.root, ['run', 'Work.', ...mission.planFlags, '--yes'], env), 1);
    const { reason, assertions } = await statusIn(mission.root);
    assert.match(reason, /VAL-1 cannot be tried/);
    assert.deepEqual([assertions[0].status, mission.requestsOf('behaviour')], ['pending', []]);
    assert.match(mission.page('PLAN.md'), /cannot be tried/);
    assert.match((await mission.cli('waive', 'VAL-2', 'Why.')).stderr, /Did you mean "VAL-1"/);
    assertExit(await mission.cli('waive', 'val-1', ' '), 2);
    assertExit(await mission.cli('waive', 'val-1', 'Checked by eye.'), 0);
    assertExit(await longhaul(mission.root, ['resume'], env), 0);
    assert.equal((await statusIn(mission.root)).assertions[0].status, 'waived');
    assert.match(mission.page('REPORT.md'), /Waived by the owner\n\n- VAL-1: Checked by eye/);
  });

  it('needs the state before, the action and the state after for a flow', async () => {
    const all = (request) =>
      call('verdict', {
        assertions: [{ id: 'VAL-1', passed: true, evidence: allText(request).match(/evidence E\d+/g) }],
      });
    const mission = await setUp({
      plan: planOf('Surface: flow'),
      behaviour: inTurn(shell('ls'), all, shell('pwd'), shell('ls -a'), all),
    });
    assertExit(await mission.run('--yes'), 0);
    assert.match(lastText(mission.requestsOf('behaviour')[2]), /needs at least three results/);
    assert.equal((await eventsIn(mission.root, 'verdict_given')).at(-1).verdict.assertions[0].evidence.length, 3);
  });
});
