import assert from 'node:assert/strict';
import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readIn, statusIn } from '../../../../test/support/cli';
import {
  allText,
  assertExit,
  call,
  handoff,
  inTurn,
  ONE_FILE,
  setUp,
  shell,
  TWO_FILES,
  write,
} from '../../../../test/support/missions';
import { filesIn, gitStateOf, heldCommand } from '../../../../test/support/owner';
import { git, scratchFolder, scratchRepository, writeFiles } from '../../../../test/support/scratch';

const LINES = '1\n2\n3\n4\n5\n6\n7\n8\n9\n';

function ownersRepository(files = {}) {
  const root = scratchRepository({ '.gitignore': '*.local\ndeps/\n', 'shared.txt': LINES, ...files });
  git(root, 'config', 'user.name', 'Owner');
  git(root, 'config', 'user.email', 'owner@example.invalid');
  writeFiles(root, {
    'shared.txt': LINES.replace('1', 'draft'),
    'new.txt': 'untracked\n',
    'a.local': 'a\n',
    'b.local': 'b\n',
  });
  return root;
}

const work = () => [
  write('a.txt', 'a\n'),
  handoff('Added a.'),
  write('b.txt', 'b\n'),
  call('edit', { path: 'shared.txt', old: '9', new: 'nine' }),
  handoff(),
];

