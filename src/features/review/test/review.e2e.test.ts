import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { eventsIn, readIn, statusIn } from '../../../../test/support/cli';
import {
  allText,
  assertExit,
  call,
  handoff,
  inTurn,
  lastEvidence,
  lastText,
  ONE_FILE,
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
    const heredoc = shell('cat > a.txt <<EOF\none\ntwo\nthree\nEOF');
    const mission = await untilReview([
      heredoc,
      first[1],
      shell('sed -i s/two/2/ a.txt'),
      handoff('Used a digit.'),
      ...second,
    ]);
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
    assertExit(await mission.cli('resume', '--compact-tokens', '0'), 0);
    const example = /The approved example is S1 \(a\) as revised in S2, in a\.txt\./;
    assert.match(mission.page('NOTES.md'), new RegExp(`${example.source}[^]*Use digits[^]*\\+# by hand`));
    const [rebuilt, reviews] = [mission.requestsOf('development').at(-1), mission.requestsOf('acceptance')];
    for (const request of [mission.requestsOf('consolidate')[0], rebuilt, ...reviews]) {
      const told = request.messages.flatMap(({ role, text }) => (role === 'user' ? text : [])).join('\n');
      assert.deepEqual([told.match(/Use digits/g).length, told.match(/approved example/g).length], [1, 1]);
      assert.match(told, example);
    }
    assert.match(allText(rebuilt), /approved example[^]*\+one\n\+2\n\+three/);
    assert.doesNotMatch(allText(rebuilt), /Wrote a line by line|<<EOF|\+two/);
    for (const request of reviews) assert.match(allText(request), /goes against a correction[^\n]*give a finding/);
    const { parameters } = mission.requestsOf('inspection')[0].body.tools.at(-1).function;
    assert.match(JSON.stringify(parameters), /findings/);
    assert.doesNotMatch(JSON.stringify(parameters), /evidence|assertions/);
  });

  it('does not stop a mission of one feature, and shows a fix and its second review only what they need', async () => {
    const lock = Array.from({ length: 3000 }, (_, n) => `"package-${n}": "1.0.${n}"\n`).join('');
    const files = {
      'README.md': 'Docs.\n',
      'a.test.js': '// A test.\n',
      'package-lock.json': lock,
      'z.js': 'let bug;\n',
    };
    const finding = (request) => ({ kind: 'defect', path: 'z.js', text: 'A bug.', evidence: [lastEvidence(request)] });
    const mission = await setUp({
      plan: ONE_FILE,
      development: inTurn(
        { calls: Object.entries({ ...files, 'out.txt': 'ok\n' }).flatMap((file) => write(...file).calls) },
        handoff(),
        write('z.js', 'let fixed;\n'),
        handoff(),
      ),
      acceptance: inTurn(
        shell('grep bug z.js'),
        (request) => call('verdict', { findings: [finding(request)] }),
        call('verdict', {}),
      ),
    });
    assertExit(await mission.run(), 3);
    assertExit(await mission.cli('approve'), 0);
    assertExit(await mission.cli('resume'), 0);
    assert.deepEqual(mission.requestsOf('inspection'), []);
    const [first, , again] = mission.requestsOf('acceptance').map(allText);
    assert.deepEqual(first.match(/(?<=^### ).*/gm), ['z.js', 'a.test.js', 'README.md', 'out.txt']);
    assert.deepEqual(first.match(/.*package-.*/g), ['added package-lock.json (generated, so not in the diff)']);
    assert.match(
      again,
      /Changed since the last review.*\n### z\.js\n.*\n-let bug;\n\+let fixed;\n+## For context.*\n### z\.js/,
    );
    assert.deepEqual(again.match(/(?<=^### ).*/gm), ['z.js', 'z.js']);
    assert.match(
      briefOf(mission, 'fix-1'),
      /The work that this corrects\n- file: Write out\.txt\.\n {2}It changed: .*z\.js/,
    );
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
