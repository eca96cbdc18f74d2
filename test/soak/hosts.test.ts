import assert from 'node:assert/strict';
import { commandMission } from '../../src/hosts/client/cli-process';
import { MissionView } from '../../src/hosts/client/mission-view';
import { findRepository } from '../../src/platform/workspace/repository';
import { CLI, eventsIn, statusIn } from '../support/cli';
import { assertExit, shell } from '../support/missions';
import { heldCommand } from '../support/owner';
import { until } from '../support/scratch';
import { assertDoneRightly, twoFiles } from './hardship/work';

/** What a window of the editor has: a view of its own, and the client's way to command the mission. */
async function openWindow(root) {
  const view = await MissionView.open(await findRepository(root));
  const seen = [...view.history];
  return {
    view,
    send: (command) => commandMission({ script: CLI, folder: root }, view.store, command),
    async events() {
      seen.push(...(await view.refresh()));
      return JSON.parse(JSON.stringify(seen));
    },
  };
}

const twoWindows = ({ root }) => Promise.all([openWindow(root), openWindow(root)]);
const runnerGone = ({ root }) => until(async () => (await statusIn(root)).runnerPid === null);

async function assertOneStory({ root }, windows) {
  const events = await eventsIn(root);
  for (const window of windows) assert.deepEqual(await window.events(), events);
}

describe('two windows and a terminal at once (scripted model)', () => {
  for (const [name, flags] of Object.entries({ 'a runner': ['--detach'], 'no runner': [] })) {
    it(`answer one question with ${name}: one answer counts, and the others are told`, async () => {
      const mission = await twoFiles();
      await mission.run(...flags);
      const { seq: question } = await until(async () => (await statusIn(mission.root)).question);
      const windows = await twoWindows(mission);
      const [terminal, ...answers] = await Promise.allSettled([
        mission.cli('approve'),
        ...windows.map((window) => window.send({ type: 'approve', question })),
      ]);
      assert.equal((await eventsIn(mission.root, 'plan_approved')).length, 1);
      assert.ok(answers.filter(({ status }) => status === 'fulfilled').length <= 1);
      for (const { reason } of answers) if (reason) assert.match(reason.message, /question|answered|waiting/);
      if (terminal.value.code !== 0) assert.match(terminal.value.output, /question|answered|waiting/);
      await mission.cli('pause');
      await runnerGone(mission);
      await assertDoneRightly(mission, await mission.cli('resume', '--yes'));
      await assertOneStory(mission, windows);
    });
  }

  it('send messages while the mission is paused and resumed: each is recorded once, and reaches Development', async () => {
    const held = heldCommand();
    const mission = await twoFiles({ midway: [shell(held.command)] });
    const running = mission.run('--yes');
    await held.begun();
    const windows = await twoWindows(mission);
    const hosts = [
      ...windows.map((window) => (text) => window.send({ type: 'say', text })),
      async (text) => assertExit(await mission.cli('say', text), 0),
    ];
    const sent = [];
    const chatter = hosts.map(async (say, host) => {
      for (let number = 0; number < 5; number++) {
        const text = `Message ${host}.${number}.`;
        sent.push(text);
        if (host === 0 && number === 2) await windows[0].send({ type: 'pause' });
        await say(text);
      }
    });
    await Promise.all(chatter);
    assertExit(await running, 1);
    const recorded = (await eventsIn(mission.root, 'message_sent')).map(({ text }) => text);
    assert.deepEqual(recorded.toSorted(), sent.toSorted());
    await assertDoneRightly(mission, await mission.cli('resume'));
    const heard = JSON.stringify(mission.requestsOf('development').map(({ messages }) => messages));
    for (const text of sent) assert.ok(heard.includes(text), text);
    await assertOneStory(mission, windows);
  });

  it('resume together: one runner starts, and the others are told who has the mission', async () => {
    const held = heldCommand();
    const mission = await twoFiles({ midway: [shell(held.command)] });
    assertExit(await mission.run(), 3);
    const results = await Promise.all([1, 2, 3].map(() => mission.cli('resume', '--yes', '--detach')));
    assert.deepEqual(results.map(({ code }) => code).sort(), [0, 2, 2]);
    for (const { code, output } of results) if (code === 2) assert.match(output, /is already running in this folder/);
    held.release();
    await runnerGone(mission);
    assert.equal((await eventsIn(mission.root, 'runner_started')).length, 2);
    await assertDoneRightly(mission, await mission.cli('resume'));
  });

  it('undo one slice together: it is undone once', async () => {
    const mission = await twoFiles();
    await assertDoneRightly(mission, await mission.run('--yes'));
    const windows = await twoWindows(mission);
    const [terminal, ...answers] = await Promise.allSettled([
      mission.cli('undo', 'S2', '--yes'),
      ...windows.map((window) => window.send({ type: 'undo', slice: 'S2', rewind: false })),
    ]);
    assert.equal(answers.filter(({ value }) => value).length + Number(terminal.value.code === 0), 1);
    const { slices } = await statusIn(mission.root);
    assert.deepEqual(
      slices.map(({ undone }) => undone),
      [false, true],
    );
    assertExit(await mission.cli('resume'), 0);
    await assertOneStory(mission, windows);
  });
});
