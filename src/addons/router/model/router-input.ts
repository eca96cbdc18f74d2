import type { Status } from '../../../core/status';
import type { RouterSettings } from '../schema/settings';
import type { Router, Spending, Taken, Task } from '../schema/state';

/** All that the router's decisions go by. */
export interface Scene {
  router: Router;
  settings: RouterSettings;
  /** By task. A mission's own journal is the truth about it, so these are never stored. */
  sights: ReadonlyMap<string, Sight>;
  now: number;
}

/** What the router sees of a task's mission. */
export interface Sight {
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
export type Standing = Status | 'queued' | 'dropped' | 'lost';

export function standingOf({ sights }: Pick<Scene, 'sights'>, task: Task): Standing {
  if (task.dropped !== undefined) return 'dropped';
  return task.mission === undefined ? 'queued' : (sights.get(task.id)?.status ?? 'lost');
}

/** Whether it will read what it is sent, without being reopened. */
export function isLive(scene: Scene, task: Task): boolean {
  if (isGone(scene, task)) return false;
  return !hasEnded(scene, task) || task.deliveries.some(({ state, reopens }) => state === 'due' && reopens);
}

export function hasEnded(scene: Scene, task: Task): boolean {
  return ['done', 'stopped'].includes(standingOf(scene, task));
}

/** A stop outranks whatever came before it, also what is routed again or has waited for a place. */
export function isStoppedSince({ sights }: Scene, task: Task, { at }: Taken): boolean {
  const stoppedAt = sights.get(task.id)?.stoppedAt;
  return stoppedAt !== undefined && at <= stoppedAt;
}

/** Whether it paused for its model before the owner changed the models, so that it may now get further. */
export function hasNewModels({ router: { modelsChangedAt } }: Scene, { pausedForModelAt }: Sight): boolean {
  return pausedForModelAt !== undefined && modelsChangedAt !== undefined && pausedForModelAt < modelsChangedAt;
}

export function isGone(scene: Scene, task: Task): boolean {
  return ['dropped', 'lost'].includes(standingOf(scene, task));
}

export function isWorking({ status }: Sight): boolean {
  return status === 'planning' || status === 'running';
}

/** Work is due, and nobody is doing it. */
export function needsRunner(sight: Sight): boolean {
  return isWorking(sight) && !sight.hasRunner;
}

/** With what the missions have spent since it was last recorded. */
export function spentToday({ router, sights, now }: Pick<Scene, 'router' | 'sights' | 'now'>): Spending {
  const sum = { tokens: 0, cost: 0, ...router.spent.get(new Date(now).toISOString().slice(0, 10)) };
  for (const task of router.tasks.values()) {
    const { tokens, cost } = sights.get(task.id)?.spent ?? task.spent;
    sum.tokens += tokens - task.spent.tokens;
    sum.cost += cost - task.spent.cost;
  }
  return sum;
}

export function isBudgetSpent(scene: Scene): boolean {
  const { tokens, cost = Infinity } = scene.settings.budget;
  const spent = spentToday(scene);
  return spent.tokens >= tokens || spent.cost >= cost;
}
