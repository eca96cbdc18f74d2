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
import { Role } from './conversation';
import type { WorkPlace } from './events';
import type { Evidence, Failure } from './evidence';
import type { Attachment } from './image';
import type { Listing } from './models/listing';
import { chosenAgent, DEFAULT_WINDOW, type Options } from './options';
import type { Feature, Plan } from './plan';
import type { Question } from './question';
import type { Edit, FileChange, Snapshot } from './snapshot';
import type { Spent } from './spending/state';
import type { Withheld } from './withheld';

/**
 * The whole state of a mission. It is never stored: `fold` in app/fold.ts computes it from the journal's events, and
 * only reducers change it. To change a mission, record an event. `dueSteps` decides from this state what runs next,
 * and every screen and page is drawn from it.
 */
export interface Mission {
  id: string;
  /** The git directory of the folder where the mission was started, relative to the common git directory. */
  worktree: string;
  /** The mission's own worktree. Absent if it works in the folder where it was started. */
  place?: WorkPlace;
  /** The folder in which the owner started the mission, relative to the repository. The root is ''. */
  startFolder: string;
  startedAt: string;
  updatedAt: string;
  options: Options;
  /** The models and the environment of the latest runner. Absent until one has started. */
  runner?: {
    models: Record<Role, string>;
    spare?: string;
    sandbox: string | null;
    /** Why the sandbox cannot start, and the cure. */
    sandboxMissing?: string;
    withheld?: Withheld;
    ignoresCase: boolean;
    browser: string | null;
    /** The operating system and processor of the machine that has the code. */
    system?: string;
    /** The context window in tokens, if the provider has shown it to be smaller than the options say. */
    window?: number;
    /** What the catalogue says of each model, with the window that its server reported, if that is larger. */
    listings?: Record<string, Listing>;
  };

  /** How far planning has come. `given` means that the owner supplied the whole plan, so Master drafts nothing. */
  stage: 'given' | 'drafting' | 'proposed' | 'approved';
  /** The goal, contract, features and project commands. After approval, only an amendment or a replan changes it. */
  plan: Plan;

  /** The question that holds up the mission until the owner answers it. */
  question?: Question;
  /** Set while the mission is paused, blocked or stopped. */
  halt?: Halt;
  /** An owner's command made work due while no runner was alive, and none has started since. */
  isQueued?: boolean;
  /** The owner's commands that may have had an effect, by id, so none runs twice. An interrupted one has no reply. */
  ownerCommands: Map<string, { reply?: unknown }>;
  /** The gate (the final validation) that passed. A mission is done if, and only if, this is set. */
  proof?: Validation;

  /** The work queue, in order: the approved features, and the fixes and revisions that were added since. */
  features: Feature[];
  /** The ids of the features that Development has handed off, whether or not their checks passed. */
  handedOver: Set<string>;
  /** The failures that each fix is for, by the fix's feature id. */
  fixes: Map<string, Failure[]>;
  /** Oldest first. Only the last can be open. */
  slices: Slice[];

  /** Every command, HTTP exchange and browser visit that the runner observed, by id, such as `E12`. */
  evidence: Map<string, Evidence>;
  /** The snapshots that could not be recovered after the store was damaged. */
  lostSnapshots: Set<Snapshot>;

  conversations: Conversation[];
  /** What the owner has told the agents, oldest first. */
  instructions: Instruction[];
  /** The images that came with the goal. */
  goalImages: Attachment[];
  /** What each role is doing now, for display. */
  activity: Partial<Record<Role, { text: string; since: string }>>;
  /** The time, tokens and steps that count against the budgets. */
  spent: Spent;

