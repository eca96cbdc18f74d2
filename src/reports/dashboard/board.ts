import type { Role, Usage } from '../../core/conversation';
import type { EventLine } from '../../core/event-line';
import type { Answers } from '../../features/context/schema/events';

/** All that the dashboard shows. Times are milliseconds since 1970. Any text may hold a model's words. */
export type Board = Parts & Lists;

/** Each is small, and is sent whole when it changes. */
export interface Parts {
  heading: Heading;
  call: Call;
  progress: Progress;
  spending: Spending;
  roles: Record<Role, RoleState>;
  /** When the owner last looked. Without a time, they never have. */
  since: { seq: number; at?: number };
  /** The conversation that `entries` are of. `isPinned`: the owner chose it, so it does not give way to the next. */
  watched: { role: Role; conversation?: string; isPinned: boolean; problem?: string };
  drafts: Record<Box, Draft>;
}

/** Of these, only the items that changed are sent. */
export interface Lists {
  assertions: Claim[];
  news: News[];
  spans: Span[];
  readings: Reading[];
  askings: Asking[];
  conversations: Talk[];
  entries: Entry[];
}

export interface ListChange<Item> {
  length: number;
  items: [index: number, item: Item][];
}

export interface Changes {
  parts: Partial<Parts>;
  lists: { [Name in keyof Lists]?: ListChange<Lists[Name][number]> };
}

/** What the host sends. `now` is its own clock, which need not be the page's. */
export type Delivery =
  | ({ type: 'changes'; isFirst: boolean; now: number } & Changes)
  | { type: 'evidence'; assertion: string; exhibits: Exhibit[] }
  | { type: 'nothing'; problem?: string };

export type Tone = EventLine['tone'];

export interface Heading {
  id: string;
  title: string;
  startedAt: number;
  /** When the last thing happened, once nothing is going on any more. */
  endedAt?: number;
  isDone: boolean;
}

/** Where the mission stands, and what the owner can do about it. */
export interface Call {
  label: string;
  icon: string;
  isWorking: boolean;
  urgency?: 'needs-you' | 'failed' | 'finished';
  reason?: string;
  choices: Choice[];
}

/** The page knows it by its `key` alone, and so can name no command. */
export interface Choice {
  key: string;
  title: string;
  icon?: string;
  takesText: boolean;
}

export type Box = 'answer' | 'message';

/** The owner's unsent words. `sendings` counts the tries to send, and `rewrites` the changes that the box did not make. */
export interface Draft {
  name: string;
  sendings: number;
  rewrites: number;
  text: string;
}

export type Course =
  'planning' | 'on-course' | 'outage' | 'stalled' | 'fixing' | 'parked' | 'over-budget' | 'halted' | 'proven';

export interface Progress {
  course: Course;
  why?: string;
  features: { finished: number; total: number };
  feature?: string;
  context: { tokens: number; window: number; compactsOver: number };
}

export interface Spending {
  byRole: Record<Role, Usage>;
  total: Usage;
  seconds: Meter;
  tokens: Meter;
  steps: Meter;
  cost?: Meter;
  editorRequests: number;
}

/** `more` is the forecast of what is still to come. */
export interface Meter {
  used: number;
  limit?: number;
  more?: { low: number; high: number };
}

export interface RoleState {
  model: string;
  doing?: string;
}

export interface Claim {
  id: string;
  title: string;
  description: string;
  status: 'pending' | 'passed' | 'failed' | 'waived';
  reason?: string;
  check?: string;
  evidence: string[];
}

/** `screenshot` is a data URL. There is no `output` if its file is gone. */
export interface Exhibit {
  id: string;
  command: string;
  ending: string;
  output?: string;
  screenshot?: string;
}

export interface News {
  seq: number;
  at: number;
  who: string;
  text: string;
  tone: Tone;
}

export type Purpose = 'plan' | 'development' | 'review' | 'validation' | 'patrol' | 'lesson' | 'advice' | 'delegate';

export interface Talk {
  id: string;
  role: Role;
  purpose: Purpose;
  at: number;
}

/** A stretch of the timeline. Those of the owner's lane are times in which no work was done. */
export interface Span {
  lane: Role | 'owner';
  kind:
    | Exclude<Purpose, 'development'>
    | ('baseline' | 'slice' | 'gate' | 'stall' | 'retry')
    | ('question' | 'pause' | 'blocked' | 'away');
  start: number;
  end?: number;
  tone: Tone;
  /** A feature, a milestone or a slice. */
  subject?: string;
  detail?: string;
  slice?: string;
  /** Where it begins in a conversation: after this many of the model's replies. */
  place?: { conversation: string; replies: number };
  /** No person was waited for after all, or its changes were undone. */
  isVoid?: boolean;
}

/** The size of Development's context at one of its replies. */
export type Reading = [at: number, tokens: number];

/** A compaction, the three questions, or as a rule the one and then the other. */
export interface Asking {
  at: number;
  isCompaction: boolean;
  before: number;
  after?: number;
  answers?: Answers;
}

/** A line of a conversation. `replies` counts those of the model before it. */
export interface Entry {
  kind: 'told' | 'said' | 'call';
  replies: number;
  /** The words, or the arguments of a call. */
  text: string;
  tool?: string;
  subject?: string;
  result?: string;
  isError?: boolean;
  isCut?: boolean;
}
