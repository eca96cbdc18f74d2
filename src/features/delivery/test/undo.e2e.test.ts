import assert from 'node:assert/strict';
import { existsSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readIn, statusIn } from '../../../../test/support/cli';
import { assertExit, call, handoff, inTurn, setUp, shell, TWO_FILES, write } from '../../../../test/support/missions';
import { filesIn, gitStateOf, heldCommand } from '../../../../test/support/owner';
import { git, scratchRepository, writeFiles } from '../../../../test/support/scratch';

const LINES = '1\r\n2\r\n3\r\n4\r\n5\r\n6\r\n7\r\n8\r\n9';

/** With stashed, staged, unstaged and untracked work, a nested repository and a submodule. */
function busyRepository() {
  const root = scratchRepository({
    '.gitattributes': '* text=auto\n',
    'shared.txt': LINES,
    'gone.txt': 'gone\n',
    'staged.txt': 'old\n',
    'run.sh': '',
  });
  git(
    root,
    '-c',
    'protocol.file.allow=always',
    'submodule',
    'add',
    '-q',
    scratchRepository({ 'lib.txt': 'lib\n' }),
    'lib',
  );
  git(root, 'commit', '-qm', 'Add a submodule');
  writeFiles(root, { 'staged.txt': 'stashed\n' });
  git(root, 'stash', '-q');
  writeFiles(root, { 'staged.txt': 'staged\n', 'shared.txt': `0\r\n${LINES}` });
  git(root, 'add', 'staged.txt');
  writeFiles(root, { 'staged.txt': 'unstaged\n', 'draft.txt': 'draft\n', 'nested/n.txt': 'n\n' });
  git(join(root, 'nested'), 'init', '-q');
  return root;
}

const edit = (old, text) => call('edit', { path: 'shared.txt', old, new: text });
const second = [write('b.txt', 'b\n'), edit('9', 'nine'), handoff()];

async function finishedMission() {
  const root = busyRepository();
  const before = { files: filesIn(root), git: gitStateOf(root) };
  const development = inTurn(
    write('a.txt', 'a\n'),
    edit('2', 'two'),
    shell('rm gone.txt; chmod +x run.sh'),
    handoff(),
    ...second,
    ...second,
  );
  const mission = await setUp({ root, plan: TWO_FILES, development });
  assertExit(await mission.run('--yes'), 0);
  return { ...mission, before, after: filesIn(root) };
}

