import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { eventsIn, readIn } from '../../../../test/support/cli';
import { assertExit, call, handoff, inTurn, lastText, ONE_FILE, setUp, write } from '../../../../test/support/missions';
import { scratchFolder, until } from '../../../../test/support/scratch';

const configured = (hooks) => ({ '.agent/config.yaml': { hooks } });
const linesIn = (file) =>
  readIn(file)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

describe('hooks (scripted model)', () => {
  it('run at each moment once the plan is approved, and send a failure back to Development', async () => {
    const heard = join(scratchFolder(), 'heard');
    const odd = "it's $(touch pwned).txt";
    const mission = await setUp({
      plan: ONE_FILE,
      files: configured({
        on_change: { run: 'cat; ! grep -H TODO *.txt', paths: '*.txt', name: 'no-todo' },
        after_slice: 'cat; echo "key=$OPENAI_API_KEY"',
        milestone: 'cat',
        owner_needed: `cat >> ${heard}`,
        end: [
          `grep -q '^\\*\\*Done' .agent/missions/*/STATUS.md && cat >> ${heard}`,
          'echo "no mail, key=$OPENAI_API_KEY"; exit 3',
          { run: 'sleep 60', timeout: 0.2 },
        ],
      }),
      development: inTurn(
        write(odd, 'TODO\n'),
        write('out.txt', 'ok\n'),
        handoff(),
        (request) => call('recall', { id: /evidence (E\d+)/.exec(lastText(request))[1] }),
        write(odd, 'fine\n'),
        handoff(),
      ),
    });
    assertExit(await mission.run(), 3);
    assert.match((await mission.cli('status')).stdout, /a hook when you are needed, with your rights.*: cat >>/);
    assert.match(mission.page('PLAN.md'), /a hook at each milestone: `cat`/);
    assert.equal(existsSync(heard), false);
    assertExit(await mission.cli('resume', '--yes', '--max-steps', '4'), 1);
    assertExit(await mission.cli('resume', '--max-steps', '99'), 0);

    const [refused, recalled] = mission.requestsOf('development').slice(3).map(lastText);
    assert.match(refused, /no-todo: the owner's hook .* exited with 1[^]*\.txt:TODO/);
    assert.match(recalled, /\.txt:TODO/);
    assert.deepEqual(
      linesIn(heard).map(({ event, status }) => [event, status]),
      [
        ['owner', 'paused'],
        ['end', 'done'],
      ],
    );
    assert.match(linesIn(heard)[0].reason, /--max-steps/);

    const runs = await eventsIn(mission.root, 'hook_finished');
    const outputs = (on) =>
      runs.filter((run) => run.on === on).map(({ evidence }) => readIn(mission.store(`evidence/${evidence}.txt`)));
    const details = (on) => outputs(on).map((output) => JSON.parse(output.split('\n')[0]));
    assert.ok(details('change')[0].paths.includes(odd));
    assert.equal(existsSync(join(mission.root, 'pwned')), false);
    assert.deepEqual(
      details('slice').map(({ feature }) => feature),
      ['file', 'file'],
    );
    const gate = (await eventsIn(mission.root, 'validation_started')).at(-1);
    assert.ok(runs.find(({ on }) => on === 'milestone').seq < gate.seq);
    assert.match(outputs('slice')[0], /key=\n$/);
    assert.deepEqual(
      details('milestone').map(({ milestone }) => milestone),
      ['m1'],
    );
    assert.deepEqual(
      runs
        .filter(({ on }) => on === 'end')
        .map(({ ending }) => ending)
        .sort(),
      ['exited with 0', 'exited with 3: no mail, key=', 'was ended at its deadline, after 0.2 s'],
    );
  });

  it('run while Development works, are reported after a crash, and when failing hold the mission for the owner', async () => {
    const heard = join(scratchFolder(), 'heard');
    const mission = await setUp({
      plan: ONE_FILE,
      files: configured({ change: `test -f ${heard} && exit 1; cat > ${heard}; sleep 60` }),
      development: inTurn(write('out.txt', 'ok\n'), () => new Promise(() => {}), handoff()),
    });
    const first = mission.run('--yes', '--sandbox', 'off');
    await until(() => existsSync(heard));
    first.child.kill('SIGKILL');
    await first;
    assert.match((await mission.cli('status')).stdout, /The hook .* was interrupted/);
    assertExit(await mission.cli('resume', '--max-fix-rounds', '0'), 3);
    await mission.cli('approve');
    assertExit(await mission.cli('resume'), 0);

    const events = await eventsIn(mission.root);
    const [{ id }] = events.filter(({ type }) => type === 'hook_started');
    assert.deepEqual(
      events.filter((event) => event.id === id).map(({ type }) => type),
      ['hook_started', 'hook_interrupted'],
    );
    assert.equal(events.filter(({ type }) => type === 'hook_finished').length, 1);
    assert.equal(events.filter(({ type }) => type === 'handoff_refused').length, 1);
    assert.match(mission.page('REPORT.md'), /The hook .* did not pass: its last run exited with 1/);
    assert.match(mission.page('EVENTS.md'), /was interrupted[^]*Refused the handoff.*hook/);
  });
});
