import * as z from 'zod';
import { Role } from './conversation';

export const Actor = z.enum([...Role.options, 'runner']);
export type Actor = z.infer<typeof Actor>;

/** A command that the runner itself saw run. Its output is stored beside the journal, under the same id. */
export const Evidence = z.object({
  id: z.string(),
  by: Actor,
  command: z.string(),
  exitCode: z.number(),
  timedOut: z.boolean(),
  seconds: z.number(),
  /** The tree that it started on. */
  snapshot: z.string(),
  /** It changed files that it must not, so its result says nothing about that tree. */
  tainted: z.boolean(),
  /** For a failed command of the runner's: what its output says is wrong, to compare with the baseline. */
  faults: z.array(z.string()).optional(),
});
export type Evidence = z.infer<typeof Evidence>;

export function succeeded(evidence: Evidence): boolean {
  return evidence.exitCode === 0 && !evidence.timedOut && !evidence.tainted;
}

export function describeEnding({ exitCode, timedOut, tainted, seconds }: Evidence): string {
  if (timedOut) return `was ended at its deadline, after ${Math.round(seconds)} s`;
  return `exited with ${exitCode}${tainted ? ' but changed files that it must not' : ''}`;
}

/** A command that the runner runs to prove something: an assertion's check, or one of the project's commands. */
export const Trial = z.object({ kind: z.enum(['assertion', 'command']), subject: z.string(), command: z.string() });
export type Trial = z.infer<typeof Trial>;

export const Finding = z.object({
  kind: z.enum(['defect', 'omission', 'drift', 'boundary']),
  text: z.string(),
  path: z.string().optional(),
  line: z.number().optional(),
  evidence: z.array(z.string()),
});
export type Finding = z.infer<typeof Finding>;

export const Judgement = z.object({
  id: z.string(),
  passed: z.boolean(),
  evidence: z.array(z.string()),
  reason: z.string(),
});
export type Judgement = z.infer<typeof Judgement>;

export const Verdict = z.object({ findings: z.array(Finding), assertions: z.array(Judgement) });
export type Verdict = z.infer<typeof Verdict>;

/**
 * Why a validation or a handoff did not pass. `subject` is the assertion, command, path or feature.
 * `unstable`: the commands rewrote the very files that they were to prove.
 */
export const Failure = z.object({
  kind: z.enum(['assertion', 'command', 'finding', 'unstable', 'scope', 'unfinished']),
  subject: z.string(),
  text: z.string(),
  evidence: z.array(z.string()),
});
export type Failure = z.infer<typeof Failure>;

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
