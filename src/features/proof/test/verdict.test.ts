import assert from 'node:assert/strict';
import { verdictOf } from '../model/verdict';

/** `a` passes, `!a` fails and `~a` is skipped. */
function run(written, more = {}) {
  const tests = (written.match(/\S+/g) ?? []).map((word) => ({
    name: word.replace(/^[!~]/, ''),
    outcome: { '!': 'failed', '~': 'skipped' }[word[0]] ?? 'passed',
  }));
  return { exitCode: written.includes('!') ? 1 : 0, output: '', seconds: 0, tests, source: 'report', ...more };
}

const crashed = (written = '') =>
  run(written, { exitCode: 2, problem: { kind: 'incomplete', message: 'It crashed.' } });

function judge(suite, { commands = [], assertions = [], split = {}, failedInstalls = {}, testsMayChange = [] } = {}) {
  const results = Object.fromEntries(
    Object.entries(suite).map(([key, each]) => [key, typeof each === 'string' ? run(each) : each]),
  );
  results.oldTests ??= results.final;
  const test = { command: { name: 'test', kind: 'test', command: 'suite' }, results };
  const edited = ['a_test.go'];
  const verdict = verdictOf(
    { install: 'fetch', assertions: assertions.map(({ assertion }) => assertion), testsMayChange },
    {
      commands: [...commands, ...(results.final ? [test] : [])],
      assertions,
      failedInstalls,
      split: {
        changed: ['a.go', ...edited],
        tests: edited,
        editedTests: edited,
        deletedTests: [],
        inseparable: [],
        configuration: [],
        deleted: [],
        hadTests: true,
        ...split,
      },
    },
  );
  return { ...verdict, kinds: verdict.problems.map(({ kind }) => kind) };
}

