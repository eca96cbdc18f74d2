import assert from 'node:assert/strict';
import { filesOf } from '../../../core/plan';
import { outputSignature, stableDigestOf } from '../../../engine/digests';
import { isNeedless, lineChangesIn } from '../model/patrol/habits';
import { watchCall, watchCommand, watchFact, watchFiles } from '../model/patrol/watch';
import { freshWatch } from '../schema/patrol/state';

const at = '2026-01-01T00:00:00.000Z';
const called =
  (call, result = '', error) =>
  (watch) =>
    watchCall(watch, { at, role: 'development', call, result, about: call, error });
const read = (path, result) => called(`read ${path}`, result);
const refused = (call) => called(call, 'no', 'No.');
const edit = (change) => (watch) => (watchFiles(watch, ['a.js']), called(`edit ${change}`)(watch));
const write = (path) => (watch) => (watchFiles(watch, [path]), called(`write ${path}`)(watch));
const rewrite = (content) => (watch) => {
  watchFiles(watch, ['a.js']);
  watchCall(watch, { at, role: 'development', call: `${content}`, result: '', about: 'write a.js' });
};
const fact = (text) => (watch) => (watchFact(watch, text, at), called(`note ${text}`)(watch));
let runs = 0;
/** Its output differs each time, unless it is given. */
const run =
  (command, snapshot, exitCode, { output = `run ${runs++}`, writes, hasJob, ...more } = {}) =>
  (watch) => {
    if (writes) watchFiles(watch, [writes]);
    const gist = outputSignature(command, output);
    watchCommand(
      watch,
      { id: 'E1', by: 'development', kind: 'command', command, snapshot, exitCode, seconds: 1, gist, ...more },
      at,
      hasJob,
    );
    called(`shell ${command}`, stableDigestOf(output))(watch);
  };
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).flat();

function stallAfter(steps) {
  const watch = freshWatch('C1');
  const index = steps.findIndex((step) => (step(watch), watch.stall));
  return watch.stall && `${watch.stall.kind} at ${index + 1}`;
}

