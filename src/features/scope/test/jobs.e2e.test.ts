import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventsIn, KEY, readIn } from '../../../../test/support/cli';
import {
  allText,
  assertExit,
  call,
  handoff,
  inTurn,
  lastEvidence,
  lastText,
  ONE_FILE,
  setUp,
  shell,
  write,
} from '../../../../test/support/missions';
import { asEditor, heldCommand } from '../../../../test/support/owner';
import { scratchFolder, until } from '../../../../test/support/scratch';
import { linuxOnly } from '../../../../test/support/skips';
import { isAlive } from '../../../platform/workspace/test/open';
import { MAX_JOBS } from '../schema/jobs/state';

const SOON = { '.agent/config.yaml': 'timeouts: {backgroundSeconds: 0.2}\n' };
const WAIT = { text: 'I will wait.' };
const finish = [write('out.txt', 'ok\n'), handoff()];
const lastJob = (request) => [...allText(request).matchAll(/as job (E\d+)/g)].at(-1)[1];
const count = (text, pattern) => text.split(pattern).length - 1;
const recorded = (root, type, test = () => true) =>
  until(async () => (await eventsIn(root, type)).some(test), `the event ${type}`);

/** A process that can be found from outside a sandbox, by an argument that no other has. */
function sleeper() {
  const seconds = `300.${Math.random().toString().slice(2)}`;
  const pids = () =>
    readdirSync('/proc').filter((pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, 'utf8') === `sleep\0${seconds}\0`;
      } catch {
        return false;
      }
    });
  return { command: `sleep ${seconds}`, pids, runs: () => pids().length > 0 };
}

