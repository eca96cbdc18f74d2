import * as z from 'zod';
import { english, oneLine, plural } from '../lib/text';
import { Role } from './conversation';

export const Actor = z.enum([...Role.options, 'runner']);
export type Actor = z.infer<typeof Actor>;

/**
 * `baseline` is the old source with the old tests, and `final` the new source with the new tests. `red` is the old
 * source with the new tests, and `oldTests` the new source with the old tests.
 */
export const Experiment = z.enum(['baseline', 'final', 'red', 'oldTests', 'oldConfig']);
export type Experiment = z.infer<typeof Experiment>;

/**
 * Something that the runner itself observed: a command, an HTTP exchange or a browser visit. Its output is stored
 * beside the journal, under the same id. An exchange or a visit has exit code 0 if it took place, whatever it showed.
 */
export const Evidence = z.object({
  id: z.string(),
  by: Actor,
  kind: z.enum(['command', 'http', 'browser']),
  command: z.string(),
  cwd: z.string().optional(),
  exitCode: z.number(),
  timedOut: z.boolean(),
  seconds: z.number(),
  /** The tree that the command started on. */
  snapshot: z.string(),
  /** The command changed files that it must not, so its result proves nothing about `snapshot`. */
  tainted: z.boolean(),
  /** For a failed check: the first of its failed tests or faults. Also set if it exited with 0 but did not pass. */
  faults: z.array(z.string()).optional(),
  /** For an agent's command: a hash of its output without timings, and whether the output looks like a failure. */
  gist: z.object({ digest: z.string(), looksRed: z.boolean() }).optional(),
  /** The command failed because its program or script does not exist. */
  missing: z.boolean().optional(),
  /** The command was ended on purpose, by `stop` or with its agent's turn, so it neither failed nor passed. */
  stopped: z.boolean().optional(),
  /** The shell exited, and processes that it had started kept running as a job. */
  leftRunning: z.boolean().optional(),
  /**
   * A tool changed a file while the command ran, or another command ran beside this check. The result is not reused.
   */
  disturbed: z.boolean().optional(),
  /** For a run in the clean checkout: the experiment that it was made for, and the key under which it can be reused. */
  experiment: Experiment.optional(),
  key: z.string().optional(),
  /** Only some of the command's tests ran. */
  partial: z.boolean().optional(),
  /** Messages from the fence for the agent that ran the command. */
  notices: z.array(z.string()).optional(),
  /** The status code of an HTTP exchange. */
  status: z.number().optional(),
  /** How many times a browser visit clicked or typed. */
  interactions: z.number().optional(),
});
export type Evidence = z.infer<typeof Evidence>;

export function succeeded(evidence: Evidence): boolean {
  return evidence.exitCode === 0 && !evidence.faults && !evidence.timedOut && !evidence.tainted && !evidence.stopped;
}

export function describeEnding(
  { kind, exitCode, timedOut, tainted, stopped, seconds, status, interactions, faults, partial }: Evidence,
  t = english,
): string {
  if (kind === 'http') return status === undefined ? t('got no answer') : t('was answered with {0}', status);
  if (kind === 'browser')
    return interactions === undefined
      ? t('could not be opened')
      : t('was tried, with {0}', plural(interactions, 'interaction', t));
  if (timedOut) return t('was ended at its deadline, after {0} s', Math.round(seconds));
  if (stopped) return t('was stopped after {0} s', Math.round(seconds));
  if (exitCode === 0 && faults) return t('exited with 0, but its tests did not pass');
  if (tainted) return t('exited with {0} but changed files that it must not', exitCode);
  return partial ? t('ran only some of the tests, and exited with {0}', exitCode) : t('exited with {0}', exitCode);
}

/** A command that the runner runs to prove something: an assertion's check, or one of the project's commands. */
export const CheckCommand = z.object({
  kind: z.enum(['assertion', 'command']),
  subject: z.string(),
  command: z.string(),
  cwd: z.string().optional(),
});
export type CheckCommand = z.infer<typeof CheckCommand>;

/** Returns a key that is equal for two runs of the same command in the same folder. */
export function runKey({ command, cwd = '' }: Pick<CheckCommand, 'command' | 'cwd'>): string {
  return `${cwd}\0${command}`;
}

export const Finding = z.object({
  kind: z.enum(['defect', 'omission', 'drift', 'boundary']),
  text: z.string(),
  path: z.string().optional(),
  line: z.number().optional(),
  evidence: z.array(z.string()),
  /** The reviewer says that the finding is outside the contract. */
  backlog: z.boolean().optional(),
  /** The id of an earlier finding that asked for the opposite. */
  reverses: z.string().optional(),
});
export type Finding = z.infer<typeof Finding>;

const Judgement = z.object({
  id: z.string(),
  passed: z.boolean(),
  evidence: z.array(z.string()),
  reason: z.string(),
});
export type Judgement = z.infer<typeof Judgement>;

