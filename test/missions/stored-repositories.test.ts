import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { eventsIn, readIn, statusIn } from '../support/cli';
import { allText, assertExit, call, handoff, inTurn, lastText, setUp, shell, write } from '../support/missions';
import { filesIn } from '../support/owner';
import { assertSameAsReleased, releasedRepository } from '../support/released';
import { requestFor, routerRig } from '../support/router';
import { git, writeFiles } from '../support/scratch';

const LINES = '1\n2\n3\n4\n5\n6\n7\n8\n9\n';
/** What the owner had in a file, and had not committed, when the mission began. */
const DRAFT = LINES.replace('1', 'uncommitted');

async function assertPrintsAsReleased({ cli }, printed) {
  for (const [command, expected] of Object.entries(printed))
    assertSameAsReleased(JSON.parse((await cli(...command.split(' '), '--json')).stdout), expected, command);
}

/** Unpacks the repository, and checks that today's commands print there what those of 0.1.0 did. */
async function open(name, options = {}) {
  const { root, env, printed } = releasedRepository(name);
  const mission = await setUp({ root, env, ...options });
  await assertPrintsAsReleased(mission, printed);
  return mission;
}

const contentsOf = (root) =>
  Object.fromEntries(Object.keys(filesIn(root)).map((path) => [path, readIn(root, path)] as const));

