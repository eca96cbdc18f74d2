import type { Experiment } from '../../../core/evidence';
import type { Snapshot } from '../../../core/snapshot';
import type { Checkout } from '../../../platform/workspace/checkout/checkout';
import type { ProofTrees } from '../../../platform/workspace/checkout/trees';
import { hasPassed } from '../model/compare-runs';
import { checkPasses } from '../model/judge-assertion';
import { whyUnusable } from '../model/match-tests';
import { sideBySide } from '../model/side-by-side';
import { filesToFollow } from '../model/some-tests';
import { isRunnerConfiguration } from '../model/split/test-paths';
import { verdictOf } from '../model/verdict';
import type { Proof, ProofPlan, Results, SplitChange } from '../schema/proof';
import type { TestRun } from '../schema/test-run';
import { checkJob, Experiments, type Job, type RunLog } from './experiments';
import { lookForFlakyTests, type Subject } from './repeat-tests';
import { splitChange } from './split-change';

/** How often a whole test suite may run on trees other than the baseline. */
const MAX_SUITE_RUNS = 3;

export interface ProofRequest {
  from: Snapshot;
  to: Snapshot;
  plan: ProofPlan;
  trees: ProofTrees;
  checkout: Checkout;
  log?: RunLog;
  /** How many of the project's commands may run at once. One by default. */
  cores?: number;
  /**
   * If given, the builds and the checks run first on the new tree, and this is called once all of them have passed. A
   * check that is one of the project's commands has no `run` yet.
   */
  onChecksPassed?: (split: SplitChange, checks: { id: string; run?: TestRun }[]) => void;
  /** Whether to find out which of the suites' tests fail without the change. The verdict does not depend on that. */
  findsRedTests?: boolean;
  /** Limits the suites to the tests that the change can affect, where their runner can tell. That proves less. */
  onlyAffected?: boolean;
  /**
   * Given if `checkout` can hold no tree but `to`. It returns a command's result from when it held `from`, which then
   * stands for Red too. Old tests cannot be run, so an edit to them counts as one that could not be tried.
   */
  recordedBaseline?: (job: Job) => TestRun | undefined;
}

/** Runs the experiments on the change from one tree to another, and decides whether the change holds. */
export async function prove(request: ProofRequest, signal: AbortSignal): Promise<Proof> {
  const { from, to, plan, trees, checkout, log = {}, cores = 1, onChecksPassed, recordedBaseline } = request;
  const parted = await splitChange(trees, from, to, plan);
  const split = recordedBaseline
    ? {
        ...parted,
        trees: { ...parted.trees, red: from, oldTests: to, oldConfig: to },
        configured: [],
        inseparable: [...new Set([...parted.inseparable, ...parted.editedTests])],
      }
    : parted;
  const experiments = new Experiments({ checkout, plan, trees: split.trees, log, signal });
  const followed = request.onlyAffected ? filesToFollow(split) : undefined;
  const affectedBy = (subject: Subject, experiment: Experiment): string[] | undefined =>
    maySelect(subject, experiment, plan) ? followed : undefined;
  const runAll = async (experiment: Experiment, subjects: Subject[]): Promise<void> => {
    const recorded = experiment === 'baseline' || experiment === 'red' ? recordedBaseline : undefined;
    for (const subject of subjects) {
      const { job, results } = subject;
      results[experiment] = recorded
        ? recorded(job)
        : await runAffected(experiments, experiment, job, affectedBy(subject, experiment));
    }
  };
  const commands = plan.commands.map((command) => ({ command, ...subjectOf(command) }));
  const assertions = plan.assertions.map((assertion) => ({
    assertion,
    subject: assertion.check ? { ...subjectOf(checkJob(assertion, plan)), isCheck: true } : undefined,
  }));
  const suites = commands.filter(({ job }) => job.kind === 'test');
  const others = commands.filter(({ job }) => job.kind !== 'test');
  const checks = assertions.flatMap(({ subject }) => subject ?? []);

  const search = { experiments, plan, canRunBaseline: !recordedBaseline };

  await runAll('baseline', suites);
  // A check needs the old tests only to show what an edit of them, or a new setting of their runner, hides.
  const mayHide = split.editedTests.length > 0 || split.tests.some(isRunnerConfiguration);
  if (onChecksPassed) {
    const isCommand = ({ job }: Subject): boolean => plan.commands.some(({ command }) => command === job.command);
    const first = [...others.filter(({ job }) => job.kind === 'build'), ...checks.filter((each) => !isCommand(each))];
    await runAll('final', first);
    const results = assertions.flatMap(({ assertion: { id }, subject }) =>
      subject ? { id, run: subject.results.final } : [],
    );
    if (!first.some((each) => fails(each, 'final'))) onChecksPassed(split, results);
  }
  const together = sideBySide(plan.commands, (each) => experiments.find('baseline', each));
  await experiments.runTogether(
    'final',
    commands.flatMap((each) =>
      together.includes(each.command) ? { job: each.job, affectedBy: affectedBy(each, 'final') } : [],
    ),
    cores,
  );
  await runAll('final', [...commands, ...checks]);
  for (const subject of [...suites, ...checks]) await lookForFlakyTests(search, subject, 'final');
  const passedChecks = checks.filter(({ job, results }) => checkPasses(job.command, results, plan.excludedTests));
  const withOldTests = [...suites, ...(mayHide ? passedChecks : [])];
  await runAll('oldTests', withOldTests);
  for (const subject of withOldTests) await lookForFlakyTests(search, subject, 'oldTests');
  for (const each of commands) if (split.configured.includes(each.command.name)) await runOldConfig(experiments, each);
  await runAll('red', passedChecks);
  for (const suite of request.findsRedTests ? suites : []) await runRed(experiments, suite, split);
  // The other commands and the checks need a baseline only to explain a failure, or a file that they rewrote.
  await runAll('baseline', [
    ...others.filter((other) => fails(other, 'final') || fails(other, 'oldConfig') || rewrites(other)),
    ...passedChecks.filter((check) => fails(check, 'oldTests') || fails(check, 'red') || rewrites(check)),
  ]);

  const observations = {
    split,
    commands: commands.map((each) => ({ command: each.command, results: resultsOf(each) })),
    assertions: assertions.map(({ assertion, subject }) => ({ assertion, results: subject && resultsOf(subject) })),
    failedInstalls: experiments.failedInstalls,
  };
  return { plan, split, observations, runs: experiments.runs, verdict: verdictOf(plan, observations) };
}

