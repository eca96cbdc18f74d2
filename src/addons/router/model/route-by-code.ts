import { fitted } from '../../../lib/word-limits';
import type { Decision } from '../schema/events';
import { fits, isOwnWords, type Match } from '../schema/settings';
import type { StoredTrigger, Task } from '../schema/state';
import { canTake, decision, delivery, ignored, permissionsFor, rulesFor, started } from './authority';
import { isDroppedOrLost, isLive, isStoppedSince, type RouterInput } from './router-input';
import { steeringIn } from './steering';

/** Without this limit, a trigger that is left unread every time would be routed for ever. */
const MAX_DECISIONS = 3;

/** The first stage of routing, which costs no tokens. Returns undefined if the light model must decide. */
export function routeByCode(input: RouterInput, trigger: StoredTrigger): Decision | undefined {
  if (trigger.decisions.length >= MAX_DECISIONS) {
    return ignored(input, trigger, `It was routed ${MAX_DECISIONS} times, and no task kept it.`);
  }
  if (input.settings.ignore.some((match) => fits(trigger, match))) {
    return withoutReply(ignored(input, trigger, 'It fits the "ignore" list.'));
  }
  return (
    steeringIn(input, trigger) ??
    ofOwnBranch(input, trigger) ??
    passThrough(input, trigger) ??
    scheduled(input, trigger) ??
    byRules(input, trigger)
  );
}

/**
 * Routes a CI result or review to the task whose branch it is about. A failed run may reopen that task without a
 * person's request: by turning on pushing, the team has authorised that.
 */
function ofOwnBranch(input: RouterInput, trigger: StoredTrigger): Decision | undefined {
  const { kind, passed, commit, thread, branch } = trigger;
  if (kind !== 'ci' && kind !== 'review') return undefined;
  if (passed) return withoutReply(ignored(input, trigger, kind === 'ci' ? 'CI passed.' : 'The review approves.'));
  const task = [...input.router.tasks.values()].find(
    ({ pull, committed }) =>
      pull?.thread === thread || (kind === 'ci' && committed?.isPushed && committed.branch === branch),
  );
  if (!task || isDroppedOrLost(input, task)) return undefined;
  if (isStoppedSince(input, task, trigger)) return withoutReply(ignored(input, trigger, `${task.id} was stopped.`));
  const isReturned = trigger.deliveries.some(({ state }) => state === 'handed_back');
  const back = (reason: string): Decision => decision(input, trigger, 'thread', delivery([task], [task]), reason);
  if (kind === 'review') {
    return isOwnWords(input.settings, trigger) && !isReturned
      ? back('An allowed person reviewed its pull request.')
      : undefined;
  }
  if (commit !== undefined && commit !== task.committed?.commit) {
    return ignored(input, trigger, `The run is not of the commit that ${task.id} pushed last.`);
  }
  if (input.summaries.get(task.id)?.status === 'stopped') return ignored(input, trigger, `${task.id} was stopped.`);
  if (!isReturned && failedPushes(task, trigger) < input.settings.ciRounds) return back('CI failed on its branch.');
  const reason = `CI still fails for ${task.id}, and its fix rounds are used up.`;
  return { ...ignored(input, trigger, reason), reply: fitted(input.settings.words, reason, 'Say here how to go on.') };
}

/** Counts the earlier pushes that failed CI since an allowed person last wrote to the task. */
function failedPushes({ deliveries }: Task, latest: StoredTrigger): number {
  const since = deliveries.slice(deliveries.findLastIndex(({ isAllowed }) => isAllowed) + 1);
  const pushes = since
    .filter(({ trigger }) => trigger.kind === 'ci')
    .map(({ trigger }) => trigger.commit ?? trigger.id);
  return new Set(pushes.filter((push) => push !== (latest.commit ?? latest.id))).size;
}

function passThrough(input: RouterInput, trigger: StoredTrigger): Decision | undefined {
  if (!input.settings.passThrough || trigger.decisions.length > 0) return undefined;
  const subscribers = input.router.threads.get(trigger.thread)?.tasks ?? [];
  const tasks = subscribers.filter((task) => isLive(input, task) && canTake(input, task, trigger));
  if (tasks.length === 0) return undefined;
  // Only the Inbox gets a receipt. In a shared thread, one for each message would be noise.
  const receipt = trigger.source === 'inbox' ? `Passed to ${tasks.map(({ id }) => id).join(' and ')}.` : undefined;
  return decision(input, trigger, 'thread', delivery(tasks), 'It came in a subscribed thread.', receipt);
}

function scheduled(input: RouterInput, trigger: StoredTrigger): Decision | undefined {
  if (trigger.source !== 'schedule') return undefined;
  const earlier = [...input.router.tasks.values()].find(
    (task) => task.origin.source === 'schedule' && task.origin.place === trigger.place && isLive(input, task),
  );
  if (earlier) return ignored(input, trigger, `The last run of this schedule, ${earlier.id}, has not ended.`);
  const rule = rulesFor(input, trigger).find(({ when, match }) => !when && isForSchedules(match));
  return started(input, trigger, 'rules', rule, `The schedule "${trigger.place}" is due.`);
}

function isForSchedules({ source = [], kind = [] }: Match): boolean {
  return [...source, ...kind].includes('schedule');
}

function byRules(input: RouterInput, trigger: StoredTrigger): Decision | undefined {
  const { only } = input.settings;
  const { triggers = [], tasks = [] } = input.router.threads.get(trigger.thread) ?? {};
  // Wait for earlier triggers in this thread, because deciding them may give it a subscriber.
  if (triggers.some((each) => each.seq < trigger.seq && input.router.open.has(each))) return undefined;
  const isWatched = only.length === 0 || trigger.source === 'inbox' || only.some((match) => fits(trigger, match));
  if (!isWatched && tasks.length === 0)
    return withoutReply(ignored(input, trigger, 'It fits nothing in the "only" list.'));
  const permissions = permissionsFor(input, trigger);
  const rule = permissions.rules.find(({ when }) => !when);
  if (rule) return started(input, trigger, 'rules', rule, `It fits the rule "${rule.name}".`);
  if (permissions.isAllowed || permissions.rules.length + permissions.tasks.length > 0) return undefined;
  return ignored(input, trigger, 'The sender is not allowed, no rule applies, and no task could take it.');
}

function withoutReply(decided: Decision): Decision {
  return { ...decided, reply: undefined };
}
