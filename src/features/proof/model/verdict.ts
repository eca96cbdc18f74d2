import { matcherOf } from '../../../core/scope';
import { plural } from '../../../lib/text';
import type { Observations, Problem, ProofPlan, Results, SplitChange, Verdict } from '../schema/proof';
import type { TestResult } from '../schema/test-run';
import { compareRuns, type Comparison } from './compare-runs';
import { changedByCheck, judgeAssertion } from './judge-assertion';
import { judgeCommand } from './judge-command';
import { isFailed, namesOf, titleOf } from './match-tests';
import { folderOf } from './split/command-words';
import { isDocPath } from './split/test-paths';

/** Decides what follows from the experiments. Whatever they cannot tell is a problem, so the proof does not hold. */
export function verdictOf(plan: ProofPlan, observations: Observations): Verdict {
  const { split, failedInstalls } = observations;
  const commands = observations.commands.map(({ command, results }) => {
    const isSuite = command.kind === 'test';
    const comparison = isSuite
      ? compareRuns(command.command, forComparison(results, split), split.hasTestsInNewSource)
      : undefined;
    return { comparison, ...judgeCommand(command, results, split, comparison) };
  });
  const assertions = observations.assertions.map((each) => judgeAssertion(each, observations));

  const suites = commands.flatMap(({ comparison }) => comparison ?? []);
  const all = (key: keyof Comparison): TestResult[] => suites.flatMap((suite) => suite[key] ?? []);
  const changed = [...all('changed'), ...changedByCheck(observations, all('changed'))];
  const lost = [...all('dropped'), ...all('suppressed')];
  const { isNamed, followsFromEdits, coversPath } = allowance(plan, observations);
  const isAllowed = (test: TestResult): boolean =>
    isNamed(test) || (followsFromEdits(test) && !all('suppressed').includes(test));
  const refused = (tests: TestResult[]): string[] => namesOf(tests.filter((test) => !isAllowed(test)));

  const oldFailures = new Set(
    observations.commands.flatMap(({ results }) => namesOf(results.baseline?.tests.filter(isFailed) ?? [])),
  );

  const ofInstall = installProblems(plan, failedInstalls, all('failedBefore'));
  const ofExperiments = [
    ...commands.flatMap(({ problem }) => problem ?? []),
    ...about('regression', namesOf(all('regressions')), 'passed before this change, and now {fails|fail}'),
    ...about('failing_test', namesOf(all('failing')), 'that did not run before {fails|fail}'),
    ...about('flaky_test', namesOf(all('madeFlaky')), 'became flaky: failed and then passed, but never failed before'),
    ...about(
      'changed_expectation',
      refused(changed).filter((name) => !oldFailures.has(name)),
      'would fail on the new code as {it was|they were} written before, and {was|were} edited or removed',
    ),
    ...about(
      'changed_expectation',
      refused(changed).filter((name) => oldFailures.has(name)),
      'failed before this change, and {was|were} edited or removed instead of being fixed in the code',
    ),
    ...about('fewer_tests', refused(lost), 'ran before this change, and no longer {does|do}'),
    ...uncountedLoss(observations, coversPath),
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
    allowedTests: namesOf([...changed, ...lost].filter(isAllowed)),
    failedBefore: namesOf(all('failedBefore')),
    flakyBefore: namesOf(all('flakyBefore')),
    redGreenTests: isRedKnown ? namesOf(all('redGreen')) : null,
    commands: commands.map(({ summary }) => summary),
    notes: [
      ...commands.flatMap(({ note }) => note ?? []),
      ...split.editedScripts.map((script) => `The change edits the script ${script}, and its new form is what ran.`),
    ],
  };
}

/** A project that had no tests has no old promises, so it does not matter that its old test command fails. */
function forComparison(results: Results, { hadTests }: SplitChange): Results {
  const { baseline } = results;
  const hadNone = !hadTests && ['no_tests', 'not_found'].includes(baseline?.problem?.kind ?? '');
  return hadNone ? { ...results, baseline: undefined, oldTests: undefined } : results;
}

/**
 * Compiles `testsMayChange`. Some runners do not tell a test's file, and a test may change through its helper or
 * snapshot. So if every edited test file is allowed, so is whatever follows from the edits. That does not hold for
 * a test in another file if the change also adds a helper or setting, such as a conftest.py, which may be the cause.
 */
function allowance(
  { testsMayChange }: ProofPlan,
  { split: { tests, editedTests }, commands }: Observations,
): Record<'isNamed' | 'followsFromEdits', (test: TestResult) => boolean> & { coversPath: (path: string) => boolean } {
  const coversPath = matcherOf(testsMayChange);
  const coversEdits = editedTests.length > 0 && editedTests.every(coversPath);
  const withTests = new Set(commands.flatMap(({ results }) => results.final.tests.map(({ file }) => file)));
  const addsHelper = tests.some((path) => !coversPath(path) && !withTests.has(path));
  return {
    coversPath,
    followsFromEdits: ({ file }) => coversEdits && (file === undefined || !addsHelper),
    isNamed: (test) =>
      testsMayChange.some((name) => name === titleOf(test) || ` > ${test.name}`.endsWith(` > ${name}`)) ||
      (test.file !== undefined && coversPath(test.file)),
  };
}

/** `predicate` completes "2 tests ...", with `{singular|plural}` where the words differ. */
function about(kind: Problem['kind'], tests: string[], predicate: string): Problem[] {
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
    'Tests inside these source files were edited or removed. It was not possible to run them, as they were, on the new code.';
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
  const isOnlyKept = assertions.every(({ proof }) => proof === 'kept');
  if (!isOnlyKept || plan.assertions.some(({ kind }) => kind) || !changed.every(isDocPath)) return [];
  return problem(
    'Only documentation changed, and every check passes without the change. If that is meant, add "Kind: keep".',
  );
}
