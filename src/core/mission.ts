import type { McpState } from '../addons/mcp/schema/state';
import type { RemoteState } from '../addons/remote/schema/state';
import type { ThreadState } from '../addons/threads/schema/state';
import type { ContextState } from '../features/context/schema/state';
import type { DeliveryState } from '../features/delivery/schema/state';
import type { SliceOutcome } from '../features/development/schema/events';
import type { DevelopmentState } from '../features/development/schema/state';
import type { HookState } from '../features/hooks/schema/state';
import type { NoteState } from '../features/notes/schema/state';
import type { PitfallState } from '../features/pitfalls/schema/state';
import type { PlanningState } from '../features/planning/schema/state';
import type { ReviewState } from '../features/review/schema/state';
import type { EditState } from '../features/scope/schema/edits/state';
import type { FenceState } from '../features/scope/schema/fence/state';
import type { JobState } from '../features/scope/schema/jobs/state';
import type { PauseCause } from '../features/steering/schema';
import type { PatrolState } from '../features/supervision/schema/patrol/state';
import type { DelegateState } from '../features/supervision/schema/subagents/state';
import type { Validation, ValidationState } from '../features/validation/schema/state';
import type { Role } from './conversation';
import type { WorkPlace } from './events';
import type { Evidence, Failure } from './evidence';
import type { Options } from './options';
import type { Feature, Plan } from './plan';
import type { Question } from './question';
import type { Edit, FileChange, Snapshot } from './snapshot';
import type { Spent } from './spending/state';

/** A mission's state: the fold of its journal. */
export interface Mission {
  id: string;
  worktree: string;
  /** Where the work is done, unless that is the folder that the mission was started in. */
  place?: WorkPlace;
  startedAt: string;
  updatedAt: string;
  options: Options;
  /** What the latest runner worked with. */
  runner?: {
    models: Record<Role, string>;
    spare?: string;
    sandbox: string | null;
    ignoresCase: boolean;
    browser: string | null;
    window?: number;
  };

  /** `given`: the owner supplied the whole plan, so Master has nothing to write. */
  stage: 'given' | 'drafting' | 'proposed' | 'approved';
  plan: Plan;

  question?: Question;
  halt?: Halt;
  /** The work that is due was queued by a command, and no runner has taken it up since. */
  isQueued?: boolean;
  /** The owner's commands that may have had an effect, by id. One that was cut short has no reply. */
  ownerCommands: Map<string, { reply?: unknown }>;
  /** The gate that passed. A mission is done when, and only when, it has one. */
  proof?: Validation;

  /** The approved features and the fixes, in the order of the queue. */
  features: Feature[];
  /** Features that Development has handed over, with or without passing checks. */
  handedOver: Set<string>;
  /** What each fix feature is to mend. */
  fixes: Map<string, Failure[]>;
  slices: Slice[];

  evidence: Map<string, Evidence>;
  /** Those that damage to the store took for good. */
  lostSnapshots: Set<Snapshot>;

  conversations: Conversation[];
  /** What the owner has told the agents, oldest first. */
  instructions: Instruction[];
  activity: Partial<Record<Role, { text: string; since: string }>>;
  spent: Spent;

  // Each feature's own state, declared in its schema.
  fence: FenceState;
  edits: EditState;
  jobs: JobState;
  hooks: HookState;
  planning: PlanningState;
  validation: ValidationState;
  notes: NoteState;
  context: ContextState;
  patrol: PatrolState;
  delegates: DelegateState;
  pitfalls: PitfallState;
  development: DevelopmentState;
  delivery: DeliveryState;
  review: ReviewState;
  mcp: McpState;
  remote: RemoteState;
  threads: ThreadState;
}

export type Halt = { reason: string } & ({ status: 'paused'; cause: PauseCause } | { status: 'blocked' | 'stopped' });

export interface Slice {
  id: string;
  feature: string;
  startedAt: string;
  /** The tree that it started on and, once it has ended, the owner's edits in its files meanwhile. */
  before: Snapshot;
  touched: Set<string>;
  commands: Evidence[];
  refusals: { summary: string; failures: Failure[] }[];
  handoff?: SliceChange & { outcome: SliceOutcome; summary: string; failures: Failure[] };
  undone: boolean;
  /** One of its trees was lost, so `before` and `after` are substitutes, and it must not be undone. */
  isLost?: boolean;
  /** Acceptance is to review it beside Development, and has not yet. */
  awaitsInspection: boolean;
}

export interface SliceChange {
  after: Snapshot;
  changes: FileChange[];
  /** Files in which the owner changed the very lines that the slice did, so that their changes could not be told apart. */
  shared: string[];
  /** What its tools did to files that git ignores, which are in no snapshot. */
  ignoredEdits: Edit[];
}

export type FinishedSlice = Slice & Required<Pick<Slice, 'handoff'>>;

export interface Conversation {
  id: string;
  role: Role;
  topic: string;
  isSubagent: boolean;
  state: 'open' | 'closed';
  /** Its size at the last reply. */
  tokens: number;
}

export interface Instruction {
  seq: number;
  at: string;
  /** `assumption`: Master asked, and its own assumption was left to stand. `ruling`: what the owner did. */
  kind: 'message' | 'answer' | 'assumption' | 'plan_comment' | 'ruling';
  text: string;
}

export function openSlice(mission: Mission): Slice | undefined {
  const last = mission.slices.at(-1);
  return last?.handoff ? undefined : last;
}

/** The finished slices whose changes are in the tree. */
export function activeSlices(mission: Mission): FinishedSlice[] {
  return mission.slices.filter((slice): slice is FinishedSlice => slice.handoff !== undefined && !slice.undone);
}

export function sliceById(mission: Mission, id: string): Slice {
  return assertDefined(
    mission.slices.findLast((slice) => slice.id === id),
    `slice ${id}`,
  );
}

export function featureById(mission: Mission, id: string): Feature {
  return assertDefined(
    mission.features.find((feature) => feature.id === id),
    `feature "${id}"`,
  );
}

export function openValidation(mission: Mission): Validation | undefined {
  const last = mission.validation.history.at(-1);
  return last?.end ? undefined : last;
}

/** Whether a conversation on this topic is a validator's, in the validation under way. */
export function isValidatorsTopic(mission: Mission, topic: string): boolean {
  const validation = openValidation(mission);
  return validation !== undefined && topic.startsWith(`${validation.id}:`);
}

export function openConversation(mission: Mission, topic: string): Conversation | undefined {
  return mission.conversations.findLast(
    (conversation) => conversation.topic === topic && conversation.state === 'open',
  );
}

/** The queue once there is one, and the draft before. */
export function featuresOf(mission: Mission): Feature[] {
  return mission.stage === 'approved' ? mission.features : mission.plan.features;
}

export function windowOf({ options, runner }: Mission): number {
  return Math.min(options.contextWindow, runner?.window ?? Infinity);
}

/** Takes a value that the order of events guarantees. */
export function assertDefined<Value>(value: Value | undefined, what: string): Value {
  if (value === undefined) throw new Error(`The mission has no ${what}.`);
  return value;
}
