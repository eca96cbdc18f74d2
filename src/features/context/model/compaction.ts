import type { NewEvent } from '../../../core/events';
import { assertDefined, type Mission, openConversation } from '../../../core/mission';
import type { CompactionCause } from '../schema/events';
import { DEVELOPMENT_TOPIC } from '../schema/state';

const MAX_SUMMARY = 8000;

/** Undefined with no cause, with no conversation to compact, or while a compaction is under way. */
export function compactionStart(mission: Mission, cause: CompactionCause | undefined): NewEvent | undefined {
  const open = openConversation(mission, DEVELOPMENT_TOPIC);
  if (!open || !cause || mission.context.compaction) return undefined;
  return { type: 'compaction_started', conversation: open.id, cause, tokens: open.tokens };
}

/** With no summary, history is kept while there is room for it, but only once, or it would climb to the ceiling. */
export function compactionOutcome({ context }: Mission, summary: string, isFull: boolean): NewEvent {
  const { conversation, cause } = assertDefined(context.compaction, 'compaction');
  const canWait = cause !== 'full' && !isFull && !context.wasRejected;
  if (!summary && canWait) return { type: 'compaction_rejected' };
  return { type: 'context_compacted', conversation, summary: summary.slice(0, MAX_SUMMARY) };
}
