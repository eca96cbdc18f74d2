import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readIn, statusIn } from '../../../../test/support/cli';
import {
  allText,
  assertExit,
  call,
  handoff,
  inTurn,
  lastEvidence,
  ONE_FILE,
  setUp,
  TWO_FILES,
  write,
} from '../../../../test/support/missions';
import { scratchFolder } from '../../../../test/support/scratch';

const finish = [write('out.txt', 'ok\n'), handoff()];
const tests = (...lines) =>
  `const { test } = require('node:test');\nconst assert = require('node:assert');\n${lines.join('\n')}\n`;
const NEW = "test('new thing', () => assert.ok(require('fs').existsSync('out.txt')));";
const OLD = "test('old fault', () => assert.equal(1, 2));";

describe('the baseline, and what only the owner can rule (scripted model)', () => {
  it("fails the owner's try of a check that finds no test, as the gate would", async () => {
    const plan = { ...ONE_FILE, contract: '### VAL-1: It is tested\nCheck: `node --test`\n' };
    const mission = await setUp({ plan });
    assertExit(await mission.run(), 3);
    assertExit(await mission.cli('try', 'VAL-1'), 1);
    writeFileSync(join(mission.root, 'one.test.js'), tests("test('one', () => assert.equal(1, 1));"));
    assertExit(await mission.cli('try', 'VAL-1'), 0);
    writeFileSync(join(mission.root, 'two.test.js'), tests(OLD));
    const { passed, exitCode, timedOut, output } = JSON.parse((await mission.cli('try', '--json', 'VAL-1')).stdout);
    assert.deepEqual([passed, exitCode, timedOut], [false, 1, false]);
    assert.match(output, /old fault/);
  });

  it('shows a check that passes already as a guard, and the time to expect', async () => {
    const plan = {
      contract: `${ONE_FILE.contract}\n### VAL-2: Still there\nCheck: \`test -d .git\`\n`,
      features: [{ ...ONE_FILE.features[0], fulfills: ['VAL-1', 'VAL-2'] }],
    };
    const mission = await setUp({ plan, development: inTurn(...finish) });
    assertExit(await mission.run('--yes'), 0);
    assert.match(mission.page('REPORT.md'), /VAL-1.*passed \(red-green\).*\n.*VAL-2.*passed \(kept\)/);
    assertExit(await mission.run(), 3);
    assert.match(mission.page('PLAN.md'), /Expected test time: \d+ s for one full validation\./);
  });

  it('runs a command at a milestone only if its paths changed, in its folder, and all at the gate, once for each tree', async () => {
    const log = join(scratchFolder({ log: '' }), 'log');
    const services = [
      'commands:',
      `  "test:a": { cmd: echo a >> ${log}, paths: [a.txt] }`,
      `  "test:web": { cmd: test -f here && echo web >> ${log}, cwd: web/, paths: [web], timeout: 20m }`,
      `  "test:watch": echo never >> ${log}`,
      `  lint: echo lint >> ${log}`,
    ].join('\n');
    const development = inTurn(write('a.txt', ''), handoff(), write('b.txt', ''), handoff());
    const mission = await setUp({
      files: { '.agent/services.yaml': services, 'web/here': '' },
      plan: TWO_FILES,
      development,
    });
    assertExit(await mission.run('--yes'), 0);
    assert.deepEqual(readIn(log).trim().split('\n'), [
      ...['lint', 'a', 'web'],
      ...['lint', 'a'],
      'lint',
      ...['a', 'web'],
    ]);
  });

  it('ends a command at its own timeout', async () => {
    const files = { '.agent/services.yaml': 'commands:\n  test: { cmd: test ! -f out.txt || sleep 60, timeout: 1 }\n' };
    const mission = await setUp({ files, plan: ONE_FILE, development: inTurn(...finish) });
    assertExit(await mission.run('--yes', '--max-fix-rounds', '0'), 1);
    assert.match((await statusIn(mission.root)).reason, /It was stopped after 1 s/);
  });

  it('holds the tests that an earlier milestone added', async () => {
    const script = (...names) =>
      write(
        'run-tests',
        `#!/bin/sh\necho 'TAP version 13'\n${names.map((name, index) => `echo 'ok ${index + 1} - ${name}'`).join('\n')}\n`,
      );
    const development = inTurn(
      script('one', 'two'),
      call('shell', { command: 'chmod +x run-tests; touch a.txt' }),
      handoff(),
      script('one'),
      write('b.txt', ''),
      handoff(),
    );
    const mission = await setUp({
      files: { '.agent/services.yaml': 'commands: { test: ./run-tests }' },
      plan: TWO_FILES,
      development,
    });
    assertExit(await mission.run('--yes'), 3);
    assert.match(
      (await statusIn(mission.root)).reason,
      /1 test that an earlier milestone passed with no longer ran: two/,
    );
  });

  it("has Acceptance try an assertion again when a later milestone has bent its check's test", async () => {
    const priced = (cents) => [
      write('price.js', `module.exports = ${cents};\n`),
      write('price.test.js', tests(`test('costs', () => assert.equal(require('./price'), ${cents}));`)),
    ];
    const contract = TWO_FILES.contract.replace('test -f a.txt', 'node --test price.test.js');
    const development = inTurn(...priced(300), handoff(), ...priced(301), write('b.txt', ''), handoff());
    const judges = (passed) =>
      inTurn(call('shell', { command: 'node -p "require(\'./price\')"' }), (request) =>
        call('verdict', {
          assertions: [{ id: 'VAL-A', passed, evidence: [lastEvidence(request)], reason: 'It is 301.' }],
        }),
      );
    const mission = await setUp({ plan: { ...TWO_FILES, contract }, development, behaviour: judges(false) });
    assertExit(await mission.run('--yes', '--max-fix-rounds', '0'), 1);
    assert.match(allText(mission.requestsOf('behaviour')[0]), /VAL-A[^]*pass only because they were edited: .*costs/);
    const { reason, assertions } = await statusIn(mission.root);
    assert.match(reason, /VAL-A.*It is 301/);
    assert.equal(assertions[0].status, 'failed');

    mission.scripts.behaviour = judges(true);
    assertExit(await mission.cli('resume'), 0);
    assert.equal((await statusIn(mission.root)).assertions[0].proof, 'red-green');
    assert.match(mission.page('REPORT.md'), /Acceptance tried their assertions again: `price.test.js > costs`/);
  });

  it("lets a later milestone reword an earlier one's test, with no second trial", async () => {
    const test = (name) => write('a.test.js', tests(`test('${name}', () => require('./a.json'));`));
    const contract = TWO_FILES.contract.replace('test -f a.txt', 'node --test a.test.js');
    const development = inTurn(
      test('one'),
      write('a.json', '1'),
      handoff(),
      test('two'),
      write('b.txt', ''),
      handoff(),
    );
    const mission = await setUp({ plan: { ...TWO_FILES, contract }, development });
    assertExit(await mission.run('--yes'), 0);
    assert.equal(mission.requestsOf('behaviour').length, 0);
  });

  it('lets the owner exclude an old failure from a check, and no other', async () => {
    const plan = { ...ONE_FILE, contract: '### VAL-1: The tests pass\nCheck: `node --test a.test.js`\n' };
    const mission = await setUp({ files: { 'a.test.js': tests(NEW, OLD) }, plan });
    assertExit(await mission.run('--yes', '--max-fix-rounds', '0'), 1);
    assert.match((await mission.cli('exclude', 'nothing')).stderr, /Those that failed: .*old fault/);
    assertExit(await mission.cli('exclude', 'old fault'), 0);
    assertExit(await mission.cli('resume'), 1);
    assert.match((await statusIn(mission.root)).reason, /fails: a.test.js > new thing \(/);
    mission.scripts.development = inTurn(...finish);
    assertExit(await mission.cli('resume', '--max-fix-rounds', '1'), 0);
  });

  it('holds a changed test until the owner accepts it, and sends it back if they do not', async () => {
    const files = { 'a.test.js': tests(NEW, OLD), '.agent/services.yaml': 'commands: { test: node --test a.test.js }' };
    const development = inTurn(write('a.test.js', tests(NEW, OLD.replace('1, 2', '2, 2'))), ...finish);
    const mission = await setUp({ files, plan: ONE_FILE, development });
    assertExit(await mission.run('--yes'), 3);
    assertExit(await mission.cli('reject', 'Put it back.'), 0);
    assertExit(await mission.cli('resume'), 3);
    assert.match(
      allText(mission.requestsOf('development').at(-1)),
      /to be fixed: .* The reason: Put it back[^]*# Assignment: fix-2/,
    );
    assertExit(await mission.cli('approve'), 0);
    assertExit(await mission.cli('resume'), 0);
    assert.match(mission.page('REPORT.md'), /Accepted by the owner\n\n- a.test.js.*old fault/);
  });

  it('takes an amendment only from the owner, and proves anew what it touches', async () => {
    const development = inTurn(
      write('a.txt', ''),
      handoff(),
      write('b.txt', ''),
      handoff(),
      write('c.txt', ''),
      handoff(),
      write('b.txt', 'b'),
      handoff(),
    );
    const mission = await setUp({ plan: TWO_FILES, development });
    assertExit(await mission.run('--yes'), 0);
    assert.match((await mission.cli('amend')).stderr, /say nothing new/);
    const contract = `${TWO_FILES.contract.replace('-f b.txt', '-s b.txt')}\n### VAL-C: c is there\nCheck: \`test -f c.txt\`\n`;
    writeFileSync(mission.path('validation-contract.md'), contract);
    assert.match((await mission.cli('amend')).stderr, /VAL-C/);
    const { features } = JSON.parse(mission.page('features.json'));
    writeFileSync(
      mission.path('features.json'),
      JSON.stringify({
        features: [...features, { id: 'c', milestone: 'second', description: 'Write c.txt.', fulfills: ['VAL-C'] }],
      }),
    );
    assertExit(await mission.cli('amend'), 0);
    assert.deepEqual(
      (await statusIn(mission.root)).assertions.map(({ status }) => status),
      ['passed', 'pending', 'pending'],
    );
    assertExit(await mission.cli('resume'), 0);
    assert.deepEqual(
      (await statusIn(mission.root)).slices.map(({ feature }) => feature),
      ['a', 'b', 'c', 'fix-1'],
    );
    assert.equal(existsSync(mission.path('features.edited-1.json')), false);
  });
});
