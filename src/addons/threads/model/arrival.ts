import type { Mission } from '../../../core/mission';
import { excerpt, oneLine, plural } from '../../../lib/text';
import type { Arrival } from '../schema/events';
import type { DeliveredEvent } from '../schema/route';

/** Summary lengths in characters. An opening event describes most of the mission's task, so it gets more room. */
const SUMMARY = { opening: 6000, later: 1500 };
const MAX_NEIGHBOURS = 3;

/** Builds the mission's record of a delivered event. `pushed` is the newest commit that the mission has pushed. */
export function arrivalOf(
  { trigger, isAllowed, isRemark, neighbours = [] }: DeliveredEvent,
  { id, isOpening, pushed }: { id: string; isOpening: boolean; pushed?: string },
): Arrival {
  const { key, kind, thread, passed } = trigger;
  const text = trigger.text.trim();
  const summary = excerpt(text, SUMMARY[isOpening ? 'opening' : 'later'], (count) => `[${count} characters left out]`);
  // A CI result is never a request, whoever started the run: its log holds whatever the code under test printed.
  const isRequest = isAllowed && kind !== 'ci';
  const isStale = pushed !== undefined && trigger.commit !== undefined && trigger.commit !== pushed;
  const asksForWork = kind === 'ci' ? passed === false && !isStale : isRequest && text !== '';
  return {
    id,
    key,
    kind,
    thread,
    passed,
    sender: oneLine(trigger.sender, 100),
    title: trigger.title && oneLine(trigger.title, 200),
    url: trigger.url && oneLine(trigger.url, 500),
    isRequest,
    needsWork: asksForWork && !isOpening && !isRemark,
    summary,
    isCut: summary !== text,
    neighbours: neighbours
      .slice(-MAX_NEIGHBOURS)
      .map((each) => ({ id: each.id, sender: oneLine(each.sender, 100), summary: oneLine(each.text, 200) })),
  };
}

/** Returns why the mission can no longer act on this event, or undefined if it can. */
export function refusalOf(mission: Mission, { needsWork }: Arrival, hasWorktree: boolean): string | undefined {
  const {
    proof,
    threads: { reopenings, origin },
  } = mission;
  if (!hasWorktree) return "The mission's worktree is gone.";
  if (needsWork && proof && reopenings >= (origin?.maxReopenings ?? 0))
    return `The mission has been reopened ${plural(reopenings, 'time')}, which is its limit.`;
  return undefined;
}

/** Returns a phrase such as "a comment from ada in github:acme/shop#12", with none of the sender's text. */
export function nameOfArrival({ kind, sender, thread, passed }: Arrival): string {
  const where = `in ${oneLine(thread, 200)}`;
  if (kind === 'ci') return `a CI run that ${passed ? 'passed' : 'failed'} ${where}`;
  if (kind === 'schedule') return `a scheduled task ${where}`;
  return `${kind === 'issue' ? 'an' : 'a'} ${kind} from ${sender} ${where}`;
}

/** False for a CI result that needs no work, which no model is shown. */
export function isForModels({ kind, needsWork }: Arrival): boolean {
  return kind !== 'ci' || needsWork;
}