describe('a repository that 0.1.0 left (scripted model)', () => {
  it("waiting for the first slice's review: has it revised, finishes, and keeps the owner's line in its file", async () => {
    const development = inTurn(
      () => {
        writeFiles(root, { 'a.txt': 'by hand\none\ntwo\n' });
        return write('a.txt', 'one\n2\n');
      },
      call('edit', { path: 'a.txt', old: 'two', new: '2' }),
      handoff(),
      write('b.txt', 'b\n'),
      handoff(),
    );
    const { root, cli, requestsOf } = await open('waiting-for-review', { development });
    assert.match((await cli('diff')).stdout, /^\+one\n\+two$/m);
    assertExit(await cli('comment', 'Use digits.', '--at', 'a.txt:2'), 0);
    assertExit(await cli('resume', '--yes'), 0);
    assert.match(allText(requestsOf('development')[0]), /a.txt:2 \(two\): Use digits/);
    assert.deepEqual(contentsOf(root), { 'a.txt': 'by hand\none\n2\n', 'b.txt': 'b\n' });
    assertExit(await cli('rewind', 'S2', '--yes'), 0);
    assert.deepEqual(contentsOf(root), { 'a.txt': 'by hand\none\ntwo\n' });
  });

  describe('paused in a slice that has written, edited and removed files', () => {
    const BEFORE = { '.gitignore': '*.local\n', 'draft.txt': DRAFT, 'by-command.txt': 'old\n', 'removed.txt': 'old\n' };
    // 0.1.0 kept no version of an ignored file, so an undo leaves the one that it wrote.
    const UNDONE = { ...BEFORE, 'made.local': 'made\n' };

    it('finishes the slice in the same conversation, and undoes and redoes both halves of it', async () => {
      const development = inTurn(
        write('out.txt', 'ok\n'),
        shell('echo newer >> by-command.txt; echo late > late.txt'),
        handoff(),
      );
      const { root, cli, requestsOf } = await open('paused-in-slice', { development });
      assertExit(await cli('resume', '--max-steps', '100'), 0);
      assert.match(allText(requestsOf('development')[0]), /\[evidence E2\]/);
      assert.deepEqual(
        (await statusIn(root)).slices.map(({ paths }) => paths),
        [['by-command.txt', 'draft.txt', 'late.txt', 'out.txt', 'removed.txt']],
      );
      // It had a baseline but no rehearsal, so the place of its proofs was chosen when it first needed one.
      assert.deepEqual(
        (await eventsIn(root, 'proof_place_chosen')).map(({ place }) => place.kind),
        ['checkout'],
      );
      const finished = contentsOf(root);
      assertExit(await cli('undo', '--yes'), 0);
      assert.deepEqual(contentsOf(root), UNDONE);
      assertExit(await cli('redo', '--yes'), 0);
      assert.deepEqual(contentsOf(root), finished);
    });

    it('undoes the slice at once', async () => {
      const { root, env } = releasedRepository('paused-in-slice');
      const { cli } = await setUp({ root, env });
      assertExit(await cli('undo', '--yes'), 0);
      assert.deepEqual(contentsOf(root), UNDONE);
    });

    it("keeps a copy of the owner's edits to files that 0.1.0 changed in the slice", async () => {
      const { root, env } = releasedRepository('paused-in-slice');
      const { cli } = await setUp({ root, env, development: inTurn(write('out.txt', 'ok\n'), handoff()) });
      const edited = readIn(root, 'draft.txt').replace('4', 'later');
      writeFiles(root, { 'out.txt': 'by hand\n', 'draft.txt': edited });
      assertExit(await cli('resume', '--max-steps', '100'), 0);
      assertExit(await cli('undo', '--yes'), 0);
      assertExit(await cli('redo', '--yes'), 0);
      assertExit(await cli('restore', 'out.txt', '--yes'), 0);
      assert.deepEqual([readIn(root, 'out.txt'), readIn(root, 'draft.txt')], ['by hand\n', edited]);
    });
  });

  it("waiting on changes outside the scope: reverts them, keeps the owner's work, and finishes", async () => {
    const { root, cli } = await open('waiting-on-scope');
    assert.match((await cli('diff', '--strays')).stdout, /^ 9\n\+agent$/m);
    assertExit(await cli('revert', 'outside.txt', 'extra.txt'), 0);
    assertExit(await cli('resume'), 0);
    assert.deepEqual(contentsOf(root), { 'out.txt': 'ok\n', 'outside.txt': DRAFT });
  });

  it("waiting on changes outside the scope: can give back the owner's edit that a revert took along", async () => {
    const { root, env } = releasedRepository('waiting-on-scope');
    const { cli } = await setUp({ root, env });
    const edited = readIn(root, 'outside.txt').replace('4', 'later');
    writeFiles(root, { 'outside.txt': edited });
    assertExit(await cli('revert', 'outside.txt'), 0);
    assertExit(await cli('accept', 'P1'), 0);
    assert.equal(readIn(root, 'outside.txt'), edited);
  });

  it("done in a worktree: passes the gate again, and is applied beside the owner's later edit", async () => {
    const { root, cli } = await open('done-in-worktree');
    const { worktree } = await statusIn(root);
    assertExit(await cli('gate'), 0);
    writeFiles(root, { 'shared.txt': DRAFT });
    assertExit(await cli('apply', '--yes', '--remove'), 0);
    assert.deepEqual(contentsOf(root), { 'out.txt': 'ok\n', 'shared.txt': DRAFT.replace('9', 'nine') });
    assert.equal(existsSync(worktree), false);
  });

  it('done with pitfalls: holds the next mission to the promoted rule, and reuses no id', async () => {
    const { root, cli, run, requestsOf } = await open('done-with-pitfalls', {
      plan: {
        contract: '### VAL-1: It is there\nCheck: `grep -q rate src/tax.js`\n',
        features: [{ id: 'tax', milestone: 'm1', description: 'Write src/tax.js.', fulfills: ['VAL-1'] }],
      },
      development: inTurn(
        write('src/tax.js', 'rate * parseFloat(price);\n'),
        handoff(),
        write('src/tax.js', 'rate * toCents(price);\n'),
        handoff(),
      ),
    });
    assert.match((await cli('pitfalls', 'add', 'Round last.')).stdout, /PF4/);
    assertExit(await run('--yes'), 0);
    assert.match(lastText(requestsOf('development')[2]), /tax.js:1: .*PF1.*Never parse a price/);
    assert.equal((await eventsIn(root, 'handoff_refused')).length, 1);
    assert.equal(readIn(root, 'src/total.js'), 'sum += toCents(price);\n');
  });

  it('with a router: takes a waiting task and an unread request to their branches', async () => {
    const { root, env, printed } = releasedRepository('router');
    const rig = await routerRig({ root, env });
    try {
      await assertPrintsAsReleased(rig, printed);
      await rig.serve('--yes');
      assertExit(await rig.cli('inbox', 'approve task-1'), 0);
      for (const [task, part] of [
        ['task-1', 'a'],
        ['task-2', 'b'],
      ]) {
        const { text } = await rig.hears(new RegExp(`${task}.* is done`));
        assert.ok(text.includes(requestFor(part)), text);
        assert.equal(git(root, 'show', `${/on the branch (\S+),/.exec(text)[1]}:parts/${part}.txt`), 'ok\n');
      }
      assert.equal(rig.requestsOf('router').length, 1);
    } finally {
      await rig.close();
    }
  });
});
