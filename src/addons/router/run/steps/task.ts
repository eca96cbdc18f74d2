import { oneLine } from '../../../../lib/text';
import { messageOf, UserError } from '../../../../lib/user-error';
import { fitted } from '../../../../lib/word-limits';
import { isOfflineText } from '../../../remote/schema/machine';
import { DEFAULT_REOPENINGS } from '../../../threads/schema/route';
import { summarizeMission } from '../../client/mission-summary';
import { RoutedMission } from '../../client/routed-mission';
import { threadReport } from '../../client/thread-report';
import { nextRetryAt, type TaskStep } from '../../model/due-steps';
import { aheadBudget, intersectScopes } from '../../model/limits';
import { hasNewModels } from '../../model/router-input';
import { isSilent, sourceOfThread, type Task } from '../../schema/state';
import { RetryLaterError } from '../channel';
import type { RouterContext } from '../router-context';
import { commandFailedReply, deliver, deliverBacklog, deliveredEventOf } from './deliver';
import { publish } from './publish';

const MAX_TRIES = 4;
const OFFLINE_MS = 30_000;

/** Runs a task's step, and postpones or abandons it on failure. Being idempotent, a step is recorded last. */
export async function runTaskStep(context: RouterContext, step: TaskStep): Promise<void> {
  try {
    await perform(context, step);
  } catch (error) {
    if (context.signal.aborted) return;
    const { task } = step;
    const [reason, now] = [messageOf(error), context.input().now];
    // Outages are temporary, so they are retried without a limit.
    const waitMs =
      error instanceof RetryLaterError ? error.seconds * 1000 : isOfflineText(reason) ? OFFLINE_MS : undefined;
    const isFinal = task.failures + 1 >= MAX_TRIES || (step.kind === 'launch' && error instanceof UserError);
    if (waitMs === undefined && isFinal && !succeededBeforeError(step) && giveUp(context, step, reason)) return;
    const until = waitMs === undefined ? nextRetryAt(now, task.failures) : now + Math.max(waitMs, 1000);
    context.record({ type: 'task_postponed', task: task.id, reason, until });
  }
}

async function perform(context: RouterContext, step: TaskStep): Promise<void> {
  const { task } = step;
  const { id } = task;
  const mission = (): Promise<RoutedMission> => context.watcher.missionOf(task);
  switch (step.kind) {
    case 'launch':
      return launch(context, task);
    case 'deliver':
      return deliver(context, step.delivery);
    case 'publish':
      return publish(context, task, step.mark);
    case 'take_back':
      return context.record({
        type: 'delivery_returned',
        delivery: step.delivery.id,
        how: step.how,
        reason: step.reason,
      });
    case 'count':
      return context.record({ type: 'spending_seen', task: id, ...step.summary.spent });
    case 'revive':
      await (await mission()).revive();
      return context.record({ type: 'task_revived', task: id });
    case 'hold':
      if (!task.isHeld) context.record({ type: 'task_held', task: id });
      return void (await (await mission()).command({ type: 'pause' }));
    case 'release': {
      const routed = await mission();
      const { halt } = routed.mission;
      const isHeld = task.isHeld && halt?.status === 'paused' && halt.cause === 'owner';
      if (isHeld || hasNewModels(context.input(), await routed.refresh())) await routed.resume();
      return context.record({ type: 'task_released', task: id });
    }
    case 'drop':
      await (await mission()).discard(step.reason);
      return context.record({ type: 'task_dropped', task: id, reason: step.reason });
    case 'report':
      return report(context, task, step.mark, await mission());
  }
}

async function launch(context: RouterContext, task: Task): Promise<void> {
  const { settings, options, scope } = context;
  const { id, origin, goal, isAhead, machine = context.machine } = task;
  const routed = await RoutedMission.start(context.host, {
    key: `${id} ${origin.key}`,
    thread: origin.thread,
    // The title comes from the goal, because a stranger may have written the task's title.
    title: oneLine(goal.split('\n', 1)[0] ?? '', 80),
    request: goal,
    events: task.deliveries
      .filter(({ trigger }) => trigger === origin)
      .map((each) => deliveredEventOf(context.input(), each)),
    target: settings.base,
    remote: settings.push || settings.pullRequests ? settings.remote : undefined,
    isAhead,
    machine,
    scope: intersectScopes(scope, task.scope, task.rule),
    options: { ...options, ...(isAhead && aheadBudget(settings, options)) },
    // Every request may be followed by up to `ciRounds` reopenings to fix CI.
    maxReopenings: (DEFAULT_REOPENINGS + 1) * (settings.ciRounds + 1) - 1,
  });
  context.watcher.adopt(task, routed);
  context.record({ type: 'task_launched', task: id, mission: routed.id, worktree: routed.mission.place?.root });
  await deliverBacklog(context, task, routed);
}

function report(context: RouterContext, task: Task, mark: string, { mission, view }: RoutedMission): void {
  const summary = summarizeMission(mission, view.runnerPid);
  // The mission has moved on since this step became due. The next refresh picks up its new state.
  if (!mark.startsWith('stalled') && summary.mark !== mark) return;
  const text = threadReport(task, mission, mark, context.settings.words);
  context.record({ type: 'task_reported', task: task.id, mark, text, question: summary.question });
}

/** True if the step itself succeeded, and the failure came from what followed it. */
function succeededBeforeError(step: TaskStep): boolean {
  return step.kind === 'launch'
    ? step.task.mission !== undefined
    : step.kind === 'deliver' && step.delivery.state !== 'due';
}

/** Records that a step has failed for good. Returns false if the step cannot be abandoned and must be retried. */
function giveUp(context: RouterContext, step: TaskStep, reason: string): boolean {
  const { task } = step;
  if (step.kind === 'publish') context.record({ type: 'publishing_failed', task: task.id, mark: step.mark, reason });
  else if (step.kind === 'deliver' && step.delivery.steering) {
    const reply = fitted(context.settings.words, commandFailedReply(context, step.delivery, reason));
    context.record({ type: 'delivery_made', delivery: step.delivery.id, reply });
  } else if (step.kind === 'deliver') {
    context.record({ type: 'delivery_returned', delivery: step.delivery.id, how: 'handed_back', reason });
  } else if (['launch', 'revive', 'drop'].includes(step.kind)) {
    const isPrivate = task.threads.every((thread) => sourceOfThread(thread) === 'inbox');
    const what = `${task.id} could not ${step.kind === 'launch' ? 'start' : 'go on'}. ${isPrivate ? reason : ''}`;
    const reply = isSilent(task)
      ? undefined
      : fitted(context.settings.words, what, `Details: longhaul router ${task.id}`);
    context.record({ type: 'task_dropped', task: task.id, reason, reply });
  } else return false;
  return true;
}
