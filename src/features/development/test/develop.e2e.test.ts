import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { KEY, readIn, statusIn } from '../../../../test/support/cli';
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
import { git, writeFiles } from '../../../../test/support/scratch';

const finish = [write('out.txt', 'ok\n'), handoff()];
const resultsOf = (mission) =>
  mission
    .requestsOf('development')
    .at(-1)
    .messages.filter(({ role }) => role === 'tool')
    .map(({ text }) => text);

describe('Development (scripted model)', () => {
  it('gets the first request when the plan is given, and works through the milestones to the gate', async () => {
    const mission = await setUp({
      plan: TWO_FILES,
      development: inTurn(write('a.txt', 'a'), handoff(), write('b.txt', 'b'), handoff()),
    });
    assertExit(await mission.run('--yes'), 0);
    assert.ok(mission.model.requests[0].tools.includes('handoff'));
    const status = await statusIn(mission.root);
    assert.deepEqual(
      [status.status, status.reason, status.runnerPid, status.violations],
      ['done', undefined, null, []],
    );
    assert.deepEqual(
      status.features.map((each) => each.status),
      ['completed', 'completed'],
    );
    assert.deepEqual(
      status.assertions.map((each) => each.status),
      ['passed', 'passed'],
    );
    assert.ok(status.usage.inputTokens > 0 && status.usage.outputTokens > 0);
  });

  it('keeps one conversation across slices, in which each request extends the one before', async () => {
    const mission = await setUp({
      plan: TWO_FILES,
      development: inTurn(write('a.txt', 'a'), handoff(), write('b.txt', 'b'), handoff()),
    });
    await mission.run('--yes');
    const flat = mission
      .requestsOf('development')
      .map(({ body }) => [body.tools, ...body.messages].map((part) => JSON.stringify(part)).join('\n'));
    assert.equal(flat.length, 4);
    for (let index = 1; index < flat.length; index++) assert.ok(flat[index].startsWith(flat[index - 1]));
  });

  it("is given the goal, the project's notes and the assignment", async () => {
    const mission = await setUp({
      plan: ONE_FILE,
      files: {
        'AGENTS.md': 'Root guide.',
        'web/AGENTS.md': 'Web guide.',
        '.agent/architecture.md': '# Architecture\nThree tiers.',
        '.agent/environment.md': 'Needs Node.',
        '.agent/rules/tabs.md': 'No tabs.',
        '.agent/services.yaml': 'commands: {dev: serve-it}\nservices:\n  db: {start: start-db, port: 5432}\n',
      },
      development: inTurn(...finish),
    });
    await mission.run('--yes', '--forbid', 'legacy');
    const brief = allText(mission.model.requests[0]);
    const wanted = ['Do the work.', 'Root guide.', 'Web guide.', 'Three tiers.', 'Needs Node.', 'No tabs.', 'serve-it'];
    for (const text of [...wanted, 'start-db', 'legacy', 'Write out.txt.', 'grep -qx ok out.txt'])
      assert.ok(brief.includes(text), text);
    assert.doesNotMatch(brief, /PITFALLS|<!--/);
  });

  it('has its files and commands taken from the record, whatever it says and whatever the owner changes', async () => {
    const mission = await setUp({
      plan: ONE_FILE,
      files: { 'old.txt': 'old' },
      development: inTurn(
        shell('rm old.txt'),
        () => {
          writeFileSync(join(mission.root, 'mine.txt'), "the owner's");
          return write('out.txt', 'ok\n');
        },
        handoff('I rewrote main.js and ran npm test.'),
      ),
    });
    assertExit(await mission.run('--yes'), 0);
    const { changedFiles, commands } = JSON.parse(mission.page('slices/file/handoff.json'));
    assert.deepEqual(changedFiles, [
      { path: 'old.txt', kind: 'deleted' },
      { path: 'out.txt', kind: 'added' },
    ]);
    assert.deepEqual(
      commands.map(({ command }) => command),
      ['rm old.txt'],
    );
    assert.doesNotMatch(allText(mission.requestsOf('acceptance')[0]), /mine\.txt|I rewrote/);
  });

  it('gets an error that it can act on for each kind of mistake, and can go on', async () => {
    const mission = await setUp({
      plan: ONE_FILE,
      files: { 'a.js': 'const total = price * count;\n' },
      development: inTurn(
        write('b.js', ''),
        call('wrte', {}),
        call('write', '{"path": "out.txt", "content'),
        call('edit', { path: 'a.js', old: 3 }),
        call('edit', { path: 'a.js', old: 'const total = price*count;', new: '' }),
        call('read', { path: '/srv/project/a.js' }),
        call('read', { path: 'a.js', offset: null, limit: '5' }),
        call('read', { path: 'a.js', offset: 9 }),
        { text: 'I am thinking.' },
        ...finish,
      ),
    });
    assertExit(await mission.run('--yes'), 0);
    const [first, unknown, broken, wrong, near, outside, lenient, beyond, second] = resultsOf(mission);
    assert.match(unknown, /no tool "wrte"\. Did you mean "write"\?/);
    assert.match(broken, /not valid JSON/);
    assert.match(wrong, /"old" must be of type string; "new" is missing/);
    assert.match(near, /const total = price \* count;/);
    assert.match(outside, /outside the repository/);
    assert.equal(lenient, 'const total = price * count;');
    assert.match(beyond, /no line 9\. Give an offset from 1 to 1\..*\nconst total/);
    assert.deepEqual(
      [first, second],
      ['Wrote b.js. Go on, or call handoff if the assignment is finished.', 'Wrote out.txt.'],
    );
    assert.match(allText(mission.requestsOf('development').at(-1)), /called no tool/);
  });

  it('never has a reply applied that was cut off', async () => {
    const cut = { calls: [{ name: 'write', args: { path: 'half.txt', content: 'hal' } }], finish: 'length' };
    const mission = await setUp({ plan: ONE_FILE, development: inTurn(cut, ...finish) });
    assertExit(await mission.run('--yes'), 0);
    assert.equal(existsSync(join(mission.root, 'half.txt')), false);
    assert.match(lastText(mission.model.requests[1]), /cut off/);
  });

  it('has no call run after its handoff', async () => {
    const calls = [...finish, write('late.txt', 'x')].flatMap((reply) => reply.calls);
    const mission = await setUp({ plan: ONE_FILE, development: inTurn({ calls }) });
    assertExit(await mission.run('--yes'), 0);
    assert.equal(existsSync(join(mission.root, 'late.txt')), false);
  });

  it('sees a bounded excerpt of a huge output, and can recall the rest', async () => {
    const mission = await setUp({
      plan: ONE_FILE,
      development: inTurn(
        shell('seq 1 100000'),
        call('recall', { id: 'E2', offset: 50_002 }),
        shell('sleep 30', { timeout: 1 }),
        ...finish,
      ),
    });
    assertExit(await mission.run('--yes'), 0);
    const [excerpt, recalled, late] = resultsOf(mission);
    assert.ok(excerpt.length < 31_000);
    assert.match(excerpt, /^\[evidence E2\] The command exited with 0\.\n1\n[^]*recall E2[^]*\n100000$/);
    assert.match(recalled, /^50000\n50001\n/);
    assert.match(late, /ended at its deadline/);
  });

  it("never sees the model's key or a secret file, and no record holds the key", async () => {
    const mission = await setUp({
      plan: ONE_FILE,
      files: { '.env': 'TOKEN=marker\n' },
      development: inTurn(
        shell('env'),
        call('read', { path: '.env' }),
        call('search', { pattern: 'TOKEN' }),
        ...finish,
      ),
    });
    assertExit(await mission.run('--yes'), 0);
    assert.doesNotMatch(resultsOf(mission).join('\n'), new RegExp(`${KEY}|marker`));
    const files = readdirSync(mission.root, { recursive: true }).map((path) => join(mission.root, path));
    assert.deepEqual(
      files.filter((path) => statSync(path).isFile() && readFileSync(path).includes(KEY)),
      [],
    );
  });

  it("leaves the owner's HEAD, index, stash and uncommitted work as they were", async () => {
    const mission = await setUp({
      plan: ONE_FILE,
      files: { 'a.txt': '1', 'b.txt': '1' },
      development: inTurn(shell('git status'), ...finish),
    });
    const { root } = mission;
    writeFiles(root, { 'a.txt': 'stashed' });
    git(root, 'stash');
    writeFiles(root, { 'a.txt': 'staged' });
    git(root, 'add', 'a.txt');
    writeFiles(root, { 'b.txt': 'unstaged' });
    const state = () => [
      git(root, 'for-each-ref'),
      git(root, 'ls-files', '-s'),
      git(root, 'stash', 'list'),
      readIn(root, 'b.txt'),
    ];
    const before = state();
    assertExit(await mission.run('--yes'), 0);
    assert.deepEqual(state(), before);
  });

  it('blocks the mission with its own reason, and tries again with the advice when resumed', async () => {
    const mission = await setUp({
      plan: ONE_FILE,
      development: inTurn(handoff('I need the password.', 'blocked'), ...finish),
    });
    assertExit(await mission.run('--yes'), 1);
    assert.match((await statusIn(mission.root)).reason, /cannot finish file: I need the password/);
    assertExit(await mission.cli('say', 'Use the demo account.'), 0);
    assertExit(await mission.cli('resume'), 0);
    assert.match(lastText(mission.model.requests[1]), /Message from the owner: Use the demo account/);
  });

  it('says once where the checks run, after a command has lacked a tool', async () => {
    const mission = await setUp({
      files: { '.agent/services.yaml': 'commands:\n  install: echo installed\n' },
      plan: ONE_FILE,
      development: inTurn(
        shell('no-such-formatter; true'),
        shell('no-such-linter'),
        write('out.txt', 'ok\n'),
        handoff(),
      ),
    });
    assertExit(await mission.run('--yes'), 0);
    const counts = mission
      .requestsOf('development')
      .map((request) => allText(request).split('clean checkout after `echo installed`').length - 1);
    assert.deepEqual(counts, [0, 1, 1, 1]);
  });
});
