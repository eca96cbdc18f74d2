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

/** How a mission's starting tree differed from its commit. */
const Uncommitted = z.object({
  mission: z.string().optional(),
  /** The files that differed from the commit, and that the mission left as they were. */
  asPresent: z.array(z.string()).optional(),
  /** The files that differed from the commit, and that the mission then changed. */
  unrecorded: z.array(z.string()).optional(),
});

/** An assertion of a mission that no experiment decided. */
const NotRepeatable = z.object({ id: z.string(), why: z.enum(['observed', 'waived']) });
export type NotRepeatable = z.infer<typeof NotRepeatable>;

/** The parts of a proof.json that say what to run. Its results are left out, so that nothing can rely on them. */
const Recorded = z.object({
  _type: z.literal(STATEMENT),
  predicateType: z.literal(TEST_RESULT),
  subject: z.tuple([z.object({ digest: z.object({ gitTree: Id }) })]),
  predicate: z.object({
    configuration: z.tuple([z.object({ digest: z.object({ gitCommit: Id.optional(), gitTree: Id }) })]),
    longhaul: z.object({
      version: z.literal(1),
      plan: ProofPlan,
      base: Uncommitted.optional(),
      notRepeatable: z.array(NotRepeatable).optional(),
    }),
  }),
});

/** `commit` is null if the repository had none. */
type RecordedBase = z.infer<typeof Uncommitted> & { commit: string | null };

export interface RecordedProof {
  base: RecordedBase & { tree: string };
  tree: string;
  plan: ProofPlan;
  notRepeatable: NotRepeatable[];
}

/** The content of a proof.json. */
export interface Statement {
  _type: string;
  subject: object[];
  predicateType: string;
  predicate: Record<string, unknown> & {
    result: 'PASSED' | 'WARNED' | 'FAILED';
    longhaul: Record<string, unknown> & { plan: ProofPlan; notRepeatable?: NotRepeatable[] };
  };
}

/**
 * Describes a proof as an in-toto test result. It holds no command's output, which could show local paths or secrets.
 * `named` are the trees that it is said to be about.
 */
export function proofStatement(
  { plan, split: { trees }, runs, verdict }: Proof,
  { commit, ...base }: RecordedBase,
  named: Record<'baseline' | 'final', string> = trees,
): Statement {
  const final = runs
    .filter(({ tree, attempt }) => tree === trees.final && attempt === 0)
    .flatMap(({ result }) => result.tests);
  const excused = new Set([...verdict.failedBefore, ...verdict.flakyBefore]);
  const failed = namesOf(final.filter(isFailed));
  const count = (tests: TestResult[], outcome: string): number =>
    tests.filter((test) => test.outcome === outcome).length;
  return {
    _type: STATEMENT,
    subject: [{ name: 'source', digest: { gitTree: named.final } }],
    predicateType: TEST_RESULT,
    predicate: {
      result: !verdict.holds ? 'FAILED' : excused.size > 0 ? 'WARNED' : 'PASSED',
      configuration: [{ name: 'base', digest: { gitCommit: commit ?? undefined, gitTree: named.baseline } }],
      passedTests: namesOf(final.filter(isPassed)),
      warnedTests: failed.filter((name) => excused.has(name)),
      failedTests: failed.filter((name) => !excused.has(name)),
      longhaul: {
        version: 1,
        plan,
        base,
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
}

export function writeProofFile(statement: Statement): string {
  return `${JSON.stringify(statement, null, 2)}\n`;
}

export function readProofFile({ name, bytes }: SourceFile): RecordedProof {
  const refusal = (why: string): UserError =>
    new UserError(`${name} is not a proof that a mission or "longhaul verify --save" wrote: ${why}`);
  let json: unknown;
  try {
    json = JSON.parse(decodeText(bytes));
  } catch (error) {
    throw refusal(messageOf(error));
  }
  const { data, error } = Recorded.safeParse(json);
  if (!data) throw refusal([error.issues[0]?.path.join('.'), error.issues[0]?.message].filter(Boolean).join(': '));
  const [{ digest }] = data.predicate.configuration;
  const { plan, base, notRepeatable = [] } = data.predicate.longhaul;
  return {
    base: { ...base, commit: digest.gitCommit ?? null, tree: digest.gitTree },
    tree: data.subject[0].digest.gitTree,
    plan,
    notRepeatable,
  };
}
