import assert from 'node:assert/strict';
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { longhaul, readIn, statusIn } from '../../../../test/support/cli';
import { allText, assertExit, handoff, inTurn, setUp, TWO_FILES, write } from '../../../../test/support/missions';
import { git, scratchFolder, scratchRepository, writeFiles } from '../../../../test/support/scratch';

const names = (entries) => entries.map(({ file }) => file.split('/').at(-1));

describe('import, with a scripted model', () => {
  it("takes a Factory mission with the repository's library, and proves its finished work again", async () => {
    const [a, b] = TWO_FILES.features;
    const home = scratchFolder({
      '.factory/missions/7f3a/mission.md': '# Two letters\n\nForbidden: locked/\n',
      '.factory/missions/7f3a/validation-contract.md': TWO_FILES.contract,
      '.factory/missions/7f3a/features.json': [{ ...a, status: 'done' }, b],
      '.factory/missions/7f3a/validation-state.json': { assertions: { 'VAL-A': { status: 'passed' } } },
      '.factory/missions/7f3a/AGENTS.md': 'Off limits: the mail server\n',
      'private.md': 'Not for agents.',
    });
    symlinkSync(join(home, 'private.md'), join(home, '.factory/missions/7f3a/link.md'));
    const mission = await setUp({
      files: {
        '.factory/services.yaml':
          'commands:\n  test: {cmd: "true", desc: All}\nservices:\n  idle:\n    start: sleep 99\n    stop: touch stopped\n',
        '.factory/library/architecture.md': 'Theirs.\n',
        '.factory/library/environment.md': 'Needs ink.\n',
        '.agent/architecture.md': 'Mine.\n',
      },
      development: inTurn(write('a.txt', ''), handoff(), write('b.txt', ''), handoff()),
    });
    const imported = await mission.cli('import', join(home, '.factory'), '--json');
    assertExit(imported, 0);
    const { id, left, missing } = JSON.parse(imported.stdout);
    assert.deepEqual([names(left), missing], [['link.md', 'validation-state.json'], []]);
    assert.equal(git(mission.root, 'diff', '--name-only'), '');
    assert.equal(readIn(mission.root, '.agent/missions', id, 'imported/library/architecture.md'), 'Theirs.\n');

    assertExit(await mission.cli('resume'), 3);
    const { assertions, scope } = await statusIn(mission.root);
    assert.deepEqual([assertions.map(({ status }) => status), scope.forbid], [['pending', 'pending'], ['locked/']]);
    assertExit(await mission.cli('resume', '--yes'), 0);
    assert.deepEqual(
      (await statusIn(mission.root)).slices.map(({ feature }) => feature),
      ['fix-1', 'b'],
    );
    const told = allText(mission.requestsOf('development')[0]);
    for (const words of [/Needs ink/, /test: true/, /Read `.*imported\/AGENTS.md`/]) assert.match(told, words);
    assert.ok(!existsSync(join(mission.root, 'stopped')));
  });

  it('takes a plain .agent/ folder, names problems in the copies, and leaves the plan to Master', async () => {
    const mission = await setUp({
      files: {
        '.agent/GOAL.md': '目标：迁移结账\n禁止修改：支付代码\n',
        '.agent/notes.md': Buffer.from('\uFEFF# Log\r\n\r\n## Facts\r\n- Prices are in fen.\r\n', 'utf16le'),
        '.agent/STATUS.md': 'All passed.\n',
      },
      master: () => ({ text: 'Let me think.' }),
    });
    const imported = await mission.cli('import', '.agent');
    assertExit(imported, 2);
    assert.match(imported.stdout, /Took .agent\/STATUS.md as [^]*Master will write the contract[^]*Fix the copies/);
    const [, copy] = /^(\S+GOAL.md):2: "支付代码" cannot be read/.exec(imported.stderr);
    writeFiles(mission.root, { [copy]: '目标：迁移结账\n禁止修改：pay/\n' });
    assert.match((await mission.cli('check')).stdout, /forbids pay\/\n[^]*Ready/);

    assertExit(await mission.cli('resume', '--max-steps', '1'), 1);
    assert.match(allText(mission.requestsOf('master')[0]), /Prices are in fen[^]*Plan this mission/);
    assert.match(mission.page('NOTES.md'), /## Facts\s+- Prices are in fen[^]*prove nothing: .*STATUS.md`\s*$/);
    assert.equal(git(mission.root, 'diff', '--name-only'), '');
  });

  it('refuses a folder that is not one mission, and writes nothing', async () => {
    const root = scratchRepository({
      'two/missions/a/mission.md': 'A.',
      'two/missions/b/mission.md': 'B.',
      'bare/services.yaml': '',
      'huge/GOAL.md': 'Go.',
      'huge/features.json': ' '.repeat((5 << 20) + 1),
    });
    const refusals = {
      two: /several missions.*\ntwo\/missions\/a\ntwo\/missions\/b/,
      bare: /has no GOAL.md/,
      huge: /features.json is over the limit/,
      'huge/GOAL.md': /is a file/,
    };
    for (const [path, message] of Object.entries(refusals)) {
      const result = await longhaul(root, ['import', path]);
      assertExit(result, 2);
      assert.match(result.stderr, message);
    }
    assert.ok(!existsSync(join(root, '.agent')));
  });
});
