import * as z from 'zod';
import { CheckCommand } from '../../../core/evidence';

const texts = z.array(z.string());

/**
 * `failed_before`: it fails only as it did on the starting tree, which is not the mission's doing. `unchecked`: it could
 * not be used, before the mission or after it.
 */
export const CheckOutcome = z.enum(['passed', 'failed', 'failed_before', 'unchecked']);
export type CheckOutcome = z.infer<typeof CheckOutcome>;

/** What the experiments showed about one check or project command. `evidence` is its run on the final tree. */
export const DecidedCheck = z.object({
  trial: CheckCommand,
  evidence: z.string(),
  /** What ran for a project command that another includes, or from which another was taken out. */
  ranAs: z.object({ command: z.string(), cwd: z.string().optional() }).optional(),
  outcome: CheckOutcome,
  /** For an assertion that passed. With `red-green`, `red` is the evidence of its failure on the old source. */
  proof: z.enum(['red-green', 'kept']).optional(),
  red: z.string().optional(),
  /** Whether one of its tests failed and then passed on the same tree. */
  flaky: z.boolean().optional(),
  testsPassed: z.number().optional(),
  /** For a test command: how many tests passed on the starting tree. */
  testsPassedBefore: z.number().optional(),
  /** For a test command: whether the old tests pass on the new code, except those that failed before. */
  oldTestsPass: z.boolean().optional(),
  /** For an assertion of an earlier milestone: the tests that it passed with then, and that pass now only as edited. */
  bentTests: texts.optional(),
});
export type DecidedCheck = z.infer<typeof DecidedCheck>;

/** What a reviewer should know about the tests, even if nothing failed. `Verdict` in the proof explains the lists. */
export const TestSummary = z.object({
  /** The changed files that are tests, and those of them that existed before. */
  testFiles: texts,
  editedTestFiles: texts,
  /** Those of `editedTestFiles` that have only gained tests. */
  extendedTestFiles: texts.optional(),
  allowedTests: texts,
  replacedTests: texts,
  failedBefore: texts,
  flakyBefore: texts,
  notes: texts,
});
export type TestSummary = z.infer<typeof TestSummary>;

/** Returns the test files in which something old was changed or removed. */
export function rewrittenTestFiles(tests: TestSummary | undefined): string[] {
  return tests?.editedTestFiles.filter((path) => !tests.extendedTestFiles?.includes(path)) ?? [];
}