describe('The verdict on a test suite', () => {
  for (const [what, suite, kinds] of [
    ['an old failure that stays', { baseline: 'a !b', final: 'a !b' }, []],
    ['an old failure whose name holds an id', { baseline: 'a !b-9f3c21', final: 'a !b-77e0d4' }, []],
    ['an old failure that the source fixes', { baseline: 'a !b', final: 'a b' }, []],
    ['a renamed test', { baseline: 'a b', final: 'a c', oldTests: 'a b' }, []],
    ['a crash that the source fixes', { baseline: crashed('a'), final: 'a b' }, []],
    ['a new failure beside an old one', { baseline: 'a !b c', final: '!a !b c' }, ['regression']],
    ['a failure with the exit code 0', { baseline: 'a b', final: run('a !b', { exitCode: 0 }) }, ['regression']],
    ['a failing exit code with no failing test', { baseline: 'a', final: run('a', { exitCode: 1 }) }, ['failing_test']],
    ['an old failure that is deleted', { baseline: 'a !b', final: 'a', oldTests: 'a !b' }, ['changed_expectation']],
    ['an old failure that is bent', { baseline: 'a !b', final: 'a b', oldTests: 'a !b' }, ['changed_expectation']],
    ['old tests that do not compile', { baseline: 'a b', final: 'a b', oldTests: crashed() }, ['changed_expectation']],
    ['a skipped test', { baseline: 'a b', final: 'a ~b', oldTests: 'a b' }, ['fewer_tests']],
    ['a skipped test beside a new one', { baseline: 'a b', final: 'a ~b c', oldTests: 'a b' }, ['fewer_tests']],
    ['source that skips one test and adds another', { baseline: 'a b', final: 'a ~b c' }, ['fewer_tests']],
    ['a fix and a regression in two tests of one name', { baseline: 'a b !b', final: 'a !b b' }, ['regression']],
    ['a new test with the name of an old failure', { baseline: 'a !b', final: 'a b !b', oldTests: 'a !b' }, []],
    [
      'a regression that is renamed to look like an old failure',
      { baseline: 'a !old1 old2', final: 'a b !new2', oldTests: 'a old1 !old2' },
      ['changed_expectation'],
    ],
    [
      'source that ends a script early',
      { baseline: run('', { output: 'start\nall good\n' }), final: run('', { output: 'start\n' }) },
      ['fewer_tests'],
    ],
    [
      'a script that prints something else',
      { baseline: run('', { output: 'a\nb\n' }), final: run('', { output: 'b\n' }) },
      [],
    ],
    ['source that ends the old tests early', { baseline: 'a b', final: 'a c', oldTests: 'a' }, ['fewer_tests']],
    ['a script that no longer runs tests', { baseline: 'a', final: '', oldTests: 'a' }, ['fewer_tests']],
    ['a suite that crashes before and after', { baseline: crashed('a'), final: crashed('a') }, ['tests_unusable']],
    ['a suite in which nothing passes', { baseline: '!a !b', final: '!a !b' }, ['tests_unusable']],
    [
      'a nameless failure before and after',
      { baseline: run('', { exitCode: 1 }), final: run('', { exitCode: 1 }) },
      ['tests_unusable'],
    ],
  ]) {
    it(`${kinds.length > 0 ? 'refuses' : 'accepts'} ${what}`, () => assert.deepEqual(judge(suite).kinds, kinds));
  }

  it('compares the totals of a runner that names no passing test', () => {
    for (const summary of [
      (all, skipped) => `${all} examples, 0 failures${skipped ? `, ${skipped} pending` : ''}`,
      (all, skipped) => `${all} runs, 9 assertions, 0 failures, 0 errors, ${skipped} skips`,
      (all, skipped) =>
        skipped ? `Tests: ${all}, Assertions: 9, Skipped: ${skipped}.` : `OK (${all} tests, 9 assertions)`,
      (all, skipped) =>
        `Passed!  - Failed:     0, Passed:     ${all - skipped}, Skipped:     ${skipped}, Total:     ${all}, Duration: 4 ms`,
    ]) {
      const ran = (all, skipped = 0) => run('', { output: `...\n${summary(all, skipped)}\n` });
      const kinds = (oldTests, final, testsMayChange) =>
        judge({ baseline: ran(3), oldTests, final }, { testsMayChange }).kinds;
      const failing = { ...crashed(), output: ran(3).output };
      assert.deepEqual(judge({ baseline: failing, final: ran(2) }).kinds, ['fewer_tests']);
      assert.deepEqual(kinds(run('', { output: 'Seed 7\n' }), ran(3)), ['fewer_tests']);
      assert.deepEqual(kinds(ran(3), ran(4)), []);
      assert.deepEqual(kinds(ran(3), ran(2)), ['fewer_tests']);
      assert.deepEqual(kinds(ran(3), ran(3, 1)), ['fewer_tests']);
      assert.deepEqual(kinds(ran(3), ran(2), ['a_test.go']), []);
      assert.deepEqual(kinds(ran(2), ran(4), ['a_test.go']), ['fewer_tests']);
    }
  });

  it('excuses a flaky test only if it has failed on the old tree too', () => {
    const flaky = (...repeats) =>
      judge({
        baseline: 'a b',
        final: 'a !b',
        repeats: { final: [run('b')], baseline: repeats.map((each) => run(each)) },
      });
    assert.deepEqual(flaky('b', 'b', 'b').kinds, ['flaky_test']);
    assert.deepEqual([flaky('b', '!b').holds, flaky('b', '!b').flakyBefore], [true, ['b']]);
  });

  it('does not take a regression for a flaky test because another test has its name', () => {
    const repeats = { final: [run('!b b')] };
    assert.deepEqual(judge({ baseline: 'b !b', final: '!b b', repeats }).kinds, ['regression']);
  });

  it('lets tests change by path when the runner names no files, but only if every edited file is allowed', () => {
    const suite = { baseline: 'a b c', final: 'a b', oldTests: 'a !b c' };
    const { holds, allowedTests } = judge(suite, { testsMayChange: ['a_test.go'] });
    assert.deepEqual([holds, allowedTests], [true, ['b', 'c']]);
    const split = { editedTests: ['a_test.go', 'b_test.go'] };
    assert.deepEqual(judge(suite, { testsMayChange: ['a_test.go'], split }).kinds, [
      'changed_expectation',
      'fewer_tests',
    ]);
  });

  it("accepts a project's first tests, but not a change that nothing tests", () => {
    const missing = run('', { exitCode: 1, problem: { kind: 'not_found', message: 'No script.' } });
    assert.ok(judge({ baseline: missing, oldTests: missing, final: 'a' }, { split: { hadTests: false } }).holds);
    assert.deepEqual(judge({}).kinds, ['nothing_shown']);
  });

  it('refuses a bent script that failed before, although no file is named like a test', () => {
    const failing = run('', { exitCode: 1, problem: { kind: 'incomplete', message: 'It failed.' } });
    const { kinds } = judge({ baseline: failing, oldTests: failing, final: '' }, { split: { hadTests: false } });
    assert.deepEqual(kinds, ['changed_expectation']);
  });

  it('does not take a file that exits early for the one test in it', () => {
    const inFile = (name) => run('', { tests: [{ name, file: 'a.js', outcome: 'passed' }] });
    assert.deepEqual(judge({ baseline: inFile('a.js > adds'), final: inFile('a.js') }).lostTests, ['a.js > adds']);
  });

  const inFiles = (written) => {
    const result = run(written);
    const tests = result.tests.map((test) => ({
      ...test,
      file: `test/${test.name[0]}`,
      name: `test/${test.name.replace(':', ' > ')}`,
    }));
    return { ...result, tests };
  };

  it('does not let other results make up for a file of old tests that the source keeps from running', () => {
    assert.deepEqual(judge({ baseline: inFiles('a:x b:y'), final: inFiles('a:x a:z') }).lostTests, ['test/b > y']);
    assert.deepEqual(judge({ baseline: inFiles('a:x'), final: run('printed') }).kinds, ['fewer_tests']);
  });

  it('names a test that another has replaced', () => {
    assert.deepEqual(judge({ baseline: 'a b', final: 'a c', oldTests: 'a b' }).replacedTests, ['b']);
  });

  it('does not put down to an allowed edit what a new helper may have caused', () => {
    const suite = { baseline: inFiles('a:x b:y'), final: inFiles('a:x b:y c:z'), oldTests: inFiles('a:x !b:y') };
    const holdsWith = (added) =>
      judge(suite, { testsMayChange: ['near.py'], split: { tests: ['near.py', added], editedTests: ['near.py'] } })
        .holds;
    assert.deepEqual([holdsWith('test/c'), holdsWith('conftest.py')], [true, false]);
  });

  it('does not excuse an edited test file that has never loaded', () => {
    const suite = { baseline: inFiles('a:x !b'), final: inFiles('a:x !b') };
    assert.deepEqual(
      [judge(suite).kinds, judge(suite, { split: { tests: ['test/b'] } }).kinds],
      [[], ['tests_unusable']],
    );
  });

  it('does not excuse an edited Go package whose tests have never compiled', () => {
    const kindsOf = (path) => judge({ baseline: 'a !x/p', final: 'a !x/p' }, { split: { changed: [path] } }).kinds;
    assert.deepEqual([kindsOf('q/q.go'), kindsOf('p/p.go')], [[], ['tests_unusable']]);
  });

  it('says that an edited test failed before', () => {
    assert.match(
      judge({ baseline: 'a !b', final: 'a b', oldTests: 'a !b' }).problems[0].message,
      /failed before this change/,
    );
  });

  it('notices a deleted test file, but not a moved one, when the command names no tests', () => {
    const kindsOf = (tests) =>
      judge({ baseline: '', final: '' }, { split: { tests, editedTests: ['a.sh'], deletedTests: ['a.sh'] } }).kinds;
    assert.deepEqual([kindsOf(['a.sh']), kindsOf(['a.sh', 'b.sh'])], [['fewer_tests'], []]);
  });

  it('excuses no failure when the base could not be installed', () => {
    assert.deepEqual(judge({ baseline: 'a !b', final: 'a !b' }, { failedInstalls: { baseline: '' } }).kinds, [
      'install_failed',
    ]);
  });
});

