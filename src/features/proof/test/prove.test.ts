import assert from 'node:assert/strict';
import { scratchRepository } from '../../../../test/support/scratch';
import { useCheckouts } from '../../../platform/workspace/test/checkouts';
import { proofPlan } from '../model/plan';
import { prove } from '../run/prove';

describe('prove', () => {
  const { checkoutOf } = useCheckouts();

  async function setUp(commands) {
    const root = scratchRepository({ 'value.txt': '1\n', 'test.sh': 'grep -q 1 out.txt\n' });
    const { checkout, trees, base, edited } = await checkoutOf(root, {
      install: commands.install && { command: commands.install },
    });
    const project = { commands: { build: 'cp value.txt out.txt', test: 'sh test.sh', ...commands }, services: [] };
    const plan = proofPlan(project, [], { timeoutSeconds: 60, testPaths: [], testsMayChange: [] });
    return async (texts, earlierRuns = []) => {
      const tested = [];
      const log = {
        find: (key) => earlierRuns.find((run) => run.key === key),
        record(experiment, { command }, execute) {
          if (command === 'sh test.sh') tested.push(experiment);
          return execute();
        },
      };
      const request = { from: base, to: await edited(texts), plan, trees, checkout, log, findsRedTests: true };
      return { ...(await prove(request, new AbortController().signal)), tested };
    };
  }

  it('builds each tree before its tests, and runs nothing that an earlier proof has run', async () => {
    const proveChange = await setUp({});
    const first = await proveChange({ 'value.txt': '12\n' });
    assert.deepEqual([first.verdict.holds, first.tested.length], [true, 2]);
    const second = await proveChange({ 'value.txt': '12\n', 'test.sh': 'grep -q 12 out.txt\n' }, first.runs);
    assert.deepEqual([second.verdict.redGreenTests, second.tested], [['sh test.sh'], ['final', 'red']]);
  });

  it('remembers a failed install along with the runs that it reuses', async () => {
    const proveChange = await setUp({ install: 'false' });
    const first = await proveChange({ 'value.txt': '12\n' });
    const { verdict, tested } = await proveChange({ 'value.txt': '12\n' }, first.runs);
    assert.deepEqual([verdict.problems.map(({ kind }) => kind), tested], [['install_failed'], []]);
  });
});