describe('jobs (scripted model)', () => {
  before(function () {
    linuxOnly(this);
  });

  it('waits at no cost, hears the owner meanwhile, and gives each result once', async () => {
    const [first, second, review] = [heldCommand(), heldCommand(), heldCommand()];
    const stray = sleeper();
    const mission = await setUp({
      files: SOON,
      plan: { ...ONE_FILE, contract: '### VAL-1: The file says ok\nSurface: cli\n' },
      development: inTurn(
        shell(`echo early; ${first.command}; echo late`),
        WAIT,
        WAIT,
        shell(`${second.command}; echo broken; exit 3`),
        ...finish,
      ),
      behaviour: inTurn(
        shell(stray.command),
        shell(`${review.command}; cat out.txt`),
        () => (review.release(), WAIT),
        (request) =>
          call('verdict', { assertions: [{ id: 'VAL-1', passed: true, evidence: [lastEvidence(request)] }] }),
      ),
    });
    const requests = () => mission.requestsOf('development');
    const run = mission.run('--yes');
    await until(() => requests().length === 2);
    await asEditor(mission.root, { type: 'say', text: 'Mind the gap.' });
    await until(() => requests().length === 3);
    first.release();
    await recorded(mission.root, 'tool_called', ({ tool }) => tool === 'handoff');
    second.release();
    assertExit(await run, 0);

    const [, started, spoken, result, , , refused, ...more] = requests().map(lastText);
    assert.match(started, /still running, in the background as job E1\. .*no tool call/);
    assert.match(spoken, /Mind the gap/);
    assert.match(result, /Job E1 .* has ended\.\n\[evidence E1\] The command exited with 0\.\nearly\nlate/);
    assert.match(refused, /handoff is not made[^]*exited with 3\.\nbroken\nYou changed files while it ran/);
    assert.deepEqual(more, []);
    assert.equal(count(allText(requests().at(-1)), /\[evidence E[12]\]/), 2);
    assert.equal(stray.runs(), false);
  });

  it('waits for a command with a timeout until the owner writes, and not for one in the background', async () => {
    const [held, server] = [heldCommand(), sleeper()];
    const mission = await setUp({
      files: SOON,
      plan: ONE_FILE,
      development: inTurn(
        shell('sleep 1; echo waited', { timeout: 60 }),
        shell(held.command, { timeout: 600 }),
        () => (held.release(), WAIT),
        shell(server.command, { background: true }),
        ...finish,
      ),
    });
    const run = mission.run('--yes');
    await held.begun();
    await asEditor(mission.root, { type: 'say', text: 'Mind the gap.' });
    assertExit(await run, 0);
    const requests = mission.requestsOf('development');
    const [, waited, , ended, started, ...more] = requests.map(lastText);
    assert.match(waited, /exited with 0\.\nwaited/);
    assert.match(allText(requests[2]), /in the background as job[^]*Mind the gap/);
    assert.match(ended, /has ended/);
    assert.match(started, /in the background as job/);
    assert.deepEqual([more.length, server.runs()], [1, false]);
  });

  for (const sandbox of ['required', 'off']) {
    it(`keeps what a command leaves running until it is stopped (sandbox ${sandbox})`, async () => {
      const [silent, noisy, late, endless] = [sleeper(), sleeper(), sleeper(), sleeper()];
      const seen = [];
      const look = (reply) => (request) => {
        seen.push([silent, noisy, endless].map((each) => each.runs()));
        return typeof reply === 'function' ? reply(request) : reply;
      };
      const started = (each) => `until grep -qsa ${each.command.slice(6)} /proc/$!/cmdline; do :; done`;
      const mission = await setUp({
        files: { '.agent/config.yaml': 'timeouts: {backgroundSeconds: 1, commandSeconds: 20}\n' },
        plan: ONE_FILE,
        development: inTurn(
          shell(`${silent.command} & ${started(silent)}; printf up`),
          shell(`yes noise & setsid ${noisy.command} & ${started(noisy)}`),
          look((request) => call('stop', { job: `job ${lastJob(request).toLowerCase()}.` })),
          look(call('stop', { job: 99 })),
          shell(`${late.command} &`, { timeout: 1 }),
          shell(endless.command),
          async () => (
            await recorded(mission.root, 'children_ended', ({ ending }) => ending === 'deadline'),
            finish[0]
          ),
          finish[1],
          look(finish[1]),
        ),
        acceptance: look(call('verdict', {})),
      });
      assertExit(await mission.run('--yes', '--sandbox', sandbox), 0);
      assert.deepEqual(seen.slice(0, 4), [
        [true, true, false],
        [true, false, false],
        [true, false, true],
        [false, false, false],
      ]);
      const told = allText(mission.requestsOf('development').at(-1));
      assert.match(told, /\[evidence E2\] The command exited with 0\.\nup\nWhat it left running goes on as job E2/);
      assert.match(told, /There is no job "99"\. These run: Job E2 /);
      assert.match(told, /Job E4 .* ended at its deadline/);
      assert.match(told, /handoff is not made, since these still run: Job E5 /);
      assert.equal(count(told, /Job E3 .* was stopped/), 1);
      const results = (await eventsIn(mission.root, 'evidence_recorded')).map(({ evidence }) => evidence);
      assert.deepEqual(
        results.filter(({ stopped }) => stopped).map(({ id }) => id),
        ['E5'],
      );
    });
  }

  it('holds the fence while jobs, commands, tools and the owner overlap', async () => {
    const [job, done] = [heldCommand(), heldCommand()];
    const mission = await setUp({
      files: { ...SOON, 'locked/a.txt': 'a\n', 'locked/mine.txt': 'old\n' },
      plan: ONE_FILE,
      development: inTurn(
        shell(
          `${job.command}; echo x >> locked/a.txt; echo x >> .agent/config.yaml; touch stray; ${done.command}; echo y >> locked/a.txt`,
        ),
        call('note', { kind: 'fact', text: 'Written beside a job.' }),
        async () => {
          await until(() => mission.page('NOTES.md').includes('Written beside a job.'), 'the notes');
          await asEditor(mission.root, { type: 'report_save', path: 'locked/mine.txt' });
          writeFileSync(join(mission.root, 'locked/mine.txt'), 'mine\n');
          job.release();
          await done.begun();
          return finish[0];
        },
        shell('true'),
        () => (done.release(), WAIT),
        call('revert', { path: 'stray' }),
        finish[1],
      ),
    });
    assertExit(await mission.run('--yes', '--sandbox', 'off', '--forbid', 'locked', '--allow', 'out.txt'), 0);
    const violations = (await eventsIn(mission.root, 'violation_recorded')).map(
      ({ violation: { path, outcome, patch = '' } }) => `${path} ${outcome} ${patch}`.trim(),
    );
    assert.deepEqual(violations, [
      '.agent/config.yaml undone E2',
      'locked/a.txt undone E2',
      'stray kept',
      'locked/a.txt undone P1',
      'stray reverted P2',
    ]);
    assert.deepEqual(
      [readIn(mission.root, 'locked/a.txt'), readIn(mission.root, 'locked/mine.txt')],
      ['a\n', 'mine\n'],
    );
    assert.match(allText(mission.requestsOf('development')[3]), /Job E2 .*:\nIts changes to these files were undone/);
  });

  it("voids the verdict of a validator whose job changed the work behind the verdict's back", async () => {
    const [job, done] = [heldCommand(), heldCommand()];
    const acceptance = inTurn(
      shell(`(${job.command}; echo no > out.txt; ${done.command}) &`),
      async () => (job.release(), await done.begun(), call('verdict', {})),
      call('verdict', {}),
    );
    const mission = await setUp({ plan: ONE_FILE, development: inTurn(...finish), acceptance });
    assertExit(await mission.run('--yes'), 0);
    assert.equal(readIn(mission.root, 'out.txt'), 'ok\n');
    const events = await eventsIn(mission.root);
    const voided = events.findIndex(({ reason }) => /it changed out.txt, which voids/.test(reason));
    assert.ok(voided > 0 && voided < events.findIndex(({ type }) => type === 'verdict_given'));
  });

  it('tells a fresh conversation what runs, bounds the jobs, and ends them all for an undo', async () => {
    const [kept, extra] = [sleeper(), sleeper()];
    const calls = Array.from({ length: MAX_JOBS }, (_, n) => ({
      name: 'shell',
      args: { command: `${kept.command} & echo ${'x'.repeat(n)}` },
    }));
    const nonsense = call('no_such_tool', {});
    const mission = await setUp({ plan: ONE_FILE });
    let undone;
    mission.scripts.development = inTurn(
      finish[0],
      shell(`${kept.command} &`),
      (request) => call('stop', { job: lastJob(request) }),
      { calls },
      shell(`${extra.command} &`),
      (request) => {
        if (!/Job E\d+ .* still runs/.test(allText(request))) return nonsense;
        undone ??= [
          kept.pids().length,
          extra.runs(),
          asEditor(mission.root, { type: 'undo', rewind: false }).then(kept.runs),
        ];
        return undone[2].then(() => handoff());
      },
    );
    assertExit(await mission.run('--yes', '--sandbox', 'off'), 1);
    assert.deepEqual(await Promise.all(undone), [MAX_JOBS, false, false]);
    const requests = mission.requestsOf('development');
    assert.match(lastText(requests[5]), /8 jobs were running, so whatever this command started has ended/);
    assert.equal(count(allText(requests.at(-1)), /Job E\d+ /), MAX_JOBS);
  });

  it('ends what a killed runner left although its watchdog is stopped, and says so', async () => {
    const [child, daemon] = [sleeper(), sleeper()];
    const bystander = spawn('sleep', ['300']);
    try {
      const mission = await setUp({
        files: SOON,
        plan: ONE_FILE,
        development: inTurn(shell(`setsid ${daemon.command} & ${child.command}`), WAIT, ...finish),
      });
      const run = mission.run('--yes', '--sandbox', 'off');
      await until(() => mission.requestsOf('development').length === 2 && child.runs() && daemon.runs());
      const roll = join(mission.root, '.git/longhaul/processes');
      const entry = JSON.parse(readIn(roll, readdirSync(roll)[0]));
      // The bystander stands where a process of an older command did.
      const reused = { ...entry, supervisor: { ...entry.supervisor, pid: bystander.pid }, tag: entry.tag - 1 };
      writeFileSync(join(roll, 'reused.json'), JSON.stringify(reused));
      process.kill(-entry.supervisor.pid, 'SIGSTOP');
      run.child.kill('SIGKILL');
      await run;
      assert.deepEqual([child.runs(), daemon.runs()], [true, true]);
      assertExit(await mission.cli('resume'), 0);
      assert.deepEqual([child.runs(), daemon.runs(), isAlive(bystander.pid)], [false, false, true]);
      assert.match(allText(mission.requestsOf('development').at(-1)), /Job E2 .* was interrupted and runs no more/);
      assert.deepEqual(readdirSync(roll), []);
    } finally {
      bystander.kill();
    }
  });

  it('stores 20 MB whole and without secrets, and shows an excerpt', async () => {
    const secret = 'TOKEN=a-line-of-the-secret-file';
    const folder = scratchFolder({ long: `${'好'.repeat(9)}${KEY}${secret}`.repeat(20_000) });
    const mission = await setUp({
      files: { '.env': `${secret}\n` },
      plan: ONE_FILE,
      windowTokens: 32_000,
      development: inTurn(shell(`seq 1 2700000; cat ${folder}/long`), ...finish),
    });
    assertExit(await mission.run('--yes', '--context-window', '32000'), 0);
    const numbers = Array.from({ length: 2_700_000 }, (_, index) => `${index + 1}\n`).join('');
    const masked = `${'好'.repeat(9)}[hidden key][a line of a secret file]`.repeat(20_000);
    assert.ok(readIn(mission.store('evidence/E2.txt')) === numbers + masked);
  });
});