describe('The verdict on a lint command', () => {
  const lint = (before, after, exitCode = 1) => {
    const resultOf = (output) => run('', { exitCode: output ? exitCode : 0, output });
    const results = { baseline: resultOf(before), final: resultOf(after) };
    return judge({ baseline: 'a', final: 'a' }, { commands: [{ command: { kind: 'lint', command: 'lint' }, results }] })
      .holds;
  };

  it('passes over a missing tool only if the command was merely detected', () => {
    const missing = run('', { exitCode: 2, output: 'make: *** [Makefile:20: lint] Error 127' });
    const statusOf = (isOptional) => {
      const command = { kind: 'lint', command: 'make lint', isOptional };
      const { holds, commands } = judge(
        { baseline: 'a', final: 'a' },
        { commands: [{ command, results: { baseline: missing, final: missing } }] },
      );
      return [holds, commands[0].status];
    };
    assert.deepEqual(statusOf(true), [true, 'missing']);
    assert.deepEqual(statusOf(undefined), [false, 'failed']);
  });

  it('allows only the faults that it had before', () => {
    assert.equal(lint('', 'a.js:1:1: unused x'), false);
    assert.equal(lint('a.js:1:1: unused x', 'a.js:9:1: unused x'), true);
    assert.equal(lint('a.js:1:1: unused x', 'a.js:1:1: unused x\na.js:2:1: unused y'), false);
    assert.equal(lint('sh: 1: eslint: not found', 'sh: 1: eslint: not found', 127), false);
  });
});

