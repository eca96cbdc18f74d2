import { matcherOf } from '../../../core/scope';
import { testsIn } from '../../../lib/output/test-results';
import { plural } from '../../../lib/text';
import type { Observations, Problem, ProofPlan, Results, SplitChange, Verdict } from '../schema/proof';
import type { TestResult, TestRun } from '../schema/test-run';
import { compareRuns, type Comparison } from './compare-runs';
import { changedByCheck, judgeAssertion } from './judge-assertion';
import { judgeCommand } from './judge-command';
import { changedConfiguration } from './judge-configuration';
import { isFailed, isNamedAmong, isPassed, namesOf } from './match-tests';
import { showsNoWork } from './shows-no-work';
import { withSameTests } from './some-tests';
import { folderOf } from './split/command-words';
import { LOCK_FILE } from './split/package-json';
import { isTestPath } from './split/test-paths';

/** Decides what follows from the experiments. Whatever they cannot tell is a problem, so the proof does not hold. */
export function verdictOf(plan: ProofPlan, observations: Observations): Verdict {
  const { split, failedInstalls } = observations;
  const mayEditedTestsGo =
    split.editedTests.length > 0 && split.editedTests.every(matcherOf(plan.testsMayGo ?? plan.testsMayChange));
  const commands = observations.commands.map(({ command, results }) => {
    const isSuite = command.kind === 'test';
    const comparison = isSuite
      ? compareRuns(command.command, withSameTests(forComparison(results, split), split), split.hasTestsInNewSource)
      : undefined;
    return {
      name: command.name,
      results,
      comparison,
      ...judgeCommand(command, results, split, comparison, mayEditedTestsGo),
    };
  });
  const assertions = observations.assertions.map((each) => judgeAssertion(each, observations, plan.excludedTests));

  const suites = commands.flatMap(({ comparison }) => comparison ?? []);
  const all = (key: keyof Comparison): TestResult[] => suites.flatMap((suite) => suite[key] ?? []);
  const changedInChecks = changedByCheck(observations, all('changed'));
  const changed = [...all('changed'), ...changedInChecks];
  const lost = [...all('dropped'), ...all('suppressed')];
  const mayChange = allowance(plan.testsMayChange, observations, all('suppressed'));
  const mayGo = allowance(plan.testsMayGo ?? plan.testsMayChange, observations, all('suppressed'));
  const coversPath = matcherOf(plan.testsMayChange);

  const reconfigured = observations.commands.flatMap(
    ({ command, results }) => changedConfiguration(command, results, split) ?? [],
  );
  const ofInstall = installProblems(plan, failedInstalls, all('failedBefore'));
  const ofExperiments = [
    ...commands.flatMap(({ problem }) => problem ?? []),
    ...commands.flatMap(({ name, results, comparison }) =>
      (comparison ? testProblems(comparison, results, { mayChange, mayGo }) : []).map((each) => ({
        ...each,
        command: name,
      })),
    ),
    ...about(
      'changed_expectation',
      changedInChecks.filter((test) => !mayChange(test)),
      CHANGED,
    ),
    ...(split.configuration.every(coversPath) ? [] : reconfigured),
    ...rewrittenFiles(observations, coversPath),
    ...uncountedLoss(observations, matcherOf(plan.testsMayGo ?? plan.testsMayChange)),
    ...smallerTotals(observations, mayEditedTestsGo),
    ...unloadedTests(all('failedBefore'), split),
    ...inseparableTests(split.inseparable.filter((path) => !coversPath(path))),
    ...assertions.flatMap(({ problem }) => problem ?? []),
  ];
  // Without its packages everything fails, and those failures would only bury the cause.
  const problems = failedInstalls.final === undefined ? [...ofInstall, ...ofExperiments] : ofInstall;
  const verdicts = assertions.map(({ verdict }) => verdict);
  const hasSuite = commands.some(({ comparison, summary }) => comparison && summary.testsPassed !== 0);
  if (problems.length === 0) problems.push(...nothingShown(plan, split, verdicts, hasSuite));

  const isRedKnown = suites.length > 0 && suites.every(({ redGreen }) => redGreen) && failedInstalls.red === undefined;
  return {
    holds: problems.length === 0,
    problems,
    assertions: verdicts,
    regressions: namesOf([...all('regressions'), ...all('madeFlaky')]),
    changedTests: namesOf(changed),
    lostTests: namesOf(lost),
    replacedTests: namesOf(all('replaced')),
    allowedTests: namesOf([...changed.filter(mayChange), ...lost.filter(mayGo)]),
    failedBefore: namesOf(all('failedBefore')),
    flakyBefore: namesOf(all('flakyBefore')),
    redGreenTests: isRedKnown ? namesOf(all('redGreen')) : null,
    commands: commands.map(({ summary }) => summary),
    notes: [
      ...commands.flatMap(({ note }) => note ?? []),
      ...split.configuration.map(
        (path) => `The change edits a script or setting of the build, lint or typecheck in ${path}.`,
      ),
      ...(split.configuration.every(coversPath)
        ? reconfigured.map(({ message }) => `${message} The plan allows that.`)
        : []),
    ],
  };
}

