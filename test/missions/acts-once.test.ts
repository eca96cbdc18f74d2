import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { commandMission } from '../../src/hosts/client/cli-process';
import { findMission } from '../../src/platform/store/layout';
import { claimsOf, HOLDER_FILE } from '../../src/platform/store/lock-holder';
import { CLI, eventsIn, statusIn } from '../support/cli';
import { allText, assertExit, handoff, inTurn, setUp, TWO_FILES, write } from '../support/missions';
import { scratchFolder, until } from '../support/scratch';

const never = () => new Promise(() => {});
const bothFiles = () => inTurn(write('a.txt', 'a\n'), handoff(), write('b.txt', 'b\n'), handoff());
const undoneIn = async (root) => (await statusIn(root)).slices.map(({ undone }) => undone);

/** Stands between hosts and the runner. It kills the runner when it first replies, and that reply is lost. */
async function killAtReply({ lock }) {
  const file = join(lock, String(claimsOf(lock).at(-1)), HOLDER_FILE);
  const holder = JSON.parse(readFileSync(file, 'utf8'));
  const proxy = createServer((host) => {
    const runner = connect(holder.socket);
    for (const socket of [host, runner]) socket.on('error', () => socket.destroy());
    host.pipe(runner);
    runner.once('data', () => {
      process.kill(holder.pid, 'SIGKILL');
      proxy.close();
      host.destroy();
    });
  });
  const socket = join(scratchFolder(), 's');
  await once(proxy.listen(socket).unref(), 'listening');
  writeFileSync(file, JSON.stringify({ ...holder, socket }));
}

describe("the owner's commands (scripted model)", () => {
  it('act once when the runner is killed before its reply arrives, from the editor and from the terminal', async () => {
    const mission = await setUp({ plan: TWO_FILES, development: bothFiles() });
    const { root, cli, scripts } = mission;
    scripts.acceptance = (request) =>
      /milestone "second"/.test(allText(request)) ? never() : scripts.inspection(request);
    const running = mission.run('--yes');
    await until(() => mission.requestsOf('acceptance').length === 2);
    const store = findMission(join(root, '.git'), undefined);

    await killAtReply(store);
    const outcome = await commandMission({ script: CLI, folder: root }, store, { type: 'undo', rewind: false });
    await running;
    assert.deepEqual(await undoneIn(root), [false, true]);
    assert.equal(outcome.text, 'Undid S2, in 1 file.');

    scripts.development = never;
    const asked = mission.requestsOf('development').length;
    const resumed = cli('resume');
    await until(() => mission.requestsOf('development').length > asked);
    await killAtReply(store);
    assertExit(await cli('say', 'Mind the gap.'), 0);
    await resumed;
    assert.equal((await eventsIn(root, 'message_sent')).length, 1);
    assert.match((await cli('status')).stdout, /^interrupted$/m);
  });

  it('are finished but not repeated when they were cut short', async () => {
    const { root, run } = await setUp({ plan: TWO_FILES, development: bothFiles() });
    assertExit(await run('--yes'), 0);
    const store = findMission(join(root, '.git'), undefined);
    const undo = () => commandMission({ script: CLI, folder: root }, store, { type: 'undo', rewind: false }, 'first');
    const before = readFileSync(store.journal, 'utf8');
    await undo();

    // The journal and the files as a kill leaves them just after the intent was recorded.
    const [intent] = readFileSync(store.journal, 'utf8').match(/^.*"slices_undone".*\n/m);
    const after = readFileSync(store.journal, 'utf8');
    writeFileSync(store.journal, after.slice(0, after.indexOf(intent, before.length) + intent.length));
    writeFileSync(join(root, 'b.txt'), 'b\n');
    await assert.rejects(undo(), /ended in the middle of this command.*not run again/);
    assert.deepEqual(await undoneIn(root), [false, true]);
    assert.deepEqual(
      ['a.txt', 'b.txt'].map((path) => existsSync(join(root, path))),
      [true, false],
    );
  });

  it('leave a mission ready to resume, not interrupted, when no runner is alive', async () => {
    const { root, cli, run } = await setUp({ plan: TWO_FILES, development: bothFiles() });
    const assertReady = async () => {
      const { interrupted, readyToResume } = await statusIn(root);
      assert.deepEqual({ interrupted, readyToResume }, { interrupted: false, readyToResume: true });
    };
    assertExit(await run(), 3);
    assertExit(await cli('approve'), 0);
    await assertReady();
    assertExit(await cli('resume', '--yes'), 0);
    assertExit(await cli('comment', 'Use upper case.'), 0);
    await assertReady();
    assert.match((await cli('status')).stdout, /^ready to resume$/m);
    assert.match((await cli('list')).stdout, / ready to resume /);
  });
});
