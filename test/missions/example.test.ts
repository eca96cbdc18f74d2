import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { hasBrowser } from '../../examples/shopfront-mission/machine';
import { copyShopfront, PROJECT } from '../../examples/shopfront-mission/scratch';
import { cleanEnvironment, eventsIn, longhaul, readIn, statusIn } from '../support/cli';
import { git } from '../support/scratch';
import { needs } from '../support/skips';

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

function runExample(environment = {}, ...options) {
  const run = spawnSync(process.execPath, [join(PROJECT, 'dist/example.js'), ...options], {
    env: cleanEnvironment(environment),
    encoding: 'utf8',
  });
  return { run, root: /^The copy: +(.+) \(see/m.exec(run.stdout)?.[1] };
}

async function evidenceFor(root, assertion) {
  const { evidence } = (await statusIn(root)).assertions.find(({ id }) => id === assertion);
  const recorded = (await eventsIn(root, 'evidence_recorded')).map((event) => event.evidence);
  return recorded.filter(({ id }) => evidence.includes(id));
}

describe('the example mission (scripted model)', () => {
  let untouched, root, run, browserless;

  before(function () {
    this.timeout(300_000);
    untouched = copyShopfront();
    ({ run, root } = runExample());
    assert.equal(run.status, 0, run.stdout + run.stderr);
  });

  after(() => {
    for (const folder of [untouched, root, browserless])
      if (folder) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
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
    assert.match(
      readIn(/The report: (.+)\n$/.exec(run.stdout)[1]),
      /nothing left of the old pattern .* which was on 17 lines/,
    );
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

  it('mends what the review of a slice found, with no fix round', async () => {
    const events = await eventsIn(root);
    const found = events.filter(({ type }) => type === 'slice_inspected').flatMap(({ findings }) => findings);
    assert.deepEqual(
      found.map(({ path }) => path),
      ['src/checkout/history.js'],
    );
    assert.deepEqual(
      events.filter(({ type }) => type === 'findings_sent').map(({ ids }) => ids),
      [['F1']],
    );
    assert.match(readIn(root, found[0].path).split('\n')[found[0].line - 1], /while \(cursor !== null\);/);
  });

  it('compacts between slices with the three questions answered, and ends a loop with one reminder', async () => {
    const asked = await eventsIn(root, 'questions_answered');
    assert.ok(asked.length > 0 && asked.every(({ tokensBefore, tokensAfter }) => tokensAfter < tokensBefore));
    assert.deepEqual(
      [...new Set(asked.flatMap(({ answers }) => Object.values(answers).map(({ grade }) => grade)))],
      ['right'],
    );
    const rungs = await eventsIn(root, 'recovery_started');
    assert.deepEqual(
      rungs.map(({ rung, stall }) => [rung, stall.kind]),
      [['remind', 'failure']],
    );
  });

  it('spends under 3% of its tokens on supervision, the lesson from the false "done" included', async () => {
    const events = await eventsIn(root);
    const asides = new Set(
      events.flatMap(({ type, aside, id }) => (type === 'conversation_opened' && aside ? id : [])),
    );
    const tokensOf = (isCounted) =>
      events
        .filter(({ type, conversation }) => type === 'model_replied' && isCounted(conversation))
        .reduce((sum, { usage }) => sum + usage.inputTokens + usage.outputTokens, 0);
    const share = tokensOf((id) => asides.has(id)) / tokensOf(() => true);
    assert.ok(share > 0 && share < 0.03, String(share));
  });

  it('passes the API assertion on what the running shop answered', async () => {
    const evidence = await evidenceFor(root, 'VAL-REFUND-002');
    assert.deepEqual(
      evidence.map(({ status }) => status),
      [200, 200, 200, 200, 200, 409],
    );
    const [, port] = /port: (\d+)/.exec(readIn(root, '.agent/services.yaml'));
    assert.ok(evidence.every(({ command }) => command.startsWith(`POST http://localhost:${port}/api/`)));
  });

  it('passes the UI assertion on an order placed in a real browser, and keeps the screenshot', async function () {
    needs(this, 'a browser', hasBrowser());
    const [visit] = await evidenceFor(root, 'VAL-PAGE-001');
    assert.deepEqual([visit.kind, visit.interactions], ['browser', 5]);
    assert.match((await longhaul(root, ['evidence', visit.id])).stdout, /Total +27\.40/);
    const store = join(root, '.git/longhaul/missions', (await statusIn(root)).id);
    assert.equal(readFileSync(join(store, 'evidence', `${visit.id}.png`)).toString('latin1', 1, 4), 'PNG');
  });

  it('plans without the UI assertion where there is no browser, and says so', async () => {
    const planned = runExample({ LONGHAUL_BROWSER: 'no-such-browser' }, '--max-steps', '8');
    browserless = planned.root;
    assert.match(planned.run.stdout, /the plan leaves out the trial of the page/);
    const ids = (await statusIn(browserless)).assertions.map(({ id }) => id);
    assert.deepEqual([ids.length, ids.includes('VAL-PAGE-001')], [9, false]);
    assert.match(planned.run.stdout, /Wrote 7 features/);
  });
});
