import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { call } from '../../../../examples/scripted-model/server';
import { audit, chatOf, playChat } from '../../../../test/support/chat-day';
import { longhaul } from '../../../../test/support/cli';
import { assertExit } from '../../../../test/support/missions';
import { batchIn, gateFor, partIn, requestFor, ROLES, routerRig, routes } from '../../../../test/support/router';
import { git, scratchRepository, until } from '../../../../test/support/scratch';
import { standInSlack } from '../../../../test/support/stand-ins/slack';

describe('the router', () => {
  const open = [];
  const kept = async (opening) => open[open.push(await opening) - 1];
  afterEach(async () => {
    for (const each of open.splice(0).reverse()) await each.close();
  });

  it('is off until it is configured', async () => {
    const root = scratchRepository();
    for (const result of await Promise.all([longhaul(root, ['serve']), longhaul(root, ['inbox', 'Hello'])])) {
      assertExit(result, 2);
      assert.match(result.stderr, /The router is off/);
    }
  });

  it('takes a request from the Inbox to a proven branch, and continues it from another channel', async () => {
    const slack = await kept(standInSlack());
    let hasLooked = false;
    const rig = await kept(
      routerRig({
        triggers: { slack: true, listen: 0, allow: ['slack:U1'] },
        env: { ...slack.env, COPY_OF_IT: `x${slack.env.SLACK_BOT_TOKEN}` },
        router(request) {
          if (!/wish-blue/.test(batchIn(request)[0].text)) return ROLES.router(request);
          const found = /^- (task-\d+)/.exec(request.messages.findLast(({ role }) => role === 'tool')?.text ?? '');
          return found
            ? routes(() => ({ action: 'deliver', tasks: [found[1]] }))(request)
            : call('recall', { id: 'the parts' });
        },
        development: (request) =>
          hasLooked
            ? ROLES.development(request)
            : ((hasLooked = true), call('shell', { command: 'env | grep -c stand-in-; echo looked' })),
      }),
    );
    assert.match((await rig.cli('inbox', requestFor('a'))).stdout, /Stored as T1. It waits for "longhaul serve"/);
    assertExit(await rig.cli('serve', '--detach'), 0);
    assert.match((await rig.cli('serve')).stderr, /has a router already/);

    await rig.hears(/task-1.* needs you. The plan waits for your approval. Rewrite parts\/a.txt/);
    await rig.write('approve', 'T1');
    const { text } = await rig.hears(/task-1.* is done. The gate passed/);
    const branch = /on the branch (\S+), not merged/.exec(text)[1];
    assert.equal(git(rig.root, 'show', `${branch}:parts/a.txt`), 'ok\n');
    assert.equal(git(rig.root, 'show', 'main:parts/a.txt'), 'broken\n');
    assert.match(rig.requestsOf('development')[1].messages.at(-1).text, /^0\nlooked/m);
    assert.deepEqual(
      rig.requestsOf('router').map(({ model }) => model),
      ['light'],
    );

    const say = (message) => slack.deliver(rig.view.router.address, slack.event(message));
    await say({ ts: '1.1', user: 'U2', text: `<@UBOT> ${requestFor('a')}` });
    await say({ ts: '1.2', text: '<@UBOT> That work on the parts: add wish-blue.' });
    await until(() => slack.messages.length === 2);
    assert.match(slack.messages[0].text, /^Passed to task-1/);
    assert.match(slack.messages[1].text, /is done/);
    assert.equal(git(rig.root, 'show', `${branch}:parts/a.txt`), 'ok\nwish-blue\n');

    const [why, overview, inbox] = await Promise.all([
      rig.cli('router', 'T3'),
      rig.cli('router', '--json'),
      rig.cli('inbox'),
    ]);
    assert.match(why.stdout, /Ignored, by the rules: The sender is not allowed/);
    const [task, ...others] = JSON.parse(overview.stdout).tasks;
    assert.deepEqual(
      [task.status, task.branch, task.threads, others],
      ['done', branch, ['inbox:T1', 'slack:C1/1.2'], []],
    );
    assert.match(inbox.stdout, /You +Make parts[^]*Longhaul Taken on as task-1/);
    assert.match((await rig.cli('serve', '--stop')).stdout, /has stopped/);
  });

  it('acts ahead in silence, and speaks only of a fault that it reproduced', async () => {
    const slack = await kept(standInSlack());
    const rule = (part) => ({
      name: part,
      when: `Part ${part} is said to be broken.`,
      do: requestFor(part),
      ahead: true,
    });
    const rig = await kept(
      routerRig({
        triggers: { slack: true, listen: 0, rules: [rule('a'), rule('sound')], ahead: { steps: 30 } },
        files: { 'parts/sound.txt': 'ok' },
        env: slack.env,
        router: routes(({ text }) => ({ action: 'start', rule: /part (\w+)/.exec(text)[1] })),
      }),
    );
    await rig.serve('--yes');
    for (const [ts, part] of [
      ['1.1', 'sound'],
      ['1.2', 'a'],
    ]) {
      await slack.deliver(
        rig.view.router.address,
        slack.event({ ts, user: 'U2', text: `I think part ${part} is off` }),
      );
    }
    const { worktree, dropped } = await rig.sees(({ tasks }) => tasks.get('task-1')?.dropped && tasks.get('task-1'));
    assert.match(dropped, /did not reproduce/);
    assert.ok(!existsSync(worktree));
    await rig.sees(({ tasks, outbox }) => tasks.get('task-2')?.report && outbox.size === 0);
    assert.deepEqual(
      slack.messages.map(({ thread_ts }) => thread_ts),
      ['1.2'],
    );
    assert.match(slack.messages[0].text, /^Nobody asked.* reproduced and fixed.* not merged/);
    assert.equal((await rig.missionOf('task-2')).mission.options.maxSteps, 30);
  });

  it('routes again what a mission hands back, and gives the new task a slot only when one is free', async () => {
    let hasHandedBack = false;
    const master = gateFor((request) => {
      if (hasHandedBack || partIn(request) !== 'a') return ROLES.master(request);
      hasHandedBack = true;
      return call('hand_back', { id: 'T2', reason: 'It is about another part.' });
    });
    const rig = await kept(routerRig({ triggers: { missions: 1 }, parts: ['a', 'b'], master }));
    await rig.serve('--yes');
    await rig.write(requestFor('a'));
    await rig.missionOf('task-1');
    await rig.write(requestFor('b'), 'task-1');
    await rig.sees(({ deliveries }) => deliveries.get('T2/task-1')?.state === 'made');
    master.open();
    await rig.hears(/task-2.* is done/);
    const { decisions } = rig.view.router.triggers.get('T2');
    assert.deepEqual(
      decisions.map(({ by, tasks }) => [by, ...tasks]),
      [
        ['thread', 'task-1'],
        ['model', 'task-2'],
      ],
    );
    assert.match(batchIn(rig.requestsOf('router')[1])[0].entry, /task-1 handed it back.*about another part/);
    const [first, second] = [await rig.missionOf('task-1'), await rig.missionOf('task-2')];
    assert.ok(first.mission.proof.end.at <= second.mission.startedAt);
  });

  it('loses and repeats nothing when it is killed', async () => {
    const chat = chatOf({ messages: 16, requests: 2, inThreads: 0.5, seed: 3 });
    const played = await playChat({ chat, gapMs: 20, routingMs: 50, kills: [0, 9, 17] });
    assert.deepEqual(audit(chat, played), { lost: [], twice: [] });
  });
});
