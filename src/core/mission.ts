import type { ContextState } from '../features/context/schema/state';
import type { Role } from './conversation';
import type { EditState } from '../features/scope/schema/edit-state';
import type { Evidence, Failure, CheckCommand, Validator, Verdict, Violation } from './evidence';
import type { PauseCause, SliceOutcome, WorkPlace } from './events';
import type { ExtensionState } from '../addons/mcp/schema/state';
import type { SubagentState } from '../features/supervision/schema/subagent-state';
import type { HookState } from '../features/hooks/schema/state';
import type { JobState } from '../features/scope/schema/job-state';
import type { MachineState } from '../addons/remote/schema/state';
import type { NoteState } from '../features/notes/schema/state';
import type { PatrolState } from '../features/supervision/schema/patrol-state';
import type { PitfallState } from '../features/pitfalls/schema/state';
import type { Options } from './options';
import type { Feature, Plan, Scope, Survey } from './plan';
import type { Question } from './question-kinds';
import type { RaisedFinding } from './raised-finding';
import type { Review } from '../features/review/schema/review';
import type { Edit, FileChange, Snapshot } from './snapshot';
import type { Spent } from './spending/state';
import type { ThreadState } from '../addons/threads/schema/state';

/** A mission's state: the fold of its journal. */
export interface Mission
  extends
    ContextState,
    EditState,
    PatrolState,
    JobState,
    MachineState,
    NoteState,
    HookState,
    PitfallState,
    SubagentState,
    ExtensionState,
    ThreadState {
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
  /** `--yes` approved the plan, so no person has read it. */
  isUnread?: boolean;
  /** The parts of the plan that are the owner's, which Master may not rewrite. */
  given: { contract: boolean; features: boolean; commands: string[]; scope: Scope };
  /** Exceptions to the scope, which only the owner can make. */
  grants: string[];
  /** See `Fence.literal`. */
  literalPaths: string[];
  survey?: Survey;
  summary?: string;

  question?: Question;
  halt?: Halt;
  /** The work that is due was queued by a command, and no runner has taken it up since. */
  isQueued?: boolean;
  /** The owner's commands that may have had an effect, by id. One that was cut short has no reply. */
  ownerCommands: Map<string, { reply?: unknown }>;
  /** The gate that passed. A mission is done when, and only when, it has one. */
  proof?: Validation;

  /** The seconds that each command took when it was last measured. */
  timings: Map<string, number>;
  baseline?: Baseline;
  /** The approved features and the fixes, in the order of the queue. */
  features: Feature[];
  /** Features that Development has handed over, with or without passing checks. */
  handedOver: Set<string>;
  /** What each fix feature is to mend. */
  fixes: Map<string, Failure[]>;
  slices: Slice[];
  calibration?: Calibration;
  reviews: Review[];
  /** The review that each revising feature is to act on. */
  revisions: Map<string, Review>;
  /** The undos that still stand, oldest first. */
  undos: Undo[];
  /** The worktree's tree when its result was last applied to the owner's folder. */
  applied?: Snapshot;
  /** A slice has ended since then. */
  hasUnappliedSlices?: boolean;
  /** Every path that Development has changed. */
  touched: Set<string>;
  /** Of those, the ones that git ignores, which are in no snapshot. */
  ignored: Set<string>;
  /** Paths that the project's own commands change. */
  churn: Set<string>;
  /** The owner's change of files that has no outcome yet. `home` is their folder, rather than the worktree. */
  rewriting?: Rewrite & { home: boolean };
  validations: Validation[];
  sealed: Set<string>;
  /** The latest result for each assertion that has one. */
  results: Map<string, AssertionResult>;
  /** The owner's reason for each assertion that need not be proven. */
  waivers: Map<string, string>;
  /** Tests that failed before the mission, and that the owner does not hold against a check. */
  excluded: { names: string[]; faults: Set<string> };
  /** The objections that the owner has accepted, by their keys. */
  accepted: Map<string, Failure>;
  /** The assertions and commands whose result flipped on one tree. */
  flaky: Set<string>;
  findings: RaisedFinding[];
  fixAttempts: FixAttempts;

  evidence: Map<string, Evidence>;
  /** The runner's own results by `runKey`, since anything last happened that a snapshot might not show. */
  reusable: Map<string, Evidence>;
  /** The owner's answer about a command that an agent's call still waits to run. */
  permit?: { by: Role; command: string; refusal?: string };
  violations: Violation[];
  /** What the fence undid, by the id of the command that did it. */
  setAside: Map<string, Rewrite>;
  /** Those that damage to the store took for good. */
  lostSnapshots: Set<Snapshot>;
  /** What the latest snapshots do not hold. */
  skipped: { path: string; why: string }[];
  /** Paths out of scope that an agent changed and left so, each with the tree from before it did. */
  strays: Map<string, Snapshot>;
  /** Files that an agent has tried to change in this slice, and in which the owner still has unsaved typing. */
  awaitedSaves: string[];

  conversations: Conversation[];
  /** What the owner has told the agents, oldest first. */
  instructions: Instruction[];
  activity: Partial<Record<Role, { text: string; since: string }>>;
  spent: Spent;
}

