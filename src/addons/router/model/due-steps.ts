import type { Decision } from '../schema/events';
import {
  type Backoff,
  type Delivery,
  isSilent,
  type OutgoingReply,
  sourceOfThread,
  type StoredTrigger,
  type Task,
} from '../schema/state';
import { routeByCode } from './route-by-code';
import {
  hasEnded,
  hasNewModels,
  isBudgetSpent,
  isStoppedSince,
  isWorking,
  type MissionSummary,
  needsRunner,
  type RouterInput,
} from './router-input';

const MAX_REVIVALS = 3;
const COUNT_EVERY_MS = 60_000;

export type Step =
  | { kind: 'decide'; trigger: StoredTrigger; decision: Decision }
  | { kind: 'route_by_model'; triggers: StoredTrigger[] }
  | { kind: 'send'; reply: OutgoingReply }
  | TaskStep;

export type TaskStep = { task: Task } & (
  | { kind: 'launch' | 'revive' | 'hold' | 'release' }
  | { kind: 'count'; summary: MissionSummary }
  | { kind: 'deliver'; delivery: Delivery }
  | { kind: 'take_back'; delivery: Delivery; how: 'handed_back' | 'unread'; reason: string }
  | { kind: 'drop'; reason: string }
  | { kind: 'publish' | 'report'; mark: string }
);

/** Returns the steps to start now. Each task, each channel and the light model run one step at a time. */
export function dueSteps(input: RouterInput, underWay: Step[]): Step[] {
  const isSpent = isBudgetSpent(input);
  const ofTasks = taskSteps(input, underWay, isSpent);
  return [...routingSteps(input, [...underWay, ...ofTasks], isSpent), ...ofTasks, ...sendSteps(input, underWay)];
}

/** Returns one decision made in code, since it may affect the next. What code cannot decide goes to the model. */
function routingSteps(input: RouterInput, others: Step[], isSpent: boolean): Step[] {
  const { router, settings } = input;
  const withModel = others.find((step) => step.kind === 'route_by_model')?.triggers;
  // A CI result can arrive before its push is recorded, so CI triggers wait while a push is in progress.
  const isPushing = others.some(({ kind }) => kind === 'publish');
  const waiting = [...router.open]
    .filter((trigger) => !withModel?.includes(trigger) && !(isPushing && trigger.kind === 'ci'))
    .sort((a, b) => a.seq - b.seq);
  for (const trigger of waiting) {
    const decision = routeByCode(input, trigger);
    if (decision) return [{ kind: 'decide', trigger, decision }];
  }
  if (withModel || isSpent || waiting.length === 0 || isPostponed(input, router.routing.backoff)) return [];
  return [{ kind: 'route_by_model', triggers: waiting.slice(0, settings.batch) }];
}

function taskSteps(input: RouterInput, underWay: Step[], isSpent: boolean): TaskStep[] {
  const tasks = [...input.router.tasks.values()];
  const busy = new Map(underWay.flatMap((step) => ('task' in step ? [[step.task, step] as const] : [])));
  const holders = new Set(tasks.filter((task) => holdsSlot(input, task, busy.get(task))));
  const steps = tasks
    .filter((task) => !busy.has(task) && !isPostponed(input, task.backoff))
    .flatMap((task) => nextStep(input, task, isSpent) ?? []);
  const wanting = steps.filter((step) => needsSlot(step) && !holders.has(step.task));
  // Free slots go to requested work before work that acts ahead, and then to started work before new work.
  const rank = ({ task, kind }: TaskStep): number => (isSilent(task) ? 2 : 0) + (kind === 'launch' ? 1 : 0);
  const free = isSpent ? 0 : Math.max(0, input.settings.missions - holders.size);
  const left = wanting.sort((a, b) => rank(a) - rank(b)).slice(free);
  return steps.filter((step) => !left.includes(step));
}

/** Whether the task counts against the `missions` limit. A task that waits for a person or its machine does not. */
function holdsSlot({ summaries }: RouterInput, task: Task, underWay: TaskStep | undefined): boolean {
  const summary = summaries.get(task.id);
  if (underWay && needsSlot(underWay)) return true;
  return summary !== undefined && isWorking(summary) && summary.hasRunner && !summary.isOffline;
}

function needsSlot(step: TaskStep): boolean {
  if (step.kind !== 'deliver') return ['launch', 'revive', 'release'].includes(step.kind);
  const { reopens, steering } = step.delivery;
  return steering ? !['pause', 'stop'].includes(steering.type) : reopens;
}

