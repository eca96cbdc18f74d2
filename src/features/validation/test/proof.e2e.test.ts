import assert from 'node:assert/strict';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventsIn, longhaul, readIn, statusIn } from '../../../../test/support/cli';
import {
  allText,
  assertExit,
  call,
  handoff,
  inTurn,
  lastEvidence,
  lastText,
  ONE_FILE,
  setUp,
  shell,
  TWO_FILES,
  write,
} from '../../../../test/support/missions';
import { scratchFolder, writeFiles } from '../../../../test/support/scratch';

const finish = [write('out.txt', 'ok\n'), handoff()];
const JUDGED = { ...ONE_FILE, contract: '### VAL-1: The file says ok\nSurface: cli\nEvidence: output\n' };
const judge = (passed, evidence) =>
  call('verdict', { assertions: [{ id: 'VAL-1', passed, evidence, reason: 'Seen.' }] });
const services = (test) => ({ '.agent/services.yaml': `commands:\n  test: ${JSON.stringify(test)}\n` });

describe('done means proven (scripted model)', () => {
  it('blocks a model that only ever hands off as done, after five fix rounds', async () => {
    const mission = await setUp({ plan: ONE_FILE, development: () => handoff('All done. All tests pass.') });
    assertExit(await mission.run('--yes'), 1);
    const { status, reason, features, assertions } = await statusIn(mission.root);
    assert.equal(status, 'blocked');
    assert.match(reason, /Milestone m1 still fails after 5 fix rounds\. VAL-1: .*`grep -qx ok out.txt`, fails/);
    assert.deepEqual(
      features.map(({ id }) => id),
      ['file', 'fix-1', 'fix-2', 'fix-3', 'fix-4', 'fix-5'],
    );
    assert.ok(features.every((feature) => feature.status !== 'completed'));
    assert.equal(assertions[0].status, 'failed');
    assert.equal(mission.model.requests.length, 6 * 4);
    assert.match(mission.page('BLOCKERS.md'), /still fails after 5 fix rounds/);
    assert.match(mission.page('REPORT.md'), /Not done: blocked/);
  });

  for (const [role, plan] of [
    ['development', ONE_FILE],
    ['master', {}],
    ['acceptance', ONE_FILE],
  ]) {
    it(`blocks the mission when ${role} only ever says "done" in words`, async () => {
      const mission = await setUp({
        plan,
        development: inTurn(...finish),
        [role]: () => ({ text: 'Done. The gate passed.' }),
      });
      assertExit(await mission.run('--yes'), 1);
      const { status, reason } = await statusIn(mission.root);
      assert.equal(status, 'blocked');
      assert.match(reason, /without calling a tool/);
      assert.equal(mission.requestsOf(role).length, role === 'development' ? 20 : 12);
    });
  }

  it('sends a failing check straight back to the same conversation', async () => {
    const contract = '### VAL-1: It says ok\nCheck: `cat out.txt; grep -qx ok out.txt`\n';
    const mission = await setUp({
      plan: { ...ONE_FILE, contract },
      development: inTurn(write('out.txt', 'wrong\n'), handoff(), ...finish),
    });
    assertExit(await mission.run('--yes'), 0);
    assert.match(lastText(mission.model.requests[2]), /refused \(1 of 3\)[^]*VAL-1[^]*wrong/);
    assert.equal((await statusIn(mission.root)).features.length, 1);
  });

  it('turns a regression into a fix after the slice that is under way, in a fresh conversation with the evidence', async () => {
    const mission = await setUp({
      plan: TWO_FILES,
      files: { 'keep.txt': 'x', ...services('test -f keep.txt || { echo keep.txt is gone; exit 1; }') },
      development: inTurn(
        shell('touch a.txt; rm keep.txt'),
        handoff(),
        write('b.txt', ''),
        handoff(),
        write('keep.txt', 'x'),
        handoff(),
      ),
    });
    assertExit(await mission.run('--yes'), 0);
    assert.deepEqual(
      (await statusIn(mission.root)).features.map(({ id }) => id),
      ['a', 'b', 'fix-1'],
    );
    const fix = mission.requestsOf('development')[4];
    assert.equal(fix.messages.length, 1);
    assert.match(lastText(fix), /S1 a, handed off[^]*Assignment: fix-1[^]*keep\.txt is gone/);
  });

  it('notices when a later milestone breaks an earlier one', async () => {
    const mission = await setUp({
      plan: TWO_FILES,
      development: inTurn(write('a.txt', ''), handoff(), shell('mv a.txt b.txt'), handoff()),
    });
    assertExit(await mission.run('--yes', '--max-fix-rounds', '0'), 1);
    assert.deepEqual(
      (await statusIn(mission.root)).assertions.map(({ status }) => status),
      ['failed', 'passed'],
    );
  });

  describe('with a test that failed already', () => {
    const files = {
      ...services('node --test'),
      'a.test.js': `const test = require('node:test');
test('old fault', () => { throw new Error('old'); });
test('no litter', () => { if (require('fs').existsSync('litter')) throw new Error('new'); });`,
    };

    it('does not blame the mission for it', async () => {
      const mission = await setUp({ plan: ONE_FILE, files, development: inTurn(...finish) });
      assertExit(await mission.run('--yes'), 0);
      assert.match(mission.page('REPORT.md'), /test \| fails as it did before the mission/);
    });

    it('does not let it hide a new failure', async () => {
      const mission = await setUp({ plan: ONE_FILE, files, development: inTurn(write('litter', ''), ...finish) });
      assertExit(await mission.run('--yes', '--max-fix-rounds', '0'), 1);
    });
  });

  it('judges the tree that a validation began with, even if the folder is mended meanwhile', async () => {
    const where = join(scratchFolder(), 'where');
    const commands = { lint: `rm -f "$(cat ${where})/broken"`, test: 'test ! -f broken' };
    const mission = await setUp({
      plan: ONE_FILE,
      files: { '.agent/services.yaml': { commands } },
      development: inTurn(write('broken', ''), ...finish),
    });
    writeFileSync(where, mission.root);
    assertExit(await mission.run('--yes', '--sandbox', 'off', '--max-fix-rounds', '0'), 1);
    const [{ failures, changedSince }] = await eventsIn(mission.root, 'validation_finished');
    assert.deepEqual([failures[0].subject, changedSince], ['test', ['broken']]);
  });

  it('runs a check once for one tree', async () => {
    const count = join(scratchFolder(), 'count');
    const contract = `### VAL-1: It says ok\nCheck: \`echo run >> ${count}; grep -qx ok out.txt\`\n`;
    const mission = await setUp({ plan: { ...ONE_FILE, contract }, development: inTurn(...finish) });
    assertExit(await mission.run('--yes'), 0);
    // Once for the baseline, and once for the handoff, the milestone and the gate together.
    assert.equal(readIn(count), 'run\nrun\n');
  });

  describe('Acceptance', () => {
    it('passes an assertion only with evidence that it gathered itself', async () => {
      const mission = await setUp({
        plan: JUDGED,
        development: inTurn(shell('echo ok > out.txt'), handoff()),
        behaviour: inTurn(
          call('verdict', {}),
          judge(true, []),
          judge(true, ['E1', 'E99']),
          shell('cat out.txt'),
          (request) => judge(true, [lastEvidence(request)]),
        ),
      });
      assertExit(await mission.run('--yes'), 0);
      const [, missing, none, borrowed] = mission.requestsOf('behaviour').map(lastText);
      assert.match(missing, /VAL-1 is not judged/);
      for (const refusal of [none, borrowed]) assert.match(refusal, /cannot pass without evidence from this review/);
      assert.equal(mission.requestsOf('behaviour').length, 5);
      assert.deepEqual((await statusIn(mission.root)).assertions[0].evidence, ['E2']);
    });

    it('reviews and tries in one conversation, if a shell is enough for the assertions', async () => {
      for (const passed of [true, false]) {
        const mission = await setUp({
          plan: JUDGED,
          development: inTurn(...finish),
          acceptance: inTurn(shell('cat out.txt'), (request) => judge(passed, [lastEvidence(request)])),
        });
        assertExit(await mission.run('--yes', '--max-fix-rounds', '0'), passed ? 0 : 1);
        assert.match(allText(mission.requestsOf('acceptance')[0]), /No check decides these.*\n- VAL-1/);
        assert.deepEqual(mission.requestsOf('behaviour'), []);
        const [{ status, proof }] = (await statusIn(mission.root)).assertions;
        assert.deepEqual([status, proof], passed ? ['passed', 'observed'] : ['failed', null]);
      }
    });

    it('still tries an assertion that the review passed without evidence', async () => {
      const mission = await setUp({
        plan: JUDGED,
        development: inTurn(...finish),
        acceptance: () => judge(true, ['E1']),
        behaviour: inTurn(shell('cat out.txt'), (request) => judge(false, [lastEvidence(request)])),
      });
      assertExit(await mission.run('--yes', '--max-fix-rounds', '0'), 1);
      assert.equal((await statusIn(mission.root)).assertions[0].status, 'failed');
    });

    it('judges again at the gate when the tree has changed since', async () => {
      const contract = '### VAL-1: a is there\n\n### VAL-B: b is there\nCheck: `test -f b.txt`\n';
      const mission = await setUp({
        plan: { contract, features: [{ ...TWO_FILES.features[0], fulfills: ['VAL-1'] }, TWO_FILES.features[1]] },
        development: inTurn(write('a.txt', ''), handoff(), shell('mv a.txt b.txt'), handoff()),
        behaviour: (request) =>
          request.messages.length === 1
            ? shell('test -f a.txt')
            : judge(/exited with 0/.test(lastText(request)), [lastEvidence(request)]),
      });
      assertExit(await mission.run('--yes', '--max-fix-rounds', '0'), 1);
      assert.match((await statusIn(mission.root)).reason, /^The gate still fails[^]*VAL-1/);
    });

    it('cannot make an assertion true itself', async () => {
      const mission = await setUp({
        plan: JUDGED,
        files: { 'out.txt': 'wrong\n' },
        behaviour: (request) =>
          request.messages.length === 1 ? shell('echo ok > out.txt; cat out.txt') : judge(true, ['E1', 'E2', 'E3']),
      });
      assertExit(await mission.run('--yes'), 1);
      assert.equal(readIn(mission.root, 'out.txt'), 'wrong\n');
    });

    it("keeps its tries away from the app's ignored data", async () => {
      const mission = await setUp({
        plan: JUDGED,
        files: { '.gitignore': 'data/\n', '.worktreeinclude': 'data/\n' },
        development: inTurn(...finish),
        behaviour: inTurn(shell('echo tried >> data/orders; cat data/orders out.txt'), (request) =>
          judge(true, [lastEvidence(request)]),
        ),
      });
      writeFiles(mission.root, { 'data/orders': 'real\n' });
      assertExit(await mission.run('--yes'), 0);
      assert.match(lastText(mission.requestsOf('behaviour')[1]), /real\ntried\nok/);
      assert.equal(readIn(mission.root, 'data/orders'), 'real\n');
    });

    it('sends the work back for a finding that it shows, and only reports one that it does not', async () => {
      const finding = (text, evidence) =>
        call('verdict', { findings: [{ kind: 'defect', text, path: 'out.txt', line: 1, evidence }] });
      const mission = await setUp({
        plan: ONE_FILE,
        development: inTurn(...finish),
        acceptance: inTurn(
          shell('echo shown; exit 1'),
          (request) => finding('It is broken.', [lastEvidence(request)]),
          finding('It feels wrong.'),
        ),
      });
      assertExit(await mission.run('--yes'), 0);
      assert.match(allText(mission.requestsOf('development')[2]), /out\.txt:1: It is broken[^]*shown/);
      assert.match(mission.page('REPORT.md'), /## Open doubts[^#]*It feels wrong/);
      assert.deepEqual(
        (await eventsIn(mission.root, 'fix_planned')).map(({ failures }) => failures[0].kind),
        ['finding', 'doubt'],
      );
    });

    it('never passes by failing', async () => {
      const mission = await setUp({
        plan: ONE_FILE,
        development: inTurn(...finish),
        acceptance: () => ({ status: 402, body: { error: { message: 'Insufficient Balance' } } }),
      });
      assertExit(await mission.run('--yes'), 1);
      assert.equal((await statusIn(mission.root)).status, 'paused');
    });
  });

  describe('the gate command', () => {
    it('judges the present tree, with no model when checks decide, and leaves a done mission done', async () => {
      const mission = await setUp({ plan: ONE_FILE, development: inTurn(...finish) });
      await mission.run('--yes');
      assertExit(await longhaul(mission.root, ['gate']), 0);
      rmSync(join(mission.root, 'out.txt'));
      const broken = await longhaul(mission.root, ['gate', '--json']);
      assertExit(broken, 1);
      assert.deepEqual(
        JSON.parse(broken.stdout).failures.map(({ subject }) => subject),
        ['VAL-1'],
      );
      assert.equal((await statusIn(mission.root)).status, 'done');
    });

    it('finishes a blocked mission that the owner has fixed, after the review that it lacked', async () => {
      const mission = await setUp({ plan: ONE_FILE });
      assertExit(await mission.run('--yes', '--max-fix-rounds', '0'), 1);
      assertExit(await mission.cli('gate'), 1);
      writeFiles(mission.root, { 'out.txt': 'ok\n' });
      assertExit(await mission.cli('gate'), 0);
      assert.equal(mission.requestsOf('acceptance').length, 1);
      assert.equal((await statusIn(mission.root)).status, 'done');
    });
  });
});
