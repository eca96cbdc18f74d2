import * as z from 'zod';
import type { Experiment } from '../../../core/evidence';
import { Assertion, Service } from '../../../core/plan';
import type { Snapshot } from '../../../core/snapshot';
import type { TestRun } from './test-run';

export const COMMAND_KINDS = ['build', 'typecheck', 'lint', 'test'] as const;

export const ProofCommand = z.object({
  /** The name in services.yaml, such as `test` or `test:web`. */
  name: z.string(),
  kind: z.enum(COMMAND_KINDS),
  command: z.string().min(1),
  cwd: z.string().optional(),
  /** A glob of the report files that the test runner writes. */
  report: z.string().optional(),
  timeoutSeconds: z.number().positive().max(2_000_000),
  /** The command's tool may be missing on both trees. For a test command, that holds only while there are no tests. */
  isOptional: z.boolean().optional(),
  /** The names of the project's commands that do not run by themselves, because this one does their work. */
  includes: z.array(z.string()).optional(),
});
export type ProofCommand = z.infer<typeof ProofCommand>;

export const TestName = z.object({ name: z.string(), file: z.string().optional() });
export type TestName = z.infer<typeof TestName>;

/** Everything that a proof depends on, besides the two trees. */
export const ProofPlan = z.object({
  install: z.string().optional(),
  /** In the order in which they run. */
  commands: z.array(ProofCommand),
  assertions: z.array(
    Assertion.pick({ id: true, title: true, kind: true, check: true }).extend({
      usesServices: z.boolean().optional(),
      /** The names of the services that the check needs, if those are not all of them. */
      onlyServices: z.array(z.string()).optional(),
    }),
  ),
  /** They run only while a check that `usesServices` does. */
  services: z.array(Service).optional(),
  /** The time limit of `install` and of each assertion's check. */
  timeoutSeconds: z.number().positive().max(2_000_000),
  /** Globs of files that count as tests, besides those with the usual names. */
  testPaths: z.array(z.string()),
  /** Paths, globs or names of existing tests that may change their expectation or go away. */
  testsMayChange: z.array(z.string()),
  /** If given, only these of `testsMayChange` may leave fewer tests running. */
  testsMayGo: z.array(z.string()).optional(),
  /** Names of tests that failed before the change, and that do not count against an assertion's check. */
  excludedTests: z.array(z.string()).optional(),
  /** Tests that an earlier form of the change made flaky. One pass does not show them to be steady. */
  flakyTests: z.array(TestName).optional(),
});
export type ProofPlan = z.infer<typeof ProofPlan>;
export type ProofAssertion = ProofPlan['assertions'][number];

/** A change, divided into its source and its tests. */
export interface SplitChange {
  trees: Record<Experiment, Snapshot>;
  /** Every path that differs between the old tree and the new. */
  changed: string[];
  /** Those of `changed` that no longer exist. */
  deleted: string[];
  /** The changed paths that are tests or hold tests. */
  tests: string[];
  /** Those of `tests` whose old tests were edited or deleted. */
  editedTests: string[];
  /** Those of `editedTests` that have only gained tests. */
  extendedTests: string[];
  /** A hash of the new text of each of `editedTests` and `inseparable`. */
  versions: Record<string, string>;
  /** Those of `editedTests` that no longer exist. */
  deletedTests: string[];
  /** Files whose old tests were edited, but cannot be separated from the source around them. */
  inseparable: string[];
  /** Whether a new source file holds tests, which therefore cannot be tried on the old source. */
  hasTestsInNewSource: boolean;
  /** Whether the old tree has any test file. */
  hadTests: boolean;
  /** The changed paths that hold the script or the settings of a lint, a typecheck or a build. */
  configuration: string[];
  /** The names of the commands that `configuration` may affect. */
  configured: string[];
}

