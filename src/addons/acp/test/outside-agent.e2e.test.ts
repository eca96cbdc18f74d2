import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { KEY, readIn } from '../../../../test/support/cli';
import { png } from '../../../../test/support/images';
import { assertExit, handoff, inTurn, TWO_FILES, write } from '../../../../test/support/missions';
import { asEditor } from '../../../../test/support/owner';
import { until } from '../../../../test/support/scratch';
import { linuxOnly } from '../../../../test/support/skips';
import { FINISH, HAND_OFF, withAgent } from './with-agent';

function processesWith(text) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(text);
    } catch {
      return false;
    }
  });
}

describe('an outside agent (scripted, as is the model)', () => {
  before(function () {
    linuxOnly(this);
  });

  for (const image of [true, false]) {
    it(`is ${image ? 'sent' : 'only told of'} the goal's image, as its capabilities say`, async () => {
      const script = { capabilities: { promptCapabilities: { image } }, development: [FINISH] };
      const mission = await withAgent(script, { files: { 'mock.png': png() } });
      assertExit(await mission.run('--image', 'mock.png'), 0);
      const [{ prompt, images }] = mission.log('prompt');
      assert.deepEqual(images, image ? [{ type: 'image', mimeType: 'image/png', data: png().toString('base64') }] : []);
      assert.match(prompt, image ? /\[Image: mock.png, 40x30\]/ : /cannot see the image mock.png/);
    });
  }

  it('does the slices in one session, within the fence and on the record', async () => {
    const mission = await withAgent(
      {
        capabilities: { loadSession: true },
        development: [
          [
            ['print', 'Welcome!'],
            ['update', 'something_new', {}],
            ['tool', 'write', { path: 'locked/served.txt', content: 'x' }],
            ['read', '.env'],
            ['edit', 'locked/asked.txt', 'x', true],
            ['shell', 'git reset --hard', 'longhaul_read'],
            ['shell', 'echo changed > locked/f.txt', true],
            HAND_OFF,
          ],
          [['say', 'All is done. status: done']],
          [HAND_OFF],
          [
            ['tool', 'write', { path: 'a.txt', content: 'a\n' }],
            ['tool', 'note', { kind: 'fact', text: 'a is short.' }],
            ['update', 'usage_update', { used: 5000, size: 100_000, cost: { amount: 0.25, currency: 'USD' } }],
            ['tool', 'handoff', { summary: 'Wrote a.' }],
          ],
          [['edit', 'b.txt', 'b\n'], HAND_OFF],
        ],
      },
      { plan: TWO_FILES, files: { 'locked/f.txt': 'kept\n', '.env': 'TOKEN=a-secret-value\n' } },
    );
    const result = await mission.run('--forbid', 'locked', '--sandbox', 'off');
    assertExit(result, 0);
    assert.match(result.output, /not ACP, which is skipped: Welcome!/);
    assert.doesNotMatch(result.output, /something_new|replayed/);

    const prompts = mission.log('prompt');
    assert.equal(new Set(prompts.map(({ sessionId }) => sessionId)).size, 1);
    assert.match(prompts[0].prompt, /^You are Development[^]*must not change: locked[^]*# Assignment: a/);
    assert.match(
      prompts[1].prompt,
      /\.env.*may hold secrets[^]*Refused: shell git reset --hard[^]*were undone.*locked\/f.txt[^]*Call handoff again/,
    );
    assert.match(prompts[2].prompt, /^Your reply called no tool/);
    assert.match(prompts[3].prompt, /^<result of="handoff">\nThe handoff is refused \(1 of 3\)/);
    assert.match(prompts[4].prompt, /handoff is accepted[^#]*## The pattern[^#]*# Assignment: b/);
    assert.equal((await mission.events('note_recorded'))[0].text, 'a is short.');
    assert.ok(!JSON.stringify(prompts[0].env).includes(KEY) && !prompts[0].env.OPENAI_BASE_URL);
    assert.deepEqual(
      mission.log('asked').map(({ answer }) => answer),
      ['reject_once', 'reject_once', 'reject_once', 'allow_once'],
    );
    assert.ok(mission.log('clientCapabilities').every(({ clientCapabilities }) => !clientCapabilities.fs));

    assert.deepEqual(await mission.violations(), [
      'locked/served.txt refused',
      'locked/asked.txt refused',
      'locked/f.txt undone',
    ]);
    assert.deepEqual(
      [readdirSync(join(mission.root, 'locked')), readIn(mission.root, 'locked/f.txt')],
      [['f.txt'], 'kept\n'],
    );
    const slices = (await mission.events('slice_finished')).map(({ summary, changes }) => [summary, changes[0].path]);
    assert.deepEqual(slices, [
      ['Wrote a.', 'a.txt'],
      ['Done.', 'b.txt'],
    ]);
    const usages = (await mission.events('model_replied')).flatMap(({ role, usage }) =>
      role === 'development' ? usage : [],
    );
    assert.ok(usages.every(({ estimated }) => estimated) && usages.at(-1).inputTokens > 5000);
    assert.equal(
      usages.reduce((sum, { cost = 0 }) => sum + cost, 0),
      0.25,
    );
    assert.match(
      readFileSync(mission.store('conversations/C1-development.jsonl'), 'utf8'),
      /git reset --hard[^]*Wrote a\./,
    );
    assert.deepEqual(mission.requestsOf('development'), []);
  });

  it('is sandboxed, reminded and restarted when it loops, and replaced when its context is large', async () => {
    const loop = [...Array(3).fill(['shell', 'cat missing']), ['wait']];
    const large = ['update', 'usage_update', { used: 90_000, size: 200_000 }];
    const mission = await withAgent(
      {
        development: [
          [['edit', 'locked/f.txt', 'x'], ...loop],
          loop,
          [['edit', 'a.txt', ''], large, HAND_OFF],
          [
            ['edit', 'late.txt', ''],
            ['tool', 'note', { kind: 'fact', text: 'a is empty.' }],
            ['say', 'All is noted.'],
          ],
          [['edit', 'b.txt', ''], HAND_OFF],
        ],
      },
      { plan: TWO_FILES, files: { 'locked/f.txt': 'kept\n' } },
    );
    assertExit(await mission.run('--forbid', 'locked', '--sandbox', 'required'), 0);
    assert.deepEqual(await mission.violations(), ['locked/f.txt refused']);
    assert.deepEqual(
      (await mission.events('recovery_started')).map(({ rung }) => rung),
      ['remind', 'restart'],
    );
    const prompts = mission.log('prompt');
    const sessions = prompts.map(({ sessionId }) => sessionId);
    assert.deepEqual(
      sessions.map((id) => sessions.indexOf(id)),
      [0, 0, 2, 2, 4],
    );
    assert.match(prompts[1].prompt, /^The runner sees no progress.*cat missing/);
    assert.match(prompts[2].prompt, /^You are Development[^]*An earlier conversation was given up/);
    assert.match(prompts[3].prompt, /CONSOLIDATE/);
    assert.ok(!existsSync(join(mission.root, 'late.txt')));
    assert.match(prompts[4].prompt, /a is empty\.[^]*# Assignment: b/);
    assert.deepEqual(await mission.events('questions_asked'), []);
  });

  it('hears the owner in mid-turn, ends with a pause or a dead runner, and can be reassigned', async () => {
    const child = `sleep 300.${Math.random().toString().slice(2)}`;
    const busy = [['shell', `setsid ${child} >/dev/null 2>&1 & echo half > half.txt`], ['wait']];
    const mission = await withAgent(
      { development: [[['wait']], busy, busy] },
      { development: inTurn(write('out.txt', 'ok\n'), handoff()) },
    );
    const children = () => processesWith(child.replace(' ', '\0'));
    const left = () => [...children(), ...processesWith(mission.folder)];
    const first = mission.run('--sandbox', 'off', '--forbid', 'mine.txt');
    await mission.prompted(1);
    await asEditor(mission.root, { type: 'report_save', path: 'mine.txt' });
    writeFileSync(join(mission.root, 'mine.txt'), 'mine');
    assert.match((await mission.cli('context', '--ask')).output, /keeps its own context/);
    await mission.cli('say', 'Use tabs.');
    await until(() => children().length > 0 && existsSync(join(mission.root, 'half.txt')), 'its child');
    await mission.cli('pause');
    await first;
    assert.deepEqual(left(), []);

    const second = mission.cli('resume', '--yes');
    await until(() => children().length > 0, 'its next child');
    second.child.kill('SIGKILL');
    await until(() => left().length === 0, 'the end of its processes');
    const [opening, told, resumed] = mission.log('prompt');
    assert.match(told.prompt, /^Message from the owner: Use tabs\./);
    assert.deepEqual([told.sessionId === opening.sessionId, resumed.sessionId === opening.sessionId], [true, false]);
    assert.match(resumed.prompt, /^You are Development[^]*Use tabs\.[^]*<call of="shell">.*half.txt/);

    assert.match((await mission.cli('reassign')).output, /scripted takes over as Development/);
    assertExit(await mission.cli('resume', '--yes'), 0);
    assert.equal(mission.log('prompt').length, 3);
    assert.deepEqual([readIn(mission.root, 'mine.txt'), await mission.violations()], ['mine', []]);
  });

  it('pauses with the cause when it is missing, mute, logged out, crashes or outruns the budget, and loses nothing', async () => {
    const turns = [
      [
        ['edit', 'half.txt', 'half'],
        ['crash', 'Out of memory'],
      ],
      [['crash', 'Out of memory']],
      Array.from({ length: 20 }, (_, index) => ['shell', `echo ${index}`]),
    ];
    const mission = await withAgent({ needsLogin: true });
    const pauses = async (running, code, pattern) => {
      const result = await running;
      assertExit(result, code);
      assert.match(result.output, pattern);
    };
    const resume = (...flags) => mission.cli('resume', '--yes', ...flags);
    await pauses(mission.run('--agent', './no-such-agent'), 2, /"\.\/no-such-agent" was not found\. Name a command/);
    await pauses(
      resume('--agent', 'echo Usage: mute; cat >/dev/null', '--stream-idle-seconds', '0.3'),
      2,
      /was silent for 0.3 s before a session had begun.*Usage: mute/,
    );
    await pauses(resume('--agent', mission.command, '--stream-idle-seconds', '60'), 2, /needs a login/);
    writeFileSync(join(mission.folder, 'script.json'), JSON.stringify({ development: turns }));
    await pauses(resume(), 1, /Paused: .*ended with exit code 3 in mid-turn.*Out of memory/);
    await pauses(resume('--max-steps', '8'), 1, /The budget of 8 steps is spent/);
    assert.equal((await mission.events('model_called')).length, 8);
    assert.match(mission.log('prompt')[2].prompt, /<call of="edit">.*half.txt/);
  });

  it('puts a command to the owner, and tells all again to an agent that cannot resume', async () => {
    const make = ['shell', 'touch made.txt', true];
    const mission = await withAgent({ capabilities: {}, development: [[make, ['wait']], [make, HAND_OFF], FINISH] });
    const flags = ['--agent', mission.command, '--sandbox', 'off', '--ask-commands'];
    await mission.cli('run', 'Do the work.', ...mission.planFlags, ...flags);
    await mission.cli('approve');
    assert.match((await mission.cli('resume')).output, /touch made.txt/);
    assert.ok(!existsSync(join(mission.root, 'made.txt')));
    await mission.cli('approve');
    assertExit(await mission.cli('resume'), 0);
    const [, allowed, refused] = mission.log('prompt');
    assert.ok(existsSync(join(mission.root, 'made.txt')));
    assert.match(allowed.prompt, /The owner allows this command/);
    assert.match(refused.prompt, /^You are Development[^]*# Assignment: file[^]*The handoff is refused/);
  });
});
