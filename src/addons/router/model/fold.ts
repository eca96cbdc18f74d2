import type { RouterEvent, RouterEventOf, Steering } from '../schema/events';
import {
  type Delivery,
  nextTaskId,
  type OutgoingReply,
  type Router,
  sourceOfThread,
  type Spending,
  type StoredTrigger,
  type Task,
  type Thread,
} from '../schema/state';

const MAX_WARNINGS = 20;

export function applyToRouter(router: Router, event: RouterEvent): void {
  if ('task' in event) return applyToTask(router, lookUpOrThrow(router.tasks, event.task), event);
  switch (event.type) {
    case 'router_started':
      router.address = event.address;
      // The owner may have fixed the settings before the restart, so the previous backoff no longer applies.
      router.routing.backoff = undefined;
      return;
    case 'models_changed':
      router.modelsChangedAt = event.at;
      Object.assign(router.routing, { failures: 0, backoff: undefined });
      return;
    case 'warning_given':
      router.warnings = [...router.warnings, { at: event.at, text: event.text }].slice(-MAX_WARNINGS);
      return;
    case 'cursor_kept':
      return void router.cursors.set(event.name, event.value);
    case 'trigger_taken':
      return addTrigger(router, event);
    case 'model_asked': {
      const { inputTokens, outputTokens, cost = 0 } = event.usage;
      const { calls, tokens } = router.routing;
      router.routing = { calls: calls + 1, tokens: tokens + inputTokens + outputTokens, failures: 0 };
      return spend(router, event.at, { tokens: inputTokens + outputTokens, cost });
    }
    case 'routing_failed':
      router.routing.failures++;
      router.routing.backoff = { reason: event.reason, until: event.until };
      return;
    case 'trigger_decided':
      return decide(router, event);
    case 'delivery_made': {
      const delivery = lookUpOrThrow(router.deliveries, event.delivery);
      delivery.state = 'made';
      if (delivery.steering) steer(delivery.task, delivery.steering);
      clearBackoff(delivery.task);
      return queueReply(router, event, [delivery.trigger.thread], event.reply, delivery.task);
    }
    case 'delivery_returned':
      return returnDelivery(router, event);
    default:
      return applyToReply(router, lookUpOrThrow(router.replies, event.reply), event);
  }
}

function addTrigger(router: Router, { trigger, seq, at }: RouterEventOf<'trigger_taken'>): void {
  const taken: StoredTrigger = {
    ...trigger,
    id: `T${router.triggers.size + 1}`,
    seq,
    at,
    decisions: [],
    deliveries: [],
  };
  router.triggers.set(taken.id, taken);
  router.keys.set(taken.key, taken.id);
  router.open.add(taken);
  threadOf(router, taken.thread).triggers.push(taken);
}

function decide(router: Router, event: RouterEventOf<'trigger_decided'>): void {
  const trigger = lookUpOrThrow(router.triggers, event.trigger);
  const { action, isAllowed, reply } = event.decision;
  const tasks: Task[] = [];
  const send = (task: Task, how: Pick<Delivery, 'reopens' | 'steering'>): void => {
    const id = trigger.decisions.length === 0 ? trigger.id : `${trigger.id}.${trigger.decisions.length + 1}`;
    const key = trigger.deliveries.some((each) => each.task === task) ? `${trigger.key}#${id}` : trigger.key;
    const delivery: Delivery = { id: `${id}/${task.id}`, key, trigger, task, isAllowed, state: 'due', ...how };
    router.deliveries.set(delivery.id, delivery);
    for (const holder of [trigger, task]) holder.deliveries.push(delivery);
  };
  if (action.type === 'start') {
    const task: Task = {
      ...action.order,
      id: nextTaskId(router),
      at: event.at,
      origin: trigger,
      threads: [],
      deliveries: [],
      isHeld: false,
      revivals: 0,
      failures: 0,
      spent: { tokens: 0, cost: 0, at: event.at },
    };
    router.tasks.set(task.id, task);
    tasks.push(task);
    if (task.quotes) send(task, { reopens: false });
  } else if (action.type === 'deliver') {
    tasks.push(...action.tasks.map((id) => lookUpOrThrow(router.tasks, id)));
    for (const task of tasks) send(task, { reopens: action.reopens.includes(task.id) });
  } else if (action.type === 'steer') {
    const task = lookUpOrThrow(router.tasks, action.task);
    tasks.push(task);
    send(task, { reopens: false, steering: action.steering });
  }
  // Only an allowed sender's thread is subscribed, or a stranger could have a task's results posted anywhere.
  if (isAllowed || action.type === 'start') for (const task of tasks) subscribe(router, task, trigger.thread);
  trigger.decisions.push({ ...event.decision, at: event.at, tasks: tasks.map(({ id }) => id) });
  router.open.delete(trigger);
  queueReply(router, event, [trigger.thread], reply, tasks[0]);
}

