import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventsIn, readIn, statusIn } from '../../../../test/support/cli';
import {
  allText,
  assertExit,
  call,
  handoff,
  inTurn,
  lastText,
  ONE_FILE,
  setUp,
  shell,
  TWO_FILES,
  write,
} from '../../../../test/support/missions';
import { asEditor, heldCommand } from '../../../../test/support/owner';
import { until } from '../../../../test/support/scratch';

const finish = [write('out.txt', 'ok\n'), handoff()];

describe('the owner keeps working (scripted model)', () => {
  const busyOwner = async ({ save, flags }) => {
    const slow = shell('sleep 0.3');
    const mission = await setUp({
      files: { 'locked/a.txt': '0', 'notes.txt': '0' },
      plan: TWO_FILES,
      development: inTurn(slow, write('a.txt', 'a'), handoff(), slow, write('b.txt', 'b'), handoff()),
      acceptance: inTurn(slow, call('verdict', {})),
    });
    let result;
    void mission.run('--yes', ...flags).then((ended) => (result = ended));
    await until(() => mission.model.requests.length > 0);
    let saves = 0;
    for (; !result; await sleep(10)) await save(mission.root, String(++saves));
    assertExit(result, 0);
    assert.deepEqual((await statusIn(mission.root)).violations, []);
    assert.deepEqual(await eventsIn(mission.root, 'changes_set_aside'), []);
    assert.equal(readIn(mission.root, 'notes.txt'), String(saves));
    return mission;
  };

  it('reaches done with no question while the editor saves other files, forbidden ones too', async () => {
    const mission = await busyOwner({
      flags: ['--sandbox', 'off', '--forbid', 'locked', '--allow', 'a.txt', '--allow', 'b.txt'],
      async save(root, text) {
        for (const path of ['locked/a.txt', 'notes.txt']) {
          await asEditor(root, { type: 'report_save', path });
          writeFileSync(join(root, path), text);
        }
      },
    });
    assert.deepEqual(
      (await statusIn(mission.root)).slices.map(({ paths }) => paths),
      [['a.txt'], ['b.txt']],
    );
    assert.doesNotMatch(mission.requestsOf('acceptance').map(allText).join(), /notes\.txt/);
  });

  it('reaches done while another program saves a file that the scope allows', () =>
    busyOwner({ flags: [], save: (root, text) => writeFileSync(join(root, 'notes.txt'), text) }));

  it('never overwrites unsaved edits, and goes on once they are saved', async () => {
    const hold = heldCommand();
    const development = inTurn(shell(hold.command), shell('echo x > out.txt'), ...finish);
    const mission = await setUp({ files: { 'out.txt': 'old\n' }, plan: ONE_FILE, development });
    const run = mission.run('--yes');
    await hold.begun();
    await asEditor(mission.root, { type: 'report_unsaved', window: 'w', paths: ['out.txt'] });
    hold.release();
    await until(async () => (await eventsIn(mission.root, 'tool_called')).some(({ tool }) => tool === 'write'));
    assert.match(lastText(mission.requestsOf('development')[2]), /Read-only file system[^]*the owner is typing/);
    assert.equal(readIn(mission.root, 'out.txt'), 'old\n');
    await asEditor(mission.root, { type: 'report_unsaved', window: 'w', paths: [] });
    assertExit(await run, 0);
  });

  it('holds a path that the owner forbids in the middle of a mission', async () => {
    const hold = heldCommand();
    const development = inTurn(shell(hold.command), write('docs/a.md', 'x'), ...finish);
    const mission = await setUp({ plan: ONE_FILE, development });
    const run = mission.run('--yes');
    await hold.begun();
    assertExit(await mission.cli('forbid', 'docs/'), 0);
    hold.release();
    assertExit(await run, 0);
    const [, told, refused] = mission.requestsOf('development').map(lastText);
    assert.match(told, /These must not change from now on: docs\//);
    assert.match(refused, /docs\/a.md was not changed/);
  });
});
