import type { Role } from '../../../../core/conversation';
import type { Question } from '../../../../core/question';
import type { RecoveryAction, Stall } from './events';

export interface PatrolState {
  watches: Record<Role, Watch>;
  /** The rungs taken on each role's present work, which its conversations are told of. */
  recoveries: Recovery[];
  /** The rung that has begun and has no outcome yet. */
  recovering?: Recovery;
  /** The models that have taken a role over: the owner's choice for the mission, and the ladder's for one task. */
  assigned: Record<'owner' | 'ladder', Partial<Record<Role, string>>>;
  /** How often Master has judged the course, and the working time at the last, in milliseconds. */
  judged: { count: number; at: number };
  replans: number;
  /** Why each feature that waits for a person cannot go on. */
  parked: Map<string, string>;
  /** The open question of each such feature that has one. */
  deferred: Map<string, Question>;
  /** How many slices in a row have ended so. */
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

/** What the patrol knows of one role's present task: a plan, a slice or a verdict. */
export interface Watch {
  conversation?: string;
  progressAt?: string;
  /** The calls since the last progress: how many, and the latest of them. */
  idle: number;
  recent: { key: string; about: string; changedFiles: boolean }[];
  /** Contexts that filled up since the last progress. */
  barren: number;
  /** How often Master has since said that it is on course. */
  pardons: number;
  /** Whatever has counted as progress, which it cannot do twice. */
  counted: Set<string>;
  /** The calls since the last progress other than a fact, and whether one has shown anything new since that fact. */
  study: number;
  hasLearnt: boolean;
  /** How often files have changed. */
  edits: number;
  /** The latest call if it wrote a whole file, and how many times in a row it has done so over its own work. */
  written?: { about: string; times: number };
  /** What the call under way has done so far. */
  effect?: 'files' | 'junk' | 'gain' | 'breach';
  command?: { key: string; outcome: 'passed' | 'failed' | 'stall' | 'waiting' };
  mistakes: Map<string, number>;
  /** The commands that are failing. Unlike the rest, these outlast the task. */
  failures: Map<string, Failing>;
  stall?: Stall;
  /** `again`: that stall has had a rung before. `hopeless`: it has had all the runs that a mission allows. */
  standing?: 'again' | 'hopeless';
  /** How far up its ladder the role is, and whether it has made progress since the last rung. */
  height: number;
  reminders: number;
  isRecovered: boolean;
}

export interface Failing {
  trees: Map<string, { inAll: number; inConversation: number; hasStalled: boolean }>;
  /** Of its last run: the tree, the output's digest, the watch's `edits`, and whether it wrote junk and nothing else. */
  tree: string;
  gist?: string;
  edits: number;
  wroteJunk?: boolean;
  /** How many runs in a row have had that output. */
  unmoved: number;
}

export function freshWatch(conversation?: string): Watch {
  const counts = { idle: 0, study: 0, edits: 0, barren: 0, pardons: 0, height: 0, reminders: 0 };
  const seen = { recent: [], counted: new Set<string>(), mistakes: new Map(), failures: new Map() };
  return { conversation, ...counts, ...seen, isRecovered: true, hasLearnt: true };
}

export function initialPatrolState(): PatrolState {
  return {
    watches: { master: freshWatch(), development: freshWatch(), acceptance: freshWatch() },
    recoveries: [],
    assigned: { owner: {}, ladder: {} },
    judged: { count: 0, at: 0 },
    replans: 0,
    parked: new Map(),
    deferred: new Map(),
    parkedInARow: 0,
  };
}
