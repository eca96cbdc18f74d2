import type { Decision, Order, Steering } from './events';
import type { Trigger } from './trigger';

/** The router's state: the fold of its journal. Every map is in the order of arrival. */
export interface Router {
  /** By id, such as `T12`. */
  triggers: Map<string, Taken>;
  /** The id of each trigger, by its key. */
  keys: Map<string, string>;
  /** The triggers that wait for a decision. */
  open: Set<Taken>;
  threads: Map<string, Thread>;
  /** By id, such as `task-3`. */
  tasks: Map<string, Task>;
  deliveries: Map<string, Delivery>;
  replies: Map<string, Outgoing>;
  /** The replies that are still to be sent. */
  outbox: Set<Outgoing>;
  cursors: Map<string, string>;
  /** What the light model and the missions together have spent, by UTC day. */
  spent: Map<string, Spending>;
  routing: { calls: number; tokens: number; failures: number; setback?: Backoff };
  /** When the owner last gave it other models or keys. */
  modelsChangedAt?: string;
  /** Where the latest router listened. */
  address?: string;
  /** The latest few. */
  warnings: { at: string; text: string }[];
}

export interface Taken extends Trigger {
  id: string;
  seq: number;
  at: string;
  /** More than one if it was routed again. */
  decisions: (Decision & { at: string; tasks: string[] })[];
  deliveries: Delivery[];
}

export interface Thread {
  id: string;
  triggers: Taken[];
  /** Its subscribers. */
  tasks: Task[];
  replies: Outgoing[];
}

/** A piece of work that the router has decided on. It has a mission once it has had a place under the limit. */
export interface Task extends Order {
  id: string;
  at: string;
  origin: Taken;
  threads: string[];
  deliveries: Delivery[];
  mission?: string;
  worktree?: string;
  /** Why it will never go on. */
  dropped?: string;
  isHeld: boolean;
  /** Since its mission last spent anything. */
  revivals: number;
  /** Of the steps for it, in a row. */
  failures: number;
  setback?: Backoff;
  spent: Spending & { at: string };
  /** The latest thing that it said. */
  report?: { mark: string; seq: number; text: string; question?: number };
  committed?: { mark: string; branch: string; commit: string; isPushed: boolean };
  pull?: { mark: string; thread: string; url: string; isNew: boolean };
  unpublished?: { mark: string; reason?: string };
}

/** One trigger on its way to one task. */
export interface Delivery {
  id: string;
  /** What the mission knows it by, and takes once. A trigger that comes to one task again has another. */
  key: string;
  trigger: Taken;
  task: Task;
  isAllowed: boolean;
  reopens: boolean;
  steering?: Steering;
  state: 'due' | 'made' | 'handed_back' | 'unread';
  reason?: string;
}

export interface Outgoing {
  id: string;
  at: string;
  thread: string;
  text: string;
  task?: string;
  state: 'due' | 'sent' | 'dropped';
  tries: number;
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

/** A task that acts ahead, until it has spoken. */
export function isSilent(task: Task): boolean {
  return task.isAhead && !task.report;
}

export function sourceOfThread(thread: string): string {
  return thread.slice(0, thread.indexOf(':'));
}
