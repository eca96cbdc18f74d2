import * as z from 'zod';
import { OUTSIDE_EVENTS } from '../addons/acp/schema/events';
import { MCP_EVENTS } from '../addons/mcp/schema/events';
import { MACHINE_EVENTS } from '../addons/remote/schema/events';
import { Machine } from '../addons/remote/schema/machine';
import { Origin, THREAD_EVENTS } from '../addons/threads/schema/events';
import { CONTEXT_EVENTS } from '../features/context/schema/events';
import { DELIVERY_EVENTS } from '../features/delivery/schema/events';
import { DEVELOPMENT_EVENTS } from '../features/development/schema/events';
import { HOOK_EVENTS } from '../features/hooks/schema/events';
import { NOTE_EVENTS } from '../features/notes/schema/events';
import { PITFALL_EVENTS } from '../features/pitfalls/schema/events';
import { PLANNING_EVENTS } from '../features/planning/schema/events';
import { Inheritance } from '../features/planning/schema/follow-up';
import { ImportedPlan } from '../features/planning/schema/imported';
import { REVIEW_EVENTS } from '../features/review/schema/events';
import { EDIT_EVENTS } from '../features/scope/schema/edits/events';
import { FENCE_EVENTS } from '../features/scope/schema/fence/events';
import { JOB_EVENTS } from '../features/scope/schema/jobs/events';
import { STEERING_EVENTS } from '../features/steering/schema';
import { PATROL_EVENTS } from '../features/supervision/schema/patrol/events';
import { SUBAGENT_EVENTS } from '../features/supervision/schema/subagents/events';
import { VALIDATION_EVENTS } from '../features/validation/schema/events';
import { Role } from './conversation';
import { event, type Unstamped } from './event';
import { Evidence } from './evidence';
import { Attachment } from './image';
import { Listing } from './models/listing';
import { Options } from './options';
import { Plan } from './plan';
import { SPENDING_EVENTS } from './spending/events';
import { Withheld } from './withheld';

/** Increase this, and migrate older journals, whenever a stored event or conversation would be read differently. */
export const JOURNAL_VERSION = 1;

const text = z.string();

/** A git worktree that was created for the mission. Both paths are absolute. */
export const WorkPlace = z.object({ root: text, gitDir: text });
export type WorkPlace = z.infer<typeof WorkPlace>;

/** Every event that a mission's journal can hold: the runner's own, and then each feature's list from its schema. */
export const Event = z.discriminatedUnion('type', [
  /**
   * `worktree` is the git directory of the folder where the mission was started, relative to the common git directory.
   */
  event('mission_started', {
    id: text,
    worktree: text,
    place: WorkPlace.optional(),
    startFolder: text.optional(),
    machine: Machine.optional(),
    plan: Plan,
    images: z.array(Attachment).optional(),
    /** An option that is missing, because a later version added it, takes its default. */
    options: Options.partial(),
    timings: z.record(text, z.number()),
    origin: Origin.optional(),
    follows: Inheritance.optional(),
    /** The id of the ACP session that started the mission. */
    session: text.optional(),
    imported: ImportedPlan.optional(),
  }),
  event('runner_started', {
    pid: z.number(),
    models: z.record(Role, text),
    /** An extra model, for second opinions and reassignments. */
    spare: text.optional(),
    sandbox: text.nullable(),
    /** Why the sandbox cannot start, and the cure. Absent if it works, or the owner has turned it off. */
    sandboxMissing: text.optional(),
    withheld: Withheld.optional(),
    ignoresCase: z.boolean(),
    browser: text.nullable(),
    system: text.optional(),
    /** What the catalogue says of each model that the runner was given. */
    listings: z.record(text, Listing).optional(),
  }),
  event('runner_woke', { sleptSeconds: z.number() }),
  event('clock_set_back', { seconds: z.number() }),
  /** `reply` is the `CommandReply`. It is stored for a host that missed it and sends the command again. */
  event('owner_command_finished', { id: text, reply: z.unknown() }),
  /** An owner's command made work due while no runner was alive. */
  event('work_queued', {}),

  /** `aside` marks a subagent's conversation. Its failure does not hold up the mission. */
  event('conversation_opened', { id: text, role: Role, topic: text, aside: z.boolean().optional() }),
  event('conversation_closed', {
    id: text,
    role: Role,
    cause: z.enum(['boundary', 'full', 'stuck', 'damaged']),
    reason: text,
  }),
  /** The provider refused a request as too long, so the model's context window is smaller than the options say. */
  event('window_learnt', { tokens: z.number() }),
  /** The model's server reports a larger context window than was assumed. */
  event('window_reported', { model: text, tokens: z.number() }),
  event('tool_called', { role: Role, tool: text, subject: text }),
  event('evidence_recorded', { evidence: Evidence }),
  /**
   * The snapshot store was damaged. `lost` are the snapshots that could not be recovered, `losses` tell the owner what
   * that costs, and `present` is the current tree.
   */
  event('snapshots_repaired', {
    lost: z.array(text),
    losses: z.array(text),
    present: text,
    lostBackups: z.array(text).optional(),
  }),

  ...STEERING_EVENTS,
  ...FENCE_EVENTS,
  ...EDIT_EVENTS,
  ...PLANNING_EVENTS,
  ...VALIDATION_EVENTS,
  ...DEVELOPMENT_EVENTS,
  ...DELIVERY_EVENTS,
  ...REVIEW_EVENTS,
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
  ...MCP_EVENTS,
  ...OUTSIDE_EVENTS,
]);
export type Event = z.infer<typeof Event>;

export type EventOf<Type extends Event['type']> = Extract<Event, { type: Type }>;
export type NewEvent = Unstamped<Event>;
