import type { Failure } from '../../../core/evidence';
import type { Slice } from '../../../core/mission';
import { nextEvent } from '../../../engine/next-event';
import type { StepContext } from '../../../engine/step-context';
import { failingHooks } from '../model/due';
import { guardsHandoff } from '../schema/hook';

/** Requests the hooks that guard a handoff, waits until they have run, and returns their failures. */
export async function hookFailures({ session }: StepContext, open: Slice, signal: AbortSignal): Promise<Failure[]> {
  const { hooks, options } = session.mission;
  if (!options.hooks.some(guardsHandoff)) return [];
  session.record({ type: 'hooks_requested', slice: open.id });
  const asked = hooks.pendingRuns.filter(({ hook }) => guardsHandoff(hook));
  while (asked.some((hookRun) => hooks.pendingRuns.includes(hookRun))) await nextEvent(session, signal);
  return failingHooks(session.mission);
}
