import type { Role, Usage } from './conversation';
import type { Actor, Evidence, Failure, Trial, Verdict, Violation } from './evidence';
import type { NoteKind, PauseCause, SliceOutcome } from './events';
import type { Options } from './options';
import type { Feature, Plan, Scope, Survey } from './plan';
import type { FileChange, Snapshot } from './snapshot';

/** A mission's state: the fold of its journal. */
export interface Mission {
  id: string;
  worktree: string;
  startedAt: string;
  updatedAt: string;
  options: Options;
  /** What the latest runner worked with. */
  runner?: { models: Record<Role, string>; sandbox: string | null; window?: number };

  /** `given`: the owner supplied the whole plan, so Master has nothing to write. */
  stage: 'given' | 'drafting' | 'proposed' | 'approved';
  plan: Plan;
  /** The parts of the plan that are the owner's, which Master may not rewrite. */
  given: { contract: boolean; features: boolean; commands: string[]; scope: Scope };
  survey?: Survey;
  summary?: string;

  question?: Question;
  halt?: Halt;
  /** The gate that passed. A mission is done when, and only when, it has one. */
  proof?: Validation;

  baseline?: Baseline;
  /** The approved features and the fixes, in the order of the queue. */
  features: Feature[];
  /** Features that Development has handed over, with or without passing checks. */
  handedOver: Set<string>;
  /** What each fix feature is to mend. */
  fixes: Map<string, Failure[]>;
  slices: Slice[];
  /** Every path that Development has changed. */
  touched: Set<string>;
  validations: Validation[];
  sealed: Set<string>;
  /** The latest result for each assertion that has one. */
  results: Map<string, AssertionResult>;
  setbacks: Setbacks;

  evidence: Map<string, Evidence>;
  /** The runner's own results by command, since anything last happened that a snapshot might not show. */
  reusable: Map<string, Evidence>;
  commandsStarted: number;
  /** The command that has no outcome yet. It is `orphaned` once another runner has started. */
  command?: { state: 'running' | 'orphaned'; by: Actor; command: string; snapshot: Snapshot };
  violations: Violation[];
  /** Paths out of scope that an agent changed and left so, each with the tree from before it did. */
  strays: Map<string, Snapshot>;

  conversations: Conversation[];
  notes: Note[];
  /** What the owner has told the agents, oldest first. */
  instructions: Instruction[];
  activity: Partial<Record<Role, { text: string; since: string }>>;
  spent: Spent;
}

export type Question = { seq: number } & (
  { kind: 'plan' } | { kind: 'clarification'; text: string; assumption: string }
);

export type Halt = { reason: string } & ({ status: 'paused'; cause: PauseCause } | { status: 'blocked' | 'stopped' });

export interface Baseline {
  snapshot: Snapshot;
  /** Project commands that failed on the starting tree and have not passed since, by name. */
  failing: Map<string, Evidence>;
}

export interface Slice {
  id: string;
  feature: string;
  before: Snapshot;
  touched: Set<string>;
  commands: Evidence[];
  refusals: { summary: string; failures: Failure[] }[];
  handoff?: { outcome: SliceOutcome; summary: string; after: Snapshot; changes: FileChange[]; failures: Failure[] };
}

export interface Validation {
  id: string;
  /** Null for the gate. */
  milestone: string | null;
  snapshot: Snapshot;
  trials: TrialResult[];
  /** Ids of the evidence that this validation's reviewer gathered. */
  gathered: Set<string>;
  verdict?: Verdict;
  end?: { at: string; failures: Failure[]; changes: FileChange[]; changedSince: string[] };
}

export interface TrialResult {
  trial: Trial;
  evidence: Evidence;
  outcome: TrialOutcome;
}

/** `failed_before`: it fails just as it did on the starting tree, which is not the mission's doing. */
export type TrialOutcome = 'passed' | 'failed' | 'failed_before';

export interface AssertionResult {
  passed: boolean;
  validation: Validation;
  evidence: string[];
  reason: string;
}

/** What has gone wrong on the way to the next step forward. Resuming a blocked mission wipes the slate. */
export interface Setbacks {
  /** Why each conversation in a row was given up. */
  restarts: { role: Role; reason: string }[];
  fixRounds: number;
  /** A failed validation that has no fix feature yet. */
  unfixed?: { milestone: string | null; failures: Failure[] };
  /** Development's word that it cannot go on. */
  impasse?: { feature: string; summary: string };
}

export interface Conversation {
  id: string;
  role: Role;
  topic: string;
  state: 'open' | 'closed';
  /** Its size at the last reply. */
  tokens: number;
  /** How often it changed files, took a note or wrote a part of the plan. */
  gains: number;
}

export interface Note {
  at: string;
  role: Role;
  kind: NoteKind;
  text: string;
}

export interface Instruction {
  seq: number;
  at: string;
  /** `assumption`: Master asked, and its own assumption was left to stand. */
  kind: 'message' | 'answer' | 'assumption' | 'plan_comment';
  text: string;
}

export interface Spent {
  steps: number;
  byRole: Record<Role, Usage>;
  /** Time at work, up to `clockAt`. Waiting for a person, pauses and sleep are left out. */
  milliseconds: number;
  clockAt: number;
}

export function openSlice(mission: Mission): Slice | undefined {
  const last = mission.slices.at(-1);
  return last?.handoff ? undefined : last;
}

export function openValidation(mission: Mission): Validation | undefined {
  const last = mission.validations.at(-1);
  return last?.end ? undefined : last;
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

export function notesOf(mission: Mission, ...kinds: NoteKind[]): Note[] {
  return mission.notes.filter((note) => kinds.includes(note.kind));
}

/** Takes a value that the order of events guarantees. */
export function sure<Value>(value: Value | undefined, what: string): Value {
  if (value === undefined) throw new Error(`The mission has no ${what}.`);
  return value;
}
