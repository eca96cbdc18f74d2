import assert from 'node:assert/strict';
import { longhaul, statusIn } from '../../../../test/support/cli';
import { assertExit, handoff, inTurn, ONE_FILE, setUp, write } from '../../../../test/support/missions';
import { scratchFolder } from '../../../../test/support/scratch';
import { linuxOnly } from '../../../../test/support/skips';
import { onTerminal } from '../../../../test/support/terminal';

const ESC = '\x1b';
const HOSTILE = `Done ${ESC}]0;title\x07${ESC}[2J \x9b31m \u202egnp.exe`;
const hasHostile = (text) => [`${ESC}]`, `${ESC}[2J`, '\x07', '\x9b', '\u202e'].some((each) => text.includes(each));

describe('the terminal', () => {
  it('shows live progress, asks, and pauses on Ctrl-C', async function () {
    linuxOnly(this);
    const mission = await setUp({
      plan: ONE_FILE,
      development: inTurn(() => new Promise(() => {}), write('out.txt', 'ok\n'), handoff(HOSTILE)),
    });
    const first = onTerminal(mission, ['run', 'Do the work.', ...mission.planFlags]);
    await first.shows('Approve the plan?');
    first.type('y\n');
    await first.shows('0/1 features, 0/1 proven | Development: ');
    while (mission.requestsOf('development').length === 0) await new Promise((resolve) => setTimeout(resolve, 20));
    first.type('\x03');
    const paused = await first.ended;
    assertExit(paused, 1);
    assert.ok(paused.output.includes(`${ESC}[1mOwner`));
    assert.equal((await statusIn(mission.root)).status, 'paused');

    const done = await onTerminal(mission, ['resume', '--yes'], { NO_COLOR: '1' }).ended;
    assertExit(done, 0);
    assert.ok(done.output.includes('gnp.exe') && !hasHostile(done.output));
    assert.ok(!done.output.replaceAll(`${ESC}[K`, '').includes(ESC), done.output);

    const [plain, json] = await Promise.all([mission.cli('log', '--all'), mission.cli('log', '--json')]);
    assert.ok(plain.stdout.includes('gnp.exe') && !hasHostile(plain.stdout) && !plain.stdout.includes(ESC));
    assert.ok(!hasHostile(json.stdout));
    const events = json.stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    assert.equal(events.find(({ type }) => type === 'slice_finished').summary, HOSTILE);
  });

  it('lists every command under a heading, and gives examples', async () => {
    const folder = scratchFolder();
    const [all, run] = await Promise.all([longhaul(folder, ['--help']), longhaul(folder, ['help', 'run'])]);
    assert.match(all.stdout, /Start a mission:\n {2}run /);
    assert.doesNotMatch(all.stdout, /^Commands:/m);
    assert.match(run.stdout, /Examples:\n {2}longhaul run "/);
  });
});
