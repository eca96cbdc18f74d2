import assert from 'node:assert/strict';
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { environmentFor, eventsIn, longhaul, readIn, statusIn } from '../../../../test/support/cli';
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
import { git, scratchFolder, writeFiles } from '../../../../test/support/scratch';

const finish = [write('out.txt', 'ok\n'), handoff()];

describe("agents' commands (scripted model)", () => {
  it("refuses what would destroy the owner's state, even with --yes, and says the safe way", async () => {
    // A stub stands first on the PATH, so that a fault here could not end any real process.
    const stubs = scratchFolder({ pkill: '#!/bin/sh\ntouch "$0.ran"\n' });
    chmodSync(join(stubs, 'pkill'), 0o755);
    const commands = ['git reset --hard', 'git clean -fdx', 'git stash', 'git push', 'pkill no-such-program'];
    const development = inTurn(...commands.map((command) => shell(command)), ...finish);
    const mission = await setUp({ files: { 'a.txt': 'a\n' }, plan: ONE_FILE, development });
    writeFiles(mission.root, { 'a.txt': 'draft\n', 'new.txt': 'new\n' });
    const env = { ...environmentFor(mission.model), PATH: `${stubs}:${process.env.PATH}` };
    assertExit(
      await longhaul(mission.root, ['run', 'Work.', ...mission.planFlags, '--yes', '--sandbox', 'off'], env),
      0,
    );
    const answers = mission.requestsOf('development').slice(1, 6).map(lastText);
    for (const answer of answers) assert.match(answer, /^Error: The command was not run\. .{40}/);
    assert.match(answers[4], /call stop with its id.*kill \$/);
    assert.deepEqual(
      (await eventsIn(mission.root, 'command_refused')).map(({ command }) => command),
      commands,
    );
    assert.deepEqual([readIn(mission.root, 'a.txt'), readIn(mission.root, 'new.txt')], ['draft\n', 'new\n']);
    assert.equal(existsSync(join(stubs, 'pkill.ran')), false);
  });

  it('runs such a command when the owner has allowed it, sandbox or not', async () => {
    const development = inTurn(finish[0], shell('git add out.txt'), finish[1]);
    const mission = await setUp({ plan: ONE_FILE, development });
    assertExit(await mission.run('--yes', '--allow-command', 'git add'), 0);
    assert.equal(git(mission.root, 'diff', '--cached', '--name-only'), 'out.txt\n');
  });

  it('asks before commands outside the safe list, once, always or not at all', async () => {
    const twoCalls = {
      calls: [
        { name: 'shell', args: { command: 'touch once' } },
        { name: 'write', args: { path: 'after', content: '' } },
      ],
    };
    const development = inTurn(
      shell('ls'),
      twoCalls,
      shell('mkdir a'),
      shell('mkdir b'),
      shell('touch never'),
      ...finish,
    );
    const mission = await setUp({
      plan: ONE_FILE,
      development,
      acceptance: inTurn(shell('mkdir /dev/null/c'), call('verdict', {})),
    });
    const has = (...names) => names.map((name) => existsSync(join(mission.root, name)));
    const answer = async (command, ...args) => {
      assertExit(await mission.cli('resume'), 3);
      assert.equal((await statusIn(mission.root)).question.command, command);
      assertExit(await mission.cli(...args), 0);
    };
    assertExit(await mission.run('--sandbox', 'off', '--provisional'), 3);
    assert.match(mission.page('PLAN.md'), /There is no sandbox.*choose to be asked/);
    assertExit(await mission.cli('approve', '--ask-commands'), 0);
    await answer('touch once', 'approve');
    assert.deepEqual(has('once', 'after'), [false, false]);
    await answer('mkdir a', 'approve', '--always');
    await answer('touch never', 'reject', 'Leave that.');
    assertExit(await mission.cli('resume'), 0);
    assert.deepEqual(has('once', 'after', 'a', 'b', 'never'), [true, true, true, true, false]);
    // The owner's answers cost no request of their own.
    assert.equal(mission.requestsOf('development').length, 7);
    assert.match(lastText(mission.requestsOf('development')[5]), /not run\. The owner said: Leave that\./);
  });
});
