import * as z from 'zod';
import { decodeText } from '../../../lib/decode-text';
import type { SourceFile } from '../../../lib/source-file';
import { messageOf, UserError } from '../../../lib/user-error';
import { type Proof, ProofPlan } from '../schema/proof';
import type { TestResult } from '../schema/test-run';
import { isFailed, isPassed, namesOf } from './match-tests';

const STATEMENT = 'https://in-toto.io/Statement/v1';
const TEST_RESULT = 'https://in-toto.io/attestation/test-result/v0.1';

const Id = z.string().regex(/^[\da-f]{40,64}$/);

/** The parts of a proof.json that say what to run. Its results are left out, so that nothing can rely on them. */
const Recorded = z.object({
  _type: z.literal(STATEMENT),
  predicateType: z.literal(TEST_RESULT),
  subject: z.tuple([z.object({ digest: z.object({ gitTree: Id }) })]),
  predicate: z.object({
    configuration: z.tuple([z.object({ digest: z.object({ gitCommit: Id, gitTree: Id }) })]),
    longhaul: z.object({ version: z.literal(1), plan: ProofPlan }),
  }),
});

export interface RecordedProof {
  base: { commit: string; tree: string };
  tree: string;
  plan: ProofPlan;
}

/** Writes a proof as an in-toto test result. It holds no command's output, which could show local paths or secrets. */
export function writeProofFile({ plan, split: { trees }, runs, verdict }: Proof, baseCommit: string): string {
  const final = runs
    .filter(({ tree, attempt }) => tree === trees.final && attempt === 0)
    .flatMap(({ result }) => result.tests);
  const excused = new Set([...verdict.failedBefore, ...verdict.flakyBefore]);
  const failed = namesOf(final.filter(isFailed));
  const count = (tests: TestResult[], outcome: string): number =>
    tests.filter((test) => test.outcome === outcome).length;
  const statement = {
    _type: STATEMENT,
    subject: [{ name: 'source', digest: { gitTree: trees.final } }],
    predicateType: TEST_RESULT,
    predicate: {
      result: !verdict.holds ? 'FAILED' : excused.size > 0 ? 'WARNED' : 'PASSED',
      configuration: [{ name: 'base', digest: { gitCommit: baseCommit, gitTree: trees.baseline } }],
      passedTests: namesOf(final.filter(isPassed)),
      warnedTests: failed.filter((name) => excused.has(name)),
      failedTests: failed.filter((name) => !excused.has(name)),
      longhaul: {
        version: 1,
        plan,
        trees,
        runs: runs.map(({ result: { exitCode, seconds, tests, problem }, failedInstall, ...run }) => ({
          ...run,
          key: undefined,
          exitCode,
          seconds,
          passed: count(tests, 'passed'),
          skipped: count(tests, 'skipped'),
          failedTests: namesOf(tests.filter(isFailed)),
          problem: failedInstall === undefined ? problem?.kind : 'install_failed',
        })),
        verdict: {
          ...verdict,
          problems: verdict.problems.map(({ kind, message, items }) => ({ kind, message, items })),
        },
      },
    },
  };
  return `${JSON.stringify(statement, null, 2)}\n`;
}

export function readProofFile({ name, bytes }: SourceFile): RecordedProof {
  const refusal = (why: string): UserError =>
    new UserError(`${name} is not a proof that "longhaul verify --save" wrote: ${why}`);
  let json: unknown;
  try {
    json = JSON.parse(decodeText(bytes));
  } catch (error) {
    throw refusal(messageOf(error));
  }
  const { data, error } = Recorded.safeParse(json);
  if (!data) throw refusal([error.issues[0]?.path.join('.'), error.issues[0]?.message].filter(Boolean).join(': '));
  const [{ digest }] = data.predicate.configuration;
  return {
    base: { commit: digest.gitCommit, tree: digest.gitTree },
    tree: data.subject[0].digest.gitTree,
    plan: data.predicate.longhaul.plan,
  };
}