function nextStep(input: RouterInput, task: Task, isSpent: boolean): TaskStep | undefined {
  const due = task.deliveries.filter(({ state }) => state === 'due');
  // A stop or pause goes first, so that it does not queue behind a delivery that waits for a slot.
  const halting = due.find(({ steering }) => steering?.type === 'stop' || steering?.type === 'pause');
  const delivery = halting ?? due[0];
  const unread = (reason: string): TaskStep | undefined =>
    delivery && { kind: 'take_back', task, delivery, how: 'unread', reason };
  if (task.dropped !== undefined) return unread('The task was dropped.');
  if (task.mission === undefined)
    return halting ? { kind: 'deliver', task, delivery: halting } : { kind: 'launch', task };
  const summary = input.summaries.get(task.id);
  if (!summary) return unread('Its mission cannot be read.');

  const first = bookkeeping(input, task, summary) ?? outcome(input, task, summary);
  if (first) return first;
  if (isSpent && isWorking(summary) && summary.hasRunner && !halting) return { kind: 'hold', task };
  const reopens = delivery?.reopens && !isStoppedSince(input, task, delivery.trigger);
  if (delivery && hasEnded(input, task) && !reopens && !delivery.steering) return unread('The mission had ended.');
  if (delivery) return { kind: 'deliver', task, delivery };
  if ((task.isHeld || hasNewModels(input, summary)) && !isSpent) return { kind: 'release', task };
  return needsRunner(summary) && task.revivals < MAX_REVIVALS ? { kind: 'revive', task } : undefined;
}

function bookkeeping({ now }: RouterInput, task: Task, summary: MissionSummary): TaskStep | undefined {
  for (const [key, returned] of summary.returned) {
    const delivery = task.deliveries.find((each) => each.key === key && each.state === 'made');
    if (delivery) return { kind: 'take_back', task, delivery, ...returned };
  }
  const isTime = !isWorking(summary) || !summary.hasRunner || now - Date.parse(task.spent.at) >= COUNT_EVERY_MS;
  return isTime && summary.spent.tokens !== task.spent.tokens ? { kind: 'count', task, summary } : undefined;
}

/** Returns the step (publish, report or drop) for a mission's ending, halt or question that is not yet reported. */
function outcome({ settings }: RouterInput, task: Task, summary: MissionSummary): TaskStep | undefined {
  const isStalled = needsRunner(summary) && task.revivals >= MAX_REVIVALS;
  const mark = isStalled ? `stalled:${task.spent.tokens}` : summary.mark;
  if (mark === undefined || mark === task.report?.mark || (task.isHeld && summary.status === 'paused'))
    return undefined;
  if (isSilent(task)) {
    if (isWorking(summary) && !isStalled) return undefined;
    if (summary.status !== 'done')
      return { kind: 'drop', task, reason: `Its gate did not pass. ${summary.reason ?? ''}` };
    if (!summary.hasReproduced) return { kind: 'drop', task, reason: 'It did not reproduce a fault.' };
  }
  const published = settings.pullRequests ? task.pull : task.committed;
  const isToPublish = summary.status === 'done' && published?.mark !== mark && task.unpublished?.mark !== mark;
  return { kind: isToPublish ? 'publish' : 'report', task, mark };
}

/** Returns at most one send for each channel, keeping the replies of each thread in order. */
function sendSteps(input: RouterInput, underWay: Step[]): Step[] {
  const busy = new Set(underWay.flatMap((step) => (step.kind === 'send' ? sourceOfThread(step.reply.thread) : [])));
  const seen = new Set<string>();
  const steps: Step[] = [];
  for (const reply of input.router.outbox) {
    const source = sourceOfThread(reply.thread);
    if (!seen.has(reply.thread) && !busy.has(source) && !isPostponed(input, reply.setback)) {
      steps.push({ kind: 'send', reply });
      busy.add(source);
    }
    seen.add(reply.thread);
  }
  return steps;
}

function isPostponed({ now }: RouterInput, backoff: Backoff | undefined): boolean {
  return backoff !== undefined && now < backoff.until;
}

/** Returns when to retry after `failures` consecutive failures: exponential backoff, capped at five minutes. */
export function nextRetryAt(now: number, failures: number): number {
  return now + Math.min(1000 * 2 ** failures, 300_000);
}