describe('undo, rewind and redo (scripted model)', () => {
  it("leaves the owner's HEAD, index, stash and uncommitted work as they were, to the byte", async () => {
    const { root, cli, before, after } = await finishedMission();
    assert.deepEqual(gitStateOf(root), before.git);
    const preview = await cli('rewind', 'S1');
    assertExit(preview, 3);
    assert.match(preview.stdout, /^-two\r\n\+2\r$/m);
    assert.deepEqual(filesIn(root), after);

    assertExit(await cli('rewind', 'S1', '--yes'), 0);
    assert.deepEqual({ files: filesIn(root), git: gitStateOf(root) }, before);
    const { status, features, assertions } = await statusIn(root);
    assert.deepEqual(
      [status, ...[...features, ...assertions].map((each) => each.status)],
      ['paused', 'pending', 'pending', 'pending', 'pending'],
    );

    assertExit(await cli('redo', '--yes'), 0);
    assert.deepEqual({ files: filesIn(root), git: gitStateOf(root) }, { files: after, git: before.git });
    assert.notEqual((await statusIn(root)).status, 'done');
    assertExit(await cli('resume'), 0);
    assert.equal((await statusIn(root)).slices.length, 2);
    assert.match((await cli('redo', '--yes')).stderr, /no undo to take back/);
  });

  it("undoes one slice, keeping later slices and the owner's later edits in the same file", async () => {
    const { root, cli } = await finishedMission();
    writeFiles(root, { 'shared.txt': readIn(root, 'shared.txt').replace('5', 'five') });
    assertExit(await cli('undo', 'a', '--yes'), 0);
    assert.equal(readIn(root, 'shared.txt'), `0\r\n${LINES.replace('5', 'five').replace('9', 'nine')}`);
    assert.deepEqual(
      ['a.txt', 'b.txt', 'gone.txt'].map((name) => existsSync(join(root, name))),
      [false, true, true],
    );
    assert.match((await cli('undo', 'S1', '--yes')).stderr, /S1 is undone/);
    assert.match((await cli('undo', 'S9', '--yes')).stderr, /There is no slice "S9"/);
  });

  it('changes nothing when an edit is in the way, unless forced, and then can give that edit back', async () => {
    const { root, cli } = await finishedMission();
    writeFiles(root, { 'b.txt': 'mine\n' });
    const edited = filesIn(root);
    assert.match((await cli('undo', '--dry-run')).stderr, /Other edits to b.txt are in the way/);
    assertExit(await cli('undo', '--yes'), 2);
    assert.deepEqual([filesIn(root), (await statusIn(root)).status], [edited, 'done']);
    assertExit(await cli('undo', '--yes', '--force'), 0);
    assert.equal(existsSync(join(root, 'b.txt')), false);
    assertExit(await cli('redo', '--yes'), 0);
    assert.deepEqual(filesIn(root), edited);
  });

  it('does an undone feature again when it is resumed', async () => {
    const { root, cli, after } = await finishedMission();
    assertExit(await cli('undo', '--yes'), 0);
    assertExit(await cli('resume'), 0);
    assert.deepEqual(filesIn(root), after);
    assert.deepEqual(
      (await statusIn(root)).slices.map(({ feature }) => feature),
      ['a', 'b', 'b'],
    );
  });

  it("leaves the owner's ignored files out of a slice that rewrites .gitignore, and names one that it wrote", async () => {
    const development = inTurn(
      shell('echo lib > .gitignore; touch a.txt'),
      write('lib/x.js', ''),
      handoff(),
      write('b.txt', ''),
      handoff(),
    );
    const mission = await setUp({ files: { '.gitignore': '.env\n' }, plan: TWO_FILES, development });
    writeFiles(mission.root, { '.env': 'KEY=1\n' });
    const result = await mission.run('--yes');
    assert.match(result.output, /files that git ignores.*lib\/x.js/);
    assert.deepEqual((await statusIn(mission.root)).slices[0].paths, ['.gitignore', 'a.txt']);
    assertExit(await mission.cli('rewind', 'S1', '--yes'), 0);
    assert.equal(readIn(mission.root, '.env'), 'KEY=1\n');
  });

  it('finishes an undo whose process died before the files were written', async () => {
    const { root, cli, store, before } = await finishedMission();
    const done = readIn(root, 'shared.txt');
    assertExit(await cli('rewind', 'S1', '--yes'), 0);
    const journal = readIn(store('journal.jsonl'));
    writeFileSync(
      store('journal.jsonl'),
      journal.slice(0, journal.indexOf('\n', journal.indexOf('"slices_undone"')) + 1),
    );
    writeFiles(root, { 'shared.txt': done, 'b.txt': 'b\n' });
    assertExit(await cli('pause'), 0);
    assert.deepEqual(filesIn(root), before.files);
  });

  it("shows and undoes a slice that a crash cut short, and leaves the owner's later files", async () => {
    const hold = heldCommand();
    const hook = `node -e "fs.mkdirSync('.git/hooks', { recursive: true }); fs.writeFileSync('.git/hooks/pre-commit', '')"`;
    const development = inTurn(shell(`echo a > a.txt; echo x > locked/a.log; ${hook}; ${hold.command}`));
    const mission = await setUp({
      files: { '.gitignore': '*.log\n', 'locked/a.log': 'old\n' },
      plan: TWO_FILES,
      development,
    });
    const run = mission.run('--yes', '--sandbox', 'off', '--forbid', 'locked');
    await hold.begun();
    run.child.kill('SIGKILL');
    await run;
    await sleep(1000);
    writeFiles(mission.root, { 'mine.txt': 'mine\n' });
    assertExit(await mission.cli('undo', '--dry-run'), 0);
    assert.match((await mission.cli('diff')).stdout, /^\+\+\+ b\/a.txt/m);
    assertExit(await mission.cli('undo', '--yes'), 0);
    const left = ['a.txt', '.git/hooks/pre-commit', 'mine.txt'].map((name) => existsSync(join(mission.root, name)));
    assert.deepEqual([left, (await statusIn(mission.root)).strays], [[false, false, true], ['locked/a.log']]);
  });

  it('keeps a comment through an undo and a redo', async () => {
    const { root, cli } = await finishedMission();
    for (const args of [
      ['comment', 'Tidy it.'],
      ['undo', '--yes'],
      ['redo', '--yes'],
    ])
      assertExit(await cli(...args), 0);
    assert.deepEqual((await statusIn(root)).features.at(-1), {
      id: 'revise-1',
      milestone: 'second',
      status: 'pending',
    });
  });

  it('names a file that is too large for the snapshots', async () => {
    const development = inTurn(write('a.txt', ''), handoff(), write('b.txt', ''), handoff());
    const mission = await setUp({ plan: TWO_FILES, development });
    writeFiles(mission.root, { 'video.bin': '', '.agent/config.yaml': 'snapshots: { megabytes: 16 }\n' });
    truncateSync(join(mission.root, 'video.bin'), 30 << 20);
    assertExit(await mission.run('--yes'), 0);
    assert.deepEqual(
      (await statusIn(mission.root)).skipped.map(({ path }) => path),
      ['video.bin'],
    );
    assert.match(mission.page('REPORT.md'), /beyond undo\n\n- `video.bin`/);
  });
});
