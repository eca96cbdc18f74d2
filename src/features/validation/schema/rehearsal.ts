import * as z from 'zod';
import { CheckCommand } from '../../../core/evidence';

const text = z.string();

/** Where a mission's proofs run. */
export const ProofPlace = z.discriminatedUnion('kind', [
  /** A clean checkout, with the saved copy of the ignored files that has this `digest` and these outermost `names`. */
  z.object({
    kind: z.literal('checkout'),
    digest: text,
    names: z.array(text),
    /** The copy has every ignored file, and not only those that the project names. */
    hasAllIgnored: z.boolean().optional(),
    /** The install fails, so the checkout uses the packages among the ignored files. */
    skipsInstall: z.boolean().optional(),
  }),
  /** The mission's own folder, because no checkout works. */
  z.object({ kind: z.literal('folder'), reason: text }),
]);
export type ProofPlace = z.infer<typeof ProofPlace>;

/** Something that will not protect the work as planned. `subject` is a command's name, an assertion or a service. */
export const RehearsalProblem = z.object({
  /**
   * `tests`: a test command does not show which tests pass. `void_tests`: it passes, but checks nothing. `fewer_tests`:
   * Master chose one that leaves tests out. `command` is about a build, type check or lint.
   */
  kind: z.enum([
    'tests',
    'void_tests',
    'fewer_tests',
    'no_test_command',
    'install',
    'command',
    'check',
    'service',
    'port',
    'browser',
  ]),
  subject: text,
  command: text.optional(),
  text,
  evidence: text.optional(),
});
export type RehearsalProblem = z.infer<typeof RehearsalProblem>;

/** The results of a plan's commands on the starting tree. */
export const Rehearsal = z.object({
  snapshot: text,
  /** A hash of the commands and checks that ran. */
  digest: text,
  place: ProofPlace,
  trials: z.array(z.object({ trial: CheckCommand, evidence: text, passed: z.boolean() })),
  /** The results by test of the test commands that can be used. */
  tests: z.object({ passed: z.number(), failed: z.number() }),
  /** Whether the tree has any test file. */
  hasTests: z.boolean(),
  problems: z.array(RehearsalProblem),
});
export type Rehearsal = z.infer<typeof Rehearsal>;
