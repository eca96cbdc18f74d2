import { assertDefined } from '../../../core/mission';
import { currentFeature } from '../../../core/queue';
import type { ReplyWithCalls } from '../../../engine/agent/agent';
import { USABLE_AT_LAST } from '../../../engine/agent/window';
import type { TurnTaker } from '../../../engine/role-turn';
import type { StepContext } from '../../../engine/step-context';
import { compactionCause, compactionOutcome, compactionStart } from '../model/due';
import { isSummary } from '../model/reply';
import { CONSOLIDATE } from './context-briefs';

const INTERLUDE = {
  maxSteps: 40,
  usable: USABLE_AT_LAST,
  tools: ['note'],
  why: 'only note works now. When all is noted, reply in plain text.',
  answerIn: ({ text, hasSucceeded }: ReplyWithCalls) => (hasSucceeded && isSummary(text) ? text.trim() : undefined),
};

/** Asks Development to write notes and a summary, if its context has room, and then closes its conversation. */
export async function compact(context: StepContext, talkToDevelopment: TurnTaker, signal: AbortSignal): Promise<void> {
  const { session } = context;
  const { mission } = session;
  const start = compactionStart(mission, compactionCause(mission, currentFeature(mission)));
  if (start) session.record(start);
  const { seq } = assertDefined(mission.context.compaction, 'compaction');
  const briefs = [{ key: `consolidate:${seq}`, text: () => CONSOLIDATE, isWhole: true }];
  const ending = await talkToDevelopment(context, { briefs, interlude: INTERLUDE }, signal);
  if (ending.kind === 'finished') return;
  session.record(compactionOutcome(mission, ending.kind === 'said' ? ending.text : '', ending.kind === 'full'));
}
