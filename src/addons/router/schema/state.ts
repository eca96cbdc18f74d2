import type { Decision, Steering, TaskSpec } from './events';
import type { Trigger } from './trigger';

/** The router's state, folded from its journal. Every map is in order of arrival. */
export interface Router {
  /** By id, such as `T12`. */
  triggers: Map<string, StoredTrigger>;
  /** The id of each trigger, by its key. */
  keys: Map<string, string>;
  /** The triggers that wait for a decision. */
  open: Set<StoredTrigger>;
  threads: Map<string, Thread>;
  /** By id, such as `task-3`. */
  tasks: Map<string, Task>;
  deliveries: Map<string, Delivery>;
  replies: Map<string, OutgoingReply>;
  /** The replies that have not been sent yet. */
  outbox: Set<OutgoingReply>;
  cursors: Map<string, string>;
  /** What the light model and the missions together have spent, by UTC day. */
  spent: Map<string, Spending>;
  routing: { calls: number; tokens: number; failures: number; backoff?: Backoff };
  /** When the owner last replaced the router's models or API keys. */
  modelsChangedAt?: string;
  /** The listener's address when the router last started. */
  address?: string;
  /** The most recent warnings. */
  warnings: { at: string; text: string }[];
}

export interface StoredTrigger extends Trigger {
  id: string;
  seq: number;
  at: string;
  /** Has more than one entry if a task returned the trigger and it was routed again. */
  decisions: (Decision & { at: string; tasks: string[] })[];
  deliveries: Delivery[];
}

export interface Thread {
  id: string;
  triggers: StoredTrigger[];
  /** The tasks that subscribe to this thread. */
  tasks: Task[];
  replies: OutgoingReply[];
}

/** Work that the router has decided to start. It gets a mission once a slot is free under the `missions` limit. */
export interface Task extends TaskSpec {
  id: string;
  at: string;
  origin: StoredTrigger;
  threads: string[];
  deliveries: Delivery[];
  mission?: string;
  worktree?: string;
  /** Why the task was abandoned. A dropped task never continues. */
  dropped?: string;
  /** True while the task is paused because the daily budget is spent. */
  isHeld: boolean;
  /** How often the router has restarted the runner since the mission last spent tokens. */
  revivals: number;
  /** How many of the task's steps have failed in a row. */
  failures: number;
  backoff?: Backoff;
  spent: Spending & { at: string };
  /** The last report that the task posted. */
  report?: { mark: string; seq: number; text: string; question?: number };
  committed?: { mark: string; branch: string; commit: string; isPushed: boolean };
  pull?: { mark: string; thread: string; url: string; isNew: boolean };
  unpublished?: { mark: string; reason?: string };
}

/** The delivery of one trigger to one task. */
export interface Delivery {
  id: string;
  /** The key by which the mission drops duplicates. Redelivering a trigger to the same task uses a new key. */
  key: string;
  trigger: StoredTrigger;
  task: Task;
  isAllowed: boolean;
  reopens: boolean;
  steering?: Steering;
  state: 'due' | 'made' | 'handed_back' | 'unread';
  reason?: string;
}

export interface OutgoingReply {
  id: string;
  at: string;
  thread: string;
  text: string;
  task?: string;
  state: 'due' | 'sent' | 'dropped';
  tries: number;
  /** Why the last attempt failed, and when to retry. `router --json` prints this key, so it cannot be renamed. */
  setback?: Backoff;
}

export interface Backoff {
  reason: string;
  until: number;
}

export interface Spending {
  tokens: number;
  cost: number;
}

export function emptyRouter(): Router {
  return {
    triggers: new Map(),
    keys: new Map(),
    open: new Set(),
    threads: new Map(),
    tasks: new Map(),
    deliveries: new Map(),
    replies: new Map(),
    outbox: new Set(),
    cursors: new Map(),
    spent: new Map(),
    routing: { calls: 0, tokens: 0, failures: 0 },
    warnings: [],
  };
}

export function nextTaskId({ tasks }: Router): string {
  return `task-${tasks.size + 1}`;
}

/** True for a task that acts ahead and has not reported yet. Such a task posts nothing. */
export function isSilent(task: Task): boolean {
  return task.isAhead && !task.report;
}

export function sourceOfThread(thread: string): string {
  return thread.slice(0, thread.indexOf(':'));
}
