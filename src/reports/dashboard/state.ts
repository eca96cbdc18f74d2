import type { Role, Usage } from '../../core/conversation';
import type { EventLine } from '../../core/event-line';
import type { QuestionItem } from '../../core/question-kind';
import type { Answers } from '../../features/context/schema/events';

/** Everything that the dashboard shows. Times are epoch milliseconds. Any text may come from a model. */
export type DashboardState = Parts & Lists;

/** The small parts of the state. Each is sent whole when it changes. */
export interface Parts {
  heading: Heading;
  status: StatusView;
  progress: Progress;
  spending: Spending;
  roles: Record<Role, RoleState>;
  /** The owner's last visit, after which events count as new. `at` is absent if there has been none. */
  since: { seq: number; at?: number };
  /** The conversation shown in `entries`. If `isPinned`, the owner chose it, and a newer one does not replace it. */
  watched: { role: Role; conversation?: string; isPinned: boolean; problem?: string };
  drafts: Record<DraftBox, Draft>;
}

/** The parts of the state that can grow long. Only their changed items are sent. */
export interface Lists {
  assertions: AssertionRow[];
  events: EventSummary[];
  spans: Span[];
  contextSamples: ContextSample[];
  contextEvents: ContextEvent[];
  conversations: ConversationInfo[];
  entries: TranscriptEntry[];
}

export interface ListChange<Item> {
  length: number;
  items: [index: number, item: Item][];
}

export interface Changes {
  parts: Partial<Parts>;
  lists: { [Name in keyof Lists]?: ListChange<Lists[Name][number]> };
}

/** A message from the extension to the webview. `now` is the extension's clock, which may be on another machine. */
export type HostMessage =
  | ({ type: 'changes'; isFirst: boolean; now: number } & Changes)
  | { type: 'evidence'; assertion: string; previews: EvidencePreview[] }
  | { type: 'nothing'; problem?: string };

export type Tone = EventLine['tone'];

export interface Heading {
  id: string;
  title: string;
  startedAt: number;
  /** The time of the last event. Absent while the mission is running or waiting for an answer. */
  endedAt?: number;
  isDone: boolean;
}

/** The mission's status, and the actions that the owner can take. */
export interface StatusView {
  label: string;
  icon: string;
  isWorking: boolean;
  urgency?: 'needs-you' | 'failed' | 'finished';
  reason?: string;
  choices: Choice[];
  items?: ItemView[];
}

/** An item of the open question, with the buttons that answer it alone. */
export interface ItemView extends QuestionItem {
  choices: Choice[];
}

/** A button for an action. The webview sends back only the `key`, so it cannot run arbitrary commands. */
export interface Choice {
  key: string;
  title: string;
  icon?: string;
  takesText: boolean;
}

/** The dashboard's two text boxes. */
export type DraftBox = 'answer' | 'message';

/** Text that the owner has typed and not yet sent. */
export interface Draft {
  name: string;
  /** Goes up after each attempt to send, which lets the box send again. */
  sendCount: number;
  /** Goes up when something other than the box changes the text, which makes the box reload it. */
  revision: number;
  text: string;
}

export type Health =
  'planning' | 'on-course' | 'outage' | 'stalled' | 'fixing' | 'parked' | 'over-budget' | 'halted' | 'proven';

export interface Progress {
  health: Health;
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

/** Usage of one budget. `more` is the forecast of the usage still to come. */
export interface Meter {
  used: number;
  limit?: number;
  more?: { low: number; high: number };
}

export interface RoleState {
  model: string;
  doing?: string;
}

export interface AssertionRow {
  id: string;
  title: string;
  description: string;
  status: 'pending' | 'passed' | 'failed' | 'waived';
  /** How a passed assertion was proven: the kind, and that with its meaning. */
  proof?: { kind: string; text: string };
  reason?: string;
  check?: string;
  evidence: string[];
}

/** A shortened piece of evidence. `screenshot` is a data URL. `output` is absent if its file is missing. */
export interface EvidencePreview {
  id: string;
  label?: string;
  command: string;
  ending: string;
  output?: string;
  screenshot?: string;
}

export interface EventSummary {
  seq: number;
  at: number;
  who: string;
  text: string;
  tone: Tone;
}

export type Purpose = 'plan' | 'development' | 'review' | 'validation' | 'patrol' | 'lesson' | 'advice' | 'delegate';

export interface ConversationInfo {
  id: string;
  role: Role;
  purpose: Purpose;
  at: number;
}

/** An interval on the timeline. Spans in the `owner` lane are waits, during which no work was done. */
export interface Span {
  lane: Role | 'owner';
  kind:
    | Exclude<Purpose, 'development'>
    | ('baseline' | 'slice' | 'gate' | 'stall' | 'retry')
    | ('question' | 'pause' | 'blocked' | 'away');
  start: number;
  end?: number;
  tone: Tone;
  /** The feature, milestone or slice that the span is about. */
  subject?: string;
  detail?: string;
  slice?: string;
  /** Where the span begins in its conversation: after this many model replies. */
  place?: { conversation: string; replies: number };
  /** True for a question that was answered automatically, or a slice that was undone. */
  isDiscarded?: boolean;
}

/** The size of Development's context at one of its replies. */
export type ContextSample = [at: number, tokens: number];

/** A compaction, a context check, or usually a compaction and its check. `before` and `after` are token counts. */
export interface ContextEvent {
  at: number;
  isCompaction: boolean;
  before: number;
  after?: number;
  answers?: Answers;
}

/** One message or tool call of a conversation. `replies` is the number of model replies before it. */
export interface TranscriptEntry {
  kind: 'input' | 'reply' | 'call';
  replies: number;
  /** The message text, or the arguments of a tool call. */
  text: string;
  tool?: string;
  subject?: string;
  result?: string;
  isError?: boolean;
  isCut?: boolean;
}
