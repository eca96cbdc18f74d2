import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { statusIn } from '../support/cli';
import { imagesIn, png, urlOf } from '../support/images';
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
  write,
} from '../support/missions';
import { git, scratchFolder } from '../support/scratch';

const proofs = async (root) => (await statusIn(root)).assertions.map(({ id, proof }) => `${id} ${proof}`);

describe('a follow-up (scripted model)', () => {
  it('takes over notes, corrections, images and assertions, along a chain', async () => {
    const judge = (request) =>
      request.messages.at(-1).role === 'tool'
        ? call('verdict', {
            assertions: [{ id: 'VAL-3', passed: true, evidence: [lastEvidence(request)], reason: 'Seen.' }],
          })
        : shell('cat a.txt');
    const mission = await setUp({
      plan: {
        contract:
          '### VAL-1: a is there\nKind: new\nCheck: `test -f a.txt`\n\n### VAL-2: The code is 200\nCheck: `grep -qx 200 code.txt`\n\n### VAL-3: a reads well\nSurface: cli\n',
        features: [
          { id: 'a', milestone: 'm1', description: 'Write a.txt.', fulfills: ['VAL-1', 'VAL-3'] },
          { id: 'code', milestone: 'm1', description: 'Write code.txt.', fulfills: ['VAL-2'] },
        ],
      },
      development: inTurn(
        call('note', { kind: 'decision', text: 'One word a file.' }),
        write('a.txt', 'A\n'),
        handoff(),
      ),
      behaviour: judge,
    });
    const { root, cli, scripts } = mission;
    const inputs = scratchFolder({
      'mock.png': png(),
      'contract.md': '- AC-1: c is there\n  Check: `test -f c.txt`\n- AC-2: c has text\n  Check: `test -s c.txt`\n',
      'features.json': {
        features: [{ id: 'c', milestone: 'm', description: 'Write c.txt.', fulfills: ['AC-1', 'AC-2'] }],
      },
    });
    assertExit(await mission.run('--image', join(inputs, 'mock.png')), 3);
    const { id: first } = await statusIn(root);
    const early = await cli('run', 'More.', '--after', first);
    assertExit(early, 2);
    assert.match(early.output, /is waiting, and only one that is done/);
    assert.match((await cli('run', 'More.', '--after', 'nope')).output, /There is no mission "nope"/);
    assertExit(await cli('approve'), 0);
    assertExit(await cli('resume'), 3);
    assertExit(await cli('reject', 'Write in lower case.'), 0);
    scripts.development = inTurn(write('a.txt', 'a\n'), handoff(), write('code.txt', '200\n'), handoff());
    assertExit(await cli('resume', '--yes'), 0);

    // Master takes an earlier id, and drops the assertion that the goal contradicts.
    const assertions = [{ id: 'VAL-1', title: 'The code is 201', kind: 'new', check: 'grep -qx 201 code.txt' }];
    scripts.master = inTurn(
      call('survey', { summary: 'Two files.' }),
      call('contract', { assertions, drops: [{ id: 'VAL-9', reason: 'Gone.' }] }),
      call('contract', { assertions, drops: [{ id: 'VAL-2', reason: 'It is 201 now.' }] }),
      call('features', { features: [{ id: 'code', milestone: 'm', description: 'Use 201.', fulfills: ['VAL-1'] }] }),
      call('propose', { summary: 'One line.' }),
    );
    scripts.development = inTurn(write('code.txt', '201\n'), handoff());
    assertExit(await cli('run', 'Use 201.', '--after', first), 3);
    const { id: second } = await statusIn(root);
    const master = mission.requestsOf('master');
    assert.match(allText(master[0]), /VAL-2: The code is 200/);
    assert.match(lastText(master[2]), /"VAL-9" is not an earlier assertion/);
    assert.match(mission.page('PLAN.md'), /No longer needs the earlier VAL-2 \(The code is 200\): It is 201 now/);
    assert.match(mission.page('NOTES.md'), /One word a file/);
    const trials = mission.requestsOf('behaviour').length;
    assertExit(await cli('resume', '--yes'), 0);
    assert.deepEqual(await proofs(root), ['VAL-1 red-green', 'VAL-1-PREV kept', 'VAL-3 observed']);
    assert.equal(mission.requestsOf('behaviour').length - trials, 2);
    assert.match(mission.page('REPORT.md'), /No longer needs the earlier VAL-2/);

    // The owner gives the whole plan, in another layout, and Development breaks an earlier assertion at first.
    scripts.development = inTurn(
      write('c.txt', 'c\n'),
      write('code.txt', '500\n'),
      handoff(),
      write('code.txt', '201\n'),
      handoff(),
    );
    const asked = mission.requestsOf('development').length;
    const files = ['--contract', join(inputs, 'contract.md'), '--features', join(inputs, 'features.json')];
    assertExit(
      await cli('run', 'Write c.\n\nDrops earlier assertions: VAL-3', '--after', second, ...files, '--yes'),
      0,
    );
    assert.deepEqual(await proofs(root), ['AC-1 red-green', 'AC-2 red-green', 'VAL-1 kept', 'VAL-1-PREV kept']);
    assert.equal(mission.requestsOf('master').length, master.length);
    assert.match(allText(mission.requestsOf('development').at(-1)), /Assignment: fix-1/);
    const opening = mission.requestsOf('development')[asked];
    for (const text of [/Decision: One word a file/, /Write in lower case/, /approved example.* a\.txt/])
      assert.match(allText(opening), text);
    assert.deepEqual(imagesIn(opening), [urlOf(png())]);
  });

  it('waits until the result of a worktree is applied, and can have a worktree too', async () => {
    const mission = await setUp({ plan: ONE_FILE, development: inTurn(write('out.txt', 'ok\n'), handoff()) });
    const { root, cli } = mission;
    assertExit(await mission.run('--yes', '--worktree'), 0);
    const { id } = await statusIn(root);
    const plan = scratchFolder({
      'contract.md': '### VAL-1: b is there\nCheck: `test -f b.txt`\n',
      'features.json': { features: ONE_FILE.features },
    });
    const files = ['--contract', join(plan, 'contract.md'), '--features', join(plan, 'features.json')];
    const followUp = () => cli('run', 'Write b.', '--after', id, ...files, '--yes', '--worktree');
    const refused = await followUp();
    assertExit(refused, 2);
    assert.ok(refused.output.includes(`longhaul apply --mission ${id}`), refused.output);
    assertExit(await cli('apply', '--mission', id, '--yes'), 0);
    mission.scripts.development = inTurn(write('b.txt', 'b\n'), handoff());
    assertExit(await followUp(), 0);
    assert.deepEqual(await proofs(root), ['VAL-1 red-green', 'VAL-1-PREV kept']);

    // The earlier result is uncommitted, so the owner is told before a branch without it is pushed.
    const bare = scratchFolder();
    git(bare, 'init', '-q', '--bare');
    git(root, 'remote', 'add', 'origin', bare);
    git(root, 'config', 'user.name', 'Owner');
    git(root, 'config', 'user.email', 'owner@example.invalid');
    assert.match((await cli('push')).stderr, /Nothing was pushed[^]*lacks earlier work.*: out.txt\./);
    assert.equal(git(bare, 'branch'), '');
    for (const command of ['commit', 'switch']) assertExit(await cli(command, '--mission', id), 0);
    assert.doesNotMatch((await cli('commit', 'both')).output, /lacks/);
    assertExit(await cli('push'), 0);
    assert.equal(git(bare, 'ls-tree', '--name-only', 'both', 'b.txt', 'out.txt'), 'b.txt\nout.txt\n');
    assert.equal(existsSync(join(root, 'b.txt')), false);
  });
});
