import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventsIn, readIn, statusIn } from '../../../../test/support/cli';
import {
  allText,
  assertExit,
  call,
  handoff,
  inTurn,
  lastText,
  ONE_FILE,
  setUp,
  shell,
  TWO_FILES,
  write,
} from '../../../../test/support/missions';
import { scratchFolder, until } from '../../../../test/support/scratch';

const finish = [write('out.txt', 'ok\n'), handoff()];
const never = () => new Promise(() => {});

/** A command that says when it has begun, and then writes to a file for as long as it lives. */
function heartbeat() {
  const beat = join(scratchFolder(), 'beat');
  const isBeating = async () => {
    const before = readIn(beat);
    await new Promise((resolve) => setTimeout(resolve, 300));
    return readIn(beat) !== before;
  };
  return {
    command: `(for i in $(seq 1200); do echo $i >> ${beat}; sleep 0.05; done) & wait`,
    begun: () => until(() => existsSync(beat)),
    ended: () => until(async () => !(await isBeating()), 'the command to end', 20),
  };
}

describe('steering and resuming (scripted model)', () => {
  for (const sandbox of ['auto', 'off']) {
    it(`finishes after kill -9 without redoing a finished feature or leaving a process (sandbox ${sandbox})`, async () => {
      const job = heartbeat();
      const mission = await setUp({
        plan: TWO_FILES,
        development: inTurn(write('a.txt', 'a'), handoff(), shell(`touch b.txt; ${job.command}`), handoff()),
      });
      const first = mission.run('--yes', '--sandbox', sandbox);
      await job.begun();
      assert.equal((await statusIn(mission.root)).runnerPid, first.child.pid);
      first.child.kill('SIGKILL');
      await first;
      await job.ended();
      const { runnerPid, interrupted } = await statusIn(mission.root);
      assert.deepEqual([runnerPid, interrupted], [null, true]);

      assertExit(await mission.cli('resume'), 0);
      assert.deepEqual(
        (await eventsIn(mission.root, 'slice_started')).map(({ feature }) => feature),
        ['a', 'b'],
      );
      const resumed = mission.requestsOf('development')[3];
      assert.match(lastText(resumed), /^Interrupted/);
      assert.equal(allText(resumed).match(/# Assignment: b/g).length, 1);
      assert.deepEqual(JSON.parse(mission.page('slices/b/handoff.json')).changedFiles, [
        { path: 'b.txt', kind: 'added' },
      ]);
    });
  }

  it('goes on with the same review after a kill in the middle of it', async () => {
    const mission = await setUp({
      plan: ONE_FILE,
      development: inTurn(...finish),
      acceptance: inTurn(shell('ls'), never, call('verdict', {})),
    });
    const first = mission.run('--yes');
    await until(() => mission.requestsOf('acceptance').length === 2);
    first.child.kill('SIGKILL');
    await first;
    assertExit(await mission.cli('resume'), 0);
    const [, before, after] = mission.requestsOf('acceptance');
    assert.deepEqual(after.messages, before.messages);
  });

  for (const [how, status] of [
    ['pause', 'paused'],
    ['stop', 'stopped'],
    ['SIGINT', 'paused'],
  ]) {
    it(`ends the running command on ${how}, exits with 1, and can be resumed`, async () => {
      const job = heartbeat();
      const mission = await setUp({ plan: ONE_FILE, development: inTurn(shell(job.command), ...finish) });
      const running = mission.run('--yes');
      await job.begun();
      if (how === 'SIGINT') running.child.kill(how);
      else assertExit(await mission.cli(how), 0);
      assertExit(await running, 1);
      await job.ended();
      const report = await statusIn(mission.root);
      assert.deepEqual([report.status, report.runnerPid], [status, null]);
      assert.match(report.reason, /by the owner/);
      assertExit(await mission.cli('resume'), 0);
    });
  }

  it('runs detached, takes an approval and a message over its socket, and can be followed', async () => {
    const mission = await setUp({
      plan: ONE_FILE,
      development: inTurn(async () => {
        await mission.cli('say', 'Mind the $HOME; `quoted`.');
        return finish[0];
      }, handoff()),
    });
    assertExit(await mission.run('--detach'), 0);
    await until(async () => (await statusIn(mission.root)).status === 'waiting');
    const followed = mission.cli('log', '--follow');
    assertExit(await mission.cli('approve', '--provisional'), 0);
    assert.match((await followed).stdout, /Approved the plan[^]*The gate passed/);
    assert.equal(lastText(mission.model.requests[1]), 'Message from the owner: Mind the $HOME; `quoted`.');
  });

  it('refuses a second runner, for this mission or another, and the first goes on', async () => {
    const refusals = [];
    const mission = await setUp({
      plan: ONE_FILE,
      development: inTurn(async () => {
        for (const second of [
          () => mission.cli('resume'),
          () => mission.run('--yes', '--detach'),
          () => mission.cli('gate'),
        ])
          refusals.push(await second());
        return finish[0];
      }, handoff()),
    });
    const first = mission.run('--yes');
    assertExit(await first, 0);
    for (const refusal of refusals) {
      assertExit(refusal, 2);
      assert.match(refusal.stderr, new RegExp(`already running in this folder \\(process ${first.child.pid}\\)`));
    }
    assert.equal(JSON.parse((await mission.cli('list', '--json')).stdout).length, 1);
  });

  it('pauses when a budget is spent, keeps the count and the other options, and goes on when it is raised', async () => {
    const mission = await setUp({ plan: ONE_FILE, development: inTurn(...finish) });
    assertExit(await mission.run('--yes', '--max-steps', '1', '--max-fix-rounds', '2'), 1);
    assert.match((await statusIn(mission.root)).reason, /budget of 1 step is spent.*--max-steps/);
    assertExit(await mission.cli('resume'), 1);
    assert.equal(mission.model.requests.length, 1);
    assertExit(await mission.cli('resume', '--max-steps', '3'), 0);
    const [{ options }] = await eventsIn(mission.root, 'options_changed');
    assert.deepEqual(options, { maxSteps: 3 });
    assert.match((await mission.cli('log')).stdout, /Owner +Set the budget to 3 steps$/m);
  });

  it('ends a request that outlasts the time budget', async () => {
    const mission = await setUp({ plan: ONE_FILE, development: never });
    assertExit(await mission.run('--yes', '--max-minutes', '0.02'), 1);
    assert.match((await statusIn(mission.root)).reason, /--max-minutes/);
  });

  it('refuses a cost cap with no price, and keeps to one that has', async () => {
    const mission = await setUp({
      plan: ONE_FILE,
      files: { '.agent/config.yaml': '' },
      development: inTurn(...finish),
    });
    const refused = await mission.run('--yes', '--max-cost', '1');
    assertExit(refused, 2);
    assert.match(refused.stderr, /needs a price/);
    writeFileSync(join(mission.root, '.agent/config.yaml'), 'prices: {scripted: {input: 1000000, output: 0}}\n');
    assertExit(await mission.run('--yes', '--max-cost', '1'), 1);
    const { usage } = await statusIn(mission.root);
    assert.deepEqual([usage.steps, usage.cost], [1, usage.inputTokens]);
  });

  it('rides out a failing provider and a stream that falls silent', async () => {
    const silent = {
      raw: (response) => {
        response.writeHead(200, { 'content-type': 'text/event-stream' });
        response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta: { content: 'Let me' } }] })}\n\n`);
      },
    };
    const mission = await setUp({
      plan: ONE_FILE,
      development: inTurn({ status: 503, body: 'busy' }, silent, ...finish),
    });
    assertExit(await mission.run('--yes', '--stream-idle-seconds', '0.5'), 0);
    assert.ok((await eventsIn(mission.root, 'model_retried')).length >= 2);
  });
});