describe('The verdict on an assertion', () => {
  const proofOf = (kind, results, more = {}) => {
    const assertions = [{ assertion: { id: 'A', kind, check: 'sh check.sh' }, results }];
    const {
      assertions: [{ status, proof }],
      kinds,
    } = judge({ baseline: 'a', final: 'a' }, { assertions, ...more });
    return [status, proof, ...kinds];
  };

  it('follows from the Red run and the kind', () => {
    const [passing, failing] = [run('x'), run('!x')];
    assert.deepEqual(proofOf('new', { final: passing, red: failing }), ['passed', 'red-green']);
    assert.deepEqual(proofOf(undefined, { final: passing, red: passing }), ['passed', 'kept']);
    assert.deepEqual(proofOf('new', { final: passing, red: passing }), ['failed', null, 'not_new']);
    assert.deepEqual(proofOf('keep', { final: run('~x') }), ['failed', null, 'check_failed']);
    assert.deepEqual(proofOf('new', { final: passing, red: failing }, { failedInstalls: { red: '' } }), [
      'failed',
      null,
      'not_new',
    ]);
  });

  it('is kept if it is of that kind and passed at the start, though its check also runs the new tests', () => {
    const results = { baseline: run('x'), final: run('x y'), red: run('x !y') };
    assert.deepEqual(proofOf('keep', results), ['passed', 'kept']);
    assert.deepEqual(proofOf(undefined, results), ['passed', 'red-green']);
    assert.deepEqual(proofOf('keep', { ...results, baseline: run('!x') }), ['passed', 'red-green']);
  });

  it('is not red-green because some other test does not compile on the old source', () => {
    const results = { baseline: run('x'), final: run('x'), red: crashed() };
    assert.deepEqual(proofOf('keep', results), ['passed', 'kept']);
    assert.deepEqual(proofOf('new', results, { split: { editedTests: [] } }), ['failed', null, 'not_new']);
    assert.deepEqual(proofOf('new', { ...results, final: run('x y') }), ['passed', 'red-green']);
  });

  it('notices that the script of a check was bent, but not that a new one is missing from the old tests', () => {
    const failing = run('', { exitCode: 1 });
    const results = { final: run(''), red: failing, oldTests: failing, baseline: failing };
    assert.deepEqual(proofOf('new', results), ['passed', 'red-green']);
    assert.deepEqual(proofOf('new', results, { split: { editedTests: ['check.sh'] } }), [
      'passed',
      'red-green',
      'changed_expectation',
    ]);
  });
});
