import type { Status } from '../../../core/status';
import type { RouterSettings } from '../schema/settings';
import type { Router, Spending, StoredTrigger, Task } from '../schema/state';

/** Everything that the router's decisions depend on. */
export interface RouterInput {
  router: Router;
  settings: RouterSettings;
  /** Keyed by task id. Summaries are derived from each mission's own journal, and are never stored. */
  summaries: ReadonlyMap<string, MissionSummary>;
  now: number;
}

/** What the router needs to know about a task's mission. */
export interface MissionSummary {
  status: Status;
  hasRunner: boolean;
  /** True while the mission waits for its remote machine. */
  isOffline: boolean;
  /** Identifies the mission's current ending, halt or question, if any. */
  mark?: string;
  question?: number;
  stoppedAt?: string;
  /** When the mission paused, if the cause was a model that failed or was not configured. */
  pausedForModelAt?: string;
  /** The reason for the status. Show it only to the owner, because it can contain an address or a path. */
  reason?: string;
  progress: string;
  spent: Spending;
  /** True if the mission reproduced a fault: its checks failed before its work, and pass after it. */
  hasReproduced: boolean;
  /** The deliveries that the mission handed back or had not read when it ended, by delivery key. */
  returned: ReadonlyMap<string, { how: 'handed_back' | 'unread'; reason: string }>;
}

/** `lost` means that the mission's journal cannot be read. */
export type TaskStatus = Status | 'queued' | 'dropped' | 'lost';

export function taskStatusOf({ summaries }: Pick<RouterInput, 'summaries'>, task: Task): TaskStatus {
  if (task.dropped !== undefined) return 'dropped';
  return task.mission === undefined ? 'queued' : (summaries.get(task.id)?.status ?? 'lost');
}

/** True if the task will read a delivery without having to be reopened. */
export function isLive(input: RouterInput, task: Task): boolean {
  if (isDroppedOrLost(input, task)) return false;
  return !hasEnded(input, task) || task.deliveries.some(({ state, reopens }) => state === 'due' && reopens);
}

export function hasEnded(input: RouterInput, task: Task): boolean {
  return ['done', 'stopped'].includes(taskStatusOf(input, task));
}

/**
 * True if the mission was stopped after the trigger arrived. An older trigger must not reopen it, even if that trigger
 * is routed again or has been waiting for a slot.
 */
export function isStoppedSince({ summaries }: RouterInput, task: Task, { at }: StoredTrigger): boolean {
  const stoppedAt = summaries.get(task.id)?.stoppedAt;
  return stoppedAt !== undefined && at <= stoppedAt;
}

/** True if the mission paused for a model problem and the owner has since changed the models, so resuming may work. */
export function hasNewModels(
  { router: { modelsChangedAt } }: RouterInput,
  { pausedForModelAt }: MissionSummary,
): boolean {
  return pausedForModelAt !== undefined && modelsChangedAt !== undefined && pausedForModelAt < modelsChangedAt;
}

export function isDroppedOrLost(input: RouterInput, task: Task): boolean {
  return ['dropped', 'lost'].includes(taskStatusOf(input, task));
}

export function isWorking({ status }: MissionSummary): boolean {
  return status === 'planning' || status === 'running';
}

/** True if the mission has work due but no runner. */
export function needsRunner(summary: MissionSummary): boolean {
  return isWorking(summary) && !summary.hasRunner;
}

/** Returns today's recorded spending, plus what the missions have spent since it was recorded. */
export function spentToday({ router, summaries, now }: Pick<RouterInput, 'router' | 'summaries' | 'now'>): Spending {
  const sum = { tokens: 0, cost: 0, ...router.spent.get(new Date(now).toISOString().slice(0, 10)) };
  for (const task of router.tasks.values()) {
    const { tokens, cost } = summaries.get(task.id)?.spent ?? task.spent;
    sum.tokens += tokens - task.spent.tokens;
    sum.cost += cost - task.spent.cost;
  }
  return sum;
}

export function isBudgetSpent(input: RouterInput): boolean {
  const { tokens, cost = Infinity } = input.settings.budget;
  const spent = spentToday(input);
  return spent.tokens >= tokens || spent.cost >= cost;
}
