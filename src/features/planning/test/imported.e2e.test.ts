import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { statusIn } from '../../../../test/support/cli';
import { allText, assertExit, call, handoff, inTurn, lastText, setUp, write } from '../../../../test/support/missions';
import { KIRO } from '../../../../test/support/other-plans';
import { scratchFolder } from '../../../../test/support/scratch';

describe("a mission from another tool's plan (scripted model)", () => {
  it('proves every requirement in its own words, and redoes no ticked task', async () => {
    const folder = join(scratchFolder(KIRO), '.kiro/specs/lamp');
    const readDesign = (request) =>
      call('read', { path: `${/Copies are in `(.*?)`/.exec(allText(request))[1]}design.md` });
    const features = (...fulfills) =>
      call('features', {
        features: [{ id: 'wire', milestone: 'lamp', description: 'Write lamp.txt.', tasks: ['2..3'], fulfills }],
      });
    const mission = await setUp({
      files: { 'base.txt': 'base\n' },
      master: inTurn(
        readDesign,
        call('survey', { summary: 'The base is there.' }),
        call('contract', {
          assertions: [
            { id: '1.1', check: 'grep -q base base.txt' },
            { id: '2.1', title: 'Something easier', kind: 'new', check: 'grep -q shine lamp.txt' },
            { id: '2.2', kind: 'new', check: 'grep -q dim lamp.txt' },
          ],
        }),
        features('2.1', '2.2'),
        call('contract', { assertions: [{ id: '2.3', kind: 'new', check: 'grep -q label lamp.txt' }] }),
        features('2.1', '2.2', '2.3'),
        call('propose', { summary: 'One sitting.' }),
      ),
      development: inTurn(readDesign, write('lamp.txt', 'shine dim label\n'), handoff()),
    });
    const checked = JSON.parse((await mission.cli('check', '--plan', join(folder, 'tasks.md'), '--json')).stdout);
    assert.deepEqual(
      [checked.ready, checked.assertions.length, checked.features.length, checked.plan.tasksDone],
      [true, 4, 3, 1],
    );
    for (const command of ['check', 'run']) {
      const refused = await mission.cli(command, '--contract', join(folder, 'requirements.md'));
      assertExit(refused, 2);
      assert.match(refused.stderr, /requirements.md: .*--plan/);
    }
    const services = scratchFolder({ 's.yaml': 'services:\n  db: {description: Hosted}\n  web: npm start' });
    const listed = await mission.cli('check', '--services', join(services, 's.yaml'));
    assert.match(listed.stdout, /2 services\n +db \(has no start command.*\n +web\nReady/);
    assert.ok(!existsSync(join(mission.root, '.agent')));

    assertExit(await mission.cli('run', '--plan', folder, '--worktree', '--yes'), 0);
    const { assertions, features: planned, slices } = await statusIn(mission.root);
    assert.deepEqual(
      assertions.map(({ id, proof }) => `${id} ${proof}`),
      ['1.1 kept', '2.1 red-green', '2.2 red-green', '2.3 red-green'],
    );
    assert.deepEqual([planned.map(({ id }) => id), slices.map(({ feature }) => feature)], [['1', 'wire'], ['wire']]);
    assert.match(mission.page('validation-contract.md'), /WHEN pressed THEN it SHALL shine/);
    const [master, development] = ['master', 'development'].map(mission.requestsOf);
    assert.match(lastText(master[4]), /No feature claims "2.3"/);
    for (const [, second] of [master, development]) assert.match(lastText(second), /The wire is blue/);
    assert.match(allText(development[0]), /non-goals[^]*Colours[^]*Solder the joint[^]*Sweep up/);
  });
});
