import * as z from 'zod';
import { CONTEXT_EVENTS } from '../features/context/schema/events';
import { Role } from './conversation';
import { EDIT_EVENTS } from '../features/scope/schema/edit-events';
import { event, REWRITE, type Unstamped } from './event';
import { Actor, Evidence, Failure, Finding, CheckCommand, Validator, Verdict, Violation } from './evidence';
import { EXTENSION_EVENTS } from '../addons/mcp/schema/events';
import { SUBAGENT_EVENTS } from '../features/supervision/schema/subagent-events';
import { HOOK_EVENTS } from '../features/hooks/schema/events';
import { JOB_EVENTS } from '../features/scope/schema/job-events';
import { MACHINE_EVENTS } from '../addons/remote/schema/events';
import { Machine } from '../addons/remote/schema/machine';
import { NOTE_EVENTS } from '../features/notes/schema/events';
import { PATROL_EVENTS } from '../features/supervision/schema/patrol-events';
import { PITFALL_EVENTS } from '../features/pitfalls/schema/events';
import { Options } from './options';
import { Contract, Feature, Plan, Project, Scope, Survey } from './plan';
import { OUTSIDE_EVENTS } from '../addons/acp/schema/events';
import { Review } from '../features/review/schema/review';
import { Edit, FileChange } from './snapshot';
import { SPENDING_EVENTS } from './spending/events';
import { Origin, THREAD_EVENTS } from '../addons/threads/schema/events';

/** Raise it, and migrate the older ones, whenever a stored event or conversation would no longer read as it did. */
export const JOURNAL_VERSION = 1;

/**
 * `failing`: handed off with its own checks still red. `blocked`: Development says that it cannot go on.
 * `cut`: the owner undid work while it was under way.
 */
export const SliceOutcome = z.enum(['done', 'failing', 'blocked', 'cut']);
export type SliceOutcome = z.infer<typeof SliceOutcome>;

export const PauseCause = z.enum(['owner', 'budget', 'model', 'configuration', 'fault']);
export type PauseCause = z.infer<typeof PauseCause>;

const text = z.string();

/** A worktree of the mission's own. Both paths are absolute. */
export const WorkPlace = z.object({ root: text, gitDir: text });
export type WorkPlace = z.infer<typeof WorkPlace>;

