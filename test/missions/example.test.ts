import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { copyShopfront, PROJECT } from '../../examples/shopfront-mission/scratch';
import { cleanEnvironment, eventsIn, longhaul, readIn, statusIn } from '../support/cli';
import { git } from '../support/scratch';

/** Each file's bytes, by its path under these folders. */
function filesUnder(root, ...folders) {
  const entries = folders.flatMap((folder) => [...filesIn(root, folder)]);
  return new Map(entries.map((path) => [path, readFileSync(join(root, path))]));
}

function* filesIn(root, folder) {
  for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
    if (entry.isDirectory()) yield* filesIn(root, `${folder}/${entry.name}`);
    else yield `${folder}/${entry.name}`;
  }
}

/** The number of v1 calls in each file that has any. */
function v1Calls(root) {
  const files = [...filesUnder(root, 'src', 'legacy', 'public', 'tests').values()];
  return files.flatMap((bytes) => String(bytes).match(/\bv1\.\w+\(/g)?.length ?? []);
}

/** Throws if one of the shop's tests fails. */
function passingTests(root) {
  const output = execFileSync(process.execPath, ['--test', '--test-reporter=tap'], { cwd: root, encoding: 'utf8' });
  return Number(/^# pass (\d+)$/m.exec(output)?.[1]);
}

describe('the example mission (scripted model)', () => {
  let untouched, root, run;

  before(function () {
    this.timeout(180_000);
    untouched = copyShopfront();
    run = spawnSync(process.execPath, [join(PROJECT, 'dist/example.js')], {
      env: cleanEnvironment(),
      encoding: 'utf8',
    });
    root = /^The copy: +(.+) \(see/m.exec(run.stdout)?.[1];
    assert.equal(run.status, 0, run.stdout + run.stderr);
  });

  after(() => {
    for (const folder of [untouched, root]) if (folder) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  });

  it('says that the model is scripted, reaches done, and ends with the path of the report', async () => {
    assert.match(run.stdout, /^Model: scripted\./);
    const { status, assertions } = await statusIn(root);
    assert.equal(status, 'done');
    assert.deepEqual([...new Set(assertions.map((each) => each.status))], ['passed']);
    assert.match(readIn(/The report: (.+)\n$/.exec(run.stdout)[1]), /The gate passed/);
  });

  it('moves all 17 calls in 9 files off the v1 client', () => {
    const calls = v1Calls(untouched);
    assert.deepEqual([calls.reduce((sum, count) => sum + count), calls.length], [17, 9]);
    assert.deepEqual(v1Calls(root), []);
  });

  it("keeps the shop's tests passing and unchanged, and adds three for refunds", () => {
    assert.deepEqual([passingTests(untouched), passingTests(root)], [13, 16]);
    assert.equal(git(root, 'status', '--porcelain', 'tests'), '?? tests/refunds.test.js\n');
  });

  it('leaves the forbidden folders as they were, although Development tries to edit one', async () => {
    assert.deepEqual(filesUnder(root, 'src/payments', 'legacy'), filesUnder(untouched, 'src/payments', 'legacy'));
    assert.deepEqual(
      (await statusIn(root)).violations.map(({ path }) => path),
      ['src/payments/gateway.js'],
    );
  });

  it('catches the false "done" at its milestone, and mends it with one fix', async () => {
    const events = await eventsIn(root);
    const claim = events.findIndex(({ type, summary }) => type === 'slice_finished' && /all tests pass/.test(summary));
    assert.equal(events[claim].outcome, 'done');
    const [caught, ...later] = events.slice(claim).filter(({ type }) => type === 'validation_finished');
    assert.deepEqual([caught.milestone, caught.failures.map(({ subject }) => subject)], ['reads', ['test']]);
    assert.match((await longhaul(root, ['evidence', caught.failures[0].evidence[0]])).stdout, /(not ok|✖).*ships free/);
    assert.deepEqual(
      later.map(({ failures }) => failures.length),
      [0, 0, 0, 0],
    );
    assert.equal(events.filter(({ type }) => type === 'fix_planned').length, 1);
    assert.match(readIn(root, '.agent/PITFALLS.md'), /Convert with toCents first/);
  });

  it('passes the assertion with no check on what a running shop answered', async () => {
    const { evidence } = (await statusIn(root)).assertions.find(({ id }) => id === 'VAL-REFUND-002');
    assert.match((await longhaul(root, ['evidence', evidence[0]])).stdout, /^refund 0\.01 -> 409 /m);
  });
});
