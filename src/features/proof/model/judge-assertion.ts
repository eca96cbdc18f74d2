import type { AssertionVerdict, Observations, Problem, ProofAssertion, Results, SplitChange } from '../schema/proof';
import type { TestResult, TestRun } from '../schema/test-run';
import { compareRuns, hasPassed } from './compare-runs';
import { isFailed, isPassed, namesOf, whyUnusable } from './match-tests';
import { filesRunBy } from './split/command-words';

/** Decides how an assertion is proven, from its check's results on the old source and on the new. */
export function judgeAssertion(
  { assertion: { id, title, kind, check }, results }: Observations['assertions'][number],
  observations: Observations,
): { verdict: AssertionVerdict; problem?: Problem } {
  const proven = (proof: AssertionVerdict['proof']): AssertionVerdict => ({ id, title, status: 'passed', proof });
  const unproven = (status: AssertionVerdict['status'], problem: Problem): ReturnType<typeof judgeAssertion> => ({
    verdict: { id, title, status, proof: null },
    problem,
  });

  if (!results) {
    const message = `${id} has no check, so no experiment can prove it. Add a "Check:" line, or judge it yourself.`;
    return unproven('pending', { kind: 'no_check', message, items: [] });
  }
  const { final } = results;
  if (!hasPassed(final)) {
    const why = final.exitCode === 0 || final.problem?.kind === 'timed_out' ? (whyUnusable(final) ?? '') : '';
    const message = `The check of ${id}, \`${check}\`, fails. ${why}`.trim();
    const items = namesOf(final.tests.filter(isFailed));
    return unproven('failed', { kind: 'check_failed', message, items, output: final.output });
  }
  const isRed = failsWithoutChange(results, observations) && !failsForOtherTests(results, kind, observations.split);
  if (isRed) return { verdict: proven('red-green') };
  if (kind !== 'new') return { verdict: proven('kept') };
  const message =
    observations.failedInstalls.red === undefined
      ? `${id} is new behaviour, but its check does not fail without the change. It needs a test that does.`
      : `${id} is new behaviour, but its check could not be tried on the old source, where the install fails.`;
  return unproven('failed', { kind: 'not_new', message, items: [] });
}

function failsWithoutChange({ red, final }: Results, { split, failedInstalls }: Observations): boolean {
  // After a failed install any check fails, which says nothing about the change.
  if (!red || failedInstalls.red !== undefined) return false;
  if (red.exitCode !== 0 || red.tests.some(isFailed)) return true;
  // A test inside a new source file does not exist without the change, like one that imports a new module.
  return split.hasTestsInNewSource && red.tests.filter(isPassed).length < final.tests.filter(isPassed).length;
}

/**
 * Where tests are compiled together, one new test that needs the change makes every check fail on the old source. That
 * shows nothing about a check whose own tests all passed before, unless they may have been extended.
 */
function failsForOtherTests(
  { baseline, red, final }: Results,
  kind: ProofAssertion['kind'],
  split: SplitChange,
): boolean {
  if (!baseline || !red || !hasPassed(baseline) || final.tests.length === 0) return false;
  const isAmong = (run: TestRun) => (test: TestResult) => run.tests.some(({ name }) => name === test.name);
  const isUnedited = kind === 'keep' || split.editedTests.length === 0;
  return isUnedited && final.tests.every(isAmong(baseline)) && !final.tests.some(isAmong(red));
}

/**
 * Finds changed expectations in tests that only an assertion's check runs. `known` are those that the project's own
 * test commands have shown. A check that needs a new test fails with the old tests too, which is no changed expectation.
 */
export function changedByCheck({ assertions, split }: Observations, known: TestResult[]): TestResult[] {
  return assertions.flatMap(({ assertion: { check }, results }) => {
    if (!check || !results?.baseline || !results.oldTests || !hasPassed(results.final)) return [];
    const edited = filesRunBy(check).find((file) => split.editedTests.includes(file));
    const isOldCheck = hasPassed(results.baseline) || edited !== undefined;
    return compareRuns(check, results)
      .changed.filter(({ name }) => (name === check ? isOldCheck && known.length === 0 : true))
      .filter(({ name }) => !known.some((test) => test.name === name))
      .filter(({ name, file }) => isOldCheck || name !== file)
      .map((test) => (test.name === check ? { ...test, file: edited } : test));
  });
}
