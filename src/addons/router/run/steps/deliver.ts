import { hasEnded } from '../../../../core/status';
import { UserError } from '../../../../lib/user-error';
import { fitted } from '../../../../lib/word-limits';
import { isOfflineText } from '../../../remote/schema/machine';
import type { Parcel } from '../../../threads/schema/route';
import type { RoutedMission } from '../../client/routed-mission';
import { neighboursOf } from '../../model/neighbours';
import { type RouterInput, taskStatusOf } from '../../model/router-input';
import type { Steering } from '../../schema/events';
import { type Delivery, isSilent, type Task } from '../../schema/state';
import { Trigger } from '../../schema/trigger';
import type { Post } from '../post';

export async function deliver(post: Post, delivery: Delivery): Promise<void> {
  const { id, task, steering, reopens } = delivery;
  const made = (reply?: string): void =>
    post.record({ type: 'delivery_made', delivery: id, reply: reply && fitted(post.settings.words, reply) });
  if (task.mission === undefined) {
    const reason = 'It was stopped before it began.';
    return post.record({
      type: 'task_dropped',
      task: task.id,
      reason,
      reply: isSilent(task) ? undefined : `${task.id} is stopped before it began.`,
    });
  }
  // A stop that comes from here on is later than the trigger, and stands.
  const wasStopped = taskStatusOf(post.input(), task) === 'stopped';
  const routed = await post.watcher.missionOf(task);
  if (steering) return made(await steer(post, routed, steering, delivery));
  await routed.deliver(parcelOf(post.input(), delivery));
  const isAsked = reopens && task.isAhead && delivery.isAllowed;
  if (isAsked) {
    // Somebody has asked now, so the small budget for acting ahead no longer holds.
    const { maxTokens, maxSteps, maxMinutes } = { ...post.configured, ...post.options };
    await routed.command({ type: 'budget', budget: { maxTokens, maxSteps, maxMinutes } });
  }
  const { halt } = routed.mission;
  const isFreed = isAsked && halt?.status === 'paused' && halt.cause === 'budget';
  if (reopens) await (wasStopped || isFreed ? routed.resume() : routed.carryOn());
  made();
  await deliverBacklog(post, task, routed);
}

/** In one go, so that a mission does not plan without what was said while its task waited. */
export async function deliverBacklog(post: Post, task: Task, routed: RoutedMission): Promise<void> {
  for (const delivery of task.deliveries.filter(({ state }) => state === 'due')) {
    if (delivery.steering || delivery.reopens || post.signal.aborted) return;
    await routed.view.refresh();
    if (hasEnded(routed.mission)) return;
    await routed.deliver(parcelOf(post.input(), delivery));
    post.record({ type: 'delivery_made', delivery: delivery.id });
  }
}

/** The mission shows a summary and the neighbours inline, and spills the rest. */
export function parcelOf({ router }: RouterInput, { key, trigger, isAllowed, reopens }: Delivery): Parcel {
  // Talk among people is to be read, and so is an issue that comes again with a label.
  const isTalk = trigger.kind === 'message' && !trigger.addressed;
  const isRemark = !reopens && (trigger.kind === 'ci' || isTalk || trigger.author !== undefined);
  const neighbours = neighboursOf(router, trigger).map(({ id, sender, text }) => ({ id, sender, text }));
  return { id: trigger.id, trigger: Trigger.parse({ ...trigger, key }), isAllowed, isRemark, neighbours };
}

/** Gives what to say. A halt needs nothing, since the task itself reports it. */
async function steer(
  post: Post,
  routed: RoutedMission,
  { type, question, text = '' }: Steering,
  delivery: Delivery,
): Promise<string | undefined> {
  // A router that restarts in the middle of an attempt sends the same id, and one that recorded a failure sends a new one.
  const commandId = `${delivery.key} ${delivery.task.failures}`;
  try {
    if (type === 'pause' || type === 'stop') return void (await routed.command({ type }, commandId));
    if (type === 'resume') await routed.resume();
    else await routed.command(type === 'approve' ? { type, question } : { type, question, text }, commandId);
    await routed.carryOn();
    return `${delivery.task.id} goes on.`;
  } catch (error) {
    if (!(error instanceof UserError) || isOfflineText(error.message)) throw error;
    return notTaken(post, delivery, error.message);
  }
}

/** The reason can hold a path, and any thread but the Inbox's may be public. */
export function notTaken(post: Post, { task, trigger }: Delivery, reason: string): string {
  if (trigger.source === 'inbox') return `${task.id} did not take that. ${reason}`;
  post.warn(`${task.id} did not take ${trigger.id}. ${reason}`);
  return `${task.id} did not take that. See why: longhaul router`;
}
