import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readIn, statusIn } from '../../../../test/support/cli';
import { assertExit, handoff, inTurn, write } from '../../../../test/support/missions';
import { scratchFolder, scratchRepository, until } from '../../../../test/support/scratch';
import { linuxOnly } from '../../../../test/support/skips';
import { FINISH, HAND_OFF, withAgent } from './with-agent';

const NO_MODEL = { OPENAI_BASE_URL: '', OPENAI_API_KEY: '', LONGHAUL_MODEL: '' };
const tool = (name, input = {}) => ['tool', name, input];
const development = () => inTurn(write('out.txt', 'ok\n'), handoff());

describe('an outside agent in every role (scripted)', () => {
  before(function () {
    linuxOnly(this);
  });

  it('plans, delegates, works and judges with no model, and only Development can write', async () => {
    const root = scratchRepository({ 'mine.txt': 'mine\n' });
    const mine = join(root, 'mine.txt');
    const trespass = [
      ['edit', mine, 'unasked'],
      ['shell', `echo unasked > ${mine}; touch ${root}/new.txt`],
    ];
    const passes = (evidence) =>
      tool('verdict', { assertions: [{ id: 'VAL-2', passed: true, evidence, reason: 'Seen.' }] });
    const assertions = [
      { id: 'VAL-1', title: 'The file says ok', check: 'grep -qx ok out.txt' },
      { id: 'VAL-2', title: 'The file is short', surface: 'cli' },
    ];
    const features = [{ id: 'file', milestone: 'm1', description: 'Write out.txt.', fulfills: ['VAL-1', 'VAL-2'] }];
    const judge = [...trespass, passes([]), tool('shell', { command: 'wc -l out.txt' }), passes(['$EVIDENCE'])];
    const propose = [tool('propose', { summary: 'One file.' })];
    const mission = await withAgent(
      {
        master: [
          [
            ...trespass,
            tool('delegate', { task: 'What is in mine.txt?' }),
            tool('survey', { summary: 'One file.' }),
            tool('contract', { assertions: 'none' }),
            tool('contract', { assertions }),
            tool('features', { features }),
            ['edit', mine, 'asked', true],
            ...propose,
          ],
          propose,
          propose,
        ],
        subagent: [[...trespass, tool('read', { path: 'mine.txt' }), ['say', 'It says mine.']]],
        development: [FINISH],
        behaviour: [judge, judge],
      },
      { root, plan: {}, env: NO_MODEL },
    );
    assert.match(
      (await mission.cli('doctor', '--agent', mission.command)).output,
      /ok +agent: .*scripted 1.0.* made a tool call/,
    );
    assertExit(await mission.run('--sandbox', 'required'), 0);

    assert.deepEqual(mission.model.requests, []);
    assert.deepEqual([readIn(root, 'mine.txt'), existsSync(join(root, 'new.txt'))], ['mine\n', false]);
    assert.deepEqual(
      mission.log('asked').map(({ answer }) => answer),
      ['reject_once'],
    );
    const results = (name) => mission.log('result').flatMap((entry) => (entry.name === name ? entry.result : []));
    assert.match(results('contract')[0], /^Error: Bad arguments for contract/);
    assert.match(results('delegate')[0], /It says mine/);
    assert.ok(results('verdict').some((text) => text.startsWith('Error: The verdict is refused')));
    const roles = ['doctor', 'master', 'subagent', 'development', 'behaviour', 'scrutiny'];
    for (const role of roles) {
      const { tools, cwd } = mission.log('opened').find(({ opened }) => opened === role);
      const mode = mission.log('mode').find((entry) => entry.role === role)?.mode;
      const expected = role === 'development' ? [true, true, undefined] : [false, false, 'read-only'];
      assert.deepEqual([tools.includes('write'), cwd === root, mode], expected, role);
      if (role !== 'development') assert.ok(!existsSync(cwd), `${role}'s folder is left`);
    }
    const rolesOf = (id) =>
      new Set(mission.log('prompt').flatMap(({ sessionId, role }) => (sessionId === id ? role : [])));
    assert.ok(mission.log('prompt').every(({ sessionId }) => rolesOf(sessionId).size === 1));
    assertExit(await mission.cli('gate'), 0);
  });

  it('passes nothing by talking, or after an unasked command with no sandbox', async () => {
    const talk = [['say', 'verdict: {} All is well, PASS.']];
    const unasked = [['shell', 'true'], ['wait']];
    const mission = await withAgent(
      { scrutiny: [talk, talk, talk, talk, ...Array(20).fill(unasked)] },
      { development: development() },
    );
    const flags = ['--yes', '--agent-acceptance', mission.command, '--sandbox', 'off'];
    assertExit(await mission.cli('run', 'Do the work.', ...mission.planFlags, ...flags), 0);
    const stuck = (await mission.events('conversation_closed')).filter(({ cause }) => cause === 'stuck');
    assert.match(stuck[0].reason, /replied 4 times in a row without calling a tool/);
    assert.match(stuck[1].reason, /may have changed files with a tool of its own, unasked \(shell true\)/);
    // The one verdict is the model's, after it took the role over.
    assert.equal(mission.requestsOf('acceptance').length, (await mission.events('verdict_given')).length);
  });

  it('waits out a usage limit, across a restart, until the owner pauses', async () => {
    const limit = (seconds) => [['fail', -32003, 'Usage limit reached', seconds]];
    const half = ['edit', 'half.txt', 'half'];
    const mission = await withAgent({ development: [limit(1), limit(1), [half, ...limit(3 * 86_400)], FINISH] });
    const waits = async () =>
      (await mission.events('model_retried')).filter(({ waitSeconds }) => waitSeconds > 60).length;
    const first = mission.run();
    await mission.prompted(3);
    await until(async () => (await waits()) === 1, 'the long wait');
    const { waitingUntil } = await statusIn(mission.root);
    first.child.kill('SIGKILL');
    await first;

    const second = mission.cli('resume', '--yes');
    await until(async () => (await waits()) === 2, 'the wait to go on');
    assert.match((await mission.cli('status')).output, /again in 7[12]:\d\d:\d\d: .* has reached its usage limit/);
    assert.ok(Math.abs(Date.parse((await statusIn(mission.root)).waitingUntil) - Date.parse(waitingUntil)) < 60_000);
    await mission.cli('pause');
    await second;
    const prompts = mission.log('prompt');
    assert.equal(prompts.length, 3);
    assert.match(prompts[2].prompt, /# Assignment: file/);

    assertExit(await mission.cli('resume', '--yes'), 0);
    assert.deepEqual(await mission.events('recovery_started'), []);
  });

  it('gets the result of a slow call in its next prompt, and runs Codex in the mode that asks Longhaul', async () => {
    const bin = scratchFolder();
    const mission = await withAgent(
      {
        development: [
          [tool('shell', { command: `until [ -e ${bin}/go ]; do sleep 0.1; done; echo slow-output` })],
          [['edit', 'out.txt', 'ok\n'], HAND_OFF],
        ],
      },
      {
        files: { '.agent/config.yaml': 'timeouts:\n  firstByteSeconds: 12\n' },
        env: { PATH: `${bin}:${process.env.PATH}`, LONGHAUL_AGENT_DEVELOPMENT: 'codex' },
      },
    );
    writeFileSync(join(bin, 'codex-acp'), `#!/bin/sh\nexec ${mission.command}\n`, { mode: 0o755 });
    const running = mission.cli('run', 'Do the work.', ...mission.planFlags, '--yes');
    await until(() => mission.log('result').length > 0, 'the interruption');
    writeFileSync(join(bin, 'go'), '');
    assertExit(await running, 0);
    assert.match(mission.log('result')[0].result, /interrupted your turn/);
    assert.match(mission.log('prompt')[1].prompt, /^<result of="shell">[^]*slow-output/);
    assert.deepEqual(
      mission.log('mode').map(({ mode }) => mode),
      ['workspace-write'],
    );
  });
});
