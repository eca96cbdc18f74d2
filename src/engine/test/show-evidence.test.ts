import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { showEvidence } from '../tools/show-evidence';

const noisy = (tool) => readFileSync(join(__dirname, 'output', `${tool}.txt`), 'utf8');
const small = (tool) => readFileSync(join(__dirname, '../../lib/test/output', `${tool}.txt`), 'utf8');
const shown = (output, limit = 30_000, evidence = {}) =>
  showEvidence({ id: 'E7', kind: 'command', command: 'make test', exitCode: 1, ...evidence }, output, limit);
const assertHas = (text, parts) => parts.forEach((part) => assert.ok(text.includes(part), `no "${part}" in:\n${text}`));
const numbered = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join('\n');

const JS = [
  'takes ten percent off',
  'prints a receipt without an address',
  'bills in euros',
  "reading 'city'",
  'shop.js:5:46',
  'EUR',
];
/** What each recorded run must keep: counts, names, assertions, the first frames, and any compile error or crash. */
const KEPT = {
  'node-spec': [
    ...JS,
    'ℹ pass 80',
    'ℹ fail 4',
    '300 !== 270',
    'refunds.test.js:2',
    "SyntaxError: Unexpected token ';'",
  ],
  'node-tap': [...JS, '# pass 80', '# fail 4', '300 !== 270', 'refunds.test.js:2', "SyntaxError: Unexpected token ';'"],
  mocha: [...JS, '80 passing', '3 failing', '300 !== 270'],
  jest: [...JS, '3 failed, 4 skipped, 80 passed', 'Received: 300', 'refunds.test.js: Unexpected token (2:22)'],
  vitest: [...JS, '3 failed | 80 passed', 'expected 300 to be 270', 'Parse failure', 'refunds.test.mjs:2:23'],
  pytest: ['3 failed, 80 passed', 'test_bills_in_euros', 'assert 300 == 270', "KeyError: 'address'", 'shop.py:6'],
  go: [
    '85 passed, 2 failed',
    'TestTakesTenPercentOff',
    'got 300, want 270',
    'undefined: missingRate',
    'nil pointer',
    'orders.go:7',
  ],
  cargo: ['80 passed; 2 failed', 'takes_ten_percent_off', 'left: 300', 'on a `None` value', 'src/lib.rs:145:39'],
  maven: [
    'Tests run: 82',
    'takesTenPercentOff',
    'expected:<270> but was:<300>',
    'Shop.java:5',
    'Caused by: java.lang.NullPointer',
  ],
};

describe('output as a model sees it', () => {
  for (const [tool, kept] of Object.entries(KEPT)) {
    it(`cuts a real run of ${tool} down to its counts and failures`, () => {
      const digest = shown(noisy(tool));
      assertHas(digest, [...kept, '[evidence E7]', 'recall E7']);
      assert.doesNotMatch(digest, /basket|node:internal|node_modules\/|org\.junit|\/rustc\//i);
      assert.ok(digest.length < noisy(tool).length * 0.3, `${digest.length} of ${noisy(tool).length}`);
      assertHas(shown(noisy(tool), 3200), kept);
    });

    it(`keeps a compile error before ${tool} and a crash after it`, () => {
      const crash = 'FATAL ERROR: Reached heap limit Allocation failed';
      const chatter = numbered(300, (at) => `warming cache ${at.toString(36)}-shard`);
      const digest = shown([chatter, small('tsc'), chatter, noisy(tool), chatter, crash, chatter].join('\n'), 1200);
      assertHas(digest, [small('tsc').split('\n')[0], crash]);
    });
  }

  it('keeps the crashes and load errors of other real runs', () => {
    const passing = numbered(200, (at) => `test cart::adds_${at} ... ok`);
    for (const [tool, kept] of Object.entries({
      cargo: ['SIGABRT', 'assertion failed: false'],
      'cargo-build': small('cargo-build')
        .split('\n')
        .filter((line) => /^error|-->/.test(line)),
      'maven-build': ['COMPILATION ERROR'],
      'pytest-collect': ['ModuleNotFoundError'],
      unittest: ['ModuleNotFoundError', 'AssertionError: 1 != 2', 'Ran 4 tests'],
      eslint: small('eslint').split('\n').filter(Boolean),
    }))
      assertHas(shown(`${passing}\n${small('cargo-passing')}\n${small(tool)}`), [...kept, 'Cut down']);
  });

  it('explains the first of very many failures, names more, and still shows a panic after them', () => {
    const failures = numbered(500, (at) => `--- FAIL: TestCase${at} (0.00s)\n    cart_test.go:9: got ${at}`);
    const digest = shown(`${failures}\n${small('go')}`, 3200);
    assertHas(digest, [
      'got 0',
      'TestCase30 ',
      '503 failed',
      'undefined: missing',
      'index out of range',
      'pan_test.go:3',
    ]);
  });

  it('keeps a line that a test printed for debugging', () => {
    assertHas(shown(noisy('node-spec').replace('▶ stock', 'DEBUG rate=0.9\n▶ stock')), ['DEBUG rate=0.9']);
  });

  it('leaves alone what is short, a file that tells of tests, a run that hung, and other output that fits', () => {
    for (const [output, evidence] of [
      [small('mocha'), {}],
      [noisy('go'), { command: 'cat test.log' }],
      [noisy('go'), { command: 'git status; cat go.mod; go test ./... | tail -5' }],
      [noisy('go'), { timedOut: true, seconds: 9 }],
      [numbered(2000, String), {}],
    ])
      assert.ok(shown(output, 30_000, evidence).endsWith(`.\n${output.trimEnd()}`));
  });

  it('summarises a test run after a command that only writes a file', () => {
    for (const command of ["cat > a.go <<'END'\npackage a\nEND\ngo test", 'sed -i s/a/b/ a.go && go test | tail -999'])
      assert.match(shown(noisy('go'), 30_000, { command }), /Cut down to counts and failures/);
  });

  it('shows the start, the end and the errors between of other large output', () => {
    const steps = numbered(9000, (at) => (at % 9 ? `step ${at}: 0 errors` : `retry ${at} failed`));
    const excerpt = shown(`first\n${steps}\nTypeError: no rate\n    at tax (src/tax.js:4:2)\n${steps}\nlast`, 3200);
    assert.match(
      excerpt,
      /\nfirst\n[^]*recall E7.*\n.*errors, 2 of \d+:\]\nretry \d+ failed\nTypeError: no rate\n.*tax\.js:4:2[^]*\nlast$/,
    );
    const filler = '{"ok":1},'.repeat(9000);
    assertHas(shown(`[${filler}{"error":"no stock"},${filler}]`, 3200, { kind: 'http' }), ['"error":"no stock"']);
  });

  it('stays within its limit, but for its notes, whatever the mixture', () => {
    const lines = Object.keys(KEPT).flatMap((tool) => noisy(tool).split('\n'));
    const output = fc.array(fc.oneof(fc.constantFrom(...lines), fc.string()), { size: 'large' });
    const property = fc.property(output, fc.integer({ min: 100, max: 4000 }), (mixture, limit) => {
      assert.ok(shown(mixture.join('\n'), limit).length < limit + 250);
    });
    fc.assert(property, { seed: 7, numRuns: 100 });
  });
});
