import assert from 'node:assert/strict';
import { assertExit, handoff, inTurn, ONE_FILE_TO_REVIEW, setUp, write } from '../../../../test/support/missions';

const commandsIn = ({ output }) => [...output.matchAll(/[`"]longhaul ([^`"]+)/g)].map(([, line]) => line.trim());

describe('the commands that the CLI suggests (scripted model)', () => {
  it('reach the mission that they are about, also when a newer one waits', async () => {
    const { cli, run } = await setUp({
      plan: ONE_FILE_TO_REVIEW,
      development: inTurn(write('out.txt', 'ok\n'), handoff()),
    });
    const statusOf = async (...id) => JSON.parse((await cli('status', ...id, '--json')).stdout);
    assert.deepEqual(commandsIn(await run()), ['approve', 'reject', 'resume']);
    const { id } = await statusOf();
    assertExit(await run(), 3);

    assert.deepEqual(commandsIn(await cli('status', id)), [`approve ${id}`, `reject ${id}`]);
    assert.deepEqual(commandsIn(await cli('approve', id)), [`resume ${id}`]);
    const [diff, approve] = commandsIn(await cli('resume', id));
    assert.match((await cli(...diff.split(' '))).stdout, /^\+ok$/m);
    assertExit(await cli(...approve.split(' ')), 0);
    const [older, newest] = [await statusOf(id), await statusOf()];
    assert.deepEqual([older.question, newest.question.kind], [null, 'plan']);

    assert.equal((await cli('approve')).stderr, `Answering the newest mission, ${newest.id}.\n`);
  });
});
