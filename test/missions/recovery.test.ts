import assert from 'node:assert/strict';
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { environmentFor, eventsIn, longhaul, readIn, statusIn } from '../support/cli';
import { assertExit, call, handoff, inTurn, LARGE_TEXT, ONE_FILE, setUp, TWO_FILES, write } from '../support/missions';
import { git, scratchFolder, until } from '../support/scratch';
import { plans } from '../support/till';

const never = () => new Promise(() => {});

describe('missions that start together (scripted model)', () => {
  it('get different ids, from any work tree and by import', async () => {
    const { root, model, run, cli, planFlags } = await setUp({ plan: ONE_FILE });
    const linked = join(scratchFolder(), 'linked');
    git(root, 'worktree', 'add', '-q', '--detach', linked);
    const results = await Promise.all([
      run('--worktree'),
      run('--worktree'),
      run(),
      longhaul(linked, ['run', 'Do the work.', ...planFlags], environmentFor(model)),
      cli('import', scratchFolder({ 'GOAL.md': 'Do the work.\n' })),
      cli('import', scratchFolder({ 'GOAL.md': 'Do the work.\n' })),
    ]);
    for (const result of results.slice(0, 4)) assertExit(result, 3);
    const ids = JSON.parse((await cli('list', '--json')).stdout).map(({ id }) => id);
    assert.equal(new Set(ids.map((id) => id.slice(0, 15))).size, 6, ids.join());
  });
});

describe('a damaged conversation file (scripted model)', () => {
  it('is kept, and each role goes on in a fresh conversation', async () => {
    const look = call('search', { pattern: 'ok' });
    const mission = await setUp();
    const { root, scripts, cli, store } = mission;
    const parts = {
      master: [plans({ check: 'grep -qx ok out.txt' }), () => ''],
      development: [
        inTurn(write('out.txt', `ok\n${LARGE_TEXT}`), handoff()),
        (text) => text.replace('"assistant"', '\0\0\0'),
      ],
      inspection: [scripts.inspection, (text) => text.replace(/^.*"role":"assistant".*\n/m, '')],
      acceptance: [scripts.acceptance, (text) => text.replace('"role":"user"', '"role":"nobody"')],
    };
    for (const role of Object.keys(parts)) scripts[role] = inTurn(look, never);
    const [plan] = parts.master;
    // With a second feature in the milestone, a large first slice gets an inspection.
    const features = ['one', 'two'].map((id, index) => ({
      id,
      milestone: 'm',
      description: id,
      fulfills: index ? [] : ['VAL-1'],
    }));
    parts.master[0] = (request) => {
      const reply = plan(request);
      return JSON.stringify(reply).includes('"features"') ? call('features', { features }) : reply;
    };

    const damaged = new Map();
    let running = mission.run('--yes');
    for (const [role, [script, damage]] of Object.entries(parts)) {
      await until(() => mission.requestsOf(role).length === 2, role);
      running.child.kill('SIGKILL');
      await running;
      const { id } = (await eventsIn(root, 'conversation_opened')).findLast(
        (each) => each.role === (role === 'inspection' ? 'acceptance' : role),
      );
      const path = store(`conversations/${id}.jsonl`);
      damaged.set(path, damage(readFileSync(path, 'utf8')));
      writeFileSync(path, damaged.get(path));
      scripts[role] = script;
      running = cli('resume');
    }
    const result = await running;
    assertExit(result, 0);
    assert.match(result.output, /Acceptance gets a fresh conversation: its file is damaged/);
    const closed = await eventsIn(root, 'conversation_closed');
    assert.equal(closed.filter(({ cause }) => cause === 'damaged').length, 4);
    assert.equal((await eventsIn(root, 'slice_inspected')).length, 1);
    for (const [path, text] of damaged) assert.equal(readFileSync(path, 'utf8'), text);
  });
});

describe('a repository that has moved (scripted model)', () => {
  it('keeps its mission in a worktree, which a copy of the repository does not take', async () => {
    const { root, model, run } = await setUp({
      plan: TWO_FILES,
      development: inTurn(
        write('a.txt', 'a\n'),
        handoff(),
        call('shell', { command: 'git status -s > b.txt' }),
        handoff(),
      ),
    });
    assertExit(await run('--worktree', '--yes', '--max-steps', '2'), 1);
    const { id, worktree } = await statusIn(root);
    const at = (folder, ...args) => longhaul(folder, args, environmentFor(model));

    const copy = join(scratchFolder(), 'copy');
    cpSync(root, copy, { recursive: true });
    assertExit(await at(copy, 'discard', '--yes'), 2);
    assert.ok(existsSync(join(worktree, 'a.txt')));

    const moved = join(scratchFolder(), 'moved');
    renameSync(root, moved);
    assertExit(await at(moved, 'resume', '--max-steps', '100'), 0);
    assert.ok(!existsSync(root));

    // Each of these is the first to meet a move.
    let folder = moved;
    const afterMove = async (...args) => {
      renameSync(folder, (folder += '+'));
      const result = await at(folder, ...args);
      assertExit(result, 0);
      return result.stdout;
    };
    assert.equal(JSON.parse(await afterMove('status', '--json')).worktree, worktree);
    assert.match(await afterMove('list'), /done.*in a worktree/);
    await afterMove('commit');
    assert.equal(git(folder, 'show', `longhaul/${id}:a.txt`), 'a\n');
    await afterMove('apply', '--yes');
    assert.match(readIn(folder, 'b.txt'), /a\.txt/);
    await afterMove('delete', id, '--yes');
    assert.ok(!existsSync(worktree));
    assert.deepEqual(readdirSync(join(moved, '..')), ['moved+++++']);
    renameSync(folder, root);
  });
});