describe('the watch over a role', () => {
  for (const [name, steps, expected] of [
    ['the same failure', times(9, () => run('test', 'a', 1)), 'failure at 3'],
    [
      'the same failure, between new facts and harmless commands',
      times(9, (n) => [run('test', 'a', 1), fact(`${n}`), run(`echo ${n}`, 'a', 0)]),
      'failure at 7',
    ],
    ['a command that hangs each time', times(9, () => run('test', 'a', 124, { timedOut: true })), 'failure at 3'],
    [
      'a failure that a pipe hides',
      times(9, (n) => run(`node --test 2>&1 | tail -${n}`, 'a', 0, { output: `# fail 1\n# duration_ms ${n}` })),
      'failure at 3',
    ],
    [
      'a failure under other limits and comments',
      times(9, (n) => run(`timeout 6${n} sh fail.sh # try ${n}`, 'a', 1)),
      'failure at 3',
    ],
    [
      'a failure that writes a new log each time',
      times(9, (n) => run(`sh fail.sh > run${n}.log`, `tree ${n}`, 1, { writes: `run${n}.log` })),
      'failure at 3',
    ],
    [
      'a failure that no change moves',
      times(30, (n) => [edit(n), run('test', `tree ${n}`, 1, { output: 'no' })]),
      'failure at 30',
    ],
    [
      'a passing command, run for ever',
      times(9, (n) => run('test', 'a', 0, { output: `ok in ${n} ms` })),
      'repeat at 5',
    ],
    [
      'two commands that undo each other',
      times(12, (n) => run(`sed -i ${n % 2} a.js`, `tree ${n % 2}`, 0, { writes: 'a.js' })),
      'undoing at 7',
    ],
    ['scratch files without end', times(99, (n) => write(`debug_${'a'.repeat(n + 1)}.py`)), 'wandering at 50'],
    ['planning in notes alone', times(99, (n) => fact(`Plan ${n}`)), 'wandering at 50'],
    ['studying without end', times(200, (n) => [read(n), fact(`${n}`)]), 'wandering at 300'],
    ['the same call', times(9, () => read('a')), 'repeat at 3'],
    ['a cycle of five', times(30, (n) => read(n % 5)), 'cycle at 11'],
    ['edits that undo each other', times(12, (n) => edit(n % 2)), 'undoing at 7'],
    [
      'edits that differ and yet undo each other',
      times(9, (n) => [edit(n), run('test', `tree ${n % 2}`, 1)]),
      'failure at 10',
    ],
    ['one file, written anew without end', times(30, rewrite), 'undoing at 4'],
    ['the same mistake, between real changes', times(9, (n) => [refused('edit x'), edit(n)]), 'mistake at 5'],
    ['reading without end', times(99, (n) => read(n)), 'wandering at 50'],
    ['a test that flips on one tree', times(99, (n) => run('test', 'a', n % 2)), 'wandering at 52'],
  ]) {
    it(`catches ${name}`, () => assert.equal(stallAfter(steps), expected));
  }

  for (const [name, steps] of [
    ['a test that fails again after each real change', times(60, (n) => [edit(n), run('test', `tree ${n}`, 1)])],
    [
      'a test that fails again after each install',
      times(9, (n) => [run(`pip install package${n}`, 'a', 0), run('test', 'a', 1)]),
    ],
    [
      'an investigation that keeps finding facts',
      times(9, (n) => [...times(30, (m) => read(`${n}/${m}`)), fact(`${n}`)]),
    ],
    ['a change to each of many files', times(99, (n) => write(`src/${'a'.repeat(n + 1)}.js`))],
    ['one file, written anew after each test', times(60, (n) => [rewrite(n), run('test', `tree ${n}`, 1)])],
    ['a long series of fixtures', times(300, (n) => write(`cases/${n}.json`))],
    ['a log whose output advances', times(30, (n) => read('build.log', `${n}%`))],
    ['the same file, read again after each change', times(60, (n) => [read('a'), edit(n)])],
    ['the same file, read again between new ones', times(15, (n) => [read('README.md'), read(n)])],
    [
      'one command that makes a new change each time',
      times(60, (n) => run('echo x >> a.js && test', `tree ${n}`, 1, { writes: 'a.js' })),
    ],
    [
      'polling a server that is starting',
      times(30, () => run('sleep 1; curl -sf localhost', 'a', 22, { output: '', hasJob: true })),
    ],
    ['different mistakes', times(9, (n) => [refused(`edit ${n}`), refused(`edit ${n}`), edit(n)])],
    ['commands that it stopped itself', times(9, (n) => [run('serve', 'a', 143, { stopped: true }), read(n)])],
  ]) {
    it(`leaves alone ${name}`, () => assert.equal(stallAfter(steps), undefined));
  }
});

describe('a habitual line', () => {
  const file = { text: 'use(cents)\n', isNamed: true, hasOtherChanges: true };
  for (const [line, given, expected] of [
    ["import { cents } from './money';", {}, false],
    ["import { cents as toCents, other } from './money';", {}, true],
    ["import * as money from './money';", {}, true],
    ["import './register-globals.js';", {}, false],
    ["const { cents } = require('./money');", {}, false],
    ['from shop.money import rounding', {}, true],
    ['from shop.money import *', {}, false],
    ['use shop::money::rounding;', {}, true],
    ["logger.info('migrated to v2');", {}, false],
    ["logger.info('migrated to v2');", { isNamed: false, hasOtherChanges: false }, true],
  ]) {
    it(`${line} is ${expected ? 'needless' : 'needed'} in ${JSON.stringify(given)}`, () =>
      assert.equal(isNeedless(line, { ...file, text: `${line}\n${file.text}`, ...given }), expected));
  }

  it('is not one that only moved, or is short', () => {
    const diff =
      'diff --git a/a b.js b/a b.js\n--- a/a b.js\n+++ b/a b.js\n@@ -1 +1,3 @@\n-const moved = somewhere(1);\n+  const moved = somewhere(1);\n+}\n+const added = somewhere(2);\r\n';
    assert.deepEqual(lineChangesIn(diff).added, new Map([['a b.js', new Set(['const added = somewhere(2);'])]]));
  });
});

describe("a feature's files", () => {
  it('are the paths in its words', () => {
    const description =
      'With Node.js, move `./src/cart.js` and/or exports.total to lib/money/, e.g. as in README.md. 修改src/a.py文件';
    assert.deepEqual(filesOf({ description, expectedBehavior: [] }), [
      'src/cart.js',
      'lib/money/',
      'README.md',
      'src/a.py',
    ]);
  });
});