/** The owner's review of the first slice of real behaviour. */
export interface Calibration {
  /** Of the event that last asked for the review. */
  seq: number;
  /** That slice, and then each that revised it. */
  slices: string[];
  state: 'open' | 'revising' | 'approved';
}

export interface Rewrite {
  before: Snapshot;
  after: Snapshot;
  paths: string[];
}

export interface Undo extends Rewrite {
  slices: string[];
}

export type Halt = { reason: string } & ({ status: 'paused'; cause: PauseCause } | { status: 'blocked' | 'stopped' });

export interface Baseline {
  /** The starting tree, with the changes of each branch that has been brought in since. */
  snapshot: Snapshot;
  /** Project commands that failed on the starting tree and have not passed since, by name. */
  failing: Map<string, Evidence>;
  /** Each command's and check's first result, by `runKey`. One that did not exist gets it when it first passes. */
  runs: Map<string, Evidence>;
}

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

export interface Validation {
  id: string;
  /** Null for the gate. */
  milestone: string | null;
  snapshot: Snapshot;
  /** The project's commands that it need not run. */
  idle: string[];
  /** It began under an earlier version's rules, by which the fold cannot work it out again. */
  hasOldRules: boolean;
  /** The mission's work has moved on to another tree since it began, so it cannot pass. */
  isOutdated?: boolean;
  /** Ids of the evidence that the runner has recorded since it began. */
  ran: Set<string>;
  trials: CheckResult[];
  guards?: { objections: Failure[]; testChanges: Failure[] };
  serviceFailure?: Failure;
  /** Ids of the evidence that the validator now at work has gathered. */
  gathered: Set<string>;
  verdicts: Partial<Record<Validator, Verdict>>;
  end?: { at: string; failures: Failure[]; changes: FileChange[]; changedSince: string[] };
}

export interface CheckResult {
  trial: CheckCommand;
  evidence: Evidence;
  outcome: CheckOutcome;
}

/** `failed_before`: it fails just as it did on the starting tree, which is not the mission's doing. */
export type CheckOutcome = 'passed' | 'failed' | 'failed_before';

export interface AssertionResult {
  passed: boolean;
  validation: Validation;
  evidence: string[];
  reason: string;
}

/** What has gone wrong on the way to the next step forward. Resuming a blocked mission wipes the slate. */
export interface FixAttempts {
  fixRounds: number;
  /** A failed validation that has no fix feature yet. */
  unfixed?: { milestone: string | null; failures: Failure[] };
  /** The owner has refused to accept the objections, so Development gets them again. */
  insisted?: boolean;
}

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
  const last = mission.validations.at(-1);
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
