import { oneLine } from '../../../lib/text';
import { wordsOf } from '../../../lib/words';
import type { OutgoingReply, Router, StoredTrigger, Task, Thread } from '../schema/state';

export type Found =
  { kind: 'trigger'; trigger: StoredTrigger } | { kind: 'thread'; thread: Thread } | { kind: 'task'; task: Task };

const DECIDERS = { rules: 'the rules', thread: 'its thread', model: 'the model' };
const MAX_THREAD_LINES = 50;

/** Finds a trigger by its id or key, a thread, or a task by its own id or its mission's. */
export function lookUp(router: Router, written: string): Found | undefined {
  const id = written.trim();
  // Threads are tried first, because a chat thread's id can equal the key of its first message.
  const thread = router.threads.get(id);
  if (thread) return { kind: 'thread', thread };
  const trigger = router.triggers.get(router.keys.get(id) ?? id.toUpperCase());
  if (trigger) return { kind: 'trigger', trigger };
  const task = router.tasks.get(id.toLowerCase()) ?? [...router.tasks.values()].find(({ mission }) => mission === id);
  return task && { kind: 'task', task };
}

/** Returns the tasks that share words with `text`, best match first. */
export function tasksLike(tasks: Task[], text: string): Task[] {
  const words = wordsOf(text.slice(0, 4000));
  const score = ({ title, origin }: Task): number =>
    [...wordsOf(`${title} ${origin.text.slice(0, 1000)}`)].filter((word) => words.has(word)).length;
  return tasks
    .map((task) => ({ task, score: score(task) }))
    .filter((each) => each.score > 0)
    .reverse()
    .sort((a, b) => b.score - a.score)
    .map(({ task }) => task);
}

/** Describes a record, with the ids of related records. Text that someone wrote is quoted as JSON. */
export function describeFound(found: Found, maxText = Infinity): string {
  switch (found.kind) {
    case 'trigger':
      return describeTrigger(found.trigger, maxText);
    case 'thread':
      return describeThread(found.thread);
    case 'task':
      return describeTask(found.task);
  }
}

export function triggerLine(trigger: StoredTrigger, max = 200): string {
  return `${trigger.id} ${trigger.kind} from ${senderOf(trigger)}: ${JSON.stringify(summaryOf(trigger, max))}`;
}

export function senderOf({ source, sender }: StoredTrigger): string {
  return `${source}:${oneLine(sender, 100)}`;
}

export function summaryOf({ title, text }: StoredTrigger, max: number): string {
  return oneLine([title, text.slice(0, max * 4)].filter(Boolean).join(': '), max);
}

export function describeDecision({ action, by, reason, tasks }: StoredTrigger['decisions'][number]): string {
  const names = tasks.join(', ');
  const what = {
    ignore: 'Ignored',
    answer: 'Answered',
    start: `Started as ${names}`,
    deliver: `Passed to ${names}`,
    steer: `Taken as a command for ${names}`,
  }[action.type];
  return `${what}, by ${DECIDERS[by]}: ${reason}`;
}

function describeTrigger(trigger: StoredTrigger, maxText: number): string {
  const { id, kind, thread, at, title, url, labels, text, decisions, deliveries } = trigger;
  const returned = deliveries.filter(({ reason }) => reason !== undefined);
  return [
    `${id}: ${kind} from ${senderOf(trigger)} in ${thread}, ${at}`,
    ...(url ? [url] : []),
    ...(labels.length > 0 ? [`Labels: ${JSON.stringify(labels)}`] : []),
    ...(title ? [`Title: ${JSON.stringify(title)}`] : []),
    `Text: ${JSON.stringify(text.length > maxText ? `${text.slice(0, maxText)}…` : text)}`,
    ...(decisions.length > 0 ? decisions.map(describeDecision) : ['It waits for a decision.']),
    ...returned.map(
      ({ task, state, reason }) => `${task.id} ${state === 'unread' ? 'left it unread' : 'handed it back'}: ${reason}`,
    ),
  ].join('\n');
}

function describeThread({ id, triggers, tasks, replies }: Thread): string {
  const said = [
    ...triggers.map((trigger) => ({ at: trigger.at, line: triggerLine(trigger) })),
    ...replies.map((reply) => ({ at: reply.at, line: replyLine(reply) })),
  ].sort((a, b) => a.at.localeCompare(b.at));
  return [
    `Thread ${id}`,
    ...tasks.map((task) => `Subscribed: ${taskLine(task)}`),
    ...(said.length > MAX_THREAD_LINES ? [`${said.length - MAX_THREAD_LINES} earlier ones are left out.`] : []),
    ...said.slice(-MAX_THREAD_LINES).map(({ line }) => line),
  ].join('\n');
}

function replyLine({ text, state, setback }: OutgoingReply): string {
  const outcome = { sent: '', due: ' (not sent yet', dropped: ' (could not be sent' }[state];
  return `Longhaul${outcome && `${outcome}${setback ? `: ${setback.reason}` : ''})`}: ${JSON.stringify(text)}`;
}

function describeTask(task: Task): string {
  const { origin, rule, isAhead, threads, deliveries, pull, report, dropped, backoff } = task;
  const passed = deliveries.filter(({ trigger }) => trigger !== origin).map(({ trigger }) => trigger.id);
  return [
    taskLine(task),
    `Started by ${triggerLine(origin)}`,
    ...(rule ? [`Rule: ${rule}${isAhead ? ', acting ahead' : ''}`] : []),
    `Threads: ${threads.join(', ')}`,
    ...(passed.length > 0 ? [`Passed to it: ${passed.slice(-MAX_THREAD_LINES).join(', ')}`] : []),
    ...(pull ? [`Pull request: ${pull.url}`] : []),
    ...(report ? [`Last said: ${JSON.stringify(report.text)}`] : []),
    ...(backoff ? [`Held up: ${backoff.reason}`] : []),
    ...(dropped ? [`Dropped: ${dropped}`] : []),
  ].join('\n');
}

export function taskLine({ id, title, mission }: Task): string {
  return `${id} ${JSON.stringify(title)}${mission ? `, mission ${mission}` : ''}`;
}