describe('bringing the work home (scripted model)', () => {
  it("makes one commit for each feature on a branch, with the owner's identity and hooks", async () => {
    const root = ownersRepository();
    writeFiles(root, { '.git/hooks/commit-msg': '#!/bin/sh\nprintf "\\nHooked: yes\\n" >> "$1"\n' });
    chmodSync(join(root, '.git/hooks/commit-msg'), 0o755);
    const mission = await setUp({ root, plan: TWO_FILES, development: inTurn(...work()) });
    assertExit(await mission.run('--yes'), 0);
    const before = { files: filesIn(root), ...gitStateOf(root), refs: '' };
    assertExit(await mission.cli('commit', 'topic'), 0);
    assert.equal(
      git(root, 'log', '--reverse', '--format=%an|%s|%(trailers:key=Hooked,separator=)', '--name-only', 'main..topic'),
      'Owner|Added a.|Hooked: yes\n\na.txt\nOwner|Write b.txt|Hooked: yes\n\nb.txt\nshared.txt\n',
    );
    assert.equal(git(root, 'show', 'topic:shared.txt'), LINES.replace('9', 'nine'));
    assert.deepEqual({ files: filesIn(root), ...gitStateOf(root), refs: '' }, before);
    assertExit(await mission.cli('commit', 'topic'), 2);

    assert.doesNotMatch((await mission.cli('commit', 'whole')).output, /not proven/);
    assertExit(await mission.cli('undo', '--yes'), 0);
    assert.match((await mission.cli('commit', 'half')).output, /Made 1 commit[^]*these commits are not proven/);
  });

  it('lets git run hooks that the mission changed only after the owner has trusted them', async () => {
    const names = ['pre-commit', 'post-checkout', 'pre-push'];
    const [marks, remote] = [scratchFolder(), scratchFolder()];
    const root = ownersRepository(Object.fromEntries(names.map((name) => [`.githooks/${name}`, '#!/bin/sh\n'])));
    for (const name of names) chmodSync(join(root, '.githooks', name), 0o755);
    git(root, 'commit', '-qm', 'Make the hooks executable', '.githooks');
    git(root, 'config', 'core.hooksPath', '.githooks');
    git(remote, 'init', '-q', '--bare');
    git(root, 'remote', 'add', 'origin', remote);
    const edits = names.map((name) => write(`.githooks/${name}`, `#!/bin/sh\ntouch '${marks}/${name}'\n`));
    const mission = await setUp({
      root,
      plan: ONE_FILE,
      development: inTurn(...edits, write('out.txt', 'ok\n'), handoff()),
    });
    assertExit(await mission.run('--yes'), 0);
    assert.match((await mission.cli('commit')).stderr, /sandbox: \.githooks\/pre-commit\. .*"longhaul trust-hooks"/);
    assert.match((await mission.cli('push')).stderr, /sandbox: \.githooks\/pre-push\. /);
    assert.deepEqual([readdirSync(marks), git(root, 'branch', '--list', 'longhaul/*')], [[], '']);
    assert.match((await mission.cli('trust-hooks')).stdout, /pre-commit, .*post-checkout, .*pre-push/);
    for (const command of ['commit', 'switch', 'push']) assertExit(await mission.cli(command), 0);
    assert.deepEqual(readdirSync(marks).sort(), names.sort());
  });

  it("runs no hook of a worktree's at an apply, a switch or an undo", async () => {
    const [root, marks] = [ownersRepository(), scratchFolder()];
    git(root, 'config', 'core.hooksPath', '.githooks');
    const add = (name) => [
      write(`.githooks/${name}`, `#!/bin/sh\ntouch '${marks}/${name}'\n`),
      shell('chmod +x .githooks/*'),
    ];
    const development = inTurn(...add('post-checkout'), write('out.txt', 'ok\n'), handoff());
    const mission = await setUp({ root, plan: ONE_FILE, development });
    assertExit(await mission.run('--yes', '--worktree'), 0);
    assertExit(await mission.cli('commit'), 0);
    assertExit(await mission.cli('apply', '--yes'), 0);
    assert.match((await mission.cli('switch')).stderr, /sandbox: \.githooks\/post-checkout\. /);
    assertExit(await mission.cli('undo', '--yes'), 0);
    assert.deepEqual(readdirSync(marks), []);
  });

  it("pushes the owner's unpushed commits only after naming them", async () => {
    const [root, remote] = [ownersRepository(), scratchFolder()];
    git(remote, 'init', '-q', '--bare');
    git(root, 'remote', 'add', 'origin', remote);
    git(root, 'push', '-q', 'origin', 'main');
    git(root, 'commit', '-q', '--allow-empty', '-m', 'A private draft');
    const mission = await setUp({ root, plan: ONE_FILE, development: inTurn(write('out.txt', 'ok\n'), handoff()) });
    assertExit(await mission.run('--yes'), 0);
    assert.match((await mission.cli('push')).stderr, /Nothing was pushed[^]*that origin lacks.*: A private draft$/m);
    assert.equal(git(remote, 'branch', '--list', 'longhaul/*'), '');
    assertExit(await mission.cli('push'), 0);
    assert.match(git(remote, 'branch', '--list', 'longhaul/*'), /longhaul/);
  });

  it("switches to the branch with a formatting hook's changes, except in a file that the owner has edited", async () => {
    const root = ownersRepository();
    const format = 'for f in a.txt b.txt; do if grep -qsx "[ab]" $f; then echo tidy > $f; git add $f; fi; done';
    writeFiles(root, { '.git/hooks/pre-commit': `#!/bin/sh\n${format}\n` });
    chmodSync(join(root, '.git/hooks/pre-commit'), 0o755);
    const mission = await setUp({ root, plan: TWO_FILES, development: inTurn(...work()) });
    assertExit(await mission.run('--yes'), 0);
    assertExit(await mission.cli('commit', 'topic'), 0);
    writeFiles(root, { 'a.txt': 'mine\n' });
    assert.match((await mission.cli('switch')).stdout, /as they were: a.txt, shared.txt, new.txt\./);
    assert.deepEqual([readIn(root, 'a.txt'), readIn(root, 'b.txt')], ['mine\n', 'tidy\n']);
  });

  it("commits the owner's own corrections too, so that the branch is what was proven", async () => {
    const root = ownersRepository();
    const mission = await setUp({ root, plan: TWO_FILES, development: inTurn(...work()) });
    assertExit(await mission.run(), 3);
    assertExit(await mission.cli('approve'), 0);
    assertExit(await mission.cli('resume'), 3);
    writeFiles(root, { 'a.txt': 'corrected\n' });
    assertExit(await mission.cli('resume', '--yes'), 0);
    assertExit(await mission.cli('commit', 'topic'), 0);
    assert.equal(git(root, 'show', 'topic:a.txt'), 'corrected\n');
  });

  it('works in a worktree from uncommitted work, and applies the result beside later edits', async () => {
    const root = ownersRepository({
      '.agent/services.yaml': 'commands:\n  install: mkdir deps && touch deps/installed\n',
      '.agent/config.yaml': 'worktree:\n  copy: [a.local]\n',
    });
    const before = { files: filesIn(root), git: gitStateOf(root) };
    const development = inTurn(shell('cat new.txt shared.txt; ls *.local deps'), write('new.local', 'made'), ...work());
    const mission = await setUp({ root, plan: TWO_FILES, development });
    const result = await mission.run('--yes', '--worktree');
    assertExit(result, 0);
    assert.match(result.stdout, /longhaul apply/);
    assert.match(allText(mission.requestsOf('development')[1]), /untracked\ndraft\n[^]*9\na.local\n\ndeps:\ninstalled/);
    assert.deepEqual({ files: filesIn(root), git: gitStateOf(root) }, before);

    writeFiles(root, { 'b.txt': 'mine\n', 'shared.txt': LINES.replace('1', 'later') });
    assert.match((await mission.cli('apply', '--yes')).stderr, /Nothing was changed, because other edits to b.txt/);
    assert.equal(existsSync(join(root, 'a.txt')), false);
    writeFiles(root, { 'b.txt': 'b\n' });
    const { worktree } = await statusIn(root);
    assert.match((await mission.cli('list')).stdout, /in a worktree/);
    assertExit(await mission.cli('apply', '--yes', '--remove'), 0);
    assert.doesNotMatch((await mission.cli('list')).stdout, /in a worktree/);
    assert.deepEqual(
      [readIn(root, 'a.txt'), readIn(root, 'shared.txt')],
      ['a\n', LINES.replace('1', 'later').replace('9', 'nine')],
    );
    assert.deepEqual([existsSync(worktree), readIn(root, 'new.local')], [false, 'made']);
    assert.deepEqual(gitStateOf(root), before.git);
    assertExit(await mission.cli('commit', 'topic'), 0);
    assert.match((await mission.cli('undo', '--yes')).stderr, /worktree .* is gone/);
  });

  it('does not apply a file over an ignored one of the same name', async () => {
    const root = ownersRepository();
    const development = inTurn(write('.gitignore', 'deps/\nb.local\n'), write('a.local', 'made\n'), ...work());
    const mission = await setUp({ root, plan: TWO_FILES, development });
    assertExit(await mission.run('--yes', '--worktree'), 0);
    assert.match((await mission.cli('apply', '--yes')).stderr, /Nothing was changed, because other edits to a.local/);
    assert.equal(readIn(root, 'a.local'), 'a\n');
    writeFiles(root, { 'a.local': 'made\n' });
    assertExit(await mission.cli('apply', '--yes'), 0);
    assert.equal(readIn(root, 'a.txt'), 'a\n');
  });

  it('keeps an ignored file that a forced undo writes over, and gives it back with the redo', async () => {
    const root = ownersRepository();
    writeFiles(root, { 'old.txt': 'old\n' });
    const development = inTurn(shell('rm old.txt'), write('out.txt', 'ok\n'), handoff());
    const mission = await setUp({ root, plan: ONE_FILE, development });
    assertExit(await mission.run('--yes'), 0);
    writeFiles(root, { '.git/info/exclude': 'old.txt\n', 'old.txt': 'mine\n' });
    assert.match((await mission.cli('undo', '--yes')).stderr, /Nothing was changed, because other edits to old.txt/);
    assertExit(await mission.cli('undo', '--yes', '--force'), 0);
    assert.equal(readIn(root, 'old.txt'), 'old\n');
    assertExit(await mission.cli('redo', '--yes'), 0);
    assert.equal(readIn(root, 'old.txt'), 'mine\n');
  });

  it("removes no worktree that holds the owner's ignored file or commit", async () => {
    const root = ownersRepository();
    const mission = await setUp({ root, plan: TWO_FILES, development: inTurn(...work()) });
    assertExit(await mission.run('--yes', '--worktree'), 0);
    const { worktree } = await statusIn(root);
    const remove = async () => (await mission.cli('apply', '--yes', '--remove')).stdout;
    writeFiles(worktree, { 'keys.local': 'mine\n', 'deps/installed': '' });
    assert.match(await remove(), /The worktree stays .* ignored files .*keys\.local/);
    assert.equal(readIn(root, 'a.txt'), 'a\n');
    writeFiles(root, { 'keys.local': 'mine\n' });
    git(worktree, 'commit', '-am', 'A try of my own');
    assert.match(await remove(), /The worktree stays .* 1 commit on no branch/);
    git(worktree, 'branch', 'mine');
    assert.match(await remove(), /removed the worktree/);
    assert.equal(existsSync(worktree), false);
  });

  it('runs a second mission in a worktree while the first has the folder, and holds the fence there', async () => {
    const hold = heldCommand();
    const root = ownersRepository({ 'locked/a.txt': 'a\n' });
    const first = await setUp({
      root,
      plan: ONE_FILE,
      development: inTurn(shell(hold.command), write('out.txt', 'ok\n'), handoff()),
    });
    const running = first.run('--yes', '--sandbox', 'off');
    await hold.begun();
    const second = await setUp({
      root,
      plan: TWO_FILES,
      development: inTurn(shell('echo x > locked/a.txt'), ...work()),
    });
    assert.match((await second.run('--yes')).stderr, /already running.*--worktree/);
    assertExit(await second.run('--yes', '--worktree', '--forbid', 'locked'), 0);
    assert.equal(readIn((await statusIn(root)).worktree, 'locked/a.txt'), 'a\n');
    hold.release();
    assertExit(await running, 0);
    const missions = JSON.parse((await first.cli('list', '--json')).stdout);
    assert.deepEqual(
      missions.map(({ status, violations }) => [status, violations]),
      [
        ['done', []],
        ['done', []],
      ],
    );
  });
});
