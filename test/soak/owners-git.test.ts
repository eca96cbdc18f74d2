import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { eventsIn, readIn, statusIn } from '../support/cli';
import { assertExit, call, handoff, inTurn, setUp, shell, write } from '../support/missions';
import { heldCommand } from '../support/owner';
import { git, scratchFolder, scratchRepository, until, writeFiles } from '../support/scratch';
import { assertDoneRightly, assertPaused, twoFiles } from './hardship/work';

const TEST = "test('one', () => {\n  assert.equal(one(), 1);\n});\n";

/** Its branch `other` changes, adds and deletes forbidden files, and drops a test. */
function repositoryWithBranch() {
  const root = scratchRepository({
    'legacy/kept.txt': 'old\n',
    'legacy/gone.txt': 'old\n',
    'one.test.js': TEST,
    '.agent/services.yaml': 'commands: { test: test -f legacy/kept.txt }\n',
  });
  git(root, 'switch', '-qc', 'other');
  git(root, 'rm', '-q', 'legacy/gone.txt', 'one.test.js');
  writeFiles(root, { 'legacy/kept.txt': 'new\n', 'legacy/added.txt': 'new\n' });
  git(root, 'add', '-A');
  git(root, 'commit', '-qm', 'Other work');
  git(root, 'switch', '-q', 'main');
  return root;
}

function rebase(root) {
  git(root, 'add', 'a.txt');
  git(root, 'commit', '-qm', 'The first slice');
  git(root, 'rebase', '-q', 'other');
}

const trackedChanges = (root) => git(root, 'status', '--porcelain', '-uno');
// Git gives up when a page is replaced under its hands.
const clean = (root) => until(() => spawnSync('git', ['clean', '-fdxq'], { cwd: root }).status === 0);

describe("the owner's git in mid-mission (scripted model)", () => {
  it('a rebase between two commands lets the mission go on', async () => {
    const mission = await twoFiles({
      root: repositoryWithBranch(),
      midway: [shell('true'), ({ root }) => rebase(root), shell('true')],
    });
    await assertDoneRightly(mission, await mission.run('--yes', '--forbid', 'legacy'));
    assert.equal(trackedChanges(mission.root), '');
  });

  it("a rebase under a command is not undone or taken for the mission's work, and hides nothing of the command's", async () => {
    const held = heldCommand();
    const mission = await twoFiles({
      root: repositoryWithBranch(),
      midway: [shell(`${held.command}; echo mine > new.sql`)],
    });
    const running = mission.run('--yes', '--forbid', 'legacy', '--forbid', '*.sql', '--sandbox', 'required');
    await held.begun();
    rebase(mission.root);
    held.release();
    const result = await running;
    assert.equal(trackedChanges(mission.root), '');
    assertExit(result, 0);
    const { violations, slices } = await statusIn(mission.root);
    assert.deepEqual(
      violations.map(({ path, outcome }) => [path, outcome]),
      [['new.sql', 'undone']],
    );
    assert.deepEqual(slices.at(-1).paths, ['b.txt']);
  });

  it('a rebase under a command with no sandbox stays, and its forbidden paths are put to the owner', async () => {
    const held = heldCommand();
    const mission = await twoFiles({ root: repositoryWithBranch(), midway: [shell(held.command)] });
    const running = mission.run('--yes', '--forbid', 'legacy', '--sandbox', 'off');
    await held.begun();
    rebase(mission.root);
    held.release();
    const result = await running;
    assert.equal(trackedChanges(mission.root), '');
    assertExit(result, 3);
    assert.deepEqual((await statusIn(mission.root)).strays, ['legacy/added.txt', 'legacy/gone.txt', 'legacy/kept.txt']);
  });

  for (const moment of ['between two steps', 'under a command']) {
    it(`a switch to another branch ${moment} pauses the mission before it writes there`, async () => {
      const held = heldCommand();
      const leave = (root) => void git(root, 'switch', '-q', 'other');
      const midway = [moment === 'under a command' ? shell(held.command) : ({ root }) => leave(root)];
      const mission = await twoFiles({ root: repositoryWithBranch(), midway });
      const running = mission.run('--yes', '--forbid', 'legacy', '--sandbox', 'required');
      if (moment === 'under a command') {
        await held.begun();
        leave(mission.root);
        held.release();
      }
      const result = await running;
      assert.equal(trackedChanges(mission.root), '');
      await assertPaused(mission, result, /from the branch main to the branch other/);
      assert.equal(existsSync(join(mission.root, 'b.txt')), false);
      git(mission.root, 'switch', '-q', 'main');
      await assertDoneRightly(mission, await mission.cli('resume'));
    });
  }

  it('a new branch and a commit on it stop nothing', async () => {
    const branch = ({ root }) => {
      git(root, 'switch', '-qc', 'feature');
      git(root, 'add', 'a.txt');
      git(root, 'commit', '-qm', 'The first slice');
    };
    const mission = await twoFiles({ midway: [branch, shell('true')] });
    await assertDoneRightly(mission, await mission.run('--yes'));
  });

  it('a merge under the gate does not reach its checks, and is named as not proven', async () => {
    const [held, counter] = [heldCommand(), join(scratchFolder(), 'runs')];
    // Only the old tree passes the first check. The second holds the gate, once the mission has been resumed for it.
    const contract =
      '### VAL-1: Old\nCheck: `grep -qx old legacy/kept.txt`\n\n' +
      `### VAL-2: Slow\nCheck: \`if test -e ${counter}; then ${held.command}; fi\`\n`;
    const features = [{ id: 'file', milestone: 'm1', description: 'Write out.txt.', fulfills: ['VAL-1', 'VAL-2'] }];
    const root = repositoryWithBranch();
    const development = inTurn(write('out.txt', 'ok\n'), handoff());
    const mission = await setUp({ root, plan: { contract, features }, development });
    assertExit(await mission.run('--yes', '--sandbox', 'required'), 0);
    writeFiles('/', { [counter]: '' });
    const gate = mission.cli('gate');
    await held.begun();
    git(root, 'merge', '-q', 'other');
    held.release();
    const result = await gate;
    assertExit(result, 0);
    assert.match(result.output, /changed while it ran.*legacy\/kept\.txt/);
    assertExit(await mission.cli('gate'), 1);
  });

  it('git clean -fdx takes a finished file: the gate is not passed without it, and its slice still has it', async () => {
    let isCleaned = false;
    const mission = await twoFiles({ midway: [call('note', { kind: 'fact', text: 'Totals are in cents.' })] });
    const honest = mission.scripts.development;
    mission.scripts.development = async (request) => {
      if (!isCleaned && !existsSync(join(mission.root, 'b.txt'))) return honest(request);
      if (!isCleaned) isCleaned = await clean(mission.root);
      return existsSync(join(mission.root, 'b.txt')) ? handoff() : write('b.txt', 'b\n');
    };
    const result = await mission.run('--yes', '--max-fix-rounds', '1');
    assertExit(result, 1);
    assert.match((await statusIn(mission.root)).reason, /VAL-A/);
    execFileSync('git', ['apply'], { cwd: mission.root, input: (await mission.cli('diff', 'S1')).stdout });
    assertExit(await mission.cli('resume'), 0);
    assert.equal(readIn(mission.root, 'a.txt'), 'a\n');
    assert.match(mission.page('NOTES.md'), /Totals are in cents/);
    assert.equal((await eventsIn(mission.root, 'slice_started')).filter(({ feature }) => feature === 'a').length, 1);
  });
});
