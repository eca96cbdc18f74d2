import assert from 'node:assert/strict';
import { eventsIn, readIn, statusIn } from '../support/cli';
import { allText, assertExit, call, handoff, inTurn, lastText, setUp, write } from '../support/missions';

const PLAN = {
  contract:
    '# Users\n\n### VAL-1: Creating answers 200\nCheck: `grep -qx 200 code.txt`\n\n### VAL-2: b is there\nCheck: `test -f b.txt`\n',
  features: [
    { id: 'create', milestone: 'm1', description: 'Answer 200 in code.txt.', fulfills: ['VAL-1'] },
    { id: 'b', milestone: 'm1', description: 'Write b.txt.', fulfills: ['VAL-2'] },
  ],
};

const TO_201 = {
  summary: 'Creating answers 201, not 200.',
  contract: [
    { old: 'answers 200', new: 'answers 201' },
    { old: '-qx 200', new: '-qx 201' },
  ],
};

const saying = (get, text, reply) => async () => {
  assertExit(await get().cli('say', text), 0);
  return reply;
};

describe('an owner who changes their mind (scripted model)', () => {
  it('confirms a draft with one answer, while other work goes on and nothing is undone', async () => {
    const mission = await setUp({
      plan: PLAN,
      files: {
        'code.txt': '404\n',
        'test/code.test.js':
          "require('node:test')('code', () => require('node:assert').notEqual(require('node:fs').readFileSync('code.txt', 'utf8'), '201\\n'));\n",
        '.agent/services.yaml': 'commands: {test: node --test}\n',
      },
      development: inTurn(
        saying(() => mission, 'use 201, not 200', write('code.txt', '201\n')),
        handoff(),
        write('b.txt', 'b\n'),
        handoff(),
        write(
          'test/code.test.js',
          "require('node:test')('code', () => require('node:assert').equal(require('node:fs').readFileSync('code.txt', 'utf8'), '201\\n'));\n",
        ),
        handoff(),
      ),
      amender: inTurn(
        call('amend', { ...TO_201, contract: [{ old: '200', new: '201' }] }),
        call('amend', {
          ...TO_201,
          features: [{ id: 'create', description: 'Answer 201 in code.txt.' }],
          testsMayChange: ['test/code.test.js'],
        }),
      ),
    });
    const waiting = await mission.run('--yes');
    assertExit(waiting, 3);
    assert.match(lastText(mission.requestsOf('amender')[1]), /"200" is in the contract 2 times/);
    assert.match(waiting.output, /^- Check: `grep -qx 200 code.txt`\n(\+.*\n)*\+ Check: `grep -qx 201 code.txt`$/m);
    assert.match(waiting.output, /^\+ Tests that may change: `test\/code.test.js`$/m);
    assert.match(waiting.output, /^\+ +"description": "Answer 201 in code.txt."/m);
    assert.deepEqual([readIn(mission.root, 'code.txt'), readIn(mission.root, 'b.txt')], ['201\n', 'b\n']);
    assert.deepEqual(await eventsIn(mission.root, 'handoff_refused'), []);
    assert.match(mission.page('validation-contract.md'), /answers 200/);

    // The question outlasts an undo.
    assertExit(await mission.cli('undo', 'S2', '--yes'), 0);
    assertExit(await mission.cli('redo', '--yes'), 0);

    assertExit(await mission.cli('approve'), 0);
    assertExit(await mission.cli('resume'), 0);
    assert.match(mission.page('validation-contract.md'), /^# Users\n\nTests that may change: .*\n\n.*answers 201/);
    assert.equal(mission.requestsOf('amender').length, 2);
  });

  it('declines the draft that Development asked for, and Development goes back to the contract', async () => {
    const conflict = call('handoff', { summary: 'VAL-1 demands 200.', conflict: true });
    const mission = await setUp({
      plan: { ...PLAN, features: [{ ...PLAN.features[0], fulfills: ['VAL-1', 'VAL-2'] }] },
      files: { 'b.txt': '' },
      development: inTurn(
        saying(() => mission, 'use 201, not 200', write('code.txt', '201\n')),
        conflict,
        conflict,
        write('code.txt', '200\n'),
        handoff(),
      ),
      amender: () => call('amend', TO_201),
    });
    assertExit(await mission.run('--yes'), 3);
    assert.equal((await statusIn(mission.root)).question.kind, 'drafted_amendment');
    assertExit(await mission.cli('reject', 'Clients need 200.'), 0);
    assertExit(await mission.cli('resume'), 0);
    const told = allText(mission.requestsOf('development').at(-1));
    assert.match(told, /The contract and the existing tests stand.*Clients need 200/);
    assert.match(told, /The owner has declined to amend the plan/);
    assert.equal(mission.requestsOf('amender').length, 1);
  });

  it('has Master correct an assertion that was wrongly called new, once the owner confirms', async () => {
    const mission = await setUp({
      files: { 'saves.txt': 'load\n' },
      plan: {
        contract: '### VAL-1: Old saves load\nKind: new\nCheck: `sh test/saves.sh`\n',
        features: [{ id: 'tests', milestone: 'm1', description: 'Write test/saves.sh.', fulfills: ['VAL-1'] }],
      },
      development: inTurn(
        write('test/saves.sh', 'grep -q load saves.txt\n'),
        handoff(),
        call('handoff', { summary: 'Old saves load today.', conflict: true }),
        handoff(),
      ),
      amender: () => call('amend', { summary: 'VAL-1 holds already.', contract: [{ old: 'new', new: 'keep' }] }),
    });
    assertExit(await mission.run('--yes'), 3);
    assert.match(allText(mission.requestsOf('development').at(-1)), /the contract is in error/);
    assert.equal((await statusIn(mission.root)).question.kind, 'drafted_amendment');
    assertExit(await mission.cli('approve'), 0);
    assertExit(await mission.cli('resume'), 0);
    assert.equal((await statusIn(mission.root)).assertions[0].proof, 'kept');
  });

  it('is asked before a fix would undo the change in a finished feature', async () => {
    const mission = await setUp({
      plan: PLAN,
      development: inTurn(
        write('code.txt', '200\n'),
        handoff(),
        saying(() => mission, 'use 201, not 200', write('code.txt', '201\n')),
        write('b.txt', 'b\n'),
        handoff(),
      ),
      amender: () => call('amend', TO_201),
    });
    assertExit(await mission.run('--yes'), 3);
    assertExit(await mission.cli('approve'), 0);
    assertExit(await mission.cli('resume'), 0);
    assert.deepEqual(await eventsIn(mission.root, 'fix_planned'), []);
  });

  it('costs no request for an ordinary message, and one if a check then fails, even if Master fails too', async () => {
    const mission = await setUp({
      plan: PLAN,
      development: inTurn(
        saying(() => mission, 'Be brief.', write('code.txt', '200\n')),
        handoff(),
        () => {
          assert.equal(mission.requestsOf('amender').length, 0);
          return handoff();
        },
        handoff(),
        write('b.txt', 'b\n'),
        handoff(),
      ),
      amender: () => ({ status: 400, body: { error: { message: 'Unexpected request.' } } }),
    });
    assertExit(await mission.run('--yes'), 0);
    assert.equal(mission.requestsOf('amender').length, 1);
    assert.equal((await eventsIn(mission.root, 'handoff_refused')).length, 2);
  });
});
