import * as z from 'zod';
import { english, plural } from '../lib/text';
import { Role } from './conversation';

export const Actor = z.enum([...Role.options, 'runner']);
export type Actor = z.infer<typeof Actor>;

/**
 * Something that the runner itself saw: a command, an HTTP exchange or a browser's visit. Its output is stored beside
 * the journal, under the same id. An exchange or a visit exits with 0 if it took place, whatever it showed.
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
  /** The tree that it started on. */
  snapshot: z.string(),
  /** It changed files that it must not, so its result says nothing about that tree. */
  tainted: z.boolean(),
  /** For a failed command of the runner's: what its output says is wrong, to compare with the baseline. It may have exited with 0. */
  faults: z.array(z.string()).optional(),
  /** For an agent's command: a digest of its output without times, and whether that tells of a failure that its exit code hides. */
  gist: z.object({ digest: z.string(), looksRed: z.boolean() }).optional(),
  /** It failed because the command itself does not exist. */
  missing: z.boolean().optional(),
  /** It was ended on purpose, by `stop` or with its agent's turn, so it neither failed nor passed. */
  stopped: z.boolean().optional(),
  /** Its shell exited, and processes that it started went on as a job. */
  leftRunning: z.boolean().optional(),
  /** A tool changed a file while it ran or, for the runner's, another command ran too. It is never used again. */
  disturbed: z.boolean().optional(),
  /** What its agent is told of the fence. */
  notices: z.array(z.string()).optional(),
  /** Of an HTTP exchange. */
  status: z.number().optional(),
  /** How often a browser's visit really clicked or typed. */
  interactions: z.number().optional(),
});
export type Evidence = z.infer<typeof Evidence>;

export function succeeded(evidence: Evidence): boolean {
  return evidence.exitCode === 0 && !evidence.faults && !evidence.timedOut && !evidence.tainted && !evidence.stopped;
}

export function describeEnding(
  { kind, exitCode, timedOut, tainted, stopped, seconds, status, interactions, faults }: Evidence,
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
  return tainted ? t('exited with {0} but changed files that it must not', exitCode) : t('exited with {0}', exitCode);
}

/** A command that the runner runs to prove something: an assertion's check, or one of the project's commands. */
export const CheckCommand = z.object({
  kind: z.enum(['assertion', 'command']),
  subject: z.string(),
  command: z.string(),
  cwd: z.string().optional(),
});
export type CheckCommand = z.infer<typeof CheckCommand>;

/** The same for two runs of the same command in the same folder. */
export function runKey({ command, cwd = '' }: Pick<CheckCommand, 'command' | 'cwd'>): string {
  return `${cwd}\0${command}`;
}

export const Finding = z.object({
  kind: z.enum(['defect', 'omission', 'drift', 'boundary']),
  text: z.string(),
  path: z.string().optional(),
  line: z.number().optional(),
  evidence: z.array(z.string()),
  /** The reviewer's own word that it lies outside the contract. */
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

/** Scrutiny reviews the diff, and Behaviour tries the assertions that have no check. */
export const Validator = z.enum(['scrutiny', 'behaviour']);
export type Validator = z.infer<typeof Validator>;

/** `cleared` are the ids of earlier findings that no longer stand. */
export const Verdict = z.object({
  findings: z.array(Finding),
  assertions: z.array(Judgement),
  cleared: z.array(z.string()),
});
export type Verdict = z.infer<typeof Verdict>;

/** What the guards find. They can be wrong, so a person may accept it. */
const OBJECTIONS = ['weakened', 'leftover', 'survey', 'docs', 'rule', 'hook'] as const;

/**
 * Why a validation or a handoff did not pass. `subject` is the assertion, command, path or feature.
 * `unstable`: the commands rewrote the very files that they were to prove. `doubt`: a finding that no command
 * has shown, which goes to Development once. `event` and `conflict` come from outside, and not from a validation.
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
    ...OBJECTIONS,
  ]),
  subject: z.string(),
  text: z.string(),
  evidence: z.array(z.string()),
  line: z.number().optional(),
  finding: z.string().optional(),
});
export type Failure = z.infer<typeof Failure>;

export function isGuardFailure({ kind }: Failure): boolean {
  return OBJECTIONS.some((each) => each === kind);
}

/** The same for the same failure in a later round, when its line may have moved. */
export function failureKey({ kind, subject, text }: Failure): string {
  return `${kind}\0${subject}\0${text}`;
}

/** An agent reached for a path that the scope does not give it. */
export const Violation = z.object({
  path: z.string(),
  standing: z.enum(['outside', 'forbidden', 'reserved']),
  by: Actor,
  /** `kept`: the change is still there. `reverted`: a kept change was taken back. */
  outcome: z.enum(['refused', 'undone', 'kept', 'reverted']),
  /** The tree just before a change that reached the disk. */
  before: z.string().optional(),
  /** The command that made the change. */
  evidence: z.string().optional(),
  /** The id of the stored patch that shows what was refused or undone. */
  patch: z.string().optional(),
});
export type Violation = z.infer<typeof Violation>;

export function describeFailure({ subject, line, text, evidence }: Failure): string {
  return `${subject}${line ? `:${line}` : ''}: ${text}${evidence.length > 0 ? ` (${evidence.join(', ')})` : ''}`;
}

/** `blocks`: a command showed it in the mission's own diff. `doubt`: none did. `backlog`: it is not the mission's. */
export interface RaisedFinding extends Finding {
  id: string;
  by: Validator | 'inspection' | 'editor' | 'patrol';
  /** The slice or validation that it came from. */
  source: string;
  weight: 'blocks' | 'doubt' | 'backlog';
  /** `sent`: Development has been told. */
  state: 'new' | 'sent' | 'closed';
  /** What Development said when it next handed off. */
  answer?: string;
  /** The owner has settled a quarrel between this finding and another. */
  ruled?: boolean;
}
