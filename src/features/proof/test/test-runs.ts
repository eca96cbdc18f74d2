import assert from 'node:assert/strict';
import { scratchRepository } from '../../../../test/support/scratch';
import { useCheckouts } from '../../../platform/workspace/test/checkouts';
import { runTests, type TestCommand } from '../run/run-tests';
import type { TestRun } from '../schema/test-run';

const MARKS = { passed: '+', failed: '!', skipped: '-' };

/** Returns a function that checks out a project of these files, and gives a function that runs its tests. */
export function useTestRuns() {
  const { checkoutOf } = useCheckouts();
  return async (files: object, nodeModules?: string) => {
    const { checkout, switchTo, sh } = await checkoutOf(scratchRepository(files));
    await switchTo();
    if (nodeModules) await sh(`ln -s ${nodeModules} node_modules`);
    return (command: string, more: Partial<TestCommand> = {}) =>
      runTests(checkout, { command, timeoutSeconds: 150, ...more }, new AbortController().signal);
  };
}

/** Compares the results, in any order. Each is a name after `+` for passed, `!` for failed or `-` for skipped. */
export function assertResults(run: TestRun, expected: string[], problem?: string) {
  const results = run.tests.map(({ name, outcome }) => `${MARKS[outcome]} ${name}`).sort();
  const hasFailed = expected.some((each) => each.startsWith('!'));
  try {
    assert.deepEqual({ results, problem: run.problem?.kind }, { results: expected.toSorted(), problem });
    if (hasFailed || !problem) assert.equal(run.exitCode !== 0, hasFailed);
  } catch (error) {
    console.log(run.problem?.message ?? '', run.output.slice(-3000));
    throw error;
  }
}
