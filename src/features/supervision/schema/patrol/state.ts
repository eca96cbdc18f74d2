import type { Role } from '../../../../core/conversation';
import type { Question } from '../../../../core/question';
import type { RecoveryAction, Stall } from './events';

export interface PatrolState {
  watches: Record<Role, Watch>;
  /** The recovery actions taken on each role's current task. The role's conversations are told about them. */
  recoveries: Recovery[];
  /** The recovery action that has started and has no outcome yet. */
  recovering?: Recovery;
  /**
   * The models that have taken over a role. The owner's choice lasts for the mission, and escalation's for one task.
   */
  assigned: Record<'owner' | 'escalation', Partial<Record<Role, string>>>;
  /** How often Master has judged Development's course, and the working time in milliseconds when it last did. */
  judged: { count: number; at: number };
  replans: number;
  /** The features that wait for the owner, each with the reason why it cannot continue. */
  parked: Map<string, string>;
  /** The open question of each parked feature that has one. */
  deferred: Map<string, Question>;
  /** How many slices in a row have ended with their feature parked. */
  parkedInARow: number;
}

export interface Recovery {
  seq: number;
  role: Role;
  rung: RecoveryAction;
  stall: Stall;
  model?: string;
  advice?: string;
}

/** What the patrol tracks about one role's current task (a plan, a slice or a verdict) in order to detect a stall. */
export interface Watch {
  conversation?: string;
  progressAt?: string;
  /** The number of calls since the last progress. */
  idle: number;
  /** The latest of those calls. Two with the same `key` count as a repetition. */
  recent: { key: string; about: string; changedFiles: boolean }[];
  /** How often the context window has filled up since the last progress. */
  fullContexts: number;
  /** How often Master has judged the work to be on course since the last progress. */
  onCourseVerdicts: number;
  /** Everything that has counted as progress or as new, so that nothing counts twice. */
  counted: Set<string>;
  /** The number of calls since the last progress other than a noted fact. */
  callsWithOnlyFacts: number;
  /** Whether a call has shown something new since the last fact that counted as progress. */
  hasLearnt: boolean;
  /** How often files have changed. */
  edits: number;
  /**
   * The latest call, if it wrote a whole file, and how many times in a row it has overwritten the previous call's work.
   */
  written?: { about: string; times: number };
  /**
   * What the current call has done so far: changed real `files`, written only `scratch` files such as logs, added to
   * the `plan`, or made a change that the fence reverted (`violation`).
   */
  effect?: 'files' | 'scratch' | 'plan' | 'violation';
  /** The command that the current call ran. `stall`: its failure raised one. `waiting`: it polled a job. */
  command?: { key: string; outcome: 'passed' | 'failed' | 'stall' | 'waiting' };
  /** How often each call has been refused, or has had its changes reverted. */
  mistakes: Map<string, number>;
  /** The commands that are failing, by their normalized text. Development's are kept from one task to the next. */
  failures: Map<string, Failing>;
  /** A stall that no recovery action has answered yet. */
  stall?: Stall;
  /**
   * `again`: this stall has had a recovery action before. `hopeless`: its command has failed as often as a mission
   * allows.
   */
  recurrence?: 'again' | 'hopeless';
  /** The index in `ESCALATIONS` of the role's next recovery action. */
  level: number;
  reminders: number;
  /** Whether the role has made progress since the last recovery action. */
  isRecovered: boolean;
}

/** The failures of one command. */
export interface Failing {
  /** The failures counted for each tree that the command ran on. */
  trees: Map<string, { inAll: number; inConversation: number; hasStalled: boolean }>;
  /** About the last run: its tree, its output's digest, `Watch.edits` then, and whether it wrote only scratch files. */
  tree: string;
  outputDigest?: string;
  edits: number;
  wroteScratch?: boolean;
  /** How many runs in a row have had that same output. */
  sameOutputRuns: number;
}

export function freshWatch(conversation?: string): Watch {
  const counts = {
    idle: 0,
    callsWithOnlyFacts: 0,
    edits: 0,
    fullContexts: 0,
    onCourseVerdicts: 0,
    level: 0,
    reminders: 0,
  };
  const seen = { recent: [], counted: new Set<string>(), mistakes: new Map(), failures: new Map() };
  return { conversation, ...counts, ...seen, isRecovered: true, hasLearnt: true };
}

export function initialPatrolState(): PatrolState {
  return {
    watches: { master: freshWatch(), development: freshWatch(), acceptance: freshWatch() },
    recoveries: [],
    assigned: { owner: {}, escalation: {} },
    judged: { count: 0, at: 0 },
    replans: 0,
    parked: new Map(),
    deferred: new Map(),
    parkedInARow: 0,
  };
}