function steer(task: Task, { type }: Steering): void {
  task.revivals = 0;
  // A task that a person has paused must not resume when the budget resets. After a person resumes it, its next halt is
  // reported even if the mark is the same as the last.
  if (type === 'pause' || type === 'stop') task.isHeld = false;
  if (type === 'resume' && task.report) task.report.mark = '';
}

/** Records a returned delivery. The trigger is routed again if it was never read, or if no other task has kept it. */
function returnDelivery(router: Router, { delivery: id, how, reason }: RouterEventOf<'delivery_returned'>): void {
  const delivery = Object.assign(lookUpOrThrow(router.deliveries, id), { state: how, reason });
  const { trigger, task } = delivery;
  if (task.origin === trigger || delivery.steering) return;
  const isKept = trigger.deliveries.some(({ state }) => state === 'due' || state === 'made');
  if (how === 'unread' || !isKept) router.open.add(trigger);
}

function applyToTask(router: Router, task: Task, event: Extract<RouterEvent, { task: string }>): void {
  switch (event.type) {
    case 'task_launched':
      Object.assign(task, { mission: event.mission, worktree: event.worktree });
      return clearBackoff(task);
    case 'task_revived':
      task.revivals++;
      return clearBackoff(task);
    case 'task_held':
    case 'task_released':
      task.isHeld = event.type === 'task_held';
      return clearBackoff(task);
    case 'spending_seen': {
      const { tokens, cost, at } = event;
      spend(router, at, { tokens: tokens - task.spent.tokens, cost: cost - task.spent.cost });
      return void Object.assign(task, { spent: { tokens, cost, at }, revivals: 0 });
    }
    case 'task_postponed':
      task.failures++;
      task.backoff = { reason: event.reason, until: event.until };
      return;
    case 'task_dropped':
      task.dropped = event.reason;
      clearBackoff(task);
      return queueReply(router, event, task.threads, event.reply, task);
    case 'task_reported':
      task.report = { mark: event.mark, seq: event.seq, text: event.text, question: event.question };
      return queueReply(router, event, audienceOf(task, event.mark), event.text, task);
    case 'branch_committed':
      task.committed = { mark: event.mark, branch: event.branch, commit: event.commit, isPushed: event.isPushed };
      return clearBackoff(task);
    case 'pull_opened':
      task.pull = { mark: event.mark, thread: event.thread, url: event.url, isNew: task.pull?.thread !== event.thread };
      subscribe(router, task, event.thread);
      return clearBackoff(task);
    case 'publishing_failed':
      task.unpublished = { mark: event.mark, reason: event.reason };
      return clearBackoff(task);
  }
}

function applyToReply(
  router: Router,
  reply: OutgoingReply,
  event: Extract<RouterEvent, { type: `reply_${string}` }>,
): void {
  if (event.type === 'reply_tried') reply.tries++;
  else if (event.type === 'reply_postponed') reply.setback = { reason: event.reason, until: event.until };
  else {
    reply.state = event.type === 'reply_sent' ? 'sent' : 'dropped';
    reply.setback = event.type === 'reply_dropped' ? { reason: event.reason, until: 0 } : undefined;
    router.outbox.delete(reply);
  }
}

/** Queues a reply as part of applying the event that causes it, so that a crash cannot lose the reply. */
function queueReply(router: Router, { seq, at }: RouterEvent, threads: string[], text?: string, task?: Task): void {
  if (!text) return;
  for (const [index, thread] of threads.entries()) {
    // The Inbox is read from this journal, so a reply there counts as sent at once.
    const state = sourceOfThread(thread) === 'inbox' ? 'sent' : 'due';
    const id = `${Date.parse(at).toString(36)}-${seq}-${index}`;
    const reply: OutgoingReply = { id, at, thread, text, task: task?.id, state, tries: 0 };
    router.replies.set(id, reply);
    threadOf(router, thread).replies.push(reply);
    if (state === 'due') router.outbox.add(reply);
  }
}

/** Returns the threads to report in. A pull request that was just opened is skipped: its body is the report. */
function audienceOf({ threads, pull }: Task, mark: string): string[] {
  return threads.filter((thread) => !(pull?.isNew && pull.mark === mark && pull.thread === thread));
}

function subscribe(router: Router, task: Task, thread: string): void {
  if (task.threads.includes(thread)) return;
  task.threads.push(thread);
  threadOf(router, thread).tasks.push(task);
}

function spend({ spent }: Router, at: string, more: Spending): void {
  const day = at.slice(0, 10);
  const { tokens = 0, cost = 0 } = spent.get(day) ?? {};
  spent.set(day, { tokens: tokens + more.tokens, cost: cost + more.cost });
}

function clearBackoff(task: Task): void {
  task.failures = 0;
  task.backoff = undefined;
}

function threadOf({ threads }: Router, id: string): Thread {
  const thread = threads.get(id) ?? { id, triggers: [], tasks: [], replies: [] };
  threads.set(id, thread);
  return thread;
}

function lookUpOrThrow<Value>(all: Map<string, Value>, id: string): Value {
  const value = all.get(id);
  if (!value) throw new Error(`The router has no ${id}.`);
  return value;
}
