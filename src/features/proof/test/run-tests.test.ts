import assert from 'node:assert/strict';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { posixOnly } from '../../../../test/support/skips';
import { assertResults, useTestRuns } from './test-runs';

const NODE_MODULES = realpathSync(join(__dirname, '../../../../node_modules'));

const nodeTest = (body: string) => `const { describe, it, test } = require('node:test');\n${body}\n`;
const SUITE = `describe('cart', () => {
  it('fails', () => { throw new Error('no'); });
  it.skip('waits', () => {});
  describe('inner', () => { it('twice', () => {}); it('twice', () => {}); });
});`;
const resultsIn = (file: string) => [
  `! ${file} > cart > fails`,
  `- ${file} > cart > waits`,
  `+ ${file} > cart > inner > twice`,
  `+ ${file} > cart > inner > twice`,
];
const NODE = { 'a.test.js': nodeTest(SUITE), 'b.test.js': nodeTest("test('adds', () => {});") };
const [A, B] = [resultsIn('a.test.js'), '+ b.test.js > adds'];

describe('running tests', () => {
  const project = useTestRuns();
  before(function () {
    posixOnly(this);
  });

  describe('with node:test', () => {
    it('names each test by its file and suites, behind an npm script that watches', async () => {
      const run = await project({ ...NODE, 'package.json': { scripts: { test: 'node --test --watch' } } });
      const result = await run('npm test');
      assertResults(result, [...A, B]);
      assert.equal(result.source, 'report');
      assert.equal(result.tests[0]?.file, 'a.test.js');
    });

    it("keeps the command's reporter, and finds a failure that the command hides", async () => {
      const result = await (await project(NODE))('NODE_OPTIONS= node --test --test-reporter spec a.test.js || true');
      assertResults(result, A);
      assert.match(result.output, /ℹ fail 1/);
    });

    it('runs to its end when a reader closes the pipe early, and does not wait for an endless writer', async () => {
      const slow = nodeTest("test('a', () => {}); test('b', () => new Promise((end) => setTimeout(end, 300)));");
      const run = await project({ ...NODE, 'slow.test.js': slow });
      for (const command of [
        'true && node --test slow.test.js | grep -q TAP',
        'test -n "$(yes | node --test slow.test.js 2>&1 | head -1 | cat)"',
      ]) {
        const result = await run(command);
        assertResults(result, ['+ slow.test.js > a', '+ slow.test.js > b']);
        assert.equal(result.exitCode, 0);
      }
      assert.equal((await run('node --test a.test.js | grep -q TAP')).exitCode, 1);
      assert.equal((await run('node --test b.test.js | grep -q absent')).exitCode, 1);
    });

    it('leaves the pipes of other programs, and the exit code of each stage, as they are', async () => {
      const late = "setTimeout(() => console.log('a'), 300); process.stdout.on('error', () => process.exit(7));";
      const run = await project({ ...NODE, 'late.js': late });
      assert.equal((await run('set -o pipefail; node late.js | true')).exitCode, 7);
      assert.equal((await run('node --test b.test.js | grep absent; exit ${PIPESTATUS[1]}')).exitCode, 1);
    });

    it('goes on after a failing runner in a script that stops at errors', async () => {
      const run = await project({ ...NODE, 'all.sh': 'set -e\nnode --test a.test.js\nnode --test b.test.js\n' });
      assertResults(await run('sh all.sh'), [...A, B]);
    });

    it('shows a file that fails to load, and says when one ends early', async () => {
      const run = await project({
        'load.test.js': "require('./missing');",
        'exit.test.js': nodeTest(`test('old', () => { throw new Error('no'); });
          test('exits', () => new Promise(() => setTimeout(process.exit, 200, 1)));
          test('hidden', () => {});`),
      });
      assertResults(await run('node --test load.test.js'), ['! load.test.js']);
      assert.equal((await run('node --test exit.test.js')).problem?.kind, 'incomplete');
    });

    it('neither counts nor disturbs a runner that a test starts', async () => {
      const outer = nodeTest(`test('starts a runner', () => {
        const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
        const { status } = require('node:child_process').spawnSync('node', ['--test', 'a.test.js'], { env });
        require('node:assert').equal(status, 1);
        require('node:assert').doesNotMatch([env.PATH, env.NODE_OPTIONS, env.PYTHONPATH].join(), /hooks-/);
      });`);
      const run = await project({ ...NODE, 'outer.test.js': outer });
      assertResults(await run('node --test outer.test.js'), ['+ outer.test.js > starts a runner']);
    });

    it('runs only the wanted files, unless one of them has no tests', async () => {
      const run = await project({ ...NODE, 'helper.js': '' });
      const some = await run('node --test *.test.js', { files: ['b.test.js'] });
      assertResults(some, [B]);
      assert.equal(some.isSelection, true);
      const all = await run('node --test', { files: ['b.test.js', 'helper.js'] });
      assertResults(all, [...A, B]);
      assert.equal(all.isSelection, undefined);
    });
  });

  describe('with mocha', () => {
    it('turns off bail and watch wherever they are set, and goes on after a file that fails to load', async () => {
      const files = {
        '.mocharc.json': { bail: true, watch: true },
        'test/a.js': SUITE,
        'test/b.js': "require('./missing');",
        'test/c.js': `describe('db', function () {
          this.bail(true);
          it('first', () => { throw new Error('no'); });
          it('second in ' + __dirname, () => {});
          describe('down', () => { before(() => { throw new Error('no'); }); it('never runs', () => {}); });
        });`,
      };
      assertResults(await (await project(files, NODE_MODULES))('node_modules/.bin/mocha -b'), [
        ...resultsIn('test/a.js'),
        '! test/b.js',
        '! test/c.js > db > first',
        '+ test/c.js > db > second in test',
        '! test/c.js > db > down > "before all" hook for "never runs"',
        '! test/c.js > db > down > never runs',
      ]);
    });

    it('runs only the wanted files, with the hooks that the others set', async () => {
      const files = {
        'test/a.js': `before(() => (global.isReady = true));\nit('outside', () => {});\n${SUITE}`,
        'test/b.js': "it('is ready', () => require('assert').ok(global.isReady));",
      };
      const some = await (await project(files, NODE_MODULES))('node_modules/.bin/mocha', { files: ['test/b.js'] });
      assertResults(some, ['+ test/b.js > is ready']);
      assert.equal(some.isSelection, true);
    });

    it('reads a parallel run, and distrusts one that a test ends with exit code 0', async () => {
      const run = await project({ 'a.js': SUITE, 'exit.js': "it('exits', () => process.exit(0));" }, NODE_MODULES);
      assertResults(await run('node_modules/.bin/mocha --parallel --jobs 2 a.js'), resultsIn('a.js'));
      const ended = await run('node_modules/.bin/mocha exit.js');
      assert.deepEqual([ended.problem?.kind, ended.exitCode], ['incomplete', 1]);
    });
  });

  describe('with a && b', () => {
    it('runs the rest after a part that is no test fails, in the command and in an npm script', async () => {
      const scripts = { test: 'false && node --test b.test.js' };
      const run = await project({ ...NODE, 'package.json': { scripts } });
      for (const command of [scripts.test, 'npm test']) {
        const result = await run(command);
        assertResults(result, [B], 'incomplete');
        assert.match(result.problem?.message ?? '', /^`false` exited with 1/);
      }
    });

    it("runs the tests after a failed lint in npm's pretest, and keeps its faults", async () => {
      const scripts = { lint: 'echo a.js:1:1: bad; exit 3', pretest: 'npm run -s lint', test: 'node --test b.test.js' };
      const result = await (await project({ ...NODE, 'package.json': { scripts } }))('npm test');
      assert.deepEqual([result.exitCode, result.problem, result.tests.length], [3, undefined, 1]);
      assert.deepEqual(result.failedChecks, [{ command: 'npm run -s lint', faults: ['a.js:N:N: bad'] }]);
    });

    it('runs test files that are plain programs one by one', async () => {
      const scripts = { test: 'echo start; node a.test.js && node b.test.js' };
      const result = await (await project({ ...NODE, 'package.json': { scripts } }))('npm test');
      assertResults(
        result,
        [...A, B].map((each) => each.replace(/\w\.test\.js > /, '')),
      );
    });

    it('runs nothing after a cd that fails', async () => {
      assertResults(await (await project(NODE))('cd web && node --test'), [], 'not_found');
    });
  });

  describe('with another runner', () => {
    const XML = '<testsuite name="s"><testcase name="a"/><testcase name="b"><failure/></testcase></testsuite>';

    it('reads the report that it writes, and not one from an earlier run', async () => {
      const run = await project({ 'web/sample': XML });
      const options = { cwd: 'web', report: 'out/*.xml' };
      assertResults(await run('mkdir out; cat sample > out/1.xml', options), ['+ s > a', '! s > b']);
      assertResults(await run('sleep 0', options), [], 'incomplete');
    });

    it('reads its console, and says if it stopped early', async () => {
      const run = await project({ tap: '1..2\nnot ok 1 a\nok 2 b\n', 'all.sh': 'set -e\ncat tap; false\ncat more' });
      const result = await run('cat tap; exit 1');
      assertResults(result, ['! a', '+ b']);
      assert.equal(result.source, 'console');
      assertResults(await run('head -2 tap; exit 1'), ['! a'], 'incomplete');
      assertResults(await run('sh ./all.sh'), ['! a', '+ b'], 'incomplete');
    });
  });

  it('reaches the real program through a version manager that searches the PATH again', async () => {
    const manager = '#!/bin/sh\nPATH=$(echo "$PATH" | sed "s|$PWD/manager:||") exec node "$@"\n';
    const run = await project({ ...NODE, 'manager/node': manager });
    const command = 'chmod +x manager/node; PATH=${PATH%%:*}:$PWD/manager:${PATH#*:}; node b.test.js';
    assert.equal((await run(command, { timeoutSeconds: 30 })).exitCode, 0);
  });

  it('says why a run shows nothing', async () => {
    const run = await project({ 'skips.js': nodeTest("test.skip('later');"), 'check.sh': 'test -f check.sh' });
    const problems = {
      'no-such-runner': 'not_found',
      'node --test': 'no_tests',
      'node --test skips.js': 'no_tests',
      'echo no tests yet': 'no_tests',
      'exit 3': 'incomplete',
      'sh check.sh': undefined,
      '! grep -q TODO check.sh': undefined,
      '! node --test missing.js': undefined,
      '! sh check.sh': 'incomplete',
    };
    for (const [command, kind] of Object.entries(problems))
      assert.equal((await run(command)).problem?.kind, kind, command);
    assert.equal((await run('sleep 60', { timeoutSeconds: 1 })).problem?.kind, 'timed_out');
  });
});