export const Event = z.discriminatedUnion('type', [
  /** `worktree` is the git directory of the folder that it was started in, relative to the common one. */
  event('mission_started', {
    id: text,
    worktree: text,
    place: WorkPlace.optional(),
    machine: Machine.optional(),
    plan: Plan,
    /** One that a later version added has its default. */
    options: Options.partial(),
    timings: z.record(text, z.number()),
    origin: Origin.optional(),
  }),
  event('runner_started', {
    pid: z.number(),
    models: z.record(Role, text),
    /** The model for second opinions and reassignments, besides those of the roles. */
    spare: text.optional(),
    sandbox: text.nullable(),
    ignoresCase: z.boolean(),
    browser: text.nullable(),
  }),
  event('runner_woke', { sleptSeconds: z.number() }),
  event('clock_set_back', { seconds: z.number() }),
  /** Only those that changed. */
  event('options_changed', { options: Options.partial() }),
  /** `change` is what the owner asked for, and the rest is the fence that results. */
  event('scope_changed', { change: Scope, scope: Scope, grants: z.array(text) }),
  /** These paths in the scope hold glob characters and exist, so they mean themselves from now on. */
  event('literal_paths_found', { paths: z.array(text) }),
  event('message_sent', { text }),
  event('mission_paused', { reason: text, cause: PauseCause }),
  event('mission_blocked', { reason: text }),
  event('mission_stopped', { reason: text }),
  /** `revived`: by the router, which found work due and no runner. */
  event('mission_resumed', { revived: z.boolean().optional() }),
  event('gate_requested', {}),
  /** `reply` is the `CommandReply`, kept for a host that did not get it and sends the command again. */
  event('owner_command_finished', { id: text, reply: z.unknown() }),
  /** A command made work due while no runner was alive. */
  event('work_queued', {}),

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
  event('plan_amended', { plan: Plan }),
  event('assertion_waived', { id: text, reason: text }),
  /** `faults` are those of the baseline that these tests account for. */
  event('tests_excluded', { names: z.array(text), faults: z.array(text) }),

  /** An `aside` is a helper's, whose failure holds nothing up. */
  event('conversation_opened', { id: text, role: Role, topic: text, aside: z.boolean().optional() }),
  event('conversation_closed', {
    id: text,
    role: Role,
    cause: z.enum(['boundary', 'full', 'stuck', 'damaged']),
    reason: text,
  }),
  /** The provider refused a request as too long, so its window is smaller than the options say. */
  event('window_learnt', { tokens: z.number() }),
  event('tool_called', { role: Role, tool: text, subject: text }),
  /** `command` is the id of the command that was running. With none, a tool is about to write the edit. */
  event('files_changed', { paths: z.array(text), edits: z.array(Edit).optional(), command: text.optional() }),
  event('command_asked', { by: Role, command: text, prefixes: z.array(text) }),
  /** With a `refusal`, the command is not run. */
  event('command_answered', { refusal: text.optional(), always: z.boolean(), unattended: z.boolean() }),
  event('command_refused', { by: Role, command: text, why: text }),
  /** The project's own commands change these, as they did before any work. One that ends in a slash is build output. */
  event('files_churned', { paths: z.array(text) }),
  event('evidence_recorded', { evidence: Evidence }),
  /** `edit` is the change, if it is kept. */
  event('violation_recorded', { violation: Violation, edit: Edit.optional() }),
  event('changes_set_aside', { by: z.enum([...Actor.options, 'owner']), evidence: text, ...REWRITE }),
  /** It is granted by `scope_changed`. */
  event('exception_requested', { paths: z.array(text), text }),
  event('exception_refused', { paths: z.array(text), text }),
  event('strays_found', { paths: z.array(text) }),
  /** All the files that an agent cannot change just now, because the owner has unsaved typing in them. */
  event('saves_awaited', { paths: z.array(text) }),
  /** The store was damaged. `lost` could not be brought back, `losses` say what that costs, and `present` is the tree now. */
  event('snapshots_repaired', {
    lost: z.array(text),
    losses: z.array(text),
    present: text,
    lostBackups: z.array(text).optional(),
  }),
  event('files_skipped', { files: z.array(z.object({ path: text, why: text })) }),

  event('baseline_recorded', {
    snapshot: text,
    trials: z.array(z.object({ trial: CheckCommand, evidence: text, passed: z.boolean() })),
  }),
  event('slice_started', { id: text, feature: text, snapshot: text }),
  event('handoff_refused', { slice: text, summary: text, failures: z.array(Failure) }),
  event('slice_finished', {
    slice: text,
    outcome: SliceOutcome,
    summary: text,
    snapshot: text,
    changes: z.array(FileChange),
    /** Files that its tools wrote and that git ignores. */
    ignored: z.array(text),
    /** These three are as in `SliceChange`. `base` replaces the snapshot that the slice started on. */
    base: text.optional(),
    shared: z.array(text).optional(),
    ignoredEdits: z.array(Edit).optional(),
    failures: z.array(Failure),
  }),
  event('slice_inspected', { slice: text, findings: z.array(Finding) }),
  /** The errors in one file that the editor did not show before the mission changed it. */
  event('errors_reported', { path: text, findings: z.array(Finding) }),
  event('findings_sent', { ids: z.array(text) }),
  event('review_requested', { slice: text }),
  event('slice_reviewed', { review: Review, unattended: z.boolean() }),
  event('slices_undone', { slices: z.array(text), ...REWRITE }),
  /** Takes back the latest undo that still stands. */
  event('slices_redone', { slices: z.array(text), ...REWRITE }),
  event('change_accepted', { evidence: text, ...REWRITE }),
  /** These trees are of the owner's folder, and `applied` is the worktree's. */
  event('result_applied', { applied: text, ...REWRITE }),
  /** The outcome of each of the last four. */
  event('rewrite_finished', {}),
  event('slices_committed', { branch: text, commits: z.array(text) }),

  event('services_started', { names: z.array(text) }),
  /** A `milestone` of null is the gate. `idle` are the project's commands whose paths have not changed. */
  event('validation_started', {
    id: text,
    milestone: text.nullable(),
    snapshot: text,
    idle: z.array(text),
    /** The `PROOF_RULES` of its runner. */
    rules: z.number().optional(),
  }),
  /** `flaky`: it failed first, and then passed on the same tree. */
  event('trial_decided', { trial: CheckCommand, evidence: text, flaky: z.boolean() }),
  /** `testChanges` would be objections, had the plan not said that those tests may change. */
  event('guards_checked', { objections: z.array(Failure), testChanges: z.array(Failure) }),
  event('service_failed', { failure: Failure }),
  event('verdict_given', { validator: Validator, verdict: Verdict }),
  /** `changes` is what the mission changed in all; `changedSince`, what changed while this validation ran. */
  event('validation_finished', {
    milestone: text.nullable(),
    failures: z.array(Failure),
    changes: z.array(FileChange),
    changedSince: z.array(text),
  }),
  event('fix_planned', { feature: Feature, failures: z.array(Failure) }),
  event('objections_raised', { failures: z.array(Failure) }),
  /** With a `refusal`, they go back to Development. */
  event('objections_answered', { refusal: text.optional() }),
  /** Both are ids of findings. */
  event('reversal_found', { earlier: text, later: text }),
  /** With no `ruling`, the later demand stands. */
  event('reversal_ruled', { ruling: text.optional() }),

  ...EDIT_EVENTS,
  ...SPENDING_EVENTS,
  ...CONTEXT_EVENTS,
  ...PATROL_EVENTS,
  ...JOB_EVENTS,
  ...MACHINE_EVENTS,
  ...NOTE_EVENTS,
  ...HOOK_EVENTS,
  ...THREAD_EVENTS,
  ...PITFALL_EVENTS,
  ...SUBAGENT_EVENTS,
  ...EXTENSION_EVENTS,
  ...OUTSIDE_EVENTS,
]);
export type Event = z.infer<typeof Event>;

export type EventOf<Type extends Event['type']> = Extract<Event, { type: Type }>;
export type NewEvent = Unstamped<Event>;
