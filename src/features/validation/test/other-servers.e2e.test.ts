import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { eventsIn, longhaul } from '../../../../test/support/cli';
import { assertExit, call, handoff, inTurn, lastText, setUp, shell, write } from '../../../../test/support/missions';
import { until } from '../../../../test/support/scratch';
import { linuxOnly } from '../../../../test/support/skips';
import { freePort, serve } from '../../../platform/workspace/test/servers';
import { branch, CALCULATOR, contract } from '../../proof/test/project';

const serverOf = (port, text) =>
  `require('http').createServer((_, reply) => reply.end('${text}')).listen(${port}, () => console.log('up'));\n`;
const checkOf = (port) => `node server.js & for i in $(seq 200); do
  text=$(curl -s localhost:${port}) && break; sleep 0.1
done
[ "$text" = good ]`;
const feature = (id, milestone) => ({ id, milestone, description: `Do ${id}.`, fulfills: [`VAL-${id}`] });

describe("servers that run another tree's files (scripted model)", () => {
  let owners;
  beforeEach(function () {
    linuxOnly(this);
  });
  afterEach(() => owners?.kill());
  const startOwners = (root) => once((owners = spawn('node', ['server.js'], { cwd: root })).stdout, 'data');

  it("the owner's server does not answer a check, which can take its port", async () => {
    const port = await freePort();
    const mission = await setUp({
      files: { 'server.js': serverOf(port, 'good'), 'check.sh': checkOf(port) },
      plan: { contract: '### VAL-A: It answers\nCheck: `sh check.sh`\n', features: [feature('A', 'first')] },
      development: inTurn(
        write('server.js', serverOf(port, 'broken')),
        handoff(),
        write('server.js', `// Tidy.\n${serverOf(port, 'good')}`),
        handoff(),
      ),
    });
    await startOwners(mission.root);
    assertExit(await mission.run('--yes'), 0);
    assert.equal((await eventsIn(mission.root, 'handoff_refused')).length, 1);
  });

  it("a check that names the port of the owner's server is told why it fails, until the owner allows it", async () => {
    const port = await freePort();
    const root = branch({ ...CALCULATOR, 'server.js': serverOf(port, 'good') }, { 'notes.txt': 'Tidy.' });
    await startOwners(root);
    const flags = ['--base', 'main', ...contract(`Check: \`curl -s localhost:${port}\``)];
    const refused = await longhaul(root, ['verify', ...flags]);
    assertExit(refused, 1);
    assert.match(refused.output, /does not run the files under test/);
    assertExit(await longhaul(root, ['verify', ...flags, '--allow-host', `localhost:${port}`]), 0);
  });

  it("the owner's server does not answer Acceptance, which is told why", async () => {
    const port = await freePort();
    const mission = await setUp({
      files: { 'server.js': serverOf(port, 'good') },
      plan: { contract: '### VAL-A: It answers\nSurface: api\n', features: [feature('A', 'first')] },
      development: inTurn(write('server.js', serverOf(port, 'broken')), handoff()),
      behaviour: inTurn(call('http', { method: 'GET', url: `http://localhost:${port}/` }), () => new Promise(() => {})),
    });
    await startOwners(mission.root);
    const running = mission.run('--yes');
    await until(() => mission.requestsOf('behaviour').length > 1, 'the answer');
    running.child.kill('SIGKILL');
    await running;
    assert.match(lastText(mission.requestsOf('behaviour')[1]), /does not run the files under test/);
  });

  it("Development's server does not answer the suite of the milestone before", async () => {
    const port = await freePort();
    let isServing = false;
    const suite = `[ -f a.txt ] || exit 0
until [ "$(curl -s $SIGNAL)" = go ]; do sleep 0.1; done\n${checkOf(port)}`;
    const signal = await serve((_, reply) => reply.end(isServing ? 'go' : ''));
    const results = async () =>
      (await eventsIn(mission.root, 'evidence_recorded'))
        .map(({ evidence }) => evidence)
        .filter(({ command, experiment }) => command === 'sh suite.sh' && experiment === 'final');
    const mission = await setUp({
      files: {
        'server.js': serverOf(port, 'good'),
        'suite.sh': suite.replace('$SIGNAL', signal.url),
        '.agent/services.yaml': 'commands: { lint: sh suite.sh }\n',
      },
      plan: {
        contract: '### VAL-A: a\nCheck: `test -f a.txt`\n\n### VAL-B: b\nCheck: `test -f b.txt`\n',
        features: [feature('A', 'first'), feature('B', 'second')],
      },
      development: inTurn(
        shell('touch a.txt; sed -i s/good/broken/ server.js'),
        handoff(),
        shell('sed -i s/broken/good/ server.js; node server.js', { background: true }),
        shell(`until curl -s localhost:${port}; do sleep 0.1; done`),
        () => ((isServing = true), new Promise(() => {})),
      ),
    });
    const running = mission.run('--yes');
    await until(async () => isServing && (await results()).length > 0, 'the suite');
    running.child.kill('SIGKILL');
    await Promise.all([running, signal.close()]);
    assert.equal((await results())[0].exitCode, 1);
  });
});
