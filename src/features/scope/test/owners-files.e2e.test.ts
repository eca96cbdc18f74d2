import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import {
  appendFileSync,
  chmodSync,
  existsSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { readIn, statusIn } from '../../../../test/support/cli';
import {
  allText,
  assertExit,
  call,
  handoff,
  inTurn,
  lastText,
  ONE_FILE,
  setUp,
  shell,
  TWO_FILES,
  write,
} from '../../../../test/support/missions';
import { asEditor, heldCommand } from '../../../../test/support/owner';
import { git, until, writeFiles } from '../../../../test/support/scratch';
import { needsSandbox } from '../../../../test/support/skips';

const finish = [write('out.txt', 'ok\n'), handoff()];
const read = (path) => call('read', { path });
const large = (byte) => Buffer.alloc(25_000_000, byte);
const holds = (root, path, bytes) => existsSync(join(root, path)) && readFileSync(join(root, path)).equals(bytes);
const modeOf = (root, path) => statSync(join(root, path)).mode & 0o777;

/** A mission whose Development is a list of replies. A function among them is the owner, who acts before the next reply. */
async function missionWith({ steps, ...options }) {
  const mission = await setUp({ plan: ONE_FILE, ...options });
  const left = [...steps];
  const results = [];
  mission.scripts.development = async (request) => {
    if (request.messages.at(-1).role === 'tool') results.push(lastText(request));
    while (typeof left[0] === 'function') await left.shift()(mission.root);
    return left.shift() ?? handoff();
  };
  return { ...mission, results };
}

async function untilStored(root, path) {
  const id = git(root, 'hash-object', path).trim();
  const objects = join(root, '.git/longhaul/missions', (await statusIn(root)).id, 'snapshots.git/objects');
  await until(() => existsSync(join(objects, id.slice(0, 2), id.slice(2))), 'the save to be stored');
}

const saves = (files) => (root) => writeFiles(root, files);
const appends = (path, text) => (root) => appendFileSync(join(root, path), text);

describe("the owner's files (scripted model)", () => {
  it('are not overwritten unseen, and keep their lines through an undo', async () => {
    const { root, run, cli, results, requestsOf } = await missionWith({
      files: { 'a.txt': 'one\n', 'unread.txt': 'old\n', 'code.js': 'export {};\n', 'edited.txt': 'one\ntwo\n' },
      steps: [
        read('a.txt'),
        appends('a.txt', 'owner\n'),
        write('a.txt', 'agent\none\n'),
        write('a.txt', 'agent\none\nowner\n'),
        saves({ 'new.txt': 'mine\n' }),
        write('new.txt', 'agent\n'),
        write('unread.txt', 'new\n'),
        appends('edited.txt', 'owner\n'),
        call('edit', { path: 'edited.txt', old: 'two', new: '2' }),
        appends('edited.txt', 'later\n'),
        write('code.js', 'export const a = 1;\n'),
        appends('code.js', '// TODO: rename\n'),
        ...finish,
      ],
    });
    assertExit(await run('--yes'), 0);
    assert.match(results[1], /^Error: a.txt was not changed[^]*^\+owner$/m);
    assert.match(results[2], /^Wrote a.txt/);
    assert.match(results[3], /^Error: new.txt was not changed[^]*^\+mine$/m);
    assert.equal(results[4], 'Wrote unread.txt.');
    assert.match(results[5], /^Edited edited.txt at line 2[^]*^\+owner$/m);
    assert.match(
      allText(requestsOf('acceptance')[0]),
      /by the owner.*\na.txt: owner\ncode.js: \/\/ TODO: rename\nedited.txt: owner\nedited.txt: later\n\n/,
    );
    assert.doesNotMatch((await cli('diff')).stdout, /^\+(owner|later)/m);

    assertExit(await cli('undo', '--yes'), 0);
    assert.deepEqual(
      ['a.txt', 'new.txt', 'unread.txt', 'edited.txt'].map((path) => readIn(root, path)),
      ['one\nowner\n', 'mine\n', 'old\n', 'one\ntwo\nowner\nlater\n'],
    );
  });

  it('count as unseen after a review and a new runner, if Development read them before', async () => {
    const { root, run, cli, results } = await missionWith({
      files: { 'notes.txt': 'one\n' },
      plan: TWO_FILES,
      steps: [read('notes.txt'), write('a.txt', 'a'), handoff(), write('notes.txt', 'one\ntwo\n'), write('b.txt', 'b')],
    });
    assertExit(await run(), 3);
    assertExit(await cli('approve'), 0);
    assertExit(await cli('resume'), 3);
    appends('notes.txt', 'owner\n')(root);
    assertExit(await cli('approve'), 0);
    assertExit(await cli('resume'), 0);
    assert.match(results.join('\n'), /notes.txt was not changed[^]*^\+owner$/m);
    assert.equal(readIn(root, 'notes.txt'), 'one\nowner\n');
  });

  it("keep their lines through an agent's revert, which is refused on the very same line", async () => {
    const { root, run, results } = await missionWith({
      files: { 'other.txt': 'one\n', 'same.txt': 'one\n' },
      steps: [
        shell('echo agent >> other.txt; echo agent >> same.txt'),
        appends('other.txt', 'owner\n'),
        saves({ 'same.txt': 'one\nagent and owner\n' }),
        call('revert', { path: 'other.txt' }),
        call('revert', { path: 'same.txt' }),
        ...finish,
      ],
    });
    assertExit(await run('--yes', '--allow', 'out.txt'), 3);
    assert.match(results[1], /is taken back[^]*^\+owner$/m);
    assert.match(results[2], /^Error: same.txt was not reverted[^]*^\+agent and owner$/m);
    assert.deepEqual([readIn(root, 'other.txt'), readIn(root, 'same.txt')], ['one\nowner\n', 'one\nagent and owner\n']);
    assert.deepEqual((await statusIn(root)).strays, ['same.txt']);
  });

  it('can be restored when a command overwrites a save, made before it or while it runs', async () => {
    const hold = heldCommand();
    const { root, run, cli, results } = await missionWith({
      files: { 'before.txt': 'one\n', 'during.txt': 'one\n' },
      steps: [
        appends('before.txt', 'owner\n'),
        shell(`${hold.command}; echo agent | tee before.txt during.txt`),
        ...finish,
      ],
    });
    const running = run('--yes');
    await hold.begun();
    await asEditor(root, { type: 'report_save', path: 'during.txt' });
    appends('during.txt', 'owner too\n')(root);
    await untilStored(root, 'during.txt');
    hold.release();
    assertExit(await running, 0);
    assert.match(results[0], /had changed before.txt before this command did[^]*^\+owner$[^]*had changed during.txt/m);
    const named = [...(await cli('status')).stdout.matchAll(/(B\d+) \((\w+\.txt)\)/g)];
    assert.deepEqual(named.map(([, , path]) => path).sort(), ['before.txt', 'during.txt']);
    for (const [, backup] of named) assertExit(await cli('restore', backup, '--yes'), 0);
    assert.deepEqual([readIn(root, 'before.txt'), readIn(root, 'during.txt')], ['one\nowner\n', 'one\nowner too\n']);
  });

  it("are told from a command's change when both come under the same command", async function () {
    await needsSandbox(this);
    const hold = heldCommand();
    const { root, run, cli } = await missionWith({
      files: { '.gitignore': '*.cfg\ndata/\n', 'outside.txt': 'one\n', 'conf.json': '1\n' },
      steps: [
        shell(`${hold.command}; for f in outside.txt conf.json changed.cfg; do echo agent >> $f; done`),
        shell('rm -r data'),
        ...finish,
      ],
    });
    writeFiles(root, { 'saved.cfg': 'one\n', 'changed.cfg': 'one\n' });
    const running = run('--yes', '--allow', 'out.txt', '--forbid', 'conf.json');
    await hold.begun();
    for (const path of ['outside.txt', 'saved.cfg', 'changed.cfg']) {
      await asEditor(root, { type: 'report_save', path });
      appends(path, `owner of ${path}\n`)(root);
      await untilStored(root, path);
    }
    writeFiles(root, { 'conf.new': 'owner\n', 'data/sheet.bin': Buffer.alloc(300_000, 1) });
    renameSync(join(root, 'conf.new'), join(root, 'conf.json'));
    hold.release();
    const { code, output } = await running;
    assert.equal(code, 3, output);
    assert.deepEqual((await statusIn(root)).strays.sort(), ['conf.json', 'outside.txt']);
    assert.match(output, /which is kept: B\d+ \(changed.cfg\)\. /);
    assertExit(await cli('revert', 'outside.txt'), 0);
    for (const path of ['changed.cfg', 'data']) assertExit(await cli('restore', path, '--yes'), 0);
    assert.deepEqual(
      ['outside.txt', 'changed.cfg', 'conf.json'].map((path) => readIn(root, path)),
      ['one\nowner of outside.txt\n', 'one\nowner of changed.cfg\n', 'owner\nagent\n'],
    );
    assert.ok(holds(root, 'data/sheet.bin', Buffer.alloc(300_000, 1)));
  });

  it('are kept when git ignores them: a secret is not written blind, and the rest can be undone or restored', async () => {
    const { root, run, cli, results } = await missionWith({
      files: { '.gitignore': '.env*\n*.cfg\ndata/\n' },
      steps: [
        write('.env', 'A=1\n'),
        shell('echo B=1 > .env.local'),
        write('.env.local', 'B=2\n'),
        write('local.cfg', 'agent\n'),
        shell('rm -r data; echo C=3 > .env'),
        ...finish,
      ],
    });
    writeFiles(root, {
      '.env': 'TOKEN=made-up-0123456789\n',
      'local.cfg': 'mine\n',
      'data/a/rows.csv': '1,2\n',
      'data/big.bin': large(1),
    });
    chmodSync(join(root, '.env'), 0o600);
    const { output, code } = await run('--yes');
    assert.equal(code, 0, output);
    assert.match(results[0], /^Error: .env was not changed: it may hold the owner's secrets/);
    assert.match(results.slice(2, 4).join('\n'), /^Wrote .env.local.*\nWrote local.cfg/);
    assert.match(output, /work of yours, which is kept: .*B\d \(\.env\).*longhaul restore/);

    assert.match((await cli('undo', '--yes')).stdout, /Undid S1.* ignored files is not undone: B\d \(\.env\)/);
    assert.equal(readIn(root, 'local.cfg'), 'mine\n');
    rmSync(join(root, '.env'));
    for (const path of ['.env', 'data/']) assertExit(await cli('restore', path, '--yes'), 0);
    assert.deepEqual([readIn(root, '.env'), modeOf(root, '.env')], ['TOKEN=made-up-0123456789\n', 0o600]);
    assert.ok(readIn(root, 'data/a/rows.csv') === '1,2\n' && holds(root, 'data/big.bin', large(1)));
    const mistyped = await cli('restore', 'locl.cfg', '--yes');
    assertExit(mistyped, 2);
    assert.match(mistyped.stderr, /no backup of "locl.cfg". Did you mean "local.cfg"/);
  });

  it("are read-only for agents' commands when no copy can be kept", async function () {
    await needsSandbox(this);
    const rows = Object.fromEntries(Array.from({ length: 1001 }, (_, index) => [`data/${index}.csv`, '1']));
    const { root, run, cli, results } = await missionWith({
      files: { '.gitignore': 'data/\nphotos/\n', '.agent/config.yaml': 'snapshots: { megabytes: 16 }\n' },
      steps: [
        shell('rm -r data photos video.bin'),
        call('handoff', { status: 'blocked', summary: 'It must go.', needs: ['video.bin'] }),
        shell('rm video.bin'),
        ...finish,
      ],
    });
    for (let index = 0; index < 80; index++) rows[`photos/${index}.jpg`] = randomBytes(200_000);
    writeFiles(root, { ...rows, 'video.bin': large(1) });
    assertExit(await run('--yes'), 3);
    assert.match(results[0], /too large to back up/);
    assert.ok(existsSync(join(root, 'data/1000.csv')) && holds(root, 'video.bin', large(1)));
    assert.deepEqual(
      (await statusIn(root)).skipped.map(({ path }) => path),
      ['data', 'photos', 'video.bin'],
    );

    assertExit(await cli('approve'), 0);
    assertExit(await cli('resume'), 0);
    const [refused, forced] = [await cli('undo', '--yes'), await cli('undo', '--yes', '--force')];
    assertExit(refused, 2);
    assert.match(refused.stderr, /Nothing was changed, because video.bin cannot be brought back/);
    assert.match(forced.stdout, /S1 could be undone only in part, in 1 file: video.bin cannot be brought back/);
  });

  it("stay when they are copied into a forbidden folder under an agent's command, or under a review", async function () {
    await needsSandbox(this);
    const [working, reviewing] = [heldCommand(), heldCommand()];
    const { root, run, requestsOf } = await missionWith({
      files: { 'locked/a.txt': '1' },
      steps: [shell(working.command), ...finish],
      acceptance: inTurn(shell(reviewing.command), call('verdict', {})),
    });
    const running = run('--yes', '--forbid', 'locked');
    await working.begun();
    writeFiles(root, { 'locked/big.bin': large(1), 'locked/a.txt': '2' });
    working.release();
    await reviewing.begun();
    writeFiles(root, { 'video.bin': large(2) });
    reviewing.release();
    assertExit(await running, 0);
    assert.ok(holds(root, 'locked/big.bin', large(1)) && holds(root, 'video.bin', large(2)));
    assert.deepEqual([readIn(root, 'locked/a.txt'), (await statusIn(root)).violations], ['2', []]);
    assert.doesNotMatch(requestsOf('acceptance').map(allText).join(), /were undone/);
  });

  it('come back from an undo whole, large and private ones too', async () => {
    const { root, run, cli } = await missionWith({
      steps: [shell('rm big.bin private.txt; head -c 25000000 /dev/zero > made.bin'), ...finish],
    });
    writeFiles(root, { 'big.bin': large(1), 'private.txt': 'mine\n' });
    chmodSync(join(root, 'private.txt'), 0o600);
    assertExit(await run('--yes'), 0);
    writeFileSync(join(root, 'made.bin'), large(3));
    assertExit(await cli('undo', '--yes'), 2);
    const forced = await cli('undo', '--yes', '--force');
    assert.ok(holds(root, 'big.bin', large(1)) && !existsSync(join(root, 'made.bin')), forced.output);
    assert.equal(modeOf(root, 'private.txt'), 0o600);
    assertExit(await cli('restore', /"longhaul restore (B\d+)"/.exec(forced.stdout)[1], '--yes'), 0);
    assert.ok(holds(root, 'made.bin', large(3)));
  });

  it("get a worktree's whole result, as often as it is thrown away, and lose nothing with the worktree", async () => {
    const { root, run, cli } = await missionWith({
      files: { '.gitignore': 'out/\nresults/\nnode_modules/\n', 'out.txt': 'old\n' },
      steps: [
        shell(
          'mkdir -p out/target results node_modules; echo 1 | tee out/target/a.csv results/b.csv node_modules/c.js',
        ),
        shell('head -c 25000000 /dev/zero > made.bin'),
        ...finish,
      ],
    });
    git(root, 'config', 'user.name', 'Test');
    git(root, 'config', 'user.email', 'test@example.invalid');
    assertExit(await run('--yes', '--worktree'), 0);
    const { worktree } = await statusIn(root);
    assertExit(await cli('commit', 'result'), 0);
    assert.equal(git(root, 'cat-file', '-s', 'result:made.bin'), '25000000\n');
    assertExit(await cli('apply', '--yes'), 0);
    assert.ok(holds(root, 'made.bin', large(0)));

    git(root, 'checkout', '--', '.');
    assert.match((await cli('delete', (await statusIn(root)).id, '--dry-run')).output, /your folder lacks.*out.txt/);
    assert.match((await cli('apply', '--yes', '--remove')).stdout, /The worktree stays .* \(results\/b.csv\)/);
    assert.equal(readIn(root, 'out.txt'), 'ok\n');
    writeFiles(root, { 'results/b.csv': '1\n' });
    const { stdout } = await cli('apply', '--yes', '--remove');
    assert.match(stdout, /removed the worktree.* kept as backups: out\/target\/a.csv.* ignored node_modules/);
    assert.ok(!existsSync(worktree));

    git(root, 'checkout', '--', '.');
    assertExit(await cli('apply', '--yes'), 0);
    assertExit(await cli('restore', 'out', '--yes'), 0);
    assert.deepEqual([readIn(root, 'out.txt'), readIn(root, 'out/target/a.csv')], ['ok\n', '1\n']);
  });

  it('are not worked on in another branch than the mission was paused in, until the owner resumes there again', async () => {
    const { root, run, cli, model } = await missionWith({
      plan: TWO_FILES,
      steps: [write('a.txt', 'a'), handoff(), write('b.txt', 'b')],
    });
    git(root, 'switch', '-qc', 'other');
    writeFiles(root, { 'other.txt': '1' });
    git(root, 'add', 'other.txt');
    git(root, 'commit', '-qm', 'Other');
    git(root, 'switch', '-q', 'main');
    assertExit(await run('--yes', '--max-steps', '1'), 1);
    git(root, 'switch', '-q', 'other');
    const requests = model.requests.length;
    const paused = await cli('resume', '--max-steps', '99');
    assertExit(paused, 1);
    assert.match(paused.output, /switched this folder from the branch main to the branch other/);
    assert.equal(model.requests.length, requests);
    const resumed = await cli('resume');
    assertExit(resumed, 0);
    assert.match(resumed.output, /goes on in the branch other/);
  });
});
