import assert from 'node:assert/strict';
import { eventsIn, statusIn } from '../../../../test/support/cli';
import {
  allText,
  assertExit,
  call,
  handoff,
  inTurn,
  lastText,
  ONE_FILE,
  roleOf,
  setUp,
  shell,
  write,
} from '../../../../test/support/missions';

const SPARE = { LONGHAUL_MODEL_SPARE: 'spare' };
const FAILING = shell('echo broken; false');
const DOWN = () => ({ status: 401, body: { error: { message: 'Incorrect API key provided.' } } });
const solve = (path = 'out.txt') => ({ calls: [...write(path, 'ok\n').calls, ...handoff().calls] });
const recoveriesIn = async (root) => (await eventsIn(root, 'recovery_started')).map(({ rung }) => rung).join(' ');
const assigned = (request) => [...allText(request).matchAll(/^# Assignment: (\S+)/gm)].at(-1)[1];
const planOf = (...features) => ({
  contract: features.map(({ id }) => `### VAL-${id}: ${id} is there\nCheck: \`test -f ${id}.txt\`\n`).join('\n'),
  features: features.map((each) => ({
    milestone: 'm',
    description: `Write ${each.id}.txt.`,
    fulfills: [`VAL-${each.id}`],
    ...each,
  })),
});

describe('the patrol and its escalation (scripted model)', () => {
  it('runs the same failing command at most 5 times in a conversation and 15 in all, through every recovery action', async () => {
    const mission = await setUp({
      plan: planOf({ id: 'A' }, { id: 'B' }, { id: 'C' }),
      env: SPARE,
      development: () => ({ calls: [...FAILING.calls, ...FAILING.calls] }),
      advisor: ({ model }) => ({ text: `${model} suspects the fixture.` }),
      chair: () => ({ text: 'All suspect the fixture. Disagreement: none.' }),
    });
    const result = await mission.run('--yes');
    assertExit(result, 1);
    assert.equal(await recoveriesIn(mission.root), 'remind restart advisor committee reassign replan blocker');
    assert.match(result.stderr, /Blocked: Development got nowhere\. In the end, the same command failed 15 times/);
    assert.match(
      result.stdout,
      /Cannot go on: .*same command failed.*Tried: a reminder, a restart from the notes, an advisor, a committee, the model spare, replanning \(to no result\)\. It needs/,
    );
    const runs = (await eventsIn(mission.root, 'evidence_recorded')).filter(
      ({ evidence }) => evidence.by === 'development',
    );
    assert.equal(runs.length, 15);
    const conversations = (await eventsIn(mission.root))
      .map(({ type, topic, evidence }) =>
        topic === 'development' ? '|' : type === 'evidence_recorded' && evidence.by === 'development' ? 'x' : '',
      )
      .join('');
    assert.doesNotMatch(conversations, /x{6}/);

    assert.equal(mission.requestsOf('advisor')[0].model, 'spare');
    assert.equal(mission.requestsOf('advisor').length, 4);
    const takenOver = mission.requestsOf('development').find(({ model }) => model === 'spare');
    assert.match(
      allText(takenOver),
      /Still unsolved[^]*# Assignment: A[^]*spare suspects the fixture[^]*All suspect the fixture/,
    );
  });

  it('holds that limit across handoffs and fix rounds, with new facts in between', async () => {
    let step = 0;
    const junk = () => ({
      calls: [
        ...call('read', { path: '.', limit: step }).calls,
        ...call('note', { kind: 'fact', text: `Finding number ${step}.` }).calls,
      ],
    });
    const mission = await setUp({
      plan: ONE_FILE,
      development: () => [() => FAILING, junk, () => FAILING, handoff][step++ % 4](),
    });
    assertExit(await mission.run('--yes'), 1);
    const runs = (await eventsIn(mission.root, 'evidence_recorded')).filter(
      ({ evidence }) => evidence.by === 'development',
    );
    assert.ok(runs.length <= 15, `${runs.length} runs`);
  });

  it('recovers by splitting the feature, with the contract untouched, although the advisors are down', async () => {
    const part = (id, fulfills) => ({ id, milestone: 'm1', description: `Do ${id}.`, fulfills });
    const mission = await setUp({
      plan: ONE_FILE,
      development: (request) =>
        assigned(request) === 'file' ? FAILING : solve(assigned(request) === 'last' ? 'out.txt' : 'first.txt'),
      advisor: DOWN,
      replan: inTurn(
        call('replan', { replace: ['file'], features: [part('first', [])], reason: 'Drop it.' }),
        call('replan', {
          replace: ['file'],
          features: [part('first', []), part('last', ['VAL-1'])],
          reason: 'Too big.',
        }),
      ),
    });
    assertExit(await mission.run('--yes'), 0);
    assert.equal(await recoveriesIn(mission.root), 'remind restart advisor committee replan');
    assert.match(lastText(mission.requestsOf('replan')[1]), /^Error: .*VAL-1/s);
    const { features, assertions } = await statusIn(mission.root);
    assert.deepEqual(
      features.map(({ id, status }) => `${id} ${status}`),
      ['file cancelled', 'first completed', 'last completed'],
    );
    assert.deepEqual(
      assertions.map(({ status }) => status),
      ['passed'],
    );
  });

  it("asks Master's model about long reading, with little effort, and acts without it when it is down", async () => {
    let line = 0;
    const mission = await setUp({
      plan: ONE_FILE,
      files: { 'long.txt': Array.from({ length: 200 }, (_, n) => `${n}\n`).join('') },
      development: (request) =>
        /Stop reading/.test(lastText(request)) ? solve() : call('read', { path: 'long.txt', offset: ++line, limit: 1 }),
      patrol: inTurn(call('judge', { verdict: 'on_course' }), DOWN),
    });
    assertExit(await mission.run('--yes'), 0);
    assert.equal(await recoveriesIn(mission.root), 'remind');
    assert.ok(line >= 80 && line <= 100, `${line} reads`);
    const [asked] = mission.requestsOf('patrol');
    assert.equal(asked.body.reasoning_effort, 'low');
    assert.ok(JSON.stringify(asked.body).length < 4000);
  });

  it('brings back a mission that Master finds adrift at its interval', async () => {
    let step = 0;
    const mission = await setUp({
      plan: ONE_FILE,
      files: { '.agent/config.yaml': 'patrol:\n  driftMinutes: 0.005\n' },
      development: (request) =>
        /Go back to the assignment/.test(allText(request)) ? solve() : write(`verse-${step++}.txt`, 'La'),
      patrol: inTurn(
        call('judge', { verdict: 'adrift', text: 'Leave the poem.' }),
        call('judge', { verdict: 'on_course' }),
      ),
    });
    assertExit(await mission.run('--yes'), 0);
    assert.match(allText(mission.requestsOf('development').at(-1)), /Master finds it adrift: Leave the poem/);
  });

  it('goes on with independent features while one waits for a person, and takes it up on their word', async () => {
    const mission = await setUp({
      plan: planOf({ id: 'A' }, { id: 'B', dependsOn: ['A'] }, { id: 'C' }),
      development: (request) =>
        assigned(request) === 'A' && !allText(request).includes('licence is there')
          ? handoff('I need a licence.', 'blocked')
          : solve(`${assigned(request)}.txt`),
    });
    assertExit(await mission.run('--yes'), 1);
    const { status, reason, slices, parked } = await statusIn(mission.root);
    assert.deepEqual([status, reason], ['blocked', 'Development cannot finish A: I need a licence.']);
    assert.deepEqual(
      [slices.map(({ feature }) => feature), parked],
      [['A', 'C'], [{ feature: 'A', reason: 'I need a licence.' }]],
    );
    await mission.cli('say', 'The licence is there now.');
    assertExit(await mission.cli('resume'), 0);
  });

  it('keeps a question open while safe work goes on, and waits only when none is left (case 30)', async () => {
    const needs = (id) =>
      call('handoff', { summary: `${id} needs it.`, status: 'blocked', needs: [`locked/${id}.txt`] });
    const mission = await setUp({
      plan: planOf({ id: 'A' }, { id: 'B' }, { id: 'C' }, { id: 'D' }),
      development: inTurn(
        needs('A'),
        solve('B.txt'),
        needs('C'),
        async () => {
          const { status, question } = await statusIn(mission.root);
          assert.deepEqual([status, question.paths], ['running', ['locked/A.txt']]);
          assertExit(await mission.cli('reject', 'Do without.'), 0);
          return solve('D.txt');
        },
        solve('A.txt'),
        { calls: [...write('locked/C.txt', '').calls, ...solve('C.txt').calls] },
      ),
    });
    assertExit(await mission.run('--yes', '--forbid', 'locked'), 3);
    const { status, question, slices } = await statusIn(mission.root);
    assert.deepEqual(
      [status, question.paths, slices.map(({ feature }) => feature).join('')],
      ['waiting', ['locked/C.txt'], 'ABCDA'],
    );
    await mission.cli('approve');
    assertExit(await mission.cli('resume'), 0);
  });

  it('lets the owner call an advisor, a committee and another model', async () => {
    const after =
      (...args) =>
      async () => (assertExit(await mission.cli(...args), 0), call('read', { path: '.' }));
    const mission = await setUp({
      plan: ONE_FILE,
      development: inTurn(
        after('advisor', 'Is a lock needed?'),
        after('committee'),
        after('reassign', 'other'),
        solve(),
      ),
      advisor: () => ({ text: 'No lock is needed.' }),
      chair: () => ({ text: 'They agree.' }),
    });
    assertExit(await mission.run('--yes'), 0);
    assert.match(allText(mission.requestsOf('advisor')[0]), /Is a lock needed\?/);
    const [, advised, counselled, takenOver] = mission.requestsOf('development');
    assert.match(lastText(advised), /From an advisor.*\nNo lock is needed/);
    assert.match(lastText(counselled), /From a committee.*\n[^]*They agree/);
    assert.deepEqual([counselled.model, takenOver.model], ['scripted', 'other']);
    assert.deepEqual(
      mission.model.requests.filter((each) => roleOf(each) === 'acceptance').map(({ model }) => model),
      ['scripted'],
    );
  });

  it('hands a review that goes round in circles to another model', async () => {
    const mission = await setUp({
      plan: ONE_FILE,
      env: SPARE,
      development: () => solve(),
      acceptance: ({ model }) => (model === 'spare' ? call('verdict', {}) : call('read', { path: 'out.txt' })),
    });
    assertExit(await mission.run('--yes'), 0);
    assert.equal(await recoveriesIn(mission.root), 'remind restart reassign');
  });
});
