import * as z from 'zod';
import { Role, Usage } from './conversation';
import { Actor, Evidence, Failure, Trial, Verdict, Violation } from './evidence';
import { Options } from './options';
import { Contract, Feature, Plan, Project, Scope, Survey } from './plan';
import { FileChange } from './snapshot';

/** Raise it, and migrate the older ones, whenever a stored event or conversation would no longer read as it did. */
export const JOURNAL_VERSION = 1;

export const NoteKind = z.enum(['fact', 'decision', 'failed_path', 'pitfall', 'todo']);
export type NoteKind = z.infer<typeof NoteKind>;

/** `failing`: handed off with its own checks still red. `blocked`: Development says that it cannot go on. */
export const SliceOutcome = z.enum(['done', 'failing', 'blocked']);
export type SliceOutcome = z.infer<typeof SliceOutcome>;

export const PauseCause = z.enum(['owner', 'budget', 'model', 'configuration', 'fault']);
export type PauseCause = z.infer<typeof PauseCause>;

const text = z.string();

const STAMP = { seq: z.number(), at: z.iso.datetime() };

function event<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<typeof STAMP & { type: z.ZodLiteral<Type> } & Shape> {
  return z.object({ ...STAMP, type: z.literal(type), ...shape });
}

export const Event = z.discriminatedUnion('type', [
  /** `worktree` is the work tree's git directory, relative to the common one. */
  event('mission_started', { id: text, worktree: text, plan: Plan, options: Options }),
  event('runner_started', { pid: z.number(), models: z.record(Role, text), sandbox: text.nullable() }),
  event('runner_woke', { sleptSeconds: z.number() }),
  event('options_changed', { options: Options }),
  event('scope_changed', { scope: Scope }),
  event('message_sent', { text }),
  event('mission_paused', { reason: text, cause: PauseCause }),
  event('mission_blocked', { reason: text }),
  event('mission_stopped', { reason: text }),
  event('mission_resumed', {}),
  event('gate_requested', {}),

  event('survey_recorded', { survey: Survey }),
  event('question_asked', { text, assumption: text }),
  /** With no answer, the assumption stands. */
  event('question_answered', { answer: text.optional(), unattended: z.boolean() }),
  event('contract_written', { contract: Contract, scope: Scope }),
  event('features_written', { features: z.array(Feature) }),
  event('project_proposed', { project: Project }),
  event('plan_proposed', { summary: text }),
  /** These two carry the plan as it stood in the files, with the owner's edits. */
  event('plan_rejected', { plan: Plan, comment: text }),
  event('plan_approved', { plan: Plan, unattended: z.boolean() }),

  event('conversation_opened', { id: text, role: Role, topic: text }),
  event('conversation_closed', { id: text, cause: z.enum(['boundary', 'full', 'stuck']), reason: text }),
  /** The provider refused a request as too long, so its window is smaller than the options say. */
  event('window_learnt', { tokens: z.number() }),
  event('model_called', { conversation: text, role: Role }),
  event('model_retried', { role: Role, reason: text, waitSeconds: z.number() }),
  event('model_replied', { conversation: text, role: Role, usage: Usage }),
  event('tool_called', { role: Role, tool: text, subject: text }),
  event('note_recorded', { role: Role, kind: NoteKind, text }),
  event('files_changed', { paths: z.array(text) }),
  /** Its outcome is `evidence_recorded` or `command_interrupted`. */
  event('command_started', { id: text, by: Actor, command: text, snapshot: text }),
  event('command_interrupted', { command: text }),
  event('evidence_recorded', { evidence: Evidence }),
  event('violation_recorded', { violation: Violation }),
  event('changes_set_aside', { by: Actor, paths: z.array(text), evidence: text }),

  event('baseline_recorded', { snapshot: text, commands: z.array(z.object({ name: text, evidence: text })) }),
  event('slice_started', { id: text, feature: text, snapshot: text }),
  event('handoff_refused', { slice: text, summary: text, failures: z.array(Failure) }),
  event('slice_finished', {
    slice: text,
    outcome: SliceOutcome,
    summary: text,
    snapshot: text,
    changes: z.array(FileChange),
    failures: z.array(Failure),
  }),

  /** A `milestone` of null is the gate. */
  event('validation_started', { id: text, milestone: text.nullable(), snapshot: text }),
  event('trial_decided', { trial: Trial, evidence: text }),
  event('verdict_given', { verdict: Verdict }),
  /** `changes` is what the mission changed in all; `changedSince`, what changed while this validation ran. */
  event('validation_finished', {
    milestone: text.nullable(),
    failures: z.array(Failure),
    changes: z.array(FileChange),
    changedSince: z.array(text),
  }),
  event('fix_planned', { feature: Feature, failures: z.array(Failure) }),
]);
export type Event = z.infer<typeof Event>;

export type EventOf<Type extends Event['type']> = Extract<Event, { type: Type }>;

/** An event before the journal has given it its place and time. */
export type NewEvent = { [Type in Event['type']]: Omit<EventOf<Type>, 'seq' | 'at'> }[Event['type']];
