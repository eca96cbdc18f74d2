import assert from 'node:assert/strict';
import { cpSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventsIn, readIn, statusIn } from '../support/cli';
import { assertExit, handoff, inTurn, setUp, shell, TWO_FILES, write } from '../support/missions';
import { filesIn, heldCommand } from '../support/owner';
import { git, scratchFolder, until, writeFiles } from '../support/scratch';

const never = () => new Promise(() => {});
const FILES = { 'src/old.txt': 'old\n', 'notes.txt': 'notes\n', '.agent/config.yaml': '' };

function storedIn(store) {
  return readdirSync(store, { recursive: true }).filter((path) => statSync(join(store, path)).isFile());
}

/** Replaces the content of each chosen file of the snapshot store, by default with nothing. */
function damage(store, isChosen, contentFor = () => '') {
  for (const path of storedIn(store).filter(isChosen)) {
    const content = contentFor(statSync(join(store, path)).size);
    rmSync(join(store, path));
    if (content !== undefined) writeFileSync(join(store, path), content);
  }
}

/** Runs a mission that has the owner's uncommitted work under it, and kills its runner in the second slice. */
async function killedMission(secondSlice, isThere, flags = []) {
  const mission = await setUp({ files: FILES, plan: TWO_FILES });
  let early;
  const first = () => {
    early = new Set(storedIn(mission.store('snapshots.git')));
    return write('a.txt', 'a\n');
  };
  mission.scripts.development = inTurn(first, write('src/old.txt', 'new\n'), handoff(), ...secondSlice, never);
  writeFiles(mission.root, { 'notes.txt': 'uncommitted\n' });
  const running = mission.run('--yes', ...flags);
  await isThere(mission);
  running.child.kill('SIGKILL');
  await running;
  mission.scripts.development = inTurn(write('b.txt', 'b\n'), handoff());
  return { ...mission, snapshots: mission.store('snapshots.git'), isNew: (path) => !early.has(path) };
}

const asked = (count) => (mission) => until(() => mission.requestsOf('development').length === count);

describe('a snapshot store after a power cut (scripted model)', () => {
  it('is repaired from the files and the repository, whichever part of it was damaged', async () => {
    const { root, cli, snapshots, isNew } = await killedMission([], asked(4));
    const healthy = scratchFolder();
    cpSync(snapshots, healthy, { recursive: true });
    const cuts = [
      [(path) => /^(HEAD|config|info|index)/.test(path)],
      [(path) => path.startsWith('refs')],
      [(path) => path.startsWith('objects') && isNew(path), (size) => Buffer.alloc(size)],
      [(path) => path.startsWith('objects') && isNew(path), () => undefined],
    ];
    for (const [index, [isChosen, contentFor]] of cuts.entries()) {
      cpSync(healthy, snapshots, { recursive: true });
      damage(snapshots, isChosen, contentFor);
      assert.match((await cli('undo', 'S1', '--dry-run')).stdout, /^-new\n\+old$/m, String(isChosen));
      assert.deepEqual((await eventsIn(root, 'snapshots_repaired'))[index].lost, []);
      git(snapshots, '--git-dir=.', 'rev-list', '--objects', '--all');
    }

    damage(snapshots, () => true);
    const result = await cli('resume');
    assertExit(result, 0);
    assert.match(result.output, /Repaired the damaged snapshots$/m);
    assertExit(await cli('rewind', 'S1', '--yes'), 0);
    assert.deepEqual(Object.keys(filesIn(root)), ['notes.txt', 'src/old.txt']);
    assert.deepEqual([readIn(root, 'notes.txt'), readIn(root, 'src/old.txt')], ['uncommitted\n', 'old\n']);
  });

  it('says what is lost for good, and still holds the command that was cut off to the scope', async () => {
    const held = heldCommand();
    const cutOff = shell(`echo stray > stray.md; ${held.command}`);
    const flags = ['--allow', '**/*.txt', '--fence', 'flag'];
    const { root, cli, snapshots, isNew } = await killedMission([write('a.txt', 'again\n'), cutOff], held.begun, flags);
    damage(snapshots, isNew);
    const result = await cli('resume');
    assertExit(result, 3);
    assert.match(result.output, /The changes of S1, S2 can no longer be shown or undone/);
    assert.deepEqual((await statusIn(root)).strays, ['stray.md']);

    const files = filesIn(root);
    assert.match((await cli('rewind', 'S1', '--yes')).stderr, /A snapshot of S1 was lost/);
    assert.deepEqual(filesIn(root), files);
    assertExit(await cli('approve'), 0);
    assertExit(await cli('resume'), 0);
    assertExit(await cli('commit', 'result'), 0);
    assert.deepEqual(
      ['a.txt', 'b.txt', 'src/old.txt'].map((path) => git(root, 'show', `result:${path}`)),
      ['again\n', 'b\n', 'new\n'],
    );
  });

  it('is repaired for a diff too, and names a backup that it has lost', async () => {
    const mission = await setUp({
      files: { '.gitignore': '*.cfg\n' },
      plan: TWO_FILES,
      development: inTurn(
        shell('echo agent > local.cfg'),
        write('a.txt', 'a\n'),
        handoff(),
        write('b.txt', ''),
        handoff(),
      ),
    });
    writeFiles(mission.root, { 'local.cfg': 'mine\n' });
    const id = git(mission.root, 'hash-object', 'local.cfg').trim();
    assert.match((await mission.run('--yes')).output, /which is kept: B1 \(local.cfg\)/);
    damage(mission.store('snapshots.git'), (path) => path === 'HEAD' || path.endsWith(id.slice(2)));
    const { stdout, stderr } = await mission.cli('diff', 'S1');
    assert.match(stdout, /^\+a$/m);
    assert.match(stderr, /These backups are lost: B1 \(local.cfg\)/);
    assert.doesNotMatch((await mission.cli('status')).stdout, /which is kept/);
  });

  it('asks no model and passes no gate when the starting tree is lost', async () => {
    const { root, cli, model, snapshots } = await killedMission([], asked(4));
    damage(snapshots, () => true);
    writeFiles(root, { 'notes.txt': 'written since\n', 'b.txt': 'b\n' });
    const [files, requests] = [filesIn(root), model.requests.length];
    for (const [command, code] of [
      ['resume', 1],
      ['gate', 2],
    ]) {
      const result = await cli(command);
      assertExit(result, code);
      assert.match(result.output, /the tree that the mission started from is lost/);
    }
    assert.deepEqual([filesIn(root), model.requests.length], [files, requests]);
  });
});