  // A feature or add-on that has state of its own declares it in its schema. Scope has `fence`, `edits` and `jobs`,
  // and supervision has `patrol` and `delegates`.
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

/** One attempt by Development at one feature, and the diff between the snapshots around it. */
export interface Slice {
  id: string;
  feature: string;
  startedAt: string;
  /** The tree that the slice started on. Once it has ended, this includes the owner's edits to its files meanwhile. */
  before: Snapshot;
  /** The paths that Development changed. */
  touched: Set<string>;
  /** The commands that Development ran. */
  commands: Evidence[];
  /** The handoffs that the runner refused. */
  refusals: { summary: string; failures: Failure[] }[];
  /** How the slice ended. Absent while it is open. */
  handoff?: SliceChange & { outcome: SliceOutcome; summary: string; failures: Failure[] };
  undone: boolean;
  /** One of the slice's snapshots was lost, so `before` and `after` are substitutes, and it must not be undone. */
  isLost?: boolean;
  /** Acceptance has still to review this slice, which it does while Development works on. */
  awaitsInspection: boolean;
  /** Set if the slice's review was put off, to the bytes of its diff. A later slice's review or the milestone's reads it. */
  putOffBytes?: number;
  /** The ids of the put-off slices that this slice's review reads too. */
  inspectedWith?: string[];
  /** A review that read this slice has given its verdict. */
  isInspected?: boolean;
}

export interface SliceChange {
  after: Snapshot;
  changes: FileChange[];
  /** Files in which the owner and the slice changed the same lines, so that their changes cannot be separated. */
  shared: string[];
  /** The slice's edits to files that git ignores, which no snapshot holds. */
  ignoredEdits: Edit[];
}

export type FinishedSlice = Slice & Required<Pick<Slice, 'handoff'>>;

/** One model context. Its messages are stored in a file of their own, not in the journal. */
export interface Conversation {
  id: string;
  role: Role;
  /** What the conversation is for, such as the id of a slice under review. A step finds it again by this. */
  topic: string;
  isSubagent: boolean;
  state: 'open' | 'closed';
  /** The conversation's size at the last reply. */
  tokens: number;
}

export interface Instruction {
  seq: number;
  at: string;
  /** `assumption`: Master's question was left to its own guess. `ruling`: an owner's action, such as an undo. */
  kind: 'message' | 'answer' | 'assumption' | 'plan_comment' | 'ruling';
  text: string;
  images?: Attachment[];
}

/** Tells the agents what the owner has decided or done. Each conversation gets the text before its next step. */
export function addRuling(mission: Mission, { seq, at }: { seq: number; at: string }, text: string): void {
  mission.instructions.push({ seq, at, kind: 'ruling', text });
}

/** Returns the slice that Development is working on, if any. */
export function openSlice(mission: Mission): Slice | undefined {
  const last = mission.slices.at(-1);
  return last?.handoff ? undefined : last;
}

/** Returns the finished slices that have not been undone. */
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

/** True if a conversation on this topic belongs to a validator of the open validation. */
export function isValidatorsTopic(mission: Mission, topic: string): boolean {
  const validation = openValidation(mission);
  return validation !== undefined && topic.startsWith(`${validation.id}:`);
}

export function openConversation(mission: Mission, topic: string): Conversation | undefined {
  return mission.conversations.findLast(
    (conversation) => conversation.topic === topic && conversation.state === 'open',
  );
}

/** Returns the work queue or, before the plan is approved, the drafted features. */
export function featuresOf(mission: Mission): Feature[] {
  return mission.stage === 'approved' ? mission.features : mission.plan.features;
}

/** Returns the models' context window, in tokens. */
export function windowOf({ options, runner }: Mission): number {
  const listed = Role.options.map((role) =>
    listedWindow({ runner }, chosenAgent(options, role) ?? runner?.models[role] ?? ''),
  );
  return Math.min(options.contextWindow ?? Math.min(...listed), runner?.window ?? Infinity);
}

/** Returns one model's context window, as far as it is known without the owner's figure or an overflow. */
export function listedWindow({ runner }: Pick<Mission, 'runner'>, model: string): number {
  return runner?.listings?.[model]?.window ?? DEFAULT_WINDOW;
}

/** Returns a value that the order of events guarantees. Throws if it is missing, as in a damaged journal. */
export function assertDefined<Value>(value: Value | undefined, what: string): Value {
  if (value === undefined) throw new Error(`The mission has no ${what}.`);
  return value;
}

/** Returns the paths that these slices changed, each once. */
export function changedPathsOf(slices: FinishedSlice[]): string[] {
  return [...new Set(slices.flatMap(({ handoff }) => handoff.changes.map(({ path }) => path)))];
}
