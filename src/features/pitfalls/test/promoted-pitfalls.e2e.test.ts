import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { longhaul, readIn } from '../../../../test/support/cli';
import { allText, assertExit, handoff, inTurn, ONE_FILE, setUp, write } from '../../../../test/support/missions';
import { scratchRepository } from '../../../../test/support/scratch';

const [GUIDANCE_FILE, SKILL, CHECK, PAGE] = [
  'AGENTS.md',
  '.agents/skills/money/SKILL.md',
  '.agent/rules/PF1.md',
  '.agent/PITFALLS.md',
];

function replaceIn(root: string, path: string, old: string | RegExp, text: string): void {
  writeFileSync(join(root, path), readIn(root, path).replace(old, text));
}

describe('a promoted pitfall', () => {
  it('keeps its rules in step with edits, and they can be removed after it is deleted', async () => {
    const mission = await setUp({
      files: { [GUIDANCE_FILE]: '# Guide\r\n\r\nBe brief.\r\n' },
      plan: ONE_FILE,
      development: inTurn(write('out.txt', 'ok\n'), handoff()),
    });
    const { root, cli } = mission;
    assertExit(await cli('pitfalls', 'add', 'Count in dollars.'), 0);
    for (const how of [
      ['--as', 'guidance'],
      ['--name', 'money'],
      ['--pattern', 'parseFloat'],
    ])
      assertExit(await cli('pitfalls', 'promote', 'PF1', ...how), 0);
    replaceIn(root, SKILL, /$/, '\nMy own paragraph.\n');
    const units = () =>
      [GUIDANCE_FILE, SKILL, CHECK].map((path) => [...new Set(readIn(root, path).match(/(?<=Count in )\w+/g))].join());

    assertExit(await cli('pitfalls', 'edit', 'PF1', '--caution', 'Count in cents.', '--fix', 'Call toCents.'), 0);
    assert.deepEqual(units(), ['cents', 'cents', 'cents']);
    assert.match(readIn(root, SKILL), /Fix: Call toCents[^]*My own paragraph/);
    assert.equal(readIn(root, GUIDANCE_FILE), '# Guide\r\n\r\nBe brief.\r\n\r\n- Count in cents. (PF1)\r\n');

    replaceIn(root, PAGE, 'Count in cents', 'Count in pence');
    assertExit(await mission.run('--yes'), 0);
    assert.deepEqual(units(), ['pence', 'pence', 'pence']);
    const [request] = mission.requestsOf('development');
    assert.deepEqual([...new Set(`${request.system}${allText(request)}`.match(/Count in \w+/g))], ['Count in pence']);

    replaceIn(root, GUIDANCE_FILE, 'pence', 'farthings');
    replaceIn(root, PAGE, 'Count in pence', 'Count in yen');
    assert.match((await cli('pitfalls', 'sync')).stdout, /AGENTS\.md has your own wording of PF1/);
    assert.deepEqual(units(), ['farthings', 'yen', 'yen']);

    assert.match((await cli('pitfalls', 'delete', 'PF1')).stdout, /longhaul remove-rule PF1/);
    assert.match((await cli('harness')).stdout, /guidance PF1/);
    const { kept } = JSON.parse((await cli('remove-rule', 'PF1', '--json')).stdout);
    assert.match(readIn(kept, GUIDANCE_FILE), /farthings/);
    assert.doesNotMatch(readIn(root, GUIDANCE_FILE), /PF1/);
    assert.ok(!existsSync(join(root, SKILL)) && !existsSync(join(root, CHECK)));
    assert.doesNotMatch((await cli('harness')).stdout, /PF1/);
  });

  it('may be only a title', async () => {
    const root = scratchRepository();
    assertExit(await longhaul(root, ['pitfalls', 'add', '--title', 'Staging resets on Mondays']), 0);
    assertExit(await longhaul(root, ['pitfalls', 'add', '--title', 'Staging resets on most Mondays']), 0);
    assertExit(await longhaul(root, ['pitfalls', 'promote', 'PF1']), 0);
    assert.equal(readIn(root, GUIDANCE_FILE), '- Staging resets on Mondays (PF1)\n');
    assert.match(readIn(root, PAGE), /## PF1: Staging resets on Mondays[^]*## PF2: Staging resets on most Mondays/);
  });
});
