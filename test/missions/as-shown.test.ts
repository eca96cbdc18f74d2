import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { commandMission } from '../../src/hosts/client/cli-process';
import { MissionView } from '../../src/hosts/client/mission-view';
import { findRepository } from '../../src/platform/workspace/repository';
import { CLI, eventsIn, statusIn } from '../support/cli';
import { assertExit, call, handoff, inTurn, ONE_FILE, setUp, TWO_FILES, write } from '../support/missions';
import { until, writeFiles } from '../support/scratch';
import { linuxOnly } from '../support/skips';
import { onTerminal } from '../support/terminal';

describe('an answer or a confirmation (scripted model)', () => {
  it('shows a person the question that has gone ahead of the one they read', async function () {
    linuxOnly(this);
    const asksForHost = call('handoff', { summary: 'The data is there.', status: 'blocked', hosts: ['data.test'] });
    const mission = await setUp({
      plan: TWO_FILES,
      development: inTurn(write('a.txt', 'a\n'), handoff(), asksForHost),
    });
    assertExit(await mission.run(), 3);
    assertExit(await mission.cli('approve', '--provisional'), 0);
    assertExit(await mission.cli('resume'), 3);
    for (const [typed, code] of [
      ['n', 1],
      ['y', 0],
    ]) {
      assert.equal((await statusIn(mission.root)).question.kind, 'hosts');
      const terminal = onTerminal(mission, ['approve']);
      await terminal.shows('Is your answer for this one?');
      terminal.type(`${typed}\n`);
      const ended = await terminal.ended;
      assertExit(ended, code);
      assert.match(ended.output, /2 questions are open[^]*data\.test/);
    }
    assert.equal((await statusIn(mission.root)).question.slice, 'S1');
  });

  it('counts only for the question or the assertion that was shown', async function () {
    linuxOnly(this);
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const mission = await setUp({
      plan: TWO_FILES,
      development: inTurn(() => released.then(() => write('a.txt', 'a\n')), handoff()),
    });
    const { root, cli } = mission;
    const terminal = onTerminal(mission, ['run', 'Do the work.', ...mission.planFlags]);
    await terminal.shows('Approve the plan?');
    const { question: plan } = await statusIn(root);
    assertExit(await cli('approve'), 0);

    // This was meant for the plan, which another terminal has approved meanwhile.
    await until(() => mission.requestsOf('development').length === 1);
    terminal.type('yes\n');
    await terminal.shows('yes\r\n');
    release();
    await terminal.shows('Approve S1?');
    terminal.type('later\n');
    assertExit(await terminal.ended, 1);
    assert.deepEqual(await eventsIn(root, 'slice_reviewed'), []);

    const view = await MissionView.open(await findRepository(root));
    const send = (command) => commandMission({ script: CLI, folder: root }, view.store, command);
    const review = { type: 'review', slice: 'S1', ruling: 'approve', text: '', comments: [] };
    await assert.rejects(send({ ...review, question: plan.seq }), /answered already/);
    await assert.rejects(send({ type: 'revert', paths: ['a.txt'], question: plan.seq }), /answered already/);
    await send({ ...review, question: view.mission.question.seq });

    const [a, b] = view.mission.plan.contract.assertions;
    const waive = (shown) =>
      send({ type: 'waive', assertion: shown.id, reason: 'Not needed.', shown: JSON.stringify(shown) });
    writeFiles(mission.path(''), {
      'validation-contract.md': mission.page('validation-contract.md').replace('-f b.txt', '-s b.txt'),
    });
    assertExit(await cli('amend'), 0);
    await assert.rejects(waive(b), /VAL-B has been amended since it was shown/);
    assert.match((await waive(a)).text, /Waived VAL-A/);
  });

  it('undoes no other slice than the one that was previewed', async function () {
    linuxOnly(this);
    const development = inTurn(write('a.txt', 'a\n'), handoff(), write('b.txt', 'b\n'), handoff());
    const mission = await setUp({ plan: TWO_FILES, development });
    assertExit(await mission.run('--yes'), 0);
    const terminal = onTerminal(mission, ['undo']);
    await terminal.shows('[y/N]');
    assertExit(await mission.cli('undo', '--yes'), 0);
    terminal.type('y\n');
    const result = await terminal.ended;
    assertExit(result, 2);
    assert.match(result.output, /Undoing S2[^]*changed since the preview/);
    assert.deepEqual(
      (await statusIn(mission.root)).slices.map(({ undone }) => undone),
      [false, true],
    );
  });

  it('removes no worktree that has changed since the preview', async function () {
    linuxOnly(this);
    const mission = await setUp({ plan: ONE_FILE, development: inTurn(write('out.txt', 'ok\n'), handoff()) });
    assertExit(await mission.run('--yes', '--worktree'), 0);
    const { id, worktree } = await statusIn(mission.root);
    const confirm = async (args, meanwhile) => {
      const terminal = onTerminal(mission, args);
      await terminal.shows('[y/N]');
      writeFiles(worktree, meanwhile);
      terminal.type('y\n');
      return terminal.ended;
    };
    const remove = ['delete', id, '--discard-work'];
    const { digest } = JSON.parse((await mission.cli(...remove, '--dry-run', '--json')).stdout);
    for (const result of [
      await confirm(['discard'], { 'out.txt': 'mine\n' }),
      await confirm(remove, { 'out.txt': 'mine again\n' }),
      await mission.cli(...remove, '--yes', '--digest', digest),
    ]) {
      assertExit(result, 2);
      assert.match(result.output, /has changed meanwhile/);
      assert.ok(existsSync(worktree));
    }
    assertExit(await confirm(['discard'], {}), 0);
    assert.ok(!existsSync(worktree));
    assertExit(await confirm(remove, {}), 0);
  });
});
