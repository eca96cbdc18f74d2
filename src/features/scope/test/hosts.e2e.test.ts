import assert from 'node:assert/strict';
import { join } from 'node:path';
import { longhaul, statusIn } from '../../../../test/support/cli';
import {
  assertExit,
  call,
  handoff,
  inTurn,
  lastText,
  ONE_FILE,
  setUp,
  shell,
  write,
} from '../../../../test/support/missions';
import { describeWithOtherHost, OTHER_HOST, serveOtherHost } from '../../../../test/support/other-host';
import { scratchFolder, scratchRepository, writeFiles } from '../../../../test/support/scratch';

const finish = [write('out.txt', 'ok\n'), handoff()];
const ask = (...hosts: string[]) => call('handoff', { summary: 'The data is there.', status: 'blocked', hosts });
const INSTALL = 'curl -fs http://downloads.test/tool';

describeWithOtherHost('the hosts that a mission reaches', __filename, () => {
  let far: Awaited<ReturnType<typeof serveOtherHost>>;
  before(async () => (far = await serveOtherHost(80)));
  beforeEach(() => (far.seen.length = 0));
  after(() => far.close());

  it('are opened only by a person, who is asked while other work goes on', async () => {
    const plan = {
      contract: `${ONE_FILE.contract}\n### VAL-2: b is there\nCheck: \`test -f b.txt\`\n`,
      features: [...ONE_FILE.features, { id: 'b', milestone: 'm1', description: 'Write b.txt.', fulfills: ['VAL-2'] }],
    };
    const development = inTurn(
      shell(`curl -s far.test/early ${OTHER_HOST}/flag`),
      ask('https://FAR.test/data'),
      write('b.txt', 'b\n'),
      handoff(),
      shell('curl -s far.test/late'),
      ask('never.test'),
      ask('never.test'),
      ...finish,
    );
    const mission = await setUp({ plan, development });
    assertExit(await mission.run('--yes', '--allow-host', 'not a host'), 2);
    assertExit(await mission.run('--yes', '--allow-host', OTHER_HOST), 3);
    assert.match(mission.page('PLAN.md'), /51.100.7: you allowed it for this mission/);
    const status = await statusIn(mission.root);
    assert.match(status.reason, /asks to reach far.test, which the sandbox refuses: The data is there/);
    assert.equal(status.features[1].status, 'completed');
    assertExit(await mission.cli('approve'), 0);
    assertExit(await mission.cli('resume'), 3);
    assertExit(await mission.cli('reject', 'Use the fixture.'), 0);
    assertExit(await mission.cli('resume'), 0);
    const told = mission.requestsOf('development').map(lastText);
    assert.match(told[1], /refused connections to far.test\. .*handoff with status "blocked", and the host in "hosts"/);
    assert.match(told[7], /The owner has refused never.test already: Use the fixture/);
    assert.deepEqual(far.seen, [`${OTHER_HOST}/flag`, 'far.test/late']);
  });

  it("include those that the owner's install reaches in the rehearsal, which the plan names", async () => {
    const files = { '.agent/services.yaml': { commands: { install: INSTALL } } };
    const development = inTurn(shell('curl -s downloads.test/again far.test'), ...finish);
    const mission = await setUp({ files, plan: ONE_FILE, development });
    const result = await mission.run('--yes');
    assertExit(result, 0);
    assert.match(result.output, /The install uses downloads.test:80\. Commands will be able to send anything there/);
    assert.match(mission.page('PLAN.md'), /downloads.test:80: the install reached it in the rehearsal/);
    assert.deepEqual([...new Set(far.seen)], ['downloads.test/tool', 'downloads.test/again']);
  });

  for (const isRead of [false, true]) {
    it(`${isRead ? 'include' : 'leave out'} one that Master's install asks for, if ${isRead ? 'a person' : '--yes'} approves`, async () => {
      const master = inTurn(
        call('survey', { summary: 'A small project.' }),
        call('project', { commands: { install: `${INSTALL} || true` } }),
        call('features', { features: ONE_FILE.features }),
        call('propose', { summary: 'Write the file.' }),
      );
      const development = inTurn(shell('curl -s downloads.test/again'), ...finish);
      const mission = await setUp({ plan: { contract: ONE_FILE.contract }, master, development });
      assertExit(await mission.run(...(isRead ? [] : ['--yes'])), isRead ? 3 : 0);
      assert.deepEqual(far.seen, []);
      if (!isRead) return;
      assert.match(mission.page('PLAN.md'), /downloads.test: an install command that Master may have written/);
      assertExit(await mission.cli('approve'), 0);
      assertExit(await mission.cli('resume', '--yes'), 0);
      assert.deepEqual([...new Set(far.seen)], ['downloads.test/tool', 'downloads.test/again']);
    });
  }

  it('are closed to an outside agent once its own service is named', async () => {
    const turn = [
      ['shell', 'curl -s model.test/agent; curl -s far.test/agent; true'],
      ['edit', 'out.txt', 'ok\n'],
      ['tool', 'handoff', { summary: 'Done.' }],
    ];
    const script = scratchFolder({ 'script.json': { development: [turn] }, 'log.jsonl': '' });
    const agent = `'${process.execPath}' '${join(__dirname, '../../../../test/support/scripted-agent.mjs')}' '${script}'`;
    const mission = await setUp({ plan: ONE_FILE });
    assertExit(await mission.run('--yes', '--agent', agent, '--agent-host', 'model.test'), 0);
    assert.deepEqual(far.seen, ['model.test/agent']);
  });

  it('are closed to longhaul verify too', async () => {
    const root = scratchRepository({ '.agent/services.yaml': { commands: { install: INSTALL } } });
    writeFiles(root, { 'out.txt': 'ok\n', 'contract.md': ONE_FILE.contract });
    const args = ['verify', '--base', 'HEAD', '--contract', 'contract.md'];
    const closed = await longhaul(root, args);
    assertExit(closed, 1);
    assert.match(closed.output, /The sandbox refused connections to downloads.test/);
    assert.deepEqual(far.seen, []);
    assertExit(await longhaul(root, [...args, '--allow-host', 'downloads.test']), 0);
  });
});
