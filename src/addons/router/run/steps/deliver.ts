import { hasEnded } from '../../../../core/status';
import { UserError } from '../../../../lib/user-error';
import { fitted } from '../../../../lib/word-limits';
import { isOfflineText } from '../../../remote/schema/machine';
import type { DeliveredEvent } from '../../../threads/schema/route';
import type { RoutedMission } from '../../client/routed-mission';
import { neighboursOf } from '../../model/neighbours';
import { type RouterInput, taskStatusOf } from '../../model/router-input';
import type { Steering } from '../../schema/events';
import { type Delivery, isSilent, type Task } from '../../schema/state';
import { Trigger } from '../../schema/trigger';
import type { RouterContext } from '../router-context';

export async function deliver(context: RouterContext, delivery: Delivery): Promise<void> {
  const { id, task, steering, reopens } = delivery;
  const made = (reply?: string): void =>
    context.record({ type: 'delivery_made', delivery: id, reply: reply && fitted(context.settings.words, reply) });
  if (task.mission === undefined) {
    const reason = 'It was stopped before it began.';
    return context.record({
      type: 'task_dropped',
      task: task.id,
      reason,
      reply: isSilent(task) ? undefined : `${task.id} is stopped before it began.`,
    });
  }
  // Read before any await: a stop that arrives after this point is newer than the trigger, and must not be undone.
  const wasStopped = taskStatusOf(context.input(), task) === 'stopped';
  const routed = await context.watcher.missionOf(task);
  if (steering) return made(await steer(context, routed, steering, delivery));
  await routed.deliver(deliveredEventOf(context.input(), delivery));
  const isAsked = reopens && task.isAhead && delivery.isAllowed;
  if (isAsked) {
    // An allowed person has now asked for this work, so the normal budget replaces the small one for acting ahead.
    const { maxTokens, maxSteps, maxMinutes } = { ...context.configured, ...context.options };
    await routed.command({ type: 'budget', budget: { maxTokens, maxSteps, maxMinutes } });
  }
  const { halt } = routed.mission;
  const isFreed = isAsked && halt?.status === 'paused' && halt.cause === 'budget';
  if (reopens) await (wasStopped || isFreed ? routed.resume() : routed.revive());
  made();
  await deliverBacklog(context, task, routed);
}

/** Delivers all waiting triggers at once, so that the mission plans with everything said while its task was queued. */
export async function deliverBacklog(context: RouterContext, task: Task, routed: RoutedMission): Promise<void> {
  for (const delivery of task.deliveries.filter(({ state }) => state === 'due')) {
    if (delivery.steering || delivery.reopens || context.signal.aborted) return;
    await routed.view.refresh();
    if (hasEnded(routed.mission)) return;
    await routed.deliver(deliveredEventOf(context.input(), delivery));
    context.record({ type: 'delivery_made', delivery: delivery.id });
  }
}

/** Builds what the mission receives for a delivery: the trigger, and the messages just before it. */
export function deliveredEventOf(
  { router }: RouterInput,
  { key, trigger, isAllowed, reopens }: Delivery,
): DeliveredEvent {
  // These triggers are only to be read: CI results, chat between people, and an issue that is resent with a label.
  const isTalk = trigger.kind === 'message' && !trigger.addressed;
  const isRemark = !reopens && (trigger.kind === 'ci' || isTalk || trigger.author !== undefined);
  const neighbours = neighboursOf(router, trigger).map(({ id, sender, text }) => ({ id, sender, text }));
  return { id: trigger.id, trigger: Trigger.parse({ ...trigger, key }), isAllowed, isRemark, neighbours };
}

/** Sends a steering command and returns the reply. A pause or stop has none, because the task reports its own halt. */
async function steer(
  context: RouterContext,
  routed: RoutedMission,
  { type, question, text = '' }: Steering,
  delivery: Delivery,
): Promise<string | undefined> {
  // The id stays the same if the router restarts during an attempt, and changes once a failure has been recorded.
  const commandId = `${delivery.key} ${delivery.task.failures}`;
  try {
    if (type === 'pause' || type === 'stop') return void (await routed.command({ type }, commandId));
    if (type === 'resume') await routed.resume();
    else await routed.command(type === 'approve' ? { type, question } : { type, question, text }, commandId);
    await routed.revive();
    return `${delivery.task.id} goes on.`;
  } catch (error) {
    if (!(error instanceof UserError) || isOfflineText(error.message)) throw error;
    return commandFailedReply(context, delivery, error.message);
  }
}

/**
 * Returns the reply to a failed command. Only the Inbox gets the reason: it can hold a path, and other threads may be
 * public.
 */
export function commandFailedReply(context: RouterContext, { task, trigger }: Delivery, reason: string): string {
  if (trigger.source === 'inbox') return `${task.id} did not take that. ${reason}`;
  context.warn(`${task.id} did not take ${trigger.id}. ${reason}`);
  return `${task.id} did not take that. See why: longhaul router`;
}
