import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { laptopWith } from '../../../../test/support/laptop';
import { batchIn, gateFor, requestFor, ROLES, routerRig, routes } from '../../../../test/support/router';
import { git, scratchFolder, until, writeFiles } from '../../../../test/support/scratch';

describe('the router in trouble (scripted model)', function () {
  this.timeout(600_000);
  let rig;
  afterEach(() => rig.close());

  it('pauses its missions when the shared budget is spent, and goes on with a higher one', async () => {
    const development = gateFor(ROLES.development);
    rig = await routerRig({ triggers: { budget: { tokens: 2500 } }, development });
    const first = await rig.serve('--yes');
    await rig.write(requestFor('a'));
    const view = await rig.missionOf('task-1');
    await until(async () => (await view.refresh(), view.mission.halt && view.runnerPid === null));
    assert.match((await rig.cli('router', 'task-1')).stdout, /Now: paused. Today's shared budget is spent/);
    first.child.kill('SIGTERM');
    assert.equal((await first.ended).code, 0);

    writeFiles(rig.root, { '.agent/config.yaml': 'triggers: { inbox: true }' });
    development.open();
    await rig.serve('--yes');
    await rig.hears(/is done/, 200);
  });

  it('revives a killed runner, and has a conflict with the target resolved before it reports', async () => {
    const development = gateFor(ROLES.development);
    rig = await routerRig({ triggers: { inbox: true }, development });
    await rig.serve('--yes');
    await rig.write(requestFor('a'));
    await until(() => rig.requestsOf('development').length > 0);
    const view = await rig.missionOf('task-1');
    process.kill(view.runnerPid, 'SIGKILL');
    writeFiles(rig.root, { 'parts/a.txt': 'worse\n' });
    git(rig.root, 'commit', '-qm', 'Move on', 'parts');
    development.open();
    await rig.hears(/is done/, 300);
    await view.refresh();
    assert.equal(view.mission.threads.merges[0].conflicts.length, 1);
    git(rig.root, 'merge-base', '--is-ancestor', 'main', view.mission.threads.origin.branch);
    assert.equal(rig.view.router.replies.size, 2);
  });

  it('keeps events through an outage, and isolates the one that the model cannot decide', async () => {
    let isDown = true;
    rig = await routerRig({
      triggers: { inbox: true },
      router(request) {
        if (isDown) return { status: 401, body: { error: { message: 'Incorrect API key provided.' } } };
        return batchIn(request).some(({ text }) => text === 'Odd.') ? { text: 'Hm.' } : ROLES.router(request);
      },
    });
    await rig.serve();
    for (const text of ['One.', 'Odd.', 'Three.']) await rig.write(text);
    await rig.sees(({ routing }) => routing.backoff);
    isDown = false;
    await rig.sees(({ open }) => open.size === 0);
    const reasons = [...rig.view.router.triggers.values()].map(({ decisions }) => decisions[0].reason);
    assert.deepEqual(reasons, ['Scripted.', 'The light model gave no decision on it.', 'Scripted.']);
  });

  it('gives the slot of a task whose machine is offline to another, and starts it when the machine is back', async () => {
    const laptop = laptopWith({ 'parts/b.txt': 'broken\n' });
    const away = join(scratchFolder({ away: '' }), 'away');
    rig = await routerRig({
      triggers: {
        missions: 1,
        rules: [{ name: 'far', when: 'It is about b.', do: requestFor('b'), machine: 'laptop' }],
      },
      env: { LONGHAUL_MACHINE_LAPTOP: `test -f ${away} && echo 'No route' >&2 && exit 255; ${laptop.command}` },
      router: routes(({ text }) => ({ action: 'start', rule: text === 'Mend b.' ? 'far' : undefined })),
    });
    await rig.serve('--yes');
    await rig.write('Mend b.');
    await rig.write(requestFor('a'));
    await rig.hears(/task-2.* is done/, 200);
    assert.match(rig.view.router.tasks.get('task-1').backoff.reason, /laptop is offline/);
    rmSync(away);
    const { text } = await rig.hears(/task-1.* is done/, 300);
    assert.equal(git(laptop.root, 'show', `${/on the branch (\S+),/.exec(text)[1]}:parts/b.txt`), 'ok\n');
  });
});
