import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { readIn, statusIn } from '../../../../test/support/cli';
import {
  allText,
  assertExit,
  call,
  handoff,
  inTurn,
  lastText,
  ONE_FILE,
  setUp,
  write,
} from '../../../../test/support/missions';
import { git, scratchFolder } from '../../../../test/support/scratch';

const survey = call('survey', {
  summary: 'One file matters.',
  rows: [{ path: 'a.js', finding: 'Has | a pipe' }],
  doubts: ['Is ok enough?'],
});
const contract = (check = 'grep -qx ok out.txt', more = {}) =>
  call('contract', { assertions: [{ id: 'VAL-1', title: 'The file says ok', check }], ...more });
const features = (list = ONE_FILE.features) => call('features', { features: list });
const propose = call('propose', { summary: 'One step.' });
const finish = [write('out.txt', 'ok\n'), handoff()];

describe('planning (scripted model)', () => {
  it('builds a small program in an empty folder, from the goal alone', async () => {
    const root = scratchFolder();
    git(root, 'init', '-q');
    const mission = await setUp({
      root,
      master: inTurn(
        call('survey', { summary: 'The folder is empty.' }),
        call('contract', {
          assertions: [
            { id: 'VAL-SUM-001', title: 'The sum is tested', check: 'node --test sum.test.js' },
            { id: 'VAL-SUM-002', title: 'The program adds its arguments', check: 'test "$(node cli.js 2 3)" = 5' },
          ],
        }),
        features([
          { id: 'cli', milestone: 'sum', description: 'Add cli.js.', dependsOn: ['core'], fulfills: ['VAL-SUM-002'] },
          { id: 'core', milestone: 'sum', description: 'Add the package and sum.js.', fulfills: ['VAL-SUM-001'] },
        ]),
        call('project', {
          commands: { test: 'npm test' },
          services: [{ name: 'repl', start: 'node' }],
          architecture: 'cli.js calls sum.js.',
        }),
        propose,
      ),
      development: inTurn(
        write('package.json', '{"scripts": {"test": "node --test"}}'),
        write('sum.js', 'exports.sum = (numbers) => numbers.reduce((a, b) => a + b, 0);'),
        write('sum.test.js', "require('node:assert').equal(require('./sum').sum([1, 2]), 3);"),
        handoff(),
        write('cli.js', "console.log(require('./sum').sum(process.argv.slice(2).map(Number)));"),
        handoff(),
      ),
    });
    const result = await mission.cli('run', 'Write a program that adds its arguments.', '--yes');
    assertExit(result, 0);
    assert.match(result.stderr, /no commits yet/);
    assert.equal(execFileSync('node', ['cli.js', '20', '22'], { cwd: root, encoding: 'utf8' }).trim(), '42');
    assert.match(lastText(mission.model.requests[0]), /this is a new project/);
    assert.match(
      lastText(mission.requestsOf('development')[0]),
      /npm test[^]*repl[^]*cli\.js calls sum\.js[^]*Assignment: core/,
    );
    assert.match(readIn(root, '.agent/services.yaml'), /test: npm test/);
    assert.match(mission.page('REPORT.md'), /\| test \| passed \|/);
  });

  it('holds Master to the order of survey, contract and features, and to a plan that fits', async () => {
    const feature = ONE_FILE.features[0];
    const mission = await setUp({
      files: { '.agent/services.yaml': 'commands: {test: "true"}\n' },
      master: inTurn(
        contract(),
        survey,
        features(),
        propose,
        contract('npm test || true'),
        contract(),
        features([{ ...feature, fulfills: ['VAL-2'] }]),
        features([feature, { ...feature, id: 'twin' }]),
        features([{ ...feature, dependsOn: ['file'] }]),
        call('project', { commands: { test: 'exit 0' } }),
        features(),
        propose,
      ),
    });
    assertExit(await mission.run(), 3);
    const errors = mission.model.requests.map(lastText).filter((text) => text.startsWith('Error'));
    const expected = [
      /call survey before/,
      /contract comes before the features/,
      /not whole/,
      /cannot fail/,
      /VAL-2/,
      /twin/,
      /file/,
      /its own test command/,
    ];
    assert.equal(errors.length, expected.length);
    errors.forEach((error, index) => assert.match(error, expected[index]));
  });

  it('writes only the part of the plan that the owner did not give', async () => {
    const mission = await setUp({
      plan: { contract: `Our own preface.\n\n${ONE_FILE.contract}` },
      master: inTurn(survey, contract('test -d .'), features(), propose),
    });
    assertExit(await mission.run(), 3);
    assert.match(lastText(mission.model.requests[2]), /The owner wrote the contract/);
    assert.equal(mission.page('validation-contract.md'), `Our own preface.\n\n${ONE_FILE.contract}`);
  });

  it('lets Master forbid more than the owner did, but not allow more', async () => {
    const mission = await setUp({
      master: inTurn(survey, contract(undefined, { allow: ['**'], forbid: ['vendor'] }), features(), propose),
    });
    await mission.run('--allow', 'src', '--forbid', 'legacy');
    assert.deepEqual(JSON.parse((await mission.cli('check', '--json')).stdout).scope, {
      allow: ['src'],
      forbid: ['legacy', 'vendor'],
    });
  });

  it('waits with exit code 3, shows the plan, and runs nothing before it is approved', async () => {
    const mission = await setUp({
      files: { '.agent/services.yaml': 'commands: {test: touch ran.txt}\n' },
      master: inTurn(survey, contract(), features(), propose),
      development: inTurn(...finish),
    });
    assertExit(await mission.run(), 3);
    const { status, reason } = await statusIn(mission.root);
    assert.deepEqual([status, reason], ['waiting', 'The plan waits for your approval.']);
    for (const shown of [mission.page('PLAN.md'), (await mission.cli('status')).stdout]) {
      assert.match(
        shown,
        /One step[^]*a\.js.*a pipe[^]*Is ok enough[^]*grep -qx ok out\.txt[^]*Write out\.txt[^]*touch ran\.txt/,
      );
    }
    assert.equal(git(mission.root, 'ls-files', '--others', 'ran.txt'), '');
    assertExit(await mission.cli('resume'), 3);
    assertExit(await mission.cli('approve'), 0);
    assertExit(await mission.cli('approve'), 2);
    assertExit(await mission.cli('resume', '--yes'), 0);
  });

  it("approves the plan with the owner's edits, and refuses a malformed one without losing it", async () => {
    const mission = await setUp({ plan: ONE_FILE, development: inTurn(write('out.txt', 'fine\n'), handoff()) });
    assertExit(await mission.run(), 3);
    const good = mission.page('features.json');
    writeFileSync(
      mission.path('validation-contract.md'),
      '\ufeff### VAL-1: Edited\r\nCheck: `grep -qx fine out.txt`\r\n',
    );
    writeFileSync(mission.path('features.json'), good.replace('"VAL-1"', '"VAL-7"'));
    for (const args of [['approve'], ['reject', 'No.']]) {
      const refused = await mission.cli(...args);
      assertExit(refused, 2);
      assert.match(refused.stderr, /features\.json:\d+: .*VAL-7/);
    }
    assert.match(mission.page('features.json'), /VAL-7/);
    assert.equal((await statusIn(mission.root)).status, 'waiting');
    writeFileSync(mission.path('features.json'), good);
    assertExit(await mission.cli('resume', '--yes'), 0);
    assert.equal((await statusIn(mission.root)).assertions[0].title, 'Edited');
  });

  it("takes a plan back to Master with the comment and the owner's edits", async () => {
    const mission = await setUp({
      master: inTurn(survey, contract(), features(), propose, contract('test -s out.txt'), propose),
    });
    await mission.run();
    writeFileSync(
      mission.path('features.json'),
      mission.page('features.json').replace('Write out.txt.', 'My own words.'),
    );
    assertExit(await mission.cli('reject', 'Any text will do.'), 0);
    assertExit(await mission.cli('resume'), 3);
    assert.match(lastText(mission.model.requests[4]), /Any text will do[^]*My own words/);
    assert.match(mission.page('PLAN.md'), /test -s out\.txt[^]*My own words/);
  });

  describe("Master's question", () => {
    const ask = call('ask', { question: 'Which currency?', assumption: 'Euros.' });
    const asking = () =>
      setUp({ master: inTurn(ask, survey, contract(), features(), propose), development: inTurn(...finish) });

    it('waits for the owner, whose answer reaches Master and Development', async () => {
      const mission = await asking();
      assertExit(await mission.run(), 3);
      assert.match((await statusIn(mission.root)).reason, /Which currency\?.*Euros/);
      assertExit(await mission.cli('reject', 'Yen.'), 0);
      assertExit(await mission.cli('resume', '--yes'), 0);
      for (const request of [mission.model.requests[1], mission.requestsOf('development')[0]]) {
        assert.match(allText(request), /Which currency\? → Yen/);
      }
    });

    it('is left to its assumption under --yes, and the record says so', async () => {
      const mission = await asking();
      assertExit(await mission.run('--yes'), 0);
      assert.match(mission.page('DECISIONS.md'), /left to stand\s+- Which currency\? → Euros/);
      assert.match(mission.page('REPORT.md'), /## Assumptions to confirm\s+- Which currency\? → Euros/);
      assert.match(allText(mission.requestsOf('master')[0]), /Nobody will answer a question/);
    });
  });
});
