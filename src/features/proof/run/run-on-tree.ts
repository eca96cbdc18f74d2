import type { Snapshot } from '../../../core/snapshot';
import type { TestRun } from '../schema/test-run';
import { Experiments, type Job, type Setting } from './experiments';

/** Runs commands on one tree, after the plan's install and builds, and returns their results in the same order. */
export async function runOnTree(
  { experiment, tree, jobs }: { experiment: 'baseline' | 'final'; tree: Snapshot; jobs: Job[] },
  setting: Omit<Setting, 'trees'>,
): Promise<TestRun[]> {
  const experiments = new Experiments({ ...setting, trees: { [experiment]: tree } });
  const results: TestRun[] = [];
  for (const job of jobs) results.push(await experiments.run(experiment, job));
  return results;
}
