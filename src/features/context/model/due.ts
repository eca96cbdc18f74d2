import type { NewEvent } from '../../../core/events';
import { assertDefined, type Mission, openConversation, openSlice, windowOf } from '../../../core/mission';
import { outsideAgent } from '../../../core/models/role-models';
import type { Feature } from '../../../core/plan';
import { wholeSentences } from '../../../lib/text';
import type { CompactionCause } from '../schema/events';
import { type ContextCheck, DEVELOPMENT_TOPIC, wrongIn } from '../schema/state';
import { isExhausted } from './fold';

/**
 * Returns the step or event that Development's context needs before work goes on, if any. `next` is the feature that
 * Development would work on now.
 */
export function dueInContext(
  mission: Mission,
  next: Feature | undefined,
): 'compact' | 'check_context' | NewEvent | undefined {
  const { compaction, check, hasWorked } = mission.context;
  if (compaction) return 'compact';
  // When Development has no work, a check only informs the owner, so the retry of a failed check can wait.
  const isForOwner = check?.misses.length === 0 && (check.cause === 'owner' || check.cause === 'compaction');
  // An outside agent's tools cannot be switched off, so its answers would show nothing about its context.
  if (check && (next || isForOwner) && !outsideAgent(mission)) return dueInCheck(mission, check);
  if (compactionCause(mission, next)) return 'compact';
  const conversation = openConversation(mission, DEVELOPMENT_TOPIC);
  const isFix = next && mission.fixes.has(next.id) && !mission.review.fixups.has(next.id);
  if (!conversation || !hasWorked || !isFix || openSlice(mission)) return undefined;
  const { id, role } = conversation;
  return { type: 'conversation_closed', id, role, cause: 'boundary', reason: 'a fix starts fresh' };
}

/** Why Development's context should be compacted now, if it should. */
export function compactionCause(mission: Mission, next: Feature | undefined): CompactionCause | undefined {
  const { request, hasWorked } = mission.context;
  const tokens = openConversation(mission, DEVELOPMENT_TOPIC)?.tokens ?? 0;
  if (tokens === 0) return undefined;
  if (request === 'now') return 'owner';
  // Do not compact in mid-slice, or before another slice of the same feature, which is still being debugged.
  if (openSlice(mission) || (next && next.id === mission.slices.at(-1)?.feature)) return undefined;
  if (request) return 'owner';
  return hasWorked && next && !mission.fixes.has(next.id) && tokens > compactionLimit(mission) ? 'boundary' : undefined;
}

/** The size, in tokens, over which a context is compacted between slices. */
export function compactionLimit(mission: Mission): number {
  const { compactShare, compactTokens } = mission.options;
  return Math.min(Math.floor(windowOf(mission) * compactShare), compactTokens);
}

function dueInCheck({ patrol: { recoveries } }: Mission, check: ContextCheck): 'check_context' | NewEvent {
  const last = check.misses.at(-1);
  if (last && isExhausted(check)) {
    const faults = wrongIn(last)
      .map((name) => `${name.toUpperCase()}: ${last[name].why}`)
      .join(' ');
    const tried = 'It missed the three questions, then with the notes in view, and then in a new conversation.';
    const stall = recoveries.findLast(({ seq }) => seq === check.seq)?.stall;
    const origin = stall ? ` It had been restarted because ${stall.reason.replace(/\.$/, '')}.` : '';
    const reason = `Development's model cannot say where the mission stands. ${tried} ${faults}${origin} A stronger model is needed.`;
    return { type: 'mission_blocked', reason };
  }
  return check.misses.length === 2 && !check.isRepaired ? { type: 'notes_repaired' } : 'check_context';
}

/** The size of Development's context as of its last reply, and its limits, in tokens. */
export function contextReport(mission: Mission): { tokens: number; window: number; compactsOver: number } {
  const tokens = openConversation(mission, DEVELOPMENT_TOPIC)?.tokens ?? 0;
  return { tokens, window: windowOf(mission), compactsOver: compactionLimit(mission) };
}

const MAX_SUMMARY = 4000;

/** Returns the event that starts a compaction, unless there is no cause or open conversation, or one is under way. */
export function compactionStart(mission: Mission, cause: CompactionCause | undefined): NewEvent | undefined {
  const open = openConversation(mission, DEVELOPMENT_TOPIC);
  if (!open || !cause || mission.context.compaction) return undefined;
  return { type: 'compaction_started', conversation: open.id, cause, tokens: open.tokens };
}

/**
 * Returns the event that ends a compaction. If the model gave no summary and the context has room, the history is kept,
 * but only once: otherwise it would grow until it filled the window.
 */
export function compactionOutcome({ context }: Mission, summary: string, isFull: boolean): NewEvent {
  const { conversation, cause } = assertDefined(context.compaction, 'compaction');
  const canWait = cause !== 'full' && !isFull && !context.wasRejected;
  if (!summary && canWait) return { type: 'compaction_rejected' };
  return { type: 'context_compacted', conversation, summary: wholeSentences(summary, MAX_SUMMARY) };
}
