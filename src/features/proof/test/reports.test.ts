// The files in reports/ are what the real runners wrote, without stack traces and settings.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJunit } from '../model/reports/junit';
import { readMaven } from '../model/reports/maven';
import { type Facts, testRunOf } from '../model/reports/test-run';
import { assertResults } from './test-runs';

const sample = (name: string) => readFileSync(join(__dirname, 'reports', name), 'utf8');
const junit = (text: string) => readJunit({ path: 'junit.xml', text }, '/shop');
const resultOf = (output: string, exitCode = 0) => ({ exitCode, timedOut: false, output, seconds: 1 });

function runOf(facts: Partial<Facts>) {
  const places = { root: '/shop', scratch: '/scratch' };
  return testRunOf({
    command: 'check',
    result: resultOf(''),
    places,
    runners: [],
    failedParts: [],
    failedChecks: [],
    scripts: [],
    ...facts,
  });
}

function runnerRun(runner: string, report: string, more: Partial<Facts> = {}) {
  return runOf({ runners: [{ runner, cwd: '/shop', report, exitCode: 1, isSelected: false }], ...more });
}

const cartIn = (file: string) => [
  `! ${file} > cart > fails`,
  `- ${file} > cart > waits`,
  `+ ${file} > cart > inner > adds`,
];

describe("test runners' reports", () => {
  for (const runner of ['jest', 'vitest']) {
    it(`of ${runner} name each test, and a file that failed to load`, () => {
      assertResults(runnerRun(runner, sample(`${runner}.json`)), [...cartIn('a.test.js'), '! b.test.js']);
    });
  }

  it('of Playwright name each test', () => {
    assertResults(runnerRun('playwright', sample('playwright.json')), cartIn('e2e/a.spec.js'));
  });

  it('of go test are incomplete after a panic, until the rest has run', () => {
    const first = ['- shop/cart > TestWaits', '+ shop/cart > TestTable', '+ shop/cart > TestTable/adds'];
    const failed = ['! shop/cart > TestPanics', '! shop/broken'];
    assertResults(runnerRun('go', sample('go.jsonl')), [...first, ...failed], 'incomplete');
    const whole = runnerRun('go', sample('go.jsonl') + sample('go-rest.jsonl'));
    assertResults(whole, [...first, ...failed, '+ shop/cart > TestLast']);
  });

  it('of cargo leave out line numbers and what tests print, and are incomplete if a result is missing', () => {
    const others = [
      '! shop > src/lib.rs > cart::fails',
      '- shop > src/lib.rs > cart::waits',
      '+ shop > Doc-tests > src/lib.rs - add',
    ];
    assertResults(runnerRun('cargo', sample('cargo.txt')), [...others, '+ api > tests/api.rs > later']);
    assertResults(runnerRun('cargo', sample('cargo.txt').replace('test later ... ok', '')), others, 'incomplete');
  });

  it('of Maven fail a run that exited with zero, and are incomplete if a POM stops at a failure', () => {
    const results = ['+ CartTest > adds', '! CartTest > fails', '- CartTest > waits'];
    const withPom = (text: string) =>
      runOf({ maven: readMaven(junit(sample('maven.xml')), '', [{ path: 'pom.xml', text }]) });
    assertResults(withPom('<project/>'), results);
    assertResults(withPom('<skipAfterFailureCount>1</skipAfterFailureCount>'), results, 'incomplete');
  });

  it('show nothing if they are cut short', () => {
    assertResults(runnerRun('jest', sample('jest.json').slice(0, 500)), [], 'incomplete');
    assertResults(runOf({ named: junit(sample('maven.xml').slice(0, 200)) }), [], 'incomplete');
  });

  it('do not account for a failure when all their tests passed', () => {
    assertResults(runnerRun('go', sample('go-rest.jsonl')), ['+ shop/cart > TestLast'], 'incomplete');
  });

  it('give names without paths of the checkout or addresses in memory', () => {
    const named = junit(`<testsuites><testsuite name="cart">
      <testcase file="./spec/a.rb" name="reads /shop/data &amp; Cart@1b2c3d4e"/></testsuite></testsuites>`);
    assertResults(runOf({ named }), ['+ spec/a.rb > cart > reads data & Cart@…']);
  });

  it('are not made up for by a console that ends at its first failure', () => {
    const output = '\n  cart\n    ✔ adds\n    1) fails\n\n  1 passing (2ms)\n  1 failing\n\n  1) cart\n       fails:\n';
    const run = runOf({ result: resultOf(output, 1) });
    assertResults(run, ['+ cart > adds', '! cart > fails'], 'incomplete');
    assert.equal(run.source, 'console');
  });

  it("count a failure once if the console's summary joins its titles by spaces, as mocha 2 does", () => {
    const output =
      '\n  cart\n    1) fails\n    ✓ adds\n\n  1 passing (2ms)\n  1 failing\n\n  1) cart fails:\n     Error\n';
    assertResults(runOf({ result: resultOf(output, 1) }), ['+ cart > adds', '! cart > fails']);
  });
});
