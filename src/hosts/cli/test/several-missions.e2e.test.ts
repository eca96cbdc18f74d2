import assert from 'node:assert/strict';
import {
  appendFileSync,
  existsSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { readIn, statusIn } from '../../../../test/support/cli';
import { assertExit, handoff, inTurn, ONE_FILE, setUp, write } from '../../../../test/support/missions';
import { git, scratchFolder, until, writeFiles } from '../../../../test/support/scratch';

async function jsonOf(mission, code, ...args) {
  const result = await mission.cli(...args, '--json');
  assertExit(result, code);
  return JSON.parse(result.stdout);
}

async function assertRefused(attempt, pattern) {
  const result = await attempt;
  assertExit(result, 2);
  assert.match(result.stderr, pattern);
}

describe('several missions (scripted model)', () => {
  it('are archived, brought back and deleted, but not while they run', async () => {
    const mission = await setUp({ plan: ONE_FILE });
    const { root, cli } = mission;
    assertExit(await mission.run(), 3);
    const first = (await statusIn(root)).id;
    assertExit(await mission.run(), 3);
    const second = (await statusIn(root)).id;

    await jsonOf(mission, 0, 'archive', second);
    assert.equal((await statusIn(root)).id, first);
    assert.match((await cli('list')).stdout, new RegExp(`^${first} +waiting .* 0 tokens +Do the work.*\n1 archived`));
    const all = await jsonOf(mission, 0, 'list', '--all');
    assert.deepEqual(
      all.map(({ archived }) => archived),
      [false, true],
    );

    assertExit(await cli('resume', second, '--detach'), 0);
    assert.equal((await statusIn(root)).id, second, 'Resuming brings it back.');
    await Promise.all([
      assertRefused(cli('archive', second), /is running/),
      assertRefused(cli('delete', second, '--yes'), /is running.*longhaul stop/),
      assertRefused(cli('delete', '', '--yes'), /id is empty/),
    ]);
    assertExit(await cli('stop'), 0);
    await until(async () => (await statusIn(root)).runnerPid === null);

    const [folder, store] = [dirname(mission.path('GOAL.md')), dirname(mission.store('lock'))];
    writeFiles(folder, { 'ideas/mine.md': 'Mine.' });
    const asked = await cli('delete', second);
    assertExit(asked, 3);
    assert.match(asked.stdout, /What goes\n +its journal[^]*What stays\n +your own files .*ideas\/mine\.md/);
    assert.ok(existsSync(join(store, 'journal.jsonl')));
    assert.equal((await jsonOf(mission, 0, 'delete', second, '--yes')).deleted, true);
    assert.deepEqual([existsSync(store), readdirSync(folder)], [false, ['ideas']]);

    appendFileSync(mission.store('journal.jsonl'), 'not JSON\n{}\n');
    const outside = scratchFolder({ 'GOAL.md': 'Not ours.' });
    const linked = dirname(mission.path('GOAL.md'));
    rmSync(linked, { recursive: true });
    symlinkSync(outside, linked);
    assert.match((await jsonOf(mission, 0, 'delete', first, '--yes')).stays.join(), /through a link/);
    assert.deepEqual(readdirSync(outside), ['GOAL.md']);
    assert.deepEqual(readdirSync(dirname(store)), []);
  });

  it('are listed as they are now, whatever an earlier list has cached', async () => {
    const mission = await setUp({ plan: ONE_FILE });
    const list = async () => (await jsonOf(mission, 0, 'list'))[0];
    assertExit(await mission.run(), 3);
    const waiting = await list();
    const cache = mission.store('summary.json');
    const { ctimeMs } = statSync(cache);
    assert.deepEqual([await list(), statSync(cache).ctimeMs], [waiting, ctimeMs]);
    truncateSync(cache, 100);
    assert.deepEqual(await list(), waiting);

    assertExit(await mission.cli('stop'), 0);
    assert.deepEqual([waiting.status, (await list()).status], ['waiting', 'stopped']);
    const journal = mission.store('journal.jsonl');
    writeFileSync(journal, readIn(journal).replace('"seq":2,', '"seq":7,'));
    assert.match((await list()).error, /event 7 stands where event 2 belongs/);
  });

  it('keep unmerged work when they are deleted, unless the owner discards it', async () => {
    const development = inTurn(write('out.txt', 'ok\n'), handoff());
    const mission = await setUp({ files: { '.gitignore': '.env\n' }, plan: ONE_FILE, development });
    const { root, cli } = mission;
    assertExit(await mission.run('--yes', '--worktree'), 0);
    const { id, worktree } = await statusIn(root);
    const plan = (...flags) => jsonOf(mission, 0, 'delete', id, '--dry-run', ...flags);
    assert.match((await plan()).stays[0], /its worktree .* 1 file .*out\.txt/);
    assert.match((await plan('--discard-work')).goes.at(-1), /its worktree .*out\.txt/);

    writeFiles(root, { 'out.txt': 'ok\n' });
    assert.equal((await plan()).unmerged, undefined);
    writeFiles(worktree, { '.env': 'MINE=1\n' });
    git(worktree, 'commit', '-q', '--allow-empty', '-m', 'Mine');
    assertExit(await cli('commit', 'kept'), 0);
    const { unmerged, stays } = await jsonOf(mission, 0, 'delete', id, '--yes');
    assert.match(unmerged, /\(\.env\) and 1 commit on no branch/);
    assert.ok(stays.includes('the branch kept'));
    assert.deepEqual([readIn(worktree, '.env'), git(root, 'show', 'kept:out.txt')], ['MINE=1\n', 'ok\n']);
    assert.deepEqual(await jsonOf(mission, 0, 'list', '--all'), []);

    rmSync(join(root, 'out.txt'));
    mission.scripts.development = inTurn(write('out.txt', 'ok\n'), handoff());
    assertExit(await mission.run('--yes', '--worktree'), 0);
    const lost = await statusIn(root);
    rmSync(lost.worktree, { recursive: true });
    await assertRefused(cli('delete', lost.id, '--yes'), /only copy of 1 slice.*longhaul commit/);
    await jsonOf(mission, 0, 'delete', lost.id, '--yes', '--discard-work');
    assert.equal(git(root, 'worktree', 'list').trim().split('\n').length, 2);
  });
});
