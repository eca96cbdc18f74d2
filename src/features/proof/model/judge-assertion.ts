import type { AssertionVerdict, Observations, Problem, Results, SplitChange } from '../schema/proof';
import type { TestResult, TestRun } from '../schema/test-run';
import { compareRuns, hasPassed, passesExcept } from './compare-runs';
import { flakyTests } from './flaky-tests';
import { isFailed, isNamedAmong, isPassed, namesOf, whyUnusable } from './match-tests';
import { filesRunBy } from './split/command-words';

/** Decides how an assertion is proven, from its check's results on the old source and on the new. */
export function judgeAssertion(
  { assertion: { id, title, kind, check }, results }: Observations['assertions'][number],
  observations: Observations,
  excluded: string[] = [],
): { verdict: AssertionVerdict; problem?: Problem } {
  const evidence = results?.final.evidence;
  const proven = (proof: AssertionVerdict['proof']): AssertionVerdict => ({
    id,
    title,
    status: 'passed',
    proof,
    evidence,
  });
  const unproven = (status: AssertionVerdict['status'], problem: Problem): ReturnType<typeof judgeAssertion> => ({
    verdict: { id, title, status, proof: null, evidence },
    problem: { ...problem, assertion: id },
  });

  if (!results) {
    const message = `${id} has no check, so no experiment can prove it. Add a "Check:" line, or judge it yourself.`;
    return unproven('pending', { kind: 'no_check', message, items: [] });
  }
  const { final } = results;
  const { madeFlaky, flakyBefore } = flakyTests(check ?? '', results, true);
  const unsteady = madeFlaky.filter((test) => !isNamedAmong(test, excluded));
  if (unsteady.length > 0) {
    const message = `The check of ${id}, \`${check}\`, is flaky: it both passes and fails on the same code.`;
    const items = namesOf(unsteady).filter((name) => name !== check);
    return unproven('failed', { kind: 'flaky_test', message, items, evidence });
  }
  if (!checkPasses(check ?? '', results, excluded)) {
    const hasOtherCause = final.exitCode === 0 || ['timed_out', 'no_service'].includes(final.problem?.kind ?? '');
    const why = hasOtherCause ? (whyUnusable(final) ?? '') : '';
    const message = `The check of ${id}, \`${check}\`, fails. ${why}`.trim();
    const items = namesOf(final.tests.filter((test) => isFailed(test) && !isNamedAmong(test, excluded)));
    return unproven('failed', { kind: 'check_failed', message, items, output: final.output, evidence });
  }
  // A check that guards old behaviour may also run the new tests, and then fails on the old source because of those.
  if (kind === 'keep' && results.baseline && passesExcept(results.baseline, excluded))
    return { verdict: proven('kept') };
  // A test that was flaky already may fail without the change by chance.
  const isRed =
    !flakyBefore.some(({ name }) => name === check) &&
    failsWithoutChange(results, observations, [...excluded, ...namesOf(flakyBefore)]) &&
    !failsForOtherTests(results, observations.split);
  if (isRed) return { verdict: { ...proven('red-green'), redEvidence: results.red?.evidence } };
  if (kind !== 'new') return { verdict: proven('kept') };
  const message = isRedUninstallable(observations)
    ? `${id} is new behaviour, but its check could not be tried on the old source, where the install fails.`
    : `${id} is new behaviour, but its check does not fail without the change. It needs a test that does.`;
  return unproven('failed', { kind: 'not_new', message, items: [], evidence: results.red?.evidence });
}

/** Whether a check passes on the final tree, apart from tests that are excluded or were flaky before the change. */
export function checkPasses(check: string, results: Partial<Results>, excluded: string[] = []): boolean {
  const flaky = namesOf(flakyTests(check, results, true).flakyBefore);
  return results.final !== undefined && (flaky.includes(check) || passesExcept(results.final, [...excluded, ...flaky]));
}

/**
 * After a failed install any check fails, which says nothing about the change. A new project is another matter: its old
 * tree has nothing to install, with or without the new tests.
 */
function isRedUninstallable({ failedInstalls, split }: Observations): boolean {
  return failedInstalls.red !== undefined && (split.hadTests || failedInstalls.baseline === undefined);
}

function failsWithoutChange({ red, final }: Results, observations: Observations, excluded: string[]): boolean {
  const { split } = observations;
  if (!red || isRedUninstallable(observations)) return false;
  if ((red.exitCode !== 0 || red.tests.some(isFailed)) && !passesExcept(red, excluded)) return true;
  // A test inside a new source file does not exist without the change, like one that imports a new module.
  return split.hasTestsInNewSource && red.tests.filter(isPassed).length < final.tests.filter(isPassed).length;
}

/**
 * Where tests are compiled together, one new test that needs the change makes every check fail on the old source. That
 * shows nothing about a check whose own tests all passed before, unless they may have been extended.
 */
function failsForOtherTests({ baseline, red, final }: Results, split: SplitChange): boolean {
  if (!baseline || !red || !hasPassed(baseline) || final.tests.length === 0) return false;
  const isAmong = (run: TestRun) => (test: TestResult) => run.tests.some(({ name }) => name === test.name);
  return split.editedTests.length === 0 && final.tests.every(isAmong(baseline)) && !final.tests.some(isAmong(red));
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
