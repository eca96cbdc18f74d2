import assert from 'node:assert/strict';
import { appendFileSync, existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { environmentFor, longhaul, readIn, statusIn } from '../support/cli';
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
} from '../support/missions';
import { scratchFolder, writeFiles } from '../support/scratch';

const finish = [write('out.txt', 'ok\n'), handoff()];

/** Runs a mission in which Development makes each call in one reply, and checks each result against its pattern. */
async function assertResults(mission, expected) {
  const calls = expected.map(([name, args]) => ({ name, args }));
  mission.scripts.development = inTurn({ calls }, ...finish);
  assertExit(await mission.run('--yes'), 0);
  const results = mission.requestsOf('development')[1].messages.filter(({ role }) => role === 'tool');
  for (const [index, [, args, pattern]] of expected.entries())
    assert.match(results[index].text, pattern, `${JSON.stringify(args)}: ${results[index].text.slice(0, 600)}`);
}

describe("the agents' tools (scripted model)", () => {
  it('search by glob and in ignored folders, and read any part of a generated file', async () => {
    const cell = { cell_type: 'code', source: ['plot()\n'], outputs: [{ data: { 'image/png': 'iVBO'.repeat(9000) } }] };
    const mission = await setUp({
      plan: ONE_FILE,
      files: {
        '.gitignore': 'node_modules/\n*.log\n',
        'src/a.ts': 'needle\n',
        'src/a.test.ts': 'needle\n',
        '.agent/services.yaml': 'commands: { test: test -f src/a.ts }\n',
        'src/deep/b.js': 'needle\n',
        'a-bundle.txt': `needle${'x'.repeat(9_000_000)}\n`,
        'app.min.js': `${'a=b(c);'.repeat(9000)}buried();${'a=b(c);'.repeat(99)}`,
        'long.js': `${'a();\n'.repeat(60)}${'x'.repeat(5000)}tail\n`,
        'plot.ipynb': JSON.stringify({ cells: [cell, { cell_type: 'markdown', source: 'The end.' }] }, null, 1),
        'yarn.lock': 'a@1:\n'.repeat(5000),
      },
    });
    writeFiles(mission.root, {
      'node_modules/x/i.js': 'needle\n',
      'node_modules/x/.env': 'needle=1\n',
      'logs/a.log': 'needle\n',
    });
    const pattern = 'needle';
    await assertResults(mission, [
      ['search', { pattern, path: 'node_modules/x' }, /^node_modules\/x\/i\.js:1: needle\n\[1 matching[^\n]*$/],
      ['search', { pattern, path: 'node_modules', exclude: '!.env', glob: '.env' }, /^No matches\.$/],
      ['search', { pattern, path: 'logs/a.log' }, /^logs\/a\.log:1/],
      [
        'search',
        { pattern: 'absent' },
        /^No matches\.\n\[Ignored by git, so not searched: node_modules\/, logs\/a\.log\.\]$/,
      ],
      ['search', { pattern, glob: '*.{ts,js}', exclude: '*.test.ts, deep' }, /^src\/a\.ts:1: needle\n\[1 matching/],
      ['search', { pattern, path: 'src', glob: ['deep/*.js'] }, /^src\/deep\/b\.js:1: needle\n\[1 matching[^\n]*$/],
      ['search', { pattern, path: '.agent' }, /is not searched/],
      ['search', { pattern: 'buried', path: 'app.min.js' }, /^app\.min\.js:1 \(column 62901\): .*buried/],
      ['read', { path: 'app.min.js', column: 63001 }, /^buried\(\);/],
      ['read', { path: 'app.min.js', offset: 120 }, /^\[Long lines are wrapped[^]*buried/],
      ['read', { path: 'long.js' }, /Go on with offset 61, column 2001\./],
      ['read', { path: 'long.js', offset: 61, column: 2001 }, /^x{3000}tail\n/],
      ['read', { path: 'plot.ipynb' }, /plot\(\)\n--- output\n\[image\/png\]\n--- cell 2, markdown\nThe end\.$/],
      ['read', { path: 'plot.ipynb', column: 1, limit: 2 }, /^\{\n "cells": \[\n/],
      ['read', { path: 'yarn.lock' }, /Lines 1-60 of 5000[^]*search this path/],
    ]);
  });

  it('are told where the owner started, and what the guides import', async () => {
    const outside = scratchFolder({ 'far.md': 'LEAK from outside.' });
    const mission = await setUp({
      plan: ONE_FILE,
      development: inTurn(...finish),
      files: {
        'AGENTS.md':
          'Ask @alice. See @docs/rules.md, @.env, @docs/env.md, @docs/far.md, @.git/config, @docs and `@code.md`.',
        'docs/rules.md': 'First rule (@style.txt). Back to @../AGENTS.md and @rules.md.',
        'docs/style.txt': 'Second rule.',
        '.agent/config.yaml': 'gate: {docs: false}\n',
        'code.md': 'LEAK from code.',
        '.env': 'LEAK=made-up\n',
        'src/shared/a.txt': '',
        'web/AGENTS.md': `Web rule. @../docs/style.txt ${'Long. '.repeat(900)}`,
        'web/src/shared/a.txt': '',
        'web/src/legacy/a.txt': '',
      },
    });
    symlinkSync('../.env', join(mission.root, 'docs/env.md'));
    symlinkSync(join(outside, 'far.md'), join(mission.root, 'docs/far.md'));
    const flags = ['--yes', '--worktree', '--forbid', 'src/legacy/**', '--forbid', 'src/shared'];
    const result = await longhaul(
      join(mission.root, 'web'),
      ['run', 'Work.', ...mission.planFlags, ...flags],
      environmentFor(mission.model),
    );
    assertExit(result, 0);
    assert.deepEqual((await statusIn(mission.root)).scope.forbid, ['web/src/legacy/**', 'src/shared']);
    assert.match(result.output, /src\/legacy\/\*\* is taken from the current folder[^]*write \.\/src\/shared/);
    for (const role of ['development', 'acceptance']) {
      const [request] = mission.requestsOf(role);
      const told = allText(request);
      assert.match(told, /System: \w+.*\n- The owner started in web\//);
      assert.equal(told.includes('The mission has a git worktree'), role === 'development');
      assert.match(told, /First rule[^]*Second rule[^]*Web rule/);
      assert.equal(told.split('First rule').length, 2);
      assert.doesNotMatch(told, /LEAK|repositoryformatversion|cannot be read/);
      assert.doesNotMatch(request.system, /web\//);
    }
  });

  it("revert a change within the scope, and leave the owner's lines and earlier slices", async () => {
    const seen = [];
    const revert = (path, all) => call('revert', { path, all });
    const look = (reply) => (request) => (seen.push([lastText(request), readIn(mission.root, 'list.txt')]), reply);
    const mission = await setUp({
      plan: TWO_FILES,
      files: { 'list.txt': '1\n2\n3\n', 'gone.txt': 'kept\n', 'mine.txt': 'old\n' },
      development: inTurn(
        shell('touch a.txt; printf "one\\n2\\n3\\n" > list.txt'),
        handoff(),
        shell('touch b.txt new.txt; rm gone.*; printf "one\\ntwo\\n3\\n" > list.txt'),
        () => (appendFileSync(join(mission.root, 'list.txt'), 'mine\n'), revert('list.txt')),
        look(revert('list.txt', true)),
        look(revert('mine.txt')),
        look(revert('new.txt')),
        revert('gone.txt'),
        handoff(),
      ),
    });
    writeFileSync(join(mission.root, 'mine.txt'), 'uncommitted\n');
    assertExit(await mission.run('--yes'), 0);
    assert.deepEqual(
      seen.map(([, text]) => text),
      ['one\n2\n3\nmine\n', '1\n2\n3\nmine\n', '1\n2\n3\nmine\n'],
    );
    assert.match(seen[0][0], /earlier assignments stay/);
    assert.match(seen[2][0], /nothing to revert/);
    assert.deepEqual(
      [readIn(mission.root, 'gone.txt'), readIn(mission.root, 'mine.txt'), existsSync(join(mission.root, 'new.txt'))],
      ['kept\n', 'uncommitted\n', false],
    );
    assert.deepEqual((await statusIn(mission.root)).violations, []);
    assert.match(readIn(mission.store('evidence/P1.patch')), /^-kept$/m);
  });
});