/**
 * Acceptance's two parts in a validation: `scrutiny` reviews the diff, and `behaviour` tries assertions with no check.
 */
export const Validator = z.enum(['scrutiny', 'behaviour']);
export type Validator = z.infer<typeof Validator>;

/** A validator's result. `cleared` are the ids of earlier findings that no longer apply. */
export const Verdict = z.object({
  findings: z.array(Finding),
  assertions: z.array(Judgement),
  cleared: z.array(z.string()),
  /** The assertions that have a check, and also held when the validator tried them with inputs of its own. */
  otherInputs: z.array(Judgement.pick({ id: true, evidence: true })).optional(),
});
export type Verdict = z.infer<typeof Verdict>;

/**
 * The kinds of failure that the owner may accept. `weakened` is an old test that was changed or lost, `untested` a test
 * command that cannot be used, and `unchanged` a mission that shows no work. A `todo` is a comment about later work: if Development keeps it, it is only reported.
 * Only stored journals have `docs`.
 */
const GUARD_FAILURES = [
  'weakened',
  'untested',
  'unchanged',
  'leftover',
  'todo',
  'survey',
  'docs',
  'rule',
  'hook',
] as const;

/**
 * A reason why a validation or a handoff did not pass. `subject` is the assertion, command, path or feature. `unstable`
 * means that the checks rewrote the files that they were testing. A `doubt` is a finding without evidence, which goes
 * to Development once. `event` and `conflict` come from the router and from merges, not from a validation.
 */
export const Failure = z.object({
  kind: z.enum([
    'assertion',
    'command',
    'finding',
    'unstable',
    'scope',
    'unfinished',
    'doubt',
    'service',
    'event',
    'conflict',
    ...GUARD_FAILURES,
  ]),
  subject: z.string(),
  text: z.string(),
  evidence: z.array(z.string()),
  line: z.number().optional(),
  finding: z.string().optional(),
  /** Identifies each test or match that the failure is about, where its text lists several and so may vary. */
  parts: z.array(z.string()).optional(),
  /** The owner's reason for sending the failure back. */
  refusal: z.string().optional(),
});
export type Failure = z.infer<typeof Failure>;

export function isGuardFailure({ kind }: Failure): boolean {
  return GUARD_FAILURES.some((each) => each === kind);
}

/** Returns a key that identifies a failure across fix rounds. It leaves out the line, which may have moved. */
export function failureKey({ kind, subject, text }: Failure): string {
  return `${kind}\0${subject}\0${text}`;
}

export function partsOf(failure: Failure): string[] {
  return failure.parts ?? [failureKey(failure)];
}

/** True if the failure is about nothing but what these others are about. */
export function isAmongFailures(failure: Failure, others: Failure[]): boolean {
  const known = new Set(others.flatMap(partsOf));
  return partsOf(failure).every((part) => known.has(part));
}

/** An agent's attempt to change a path that the scope does not allow. `standing` is the path's `PathAccess`. */
export const Violation = z.object({
  path: z.string(),
  standing: z.enum(['outside', 'forbidden', 'reserved']),
  by: Actor,
  /**
   * `refused`: a tool did not make the change. `undone`: the fence reverted it at once. `kept`: it is still there.
   * `reverted`: it was kept at first, and reverted later.
   */
  outcome: z.enum(['refused', 'undone', 'kept', 'reverted']),
  /** The tree just before the change, if the change reached the disk. */
  before: z.string().optional(),
  /** The id of the evidence for the command that made the change. */
  evidence: z.string().optional(),
  /** The id of the stored patch that shows what was refused or undone. */
  patch: z.string().optional(),
});
export type Violation = z.infer<typeof Violation>;

export function describeFailure({ subject, line, text, evidence }: Failure): string {
  return `${subject}${line ? `:${line}` : ''}: ${text}${evidence.length > 0 ? ` (${evidence.join(', ')})` : ''}`;
}

/**
 * A finding as the mission tracks it. Its `weight` is `blocks` if a command showed it in the mission's own diff,
 * `doubt` if none did, and `backlog` if it is not the mission's to fix.
 */
export interface RaisedFinding extends Finding {
  id: string;
  by: Validator | 'inspection' | 'editor' | 'patrol';
  /** The id of the slice or validation that raised the finding. */
  source: string;
  weight: 'blocks' | 'doubt' | 'backlog';
  /** `sent` means that Development has been told of the finding. */
  state: 'new' | 'sent' | 'closed';
  /** Development's summary at its next handoff. */
  answer?: string;
  /** The owner has decided between this finding and another that contradicts it. */
  ruled?: boolean;
}

/** Describes a run in one line, by its id, at most `max` characters of its command, and how it ended. */
export function describeRun(evidence: Evidence, max = 200): string {
  return `${evidence.id}: ${oneLine(evidence.command, max)} ${describeEnding(evidence)}`;
}
