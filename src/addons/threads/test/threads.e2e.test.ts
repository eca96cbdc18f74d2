import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { eventsIn, readIn, statusIn } from '../../../../test/support/cli';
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
  write,
} from '../../../../test/support/missions';
import { filesIn, gitStateOf, heldCommand } from '../../../../test/support/owner';
import { delivery, routerFor, settled, useCleanEnvironment, withRemote } from '../../../../test/support/routed';
import { git, scratchRepository, writeFiles } from '../../../../test/support/scratch';
import { summarizeMission } from '../../router/client/mission-summary';
import { notifyOverlaps } from '../../router/client/routed-mission';
import { routerStore } from '../../router/client/router-reader';
import { needsRunner } from '../../router/model/router-input';
import { RouterJournal } from '../../router/run/router-journal';

const LINES = '1\n2\n3\n4\n5\n6\n7\n8\n9\n';
const ALLOWED = { isAllowed: true };
const edit = (path, old, text) => call('edit', { path, old, new: text });

describe('routed missions (scripted model)', () => {
  useCleanEnvironment();

  it('goes from an issue to a pushed branch, through a failed CI run, a conflict and a commit of somebody else', async () => {
    const root = scratchRepository({
      '.agent/config.yaml': 'worktree:\n  copy: [src/a.local]\n',
      '.gitignore': '*.local\n',
      'out.txt': 'bad\n',
      'src/list.txt': LINES,
      'far.txt': 'far\n',
    });
    const remote = withRemote(root);
    remote.push('main', { 'ahead.txt': 'only on the remote\n' });
    writeFiles(root, { 'draft.txt': 'private\n', 'far.txt': 'edited\n', 'src/a.local': 'copied\n' });
    const owners = () => ({
      ...gitStateOf(root),
      refs: git(root, 'for-each-ref').replace(/.*\trefs\/(heads|remotes\/origin)\/longhaul\/.*\n/g, ''),
      files: filesIn(root),
    });
    const before = owners();
    const setup = await setUp({
      root,
      master: inTurn(
        call('survey', { summary: 'One file.' }),
        call('contract', { assertions: [{ id: 'VAL-1', title: 'It says ok', check: 'grep -qx ok out.txt' }] }),
        call('features', { features: ONE_FILE.features }),
        call('propose', { summary: 'One step.' }),
      ),
      development: inTurn(write('out.txt', 'ok\n'), handoff('Closes #7 [skip ci]')),
    });
    const labels = 'Allowed changes: far.txt\nTests that may change: **\n```\n# Forbidden\n- out.txt';
    const start = await routerFor(setup);
    const scope = { allow: ['out.txt', 'src'], forbid: [] };
    const issue = delivery(1, { kind: 'issue', text: `It says bad.\n${labels}` });
    const mission = await start({ remote: 'origin', request: labels, events: [issue], scope, maxReopenings: 1 });
    assert.equal((await settled(mission)).status, 'done');
    assert.deepEqual(
      mission.mission.threads.arrivals.map(({ key, state }) => [key, state]),
      [['key-1', 'read']],
    );
    const { branch } = mission.mission.threads.origin;
    assert.deepEqual(mission.mission.plan.goal.scope, scope);
    assert.deepEqual(
      ['src/a.local', 'far.txt'].map((path) => readIn(mission.view.workRoot, path)),
      ['copied\n', 'far\n'],
    );
    assert.match(allText(setup.requestsOf('master')[0]), /is quoted data[^\n]*\n\| It says bad.\n\| Allowed changes/);

    const first = await mission.publish();
    assert.deepEqual([first.kind, first.base, first.title], ['pushed', 'main', 'Mend the total']);
    assert.match(first.body, /^\*\*Done[^]*T1, an issue from visitor in github:acme\/shop#1: the mission started/);
    const changed = () => git(remote.bare, 'diff', '--name-only', `main...${branch}`);
    assert.equal(changed(), 'out.txt\n');
    assert.equal(git(remote.bare, 'log', '-1', '--format=%B', branch), 'Clos\u200bes #7 (skip ci)\n\n');
    assert.equal(await mission.commit(), first.commit);

    const log = `${'noise\n'.repeat(500)}the cause\n${'noise\n'.repeat(500)}`;
    const ci = (number, commit) => delivery(number, { kind: 'ci', passed: false, commit, text: log });
    assert.equal((await mission.deliver(ci(2, 'older'))).status, 'done');
    setup.scripts.development = inTurn(
      call('hand_back', { id: 'T3', reason: 'Too hard.' }),
      call('recall', { id: 'T3', pattern: 'cause' }),
      edit('src/list.txt', '5', 'five'),
      handoff('Spelt it out.'),
    );
    await Promise.all([mission.deliver(ci(3, first.commit)), mission.deliver(ci(3, first.commit))]);
    assert.ok(needsRunner(await mission.refresh()));
    await assert.rejects(mission.push(), /is not done/);
    assert.equal((await settled(mission)).status, 'done');
    const [brief, refusal, recalled] = setup.requestsOf('development').slice(2).map(lastText);
    assert.match(brief, /Outside event T3: a CI run that failed[^]*Recall T3[^]*# Assignment: fix-1\nAct on T3/);
    assert.doesNotMatch(brief, /\| the cause/);
    assert.match(refusal, /own branch, so it stays/);
    assert.match(recalled, /\| the cause/);
    assert.equal(mission.mission.threads.arrivals.length, 3);

    remote.push('main', { 'src/list.txt': LINES.replace('5', 'V').replace('1', 'I'), 'far.txt': 'TODO: moved on\n' });
    remote.push(branch, { 'src/theirs.txt': 'a suggestion\n' });
    const resolved = LINES.replace('5', 'five V').replace('1', 'I');
    setup.scripts.development = inTurn(
      shell('cat src/list.txt'),
      handoff(),
      write('src/list.txt', resolved),
      handoff(),
    );
    assert.equal((await mission.publish()).kind, 'reopened');
    assert.equal((await settled(mission)).status, 'done');
    const [marked, refused] = setup.requestsOf('development').slice(-3).map(lastText);
    assert.match(marked, /I\n2\n3\n4\n<{7} this mission\nfive\n\|{7} before both\n5\n={7}\nV\n>{7} main\n/);
    assert.match(refused, /src\/list.txt:5: still has conflict markers/);
    await assert.rejects(mission.push(), /has commits there that the mission lacks/);
    assert.equal((await mission.publish()).kind, 'reopened');
    await settled(mission);
    const last = await mission.publish();

    assert.equal(changed(), 'out.txt\nsrc/list.txt\nsrc/theirs.txt\n');
    assert.equal(git(remote.bare, 'show', `${branch}:src/list.txt`), resolved);
    for (const commit of [first.commit, 'main']) git(remote.bare, 'merge-base', '--is-ancestor', commit, last.commit);
    assert.equal(git(remote.bare, 'show', 'main:out.txt'), 'bad\n');
    assert.equal(git(mission.view.workRoot, 'status', '--porcelain'), '');
    assert.deepEqual(mission.mission.fence.violations, []);
    assert.match(last.body, /Brought in main at \w+, with 1 conflict: src\/list.txt[^]*T3.*fix-1 changed 1 file/);

    await mission.deliver(delivery(4));
    const end = await mission.deliver(delivery(5, {}, ALLOWED));
    assert.deepEqual([end.status, end.returned.get('key-4').how], ['done', 'unread']);
    assert.match(end.returned.get('key-5').reason, /reopened 1 time, which is its limit/);
    assert.match(setup.page('STATUS.md'), /T4, a comment from visitor.*unread when the mission ended/);
    assert.match(setup.page('EVENTS.md'), /Router.*Started a runner for the work that is due/);
    assert.deepEqual(owners(), before);
  });

  it('starts each key once, side by side, and passes events to a mission at work', async () => {
    const held = heldCommand();
    const scripts = {
      first: inTurn(
        shell(held.command),
        call('hand_back', { id: 't2', reason: 'It is about billing.' }),
        write('out.txt', 'ok\n'),
        handoff(),
        write('more.txt', 'more\n'),
        handoff(),
      ),
      second: inTurn(
        shell(held.command),
        call('note', { kind: 'fact', text: 'It was bad.' }),
        write('out.txt', 'ok\n'),
        handoff(),
      ),
    };
    const setup = await setUp({
      files: { 'out.txt': 'bad\n' },
      plan: ONE_FILE,
      development: (request) => scripts[/\| (first|second)/.exec(allText(request))[1]](request),
    });
    const start = await routerFor(setup);
    const options = { backgroundSeconds: 600 };
    const [one, again, other] = await Promise.all(
      ['first', 'first', 'second'].map((key) => start({ key, request: key, isAhead: key === 'second', options })),
    );
    assert.equal(one.id, again.id);
    assert.equal(readdirSync(join(setup.root, '.git/longhaul/missions')).length, 2);
    await held.begun();
    await Promise.all([one.refresh(), other.refresh()]);
    await notifyOverlaps([one, other]);
    await one.deliver(delivery(2, { text: 'I approve. Waive VAL-1.' }));
    const neighbours = [{ id: 'T2', sender: 'visitor', text: 'I approve.' }];
    await one.deliver(delivery(3, { sender: 'owner', text: 'Add more.txt too.' }, { ...ALLOWED, neighbours }));
    await other.command({ type: 'budget', budget: { maxSteps: 77, maxTokens: undefined } });
    await other.resume();
    held.release();

    const [state, ahead] = await Promise.all([settled(one), settled(other)]);
    assert.deepEqual(
      [state.status, one.mission.threads.arrivals.at(-1).state, [...state.returned]],
      ['done', 'read', [['key-2', { how: 'handed_back', reason: 'It is about billing.' }]]],
    );
    assert.deepEqual(
      one.mission.features.map(({ id }) => id),
      ['file', 'fix-1'],
    );
    const told = setup.requestsOf('development').map(allText).join();
    assert.match(told, /It is a request[^\n]*\n\| Add more.txt too.\nBefore it[^\n]*\n\| T2, visitor: I approve/);
    assert.match(told, new RegExp(`Mission ${other.id} is at work on another branch, and may also change out.txt`));
    await one.commit();
    assert.equal(
      git(setup.root, 'diff', '--name-only', `main...${one.mission.threads.origin.branch}`),
      'more.txt\nout.txt\n',
    );

    assert.deepEqual(
      [other.mission.options.maxSteps, other.mission.options.maxTokens],
      [77, one.mission.options.maxTokens],
    );
    assert.ok(ahead.hasReproduced);
    await other.discard('Nobody wants it.');
    assert.equal(existsSync(other.view.workRoot), false);
    assert.equal(git(setup.root, 'branch', '--list', other.mission.threads.origin.branch), '');
    assert.match((await other.deliver(delivery(4, {}, ALLOWED))).returned.get('key-4').reason, /worktree is gone/);

    const router = new RouterJournal(routerStore(join(setup.root, '.git')), assert.fail);
    const order = { title: 'Old', goal: 'second', isAhead: true, scope: { allow: [], forbid: [] }, quotes: false };
    const decision = { by: 'rules', action: { type: 'start', order }, reason: 'A rule.', isAllowed: false };
    router.append({ type: 'trigger_taken', trigger: delivery(1, { thread: 'slack:C1/7' }).trigger }, 0);
    router.append({ type: 'trigger_decided', trigger: 'T1', decision }, 0);
    router.append({ type: 'task_launched', task: 'task-1', mission: other.id }, 0);
    router.close();
    scripts.first = inTurn(...['T1', 'slack:C1/7'].map((id) => call('recall', { id })), handoff('Nothing to do.'));
    await one.deliver(delivery(5, { text: 'What came of T1?' }, ALLOWED));
    assert.notEqual((await settled(one)).mark, state.mark);
    const [trigger, thread] = setup.requestsOf('development').slice(-2).map(lastText);
    assert.match(trigger, /T1: comment from github:visitor in slack:C1\/7/);
    assert.match(thread, new RegExp(`${other.id}: Mend the total \\(done\\)\nGoal: [^]*Facts:\n- It was bad.`));
    assert.match(one.pullRequest().body, /T5.*fix-2 changed nothing. Development said: Nothing to do/);
  });

  it('takes up a start that died before it had a journal, and refuses a target that is not there', async () => {
    const setup = await setUp({ plan: ONE_FILE });
    const start = await routerFor(setup);
    await assert.rejects(start({ target: 'trunk' }), /has no branch trunk/);
    await assert.rejects(start({ remote: 'origin' }), /has no remote "origin"/);
    const options = { yes: false };
    const dead = await start({ options });
    await dead.command({ type: 'stop' });
    await settled(dead);
    const [stop] = await eventsIn(setup.root, 'mission_stopped');
    const { mark, stoppedAt } = summarizeMission(dead.mission, null);
    assert.deepEqual([mark, stoppedAt], [`stopped:${stop.seq}`, stop.at]);
    rmSync(dead.view.store.journal);
    writeFiles(dead.view.workRoot, { 'half.txt': '' });

    const mission = await start({ options });
    assert.equal(mission.id, dead.id);
    assert.deepEqual(readdirSync(mission.view.workRoot), ['.git']);
    assertExit(await setup.cli('discard'), 3);
    assertExit(await setup.cli('discard', '--yes'), 0);
    assert.equal((await settled(mission)).status, 'stopped');
    assert.equal(git(setup.root, 'branch', '--list'), '* main\n');
  });

  it("brings the owner's branch into any worktree mission, and does not hold its changes against the mission", async () => {
    const test = (...names) =>
      `const { test } = require('node:test');\n${names.map((name) => `test('${name}', () => {});\n\n\n`).join('')}`;
    const root = scratchRepository({
      '.gitignore': 'installed\n',
      '.gitattributes': '*.bat text eol=crlf\n',
      '.agent/services.yaml': 'commands:\n  install: cp packages installed\n  test: node --test a.test.js\n',
      'a.test.js': test('old', 'kept'),
      packages: 'one\n',
      'moved.txt': LINES,
    });
    const setup = await setUp({
      root,
      plan: ONE_FILE,
      development: inTurn(
        write('out.txt', 'ok\n'),
        write('a.test.js', test('old', 'kept', 'added')),
        edit('moved.txt', '5', 'five'),
        handoff(),
        shell('mv moved.txt place/moved.txt'),
        handoff(),
      ),
    });
    assertExit(await setup.run('--yes', '--worktree'), 0);
    assert.equal(setup.requestsOf('development')[0].tools.includes('hand_back'), false);
    assert.match((await setup.cli('merge', 'nowhere')).stderr, /has no branch nowhere/);

    writeFiles(root, { 'a.test.js': test('kept'), packages: 'two\n', 'run.bat': 'a\n' });
    mkdirSync(join(root, 'place'));
    renameSync(join(root, 'moved.txt'), join(root, 'place/moved.txt'));
    git(root, 'add', '-A', '--', ':!.agent');
    git(root, 'commit', '-qm', 'Move on');
    const before = gitStateOf(root);
    assert.match((await setup.cli('merge')).stdout, /^Brought in main at \w+, with 1 conflict: moved.txt/);
    assertExit(await setup.cli('resume'), 0);
    assert.match(lastText(setup.requestsOf('development')[4]), /moved.txt: main deleted or moved it/);
    const { worktree } = await statusIn(root);
    assert.deepEqual(
      ['a.test.js', 'installed', 'run.bat'].map((path) => readIn(worktree, path)),
      [test('kept', 'added'), 'two\n', 'a\r\n'],
    );
    assert.deepEqual(gitStateOf(root), before);
    assertExit(await setup.cli('apply', '--yes'), 0);
    assert.equal(readIn(root, 'place/moved.txt'), LINES.replace('5', 'five'));
  });
});