function subjectOf(job: Job): Subject {
  return { job, results: {} };
}

function resultsOf({ job, results: { final, ...others } }: Subject): Results {
  if (!final) throw new Error(`${job.command} has not run on the final tree.`);
  return { ...others, final };
}

function fails({ results }: Subject, experiment: Experiment): boolean {
  const run = results[experiment];
  return run !== undefined && !hasPassed(run);
}

function rewrites({ results: { final, oldTests } }: Subject): boolean {
  return (final?.rewritten ?? oldTests?.rewritten) !== undefined;
}

/**
 * Some of a suite's tests can be compared only with a baseline that has a result for each of them. A command that is an
 * assertion's check must run whole anyway.
 */
function maySelect({ job, results: { baseline, final } }: Subject, experiment: Experiment, plan: ProofPlan): boolean {
  const isCheck = plan.assertions.some(({ check }) => check === job.command);
  if (job.kind !== 'test' || isCheck || !baseline || whyUnusable(baseline) !== undefined) return false;
  return experiment === 'final' || (experiment === 'oldTests' && final?.isSelection === true);
}

/**
 * Runs a command, or only the tests that depend on `affectedBy` if that is given and they show something. Returns
 * undefined if no old test is affected.
 */
async function runAffected(
  experiments: Experiments,
  experiment: Experiment,
  job: Job,
  affectedBy: string[] | undefined,
): Promise<TestRun | undefined> {
  const run = await experiments.run(experiment, job, { affectedBy });
  const { isSelection, problem, tests } = run;
  if (!isSelection || problem?.kind === 'timed_out' || whyUnusable(run) === undefined) return run;
  const isEmpty = problem?.kind === 'no_tests' && tests.length === 0;
  return isEmpty && experiment === 'oldTests' ? undefined : experiments.run(experiment, job);
}

/** A test command is run for the linter inside it, so one test file is enough. */
async function runOldConfig(experiments: Experiments, { job, results }: Subject): Promise<void> {
  const file = results.final?.tests.find((test) => test.file !== undefined)?.file;
  results.oldConfig = await experiments.run('oldConfig', job, { files: file === undefined ? undefined : [file] });
}

/** The verdict does not depend on the suite's Red run, so that run gives way when a retry has used up the budget. */
async function runRed(
  experiments: Experiments,
  { job, results }: Subject,
  { trees, tests }: SplitChange,
): Promise<void> {
  const made = experiments.runs.filter(
    ({ command, cwd, result }) => command === job.command && cwd === job.cwd && !result.isSelection,
  );
  const isFree = made.some(({ tree }) => tree === trees.red);
  if (!isFree && made.filter(({ tree }) => tree !== trees.baseline).length >= MAX_SUITE_RUNS) return;
  // A changed helper or setting may affect any test, so files are selected only if nothing but test files changed.
  const testFiles = new Set(results.final?.tests.map(({ file }) => file));
  const files = !isFree && tests.length > 0 && tests.every((path) => testFiles.has(path)) ? tests : undefined;
  results.red = await experiments.run('red', job, { files });
}
