import assert from 'node:assert/strict';
import { eventsIn } from '../../../../test/support/cli';
import { allText, assertExit, call, handoff, setUp, write } from '../../../../test/support/missions';
import { does, feature, HEAD, mend, TESTS, till, withTest } from '../../../../test/support/till';

const TAX = 'exports.tax = (cents) => cents / 5;\n';
const TAX_TEST = `${HEAD}test('taxes', () => assert.equal(require('../src/tax').tax(100), 20));\n`;
const WORK = [mend(), write('src/tax.js', TAX), handoff('Mended.')];
const UNPINNED = { path: 'src/tax.js', line: 1, endLine: 1, onlyRan: null };

async function play({ moves, files = {}, features = [], flags = [], kind = '', check = 'node --test' }) {
  const { plan, ...project } = till({ ...withTest('node --test'), ...files }, check);
  const mission = await setUp({
    ...project,
    plan: { contract: plan.contract.replace('Check:', `${kind}Check:`), features: [...plan.features, ...features] },
    development: does(...moves),
  });
  assertExit(await mission.run('--yes', '--max-fix-rounds', '1', ...flags), 0);
  const status = JSON.parse((await mission.cli('status', '--json')).stdout);
  return { mission, hunks: status.hunks, features: status.slices.map((slice) => slice.feature) };
}

describe('taking a change back', () => {
  it('asks for a missing test before the only review, and tries the change again', async () => {
    const { mission, hunks, features } = await play({ moves: [...WORK, write('tests/tax.test.js', TAX_TEST)] });
    assert.deepEqual([features, hunks], [['discount', 'tests-1'], { tried: 2, pinned: 2, unpinned: [] }]);
    assert.match(mission.model.requests.map(allText).join(), /src\/tax\.js:1: `exports\.tax/);
    assert.doesNotMatch((await mission.cli('report')).stdout, /After review/);
    const failed = (await eventsIn(mission.root)).filter(
      ({ type, failures }) => type === 'validation_finished' && failures.length,
    );
    assert.deepEqual(failed, []);
  });

  it('asks once, and is done even if Development calls itself blocked', async () => {
    const { mission, hunks, features } = await play({
      moves: [...WORK, call('handoff', { summary: 'No.', status: 'blocked' })],
    });
    assert.deepEqual([features, hunks], [['discount', 'tests-1'], { tried: 2, pinned: 1, unpinned: [UNPINNED] }]);
    const { stdout: report } = await mission.cli('report');
    assert.match(report, /1 of 2 changes are pinned by a test[^]*undoing them fails none: `src\/tax\.js:1`/);
  });

  it('follows a change through later slices, and only reports it if there are no fix rounds', async () => {
    const { hunks, features } = await play({
      moves: [...WORK, write('src/tax.js', `// A fifth.\n${TAX}`)],
      features: [feature('comment', 'm1')],
      flags: ['--max-fix-rounds', '0'],
    });
    assert.deepEqual([features, hunks.unpinned], [['discount', 'comment'], [{ ...UNPINNED, line: 2, endLine: 2 }]]);
  });

  it('spends no slice on a mission that promises nothing new', async () => {
    const { hunks, features } = await play({ moves: WORK, kind: 'Kind: keep\n' });
    assert.deepEqual([features, hunks.unpinned], [['discount'], [UNPINNED]]);
  });

  it('asks for no test if a new one is skipped on this machine', async () => {
    const skipped = write('tests/tax.test.js', TAX_TEST.replace("test('taxes'", "test.skip('taxes'"));
    const { hunks, features } = await play({ moves: [skipped, ...WORK] });
    assert.deepEqual([features, hunks.unpinned], [['discount'], []]);
  });

  it('asks for no test if the time ran out before the changed tests had run', async () => {
    const waits = `${HEAD}test('taxes', () => require('../src/tax').tax?.(100) ?? new Promise(() => setInterval(() => {}, 99)));\n`;
    const { hunks, features } = await play({
      moves: [write('tests/tax.test.js', waits), ...WORK],
      check: `node ${TESTS}`,
    });
    assert.deepEqual([features, hunks.unpinned], [['discount'], []]);
  });

  it('can be turned off', async () => {
    const { hunks, features } = await play({
      moves: WORK,
      files: { '.agent/config.yaml': 'gate: { hunkShare: 0 }\n' },
    });
    assert.deepEqual([features, hunks.tried], [['discount'], 0]);
  });
});
