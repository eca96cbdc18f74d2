import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { eventsIn, readIn, statusIn } from '../../../../test/support/cli';
import {
  allText,
  assertExit,
  handoff,
  inTurn,
  lastText,
  setUp,
  shell,
  TWO_FILES,
  write,
} from '../../../../test/support/missions';
import { heldCommand } from '../../../../test/support/owner';
import { writeFiles } from '../../../../test/support/scratch';

const first = [write('a.txt', 'one\ntwo\nthree\n'), handoff('Wrote a line by line.')];
const second = [write('b.txt', 'b\n'), handoff()];

async function untilReview(development, plan = TWO_FILES) {
  const mission = await setUp({ plan, development: inTurn(...development) });
  assertExit(await mission.run(), 3);
  assertExit(await mission.cli('approve'), 0);
  assertExit(await mission.cli('resume'), 3);
  return mission;
}

const briefOf = (mission, feature) =>
  mission
    .requestsOf('development')
    .map(lastText)
    .findLast((text) => text.includes(`# Assignment: ${feature}\n`));

describe('calibration (scripted model)', () => {
  it('waits after the first slice of real behaviour, and not after scaffolding', async () => {
    const scaffold = { id: 'scaffold', milestone: 'first', description: 'Set up.', fulfills: [] };
    const plan = { ...TWO_FILES, features: [scaffold, ...TWO_FILES.features] };
    const mission = await untilReview([write('Makefile', ''), handoff(), ...first, ...second], plan);
    const { status, question } = await statusIn(mission.root);
    assert.deepEqual([status, question.kind, question.slice], ['waiting', 'review', 'S2']);
    const { stdout } = await mission.cli('diff');
    assert.match(stdout, /^\+\+\+ b\/a.txt\n.*\n\+one$/m);
    assert.doesNotMatch(stdout, /Makefile/);
    assertExit(await mission.cli('approve'), 0);
    assertExit(await mission.cli('resume'), 0);
    assert.equal((await eventsIn(mission.root, 'review_requested')).length, 1);
  });

  it("sends comments with file and line, shows what changed since, and makes a pattern of the owner's corrections", async () => {
    const mission = await untilReview([...first, shell('sed -i s/two/2/ a.txt'), handoff('Used a digit.'), ...second]);
    writeFiles(mission.root, { 'a.txt': 'one\ntwo\nthree\n# by hand\n' });
    assert.match((await mission.cli('comment', 'x', '--at', 'a.txt:99')).stderr, /a.txt has no line 99/);
    assert.match((await mission.cli('comment', 'x', '--at', 'a.txt')).stderr, /--at takes a file and a line/);
    assertExit(await mission.cli('comment', 'Use digits.', '--at', 'a.txt:2'), 0);
    assertExit(await mission.cli('resume'), 3);
    assert.match(briefOf(mission, 'revise-1'), /- a.txt:2 \(two\): Use digits\.[^]*\+# by hand[^]*VAL-A/);

    const changed = (await mission.cli('diff')).stdout.split('\n').filter((line) => /^[-+][^-+]/.test(line));
    assert.deepEqual(changed, ['-two', '+2']);
    assert.match((await mission.cli('diff', '--whole')).stdout, /^\+one\n\+2\n/m);
    assertExit(await mission.cli('approve'), 0);
    assertExit(await mission.cli('resume'), 0);
    for (const text of [briefOf(mission, 'b'), mission.page('NOTES.md')]) {
      assert.match(text, /[Pp]attern[^]*Wrote a line by line[^]*Use digits[^]*\+# by hand/);
    }
    assert.match(allText(mission.requestsOf('acceptance')[0]), /Use digits/);
  });

  it('rewinds a rejected slice, has it done again with the reason, and asks again', async () => {
    const mission = await untilReview([write('junk.txt', ''), ...first, ...first, ...second]);
    assertExit(await mission.cli('reject', '--undo', 'No junk.'), 0);
    assert.deepEqual(
      ['a.txt', 'junk.txt'].map((name) => existsSync(join(mission.root, name))),
      [false, false],
    );
    assertExit(await mission.cli('resume'), 3);
    assert.match(briefOf(mission, 'a'), /S1 \(a\) is rejected: No junk\./);
    assert.equal((await statusIn(mission.root)).question.slice, 'S2');
  });

  it('goes on provisionally, and rewinds all later work when the slice is rejected in mid-command', async () => {
    const hold = heldCommand();
    const development = inTurn(...first, write('half.txt', ''), shell(hold.command), ...first, ...second);
    const mission = await setUp({ plan: TWO_FILES, development });
    assertExit(await mission.run(), 3);
    assertExit(await mission.cli('approve', '--provisional'), 0);
    const run = mission.cli('resume');
    await hold.begun();
    const { status, question } = await statusIn(mission.root);
    assert.deepEqual([status, question.slice], ['running', 'S1']);
    assertExit(await mission.cli('reject', '--undo', 'Start over.'), 0);
    assertExit(await run, 0);
    assert.equal(existsSync(join(mission.root, 'half.txt')), false);
    assert.deepEqual(
      (await statusIn(mission.root)).slices.map(({ feature, undone }) => [feature, undone]),
      [
        ['a', true],
        ['b', true],
        ['a', false],
        ['b', false],
      ],
    );
    assert.match(mission.page('REPORT.md'), /has not reviewed the first slice/);
    assertExit(await mission.cli('approve'), 0);
    assert.doesNotMatch(mission.page('REPORT.md'), /has not reviewed/);
    assert.equal((await statusIn(mission.root)).status, 'done');
  });

  it('takes a comment on an earlier slice without stopping, and another after the mission is done', async () => {
    const hold = heldCommand();
    const development = inTurn(
      ...first,
      shell(hold.command),
      ...second,
      shell('echo 4 >> a.txt'),
      handoff(),
      shell('rm b.txt'),
      handoff(),
      ...second,
    );
    const mission = await setUp({ plan: TWO_FILES, development });
    const run = mission.run('--yes');
    await hold.begun();
    assertExit(await mission.cli('comment', 'Add a fourth.', '--slice', 'a'), 0);
    hold.release();
    assertExit(await run, 0);
    assert.deepEqual(await eventsIn(mission.root, 'command_interrupted'), []);
    assert.equal(readIn(mission.root, 'a.txt'), 'one\ntwo\nthree\n4\n');

    assertExit(await mission.cli('comment', 'Tidy b.', '--slice', 's2'), 0);
    assert.notEqual((await statusIn(mission.root)).status, 'done');
    assertExit(await mission.cli('resume'), 0);
    // A revision is held to the checks of what it revises.
    assert.equal((await eventsIn(mission.root, 'handoff_refused')).length, 1);
  });
});
