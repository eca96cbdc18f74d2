import { USABLE_AT_LAST } from '../../agent/window';
import { compactionOutcome, compactionStart } from '../../domain/context/compaction';
import { compactionCause } from '../../domain/context/due';
import { sure } from '../../domain/mission';
import { outsideAgent } from '../../domain/outside/agents';
import { currentFeature } from '../../domain/queue';
import { CONSOLIDATE } from '../../roles/context-briefs';
import { talkToDevelopment } from '../development';
import type { Run } from '../run';

const INTERLUDE = {
  maxSteps: 40,
  usable: USABLE_AT_LAST,
  tools: ['note'],
  why: 'only note works now. When all is noted, reply in plain text.',
};

/** Development notes what it knows, if its context has room for that, and its conversation is then left behind. */
export async function compact(run: Run, signal: AbortSignal): Promise<void> {
  const { session } = run;
  const { mission } = session;
  const start = compactionStart(mission, compactionCause(mission, currentFeature(mission)));
  if (start) session.record(start);
  const { seq, conversation } = sure(mission.context.compaction, 'compaction');
  // An outside agent cannot take notes, so its session is only replaced.
  if (outsideAgent(mission)) return session.record({ type: 'context_compacted', conversation, summary: '' });
  const briefs = [{ key: `consolidate:${seq}`, text: () => CONSOLIDATE, isWhole: true }];
  const ending = await talkToDevelopment(run, { briefs, interlude: INTERLUDE }, signal);
  if (ending.kind === 'finished') return;
  session.record(compactionOutcome(mission, ending.kind === 'said' ? ending.text : '', ending.kind === 'full'));
}
