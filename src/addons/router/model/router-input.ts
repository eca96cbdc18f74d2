import type { Status } from '../../../core/status';
import type { RouterSettings } from '../schema/settings';
import type { Router, Spending, Taken, Task } from '../schema/state';

/** All that the router's decisions go by. */
export interface RouterInput {
  router: Router;
  settings: RouterSettings;
  /** By task. A mission's own journal is the truth about it, so these are never stored. */
  summaries: ReadonlyMap<string, MissionSummary>;
  now: number;
}

/** What the router sees of a task's mission. */
export interface MissionSummary {
  status: Status;
  hasRunner: boolean;
  /** It waits for its machine. */
  isOffline: boolean;
  /** Names the ending, halt or question that it is at, if any. */
  mark?: string;
  question?: number;
  stoppedAt?: string;
  /** When it paused, if that was for a model that failed or was not set up. */
  pausedForModelAt?: string;
  /** It can hold an address or a path, so it is for the owner alone. */
  reason?: string;
  progress: string;
  spent: Spending;
  /** Its checks failed before its work, and pass after it. */
  hasReproduced: boolean;
  /** By a delivery's key: what it handed back, and what it had not read when it ended. */
  returned: ReadonlyMap<string, { how: 'handed_back' | 'unread'; reason: string }>;
}

/** `lost`: its mission's journal cannot be read. */
export type TaskStatus = Status | 'queued' | 'dropped' | 'lost';

export function taskStatusOf({ summaries }: Pick<RouterInput, 'summaries'>, task: Task): TaskStatus {
  if (task.dropped !== undefined) return 'dropped';
  return task.mission === undefined ? 'queued' : (summaries.get(task.id)?.status ?? 'lost');
}

/** Whether it will read what it is sent, without being reopened. */
export function isLive(input: RouterInput, task: Task): boolean {
  if (isGone(input, task)) return false;
  return !hasEnded(input, task) || task.deliveries.some(({ state, reopens }) => state === 'due' && reopens);
}

export function hasEnded(input: RouterInput, task: Task): boolean {
  return ['done', 'stopped'].includes(taskStatusOf(input, task));
}

/** A stop outranks whatever came before it, also what is routed again or has waited for a place. */
export function isStoppedSince({ summaries }: RouterInput, task: Task, { at }: Taken): boolean {
  const stoppedAt = summaries.get(task.id)?.stoppedAt;
  return stoppedAt !== undefined && at <= stoppedAt;
}

/** Whether it paused for its model before the owner changed the models, so that it may now get further. */
export function hasNewModels(
  { router: { modelsChangedAt } }: RouterInput,
  { pausedForModelAt }: MissionSummary,
): boolean {
  return pausedForModelAt !== undefined && modelsChangedAt !== undefined && pausedForModelAt < modelsChangedAt;
}

export function isGone(input: RouterInput, task: Task): boolean {
  return ['dropped', 'lost'].includes(taskStatusOf(input, task));
}

export function isWorking({ status }: MissionSummary): boolean {
  return status === 'planning' || status === 'running';
}

/** Work is due, and nobody is doing it. */
export function needsRunner(summary: MissionSummary): boolean {
  return isWorking(summary) && !summary.hasRunner;
}

/** With what the missions have spent since it was last recorded. */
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