/** One command on one tree. */
export interface Run {
  /** Equal for two runs if one can stand in for the other. */
  key: string;
  tree: Snapshot;
  kind: ProofCommand['kind'];
  command: string;
  cwd?: string;
  /** The test files or Go packages that the run was limited to. */
  files?: string[];
  /** The changed files, if the run was limited to the tests that depend on them. */
  affectedBy?: string[];
  /** Counts the repeats of a run that look for flaky tests. The first run is 0. */
  attempt: number;
  result: TestRun;
  /** The output of `install`, if it failed on this tree. */
  failedInstall?: string;
  /** It failed, lost tests or saw rewritten files beside another command, so it is made again alone. */
  isDisturbed?: boolean;
}

/** One command's results. An experiment is absent if the verdict does not need it. */
export interface Results extends Partial<Record<Experiment, TestRun>> {
  final: TestRun;
  /** Further runs on the same trees, which look for flaky tests. */
  repeats?: Partial<Record<Experiment, TestRun[]>>;
}

export interface Observations {
  split: SplitChange;
  commands: { command: ProofCommand; results: Results }[];
  /** `results` is absent for an assertion that has no check. */
  assertions: { assertion: ProofAssertion; results?: Results }[];
  /** The output of `install`, for each experiment in which it failed. */
  failedInstalls: Partial<Record<Experiment, string>>;
}

export interface AssertionVerdict {
  id: string;
  title: string;
  /** `pending` means that the assertion has no check, so no experiment can decide it. */
  status: 'passed' | 'failed' | 'pending';
  proof: 'red-green' | 'kept' | null;
  /** In a mission, the ids of the check's results on the new source and, if it is `red-green`, on the old. */
  evidence?: string;
  redEvidence?: string;
}

/** One reason why a proof does not hold. */
export interface Problem {
  kind:
    | 'install_failed'
    | 'command_failed'
    | 'tests_unusable'
    | 'regression'
    | 'failing_test'
    | 'flaky_test'
    | 'changed_expectation'
    | 'changed_configuration'
    | 'fewer_tests'
    | 'inseparable_tests'
    | 'rewritten_files'
    | 'check_failed'
    | 'not_new'
    | 'no_check'
    | 'nothing_shown';
  message: string;
  /** The tests, files or faults that the message is about. */
  items: string[];
  /** The output of the command that failed. */
  output?: string;
  /** The name of the project's command, or the id of the assertion, that the problem was found with. */
  command?: string;
  assertion?: string;
  /** In a mission, the id of the result that shows the problem. */
  evidence?: string;
}

export interface Verdict {
  /** True exactly if there are no `problems`. */
  holds: boolean;
  problems: Problem[];
  assertions: AssertionVerdict[];
  /** Tests that passed on the old tree, and fail on the new one, if only sometimes. */
  regressions: string[];
  /** Old tests that fail on the new source, and are gone or pass in their new form. Includes the allowed ones. */
  changedTests: string[];
  /** Old tests that are now skipped, or are gone while fewer tests run. Includes the allowed ones. */
  lostTests: string[];
  /** Those of `changedTests` and `lostTests` that `testsMayChange` allows. */
  allowedTests: string[];
  /** Old tests that pass on the new source, and were renamed or replaced by others. */
  replacedTests: string[];
  /** Tests that fail on both trees. */
  failedBefore: string[];
  /** Tests that sometimes fail on both trees. */
  flakyBefore: string[];
  /** Tests that fail on the old source and pass on the new. Null if that experiment was not run. */
  redGreenTests: string[] | null;
  commands: {
    name: string;
    command: string;
    status: 'passed' | 'failed' | 'failed_before' | 'missing';
    testsPassed?: number;
    evidence?: string;
  }[];
  /** What a reviewer should know about the limits of this proof. */
  notes: string[];
}

export interface Proof {
  plan: ProofPlan;
  split: SplitChange;
  observations: Observations;
  runs: Run[];
  verdict: Verdict;
}
