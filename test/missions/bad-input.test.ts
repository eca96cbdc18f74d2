import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { startScriptedModel } from '../../examples/scripted-model/server';
import { environmentFor, longhaul, readIn, statusIn } from '../support/cli';
import { assertExit, call, handoff, inTurn, ONE_FILE, setUp, write } from '../support/missions';
import { scratchFolder, scratchRepository, writeFiles } from '../support/scratch';

const finish = [write('out.txt', 'ok\n'), handoff()];

function assertRefused(result, message) {
  assertExit(result, 2);
  assert.match(result.stderr, message);
  assert.doesNotMatch(result.stderr, /^\s+at /m);
}

describe('bad input (scripted model)', () => {
  it('names git init in a folder with no git, and leaves it empty', async () => {
    const mission = await setUp({ root: scratchFolder() });
    for (const args of [['run', 'A goal.', '--yes'], ['init'], ['status']])
      assertRefused(await mission.cli(...args), /git init/);
    assert.deepEqual(readdirSync(mission.root), []);
    assertExit(await mission.cli('init', '--git'), 0);
    assert.deepEqual(readdirSync(mission.root).sort(), ['.agent', '.git']);
  });

  it('says what to set when there is no model, and starts nothing', async () => {
    const root = scratchRepository();
    assertRefused(await longhaul(root, ['run', 'A goal.']), /OPENAI_BASE_URL.*LONGHAUL_MODEL.*OPENAI_API_KEY/);
    assertRefused(
      await longhaul(root, ['run', 'A goal.'], { OPENAI_BASE_URL: 'localhost:1', LONGHAUL_MODEL: 'm' }),
      /not an http or https address/,
    );
    assertRefused(await longhaul(root, ['status']), /no mission yet/);
  });

  it('keeps the mission through a wrong key and a refused connection', async () => {
    const mission = await setUp({ plan: ONE_FILE, development: inTurn(...finish) });
    const env = environmentFor(mission.model);
    const wrongKey = await longhaul(mission.root, ['run', 'A goal.', '--yes', ...mission.planFlags], {
      ...env,
      OPENAI_API_KEY: 'wrong-key-0123456789',
    });
    assertRefused(wrongKey, /key/i);
    assert.doesNotMatch(wrongKey.output, /wrong-key/);
    const gone = await startScriptedModel(() => handoff());
    await gone.close();
    assertRefused(
      await longhaul(mission.root, ['resume'], environmentFor(gone)),
      new RegExp(new URL(gone.baseUrl).host),
    );
    assert.equal((await statusIn(mission.root)).status, 'paused');
    assertExit(await mission.cli('resume'), 0);
  });

  it('names the file and line of a malformed plan, asks no model, and starts nothing', async () => {
    const mission = await setUp({
      files: { 'f.json': '{"features": [\n{"id": "a",, }]}', 'big.md': 'x'.repeat(6 << 20) },
    });
    assertRefused(await mission.cli('run', 'A goal.', '--features', 'f.json'), /f\.json:2: /);
    assertRefused(await mission.cli('run', '--goal', 'nope.md'), /nope\.md does not exist/);
    assertRefused(await mission.cli('run', '--goal', 'big.md'), /over the limit of 5 MiB/);
    assertRefused(await mission.cli('run', '  '), /needs a goal/);
    assert.equal(existsSync(join(mission.root, '.agent')), false);
    writeFiles(mission.root, { '.agent/config.yaml': 'budgets: {steps: many}\n' });
    assertRefused(await mission.cli('run', 'A goal.'), /config\.yaml:1: /);
    assert.equal(mission.model.requests.length, 0);
  });

  for (const [flags, message] of [
    [['--max-steps', 'ten'], /whole number/],
    [['--max-minutes', '0'], /more than 0/],
    [['--fence', 'off'], /enforce, flag/],
    [['--forbid', '../other'], /inside the repository/],
    [['--frobid', 'x'], /Did you mean --forbid/],
  ]) {
    it(`refuses ${flags.join(' ')}`, async () => {
      assertRefused(await (await setUp({ plan: ONE_FILE })).run(...flags), message);
    });
  }
});

describe('the commands that start no mission (scripted model)', () => {
  it('init detects the commands, from a subfolder too, and overwrites nothing', async () => {
    const root = scratchRepository({
      'package.json': { scripts: { test: 'node --test', lint: 'eslint .' } },
      '.agent/architecture.md': 'Mine.',
    });
    mkdirSync(join(root, 'sub'));
    assertExit(await longhaul(join(root, 'sub'), ['init']), 0);
    const { ready, commands } = JSON.parse((await longhaul(root, ['check', '--json'])).stdout);
    assert.deepEqual([ready, commands.test, commands.lint], [true, 'npm test', 'npm run lint']);
    assert.equal(readIn(root, '.agent/architecture.md'), 'Mine.');
  });

  it('check lists all that it read, ready or not, with no repository and no model', async () => {
    const features = [
      { id: 'a', milestone: 'm', description: 'A.', dependsOn: ['b2'], fulfills: [] },
      { id: 'b', description: 'B.', status: 'cancelled' },
    ];
    const folder = scratchFolder({
      'c.md': ONE_FILE.contract,
      'f.json': { features },
      'g.md': 'Do it.\n\nForbidden: legacy/\n',
    });
    const result = await longhaul(folder, [
      'check',
      '--json',
      '--goal',
      'g.md',
      '--contract',
      'c.md',
      '--features',
      'f.json',
    ]);
    assertExit(result, 2);
    const read = JSON.parse(result.stdout);
    assert.equal(read.ready, false);
    assert.deepEqual(read.problems.map(({ file }) => file).sort(), ['c.md', 'f.json']);
    assert.deepEqual(
      [read.scope.forbid, read.assertions[0].check, read.features.map(({ id }) => id)],
      [['legacy/'], 'grep -qx ok out.txt', ['a', 'b']],
    );
    assertExit(await longhaul(folder, ['check', '--contract', 'c.md']), 0);
  });

  it('doctor passes a model that calls a tool, and fails one that does not', async () => {
    const mission = await setUp({ master: (request) => call(request.tools[0], {}) });
    assertExit(await mission.cli('doctor'), 0);
    mission.scripts.master = () => ({ text: 'No.' });
    const result = await mission.cli('doctor', '--json');
    assertExit(result, 2);
    assert.equal(JSON.parse(result.stdout).checks.at(-1).status, 'failed');
  });

  it('gives each role its own model', async () => {
    const mission = await setUp({ plan: ONE_FILE, development: inTurn(...finish) });
    const env = { ...environmentFor(mission.model), LONGHAUL_MODEL_ACCEPTANCE: 'judge' };
    assertExit(await longhaul(mission.root, ['run', 'A goal.', '--yes', ...mission.planFlags], env), 0);
    assert.deepEqual(
      mission.model.requests.map(({ model }) => model),
      ['scripted', 'scripted', 'judge'],
    );
  });
});