const CHANGED = 'would fail on the new code as {it was|they were} written before, and {was|were} edited or removed';

type Allowance = (test: TestResult) => boolean;

/** Returns the problems that one suite's results show about single tests. */
function testProblems(
  { regressions, failing, madeFlaky, changed, removed, dropped, suppressed }: Comparison,
  { baseline, final, oldTests }: Results,
  { mayChange, mayGo }: Record<'mayChange' | 'mayGo', Allowance>,
): Problem[] {
  const oldFailures = new Set(namesOf(baseline?.tests.filter(isFailed) ?? []));
  const refused = changed.filter((test) => !mayChange(test));
  const lost = [...dropped, ...suppressed, ...removed.filter(mayChange)].filter((test) => !mayGo(test));
  const shownBy = (run: TestRun | undefined, ...problems: Problem[][]): Problem[] =>
    problems.flat().map((problem) => ({ ...problem, evidence: run?.evidence }));
  return [
    ...shownBy(
      final,
      about('regression', regressions, 'passed before this change, and now {fails|fail}'),
      about('failing_test', failing, 'that did not run before {fails|fail}'),
      about(
        'flaky_test',
        madeFlaky,
        'became flaky: both {passes|pass} and {fails|fail} on the new code, and never failed before',
      ),
    ),
    ...shownBy(
      oldTests,
      about(
        'changed_expectation',
        refused.filter(({ name }) => !oldFailures.has(name)),
        CHANGED,
      ),
      about(
        'changed_expectation',
        refused.filter(({ name }) => oldFailures.has(name)),
        'failed before this change, and {was|were} edited or removed instead of being fixed in the code',
      ),
    ),
    ...shownBy(final, about('fewer_tests', lost, 'ran before this change, and no longer {does|do}')),
  ];
}

/**
 * Finds the files that a build or a test rewrote before or while they were tested, so that the result is not about the
 * tree itself. Files that the command also rewrites on the baseline are its output, and do not count.
 */
function rewrittenFiles(
  { commands, assertions, split }: Observations,
  mayChange: (path: string) => boolean,
): Problem[] {
  const judged = [
    ...commands.flatMap(({ command: { kind }, results }) => (kind === 'test' || kind === 'build' ? results : [])),
    ...assertions.flatMap(({ results }) => results ?? []),
  ];
  const rewrittenIn = (experiment: 'final' | 'oldTests'): string[] => [
    ...new Set(
      judged.flatMap((results) => {
        const output = new Set(results.baseline?.rewritten);
        return results[experiment]?.rewritten?.filter((path) => !output.has(path) && !isLockFile(path)) ?? [];
      }),
    ),
  ];
  const changed = new Set(split.changed);
  const unstable = rewrittenIn('final').filter((path) => changed.has(path) || isTestPath(path));
  const updated = rewrittenIn('oldTests').filter(
    (path) => split.editedTests.includes(path) && !unstable.includes(path) && !mayChange(path),
  );
  const problems: Problem[] = [
    {
      kind: 'rewritten_files',
      message: 'The build or the tests rewrite these files, so what passed is not what the change holds.',
      items: unstable,
    },
    {
      kind: 'changed_expectation',
      message: 'The old tests pass on the new code only by rewriting these files.',
      items: updated,
    },
  ];
  return problems.filter(({ items }) => items.length > 0);
}

/** Cargo, Go and uv bring a lock file up to date whenever they run. */
function isLockFile(path: string): boolean {
  return LOCK_FILE.test(path) || /\.lock$|(^|\/)go\.(work\.)?sum$/.test(path);
}

/** A project that had no tests has no old promises, so it does not matter that its old test command fails. */
function forComparison(results: Results, { hadTests }: SplitChange): Results {
  const { baseline } = results;
  const hadNone = !hadTests && ['no_tests', 'not_found'].includes(baseline?.problem?.kind ?? '');
  return hadNone ? { ...results, baseline: undefined, oldTests: undefined } : results;
}

/**
 * Compiles a list of tests that may change. Some runners do not tell a test's file, and a test may change through its helper or
 * snapshot. So if every edited test file is allowed, so is whatever follows from the edits. That does not hold for
 * a test in another file if the change also adds a helper or setting, such as a conftest.py, which may be the cause.
 */
function allowance(
  listed: string[],
  { split: { tests, editedTests }, commands }: Observations,
  suppressed: TestResult[],
): Allowance {
  const coversPath = matcherOf(listed);
  const coversEdits = editedTests.length > 0 && editedTests.every(coversPath);
  const withTests = new Set(commands.flatMap(({ results }) => results.final.tests.map(({ file }) => file)));
  const addsHelper = tests.some((path) => !coversPath(path) && !withTests.has(path));
  return (test) =>
    isNamedAmong(test, listed) ||
    (test.file !== undefined && coversPath(test.file)) ||
    (coversEdits && (test.file === undefined || !addsHelper) && !suppressed.includes(test));
}

/** `predicate` completes "2 tests ...", with `{singular|plural}` where the words differ. */
function about(kind: Problem['kind'], results: TestResult[], predicate: string): Problem[] {
  const tests = namesOf(results);
  const words = predicate.replace(/\{(.*?)\|(.*?)\}/g, tests.length === 1 ? '$1' : '$2');
  return tests.length > 0 ? [{ kind, message: `${plural(tests.length, 'test')} ${words}.`, items: tests }] : [];
}

/** A test that fails because the old tree could not be installed has not really failed before. */
function installProblems(
  { install }: ProofPlan,
  { baseline, final }: Observations['failedInstalls'],
  failedBefore: TestResult[],
): Problem[] {
  const problem = (message: string, output: string, items: string[] = []): Problem[] => [
    { kind: 'install_failed', message: `\`${install}\` ${message}`, items, output },
  ];
  if (final !== undefined) return problem('fails in a clean checkout.', final);
  if (baseline === undefined || failedBefore.length === 0) return [];
  return problem('fails on the base, so these tests may have passed before.', baseline, namesOf(failedBefore));
}

/** A command that names no tests passes just as well with fewer, so only the files show the loss. */
function uncountedLoss({ commands, split }: Observations, isAllowed: (path: string) => boolean): Problem[] {
  const suites = commands.filter(({ command }) => command.kind === 'test');
  const isCounted = suites.every(({ results }) => results.final.tests.length > 0);
  const added = split.tests.length - split.editedTests.length;
  const items = split.deletedTests.filter((path) => !isAllowed(path));
  const message = 'These test files were deleted, and the test command does not say how many tests it runs.';
  return isCounted || items.length <= added ? [] : [{ kind: 'fewer_tests', message, items }];
}

/** A runner that names no passing test may still print how many tests it ran. */
function smallerTotals({ commands }: Observations, mayEditedTestsGo: boolean): Problem[] {
  const totalOf = (run: TestRun | undefined): number | undefined =>
    run && !run.tests.some(isPassed) ? testsIn(run.output).counts?.ran : undefined;
  return commands.flatMap(({ command: { kind, name, command }, results: { baseline, oldTests, final } }): Problem[] => {
    if (kind !== 'test') return [];
    const before = totalOf(baseline);
    const now = final.exitCode === 0 ? totalOf(final) : undefined;
    // The old tests keep their reporter, so a missing total means that the new source ended the run.
    const old = oldTests?.exitCode === 0 && oldTests.tests.length === 0 ? (totalOf(oldTests) ?? 0) : undefined;
    // New tests cannot make up for old ones that the new source or its settings keep from running.
    const after = Math.min(old ?? Infinity, mayEditedTestsGo ? Infinity : (now ?? Infinity));
    if (before === undefined || after >= before) return [];
    const message = `\`${command}\` ran ${plural(before, 'test')} before this change, and ${before - after} fewer now.`;
    return [{ kind: 'fewer_tests', message, items: [], command: name, evidence: final.evidence }];
  });
}

/** A file or Go package that does not load is one failed test. That it failed before is no excuse once the change has edited it. */
function unloadedTests(failedBefore: TestResult[], { tests, changed }: SplitChange): Problem[] {
  const packages = changed.filter((path) => path.endsWith('.go')).map(folderOf);
  const isEditedPackage = (name: string): boolean =>
    !name.includes(' > ') && packages.some((folder) => name.endsWith(`/${folder}`));
  const items = namesOf(
    failedBefore.filter(({ name, file }) =>
      file === undefined ? isEditedPackage(name) : name === file && tests.includes(name),
    ),
  );
  const message =
    'The change edits these test files or packages, but they still fail as a whole, so no test in them is shown to pass.';
  return items.length > 0 ? [{ kind: 'tests_unusable', message, items }] : [];
}

function inseparableTests(paths: string[]): Problem[] {
  const message =
    'Tests in these files were edited or removed. It was not possible to run them, as they were, on the new code.';
  return paths.length > 0 ? [{ kind: 'inseparable_tests', message, items: paths }] : [];
}

/** With nothing failing, a proof can still be empty. */
function nothingShown(
  plan: ProofPlan,
  { changed }: SplitChange,
  assertions: Verdict['assertions'],
  hasSuite: boolean,
): Problem[] {
  const problem = (message: string): Problem[] => [{ kind: 'nothing_shown', message, items: [] }];
  if (changed.length === 0) return problem('The files are the same as in the base, so there is no change to verify.');
  if (assertions.length === 0) {
    return hasSuite
      ? []
      : problem(
          'Nothing tests this change. Name a test command in .agent/services.yaml, or give a contract with checks.',
        );
  }
  const kept = new Set(assertions.filter(({ proof }) => proof === 'kept').map(({ id }) => id));
  if (
    !showsNoWork(
      changed,
      plan.assertions.map(({ id, kind }) => ({ kind, isKept: kept.has(id) })),
    )
  )
    return [];
  return problem(
    'Only documentation changed, and every check passes without the change. If that is meant, add "Kind: keep".',
  );
}
