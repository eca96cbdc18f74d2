import * as z from 'zod';
import type { Role } from '../../../core/conversation';
import { openSlice } from '../../../core/mission';
import { type Tool, toolFor } from '../../../engine/agent/tool';
import type { StepContext } from '../../../engine/step-context';
import type { ToolContext } from '../../../engine/tools/tool-context';
import { oneLine, someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';

/** Only a mission that the router started has events to hand back, so no other spends tokens on the tool. */
export function threadTools({ session }: StepContext, role: Role): Tool<ToolContext>[] {
  return session.mission.threads.origin && role !== 'acceptance' ? [handBack] : [];
}

const handBack = toolFor<ToolContext>()({
  name: 'hand_back',
  description: 'Return an outside event (T12) that is not about this mission to the router.',
  input: z.object({ id: z.string().trim(), reason: z.string().trim().min(1).max(2000) }),
  subject: ({ id }) => id,
  run({ id: written, reason }, context) {
    const { mission, role } = context;
    const arrival = mission.threads.arrivals.find(({ id }) => id === written.toUpperCase());
    if (!arrival) {
      const ids = mission.threads.arrivals.map(({ id }) => id).reverse();
      throw new UserError(`This mission has no event "${oneLine(written, 40)}". It has: ${someOf(ids, 10) || 'none'}.`);
    }
    const { id, isOpening, kind, state, feature } = arrival;
    if (isOpening) throw new UserError(`This mission was started for ${id}, so it stays.`);
    if (kind === 'ci') throw new UserError(`${id} is a CI run of this mission's own branch, so it stays.`);
    if (state === 'handed_back' || state === 'refused') return `${id} is with the router already.`;
    if (feature && mission.handedOver.has(feature)) throw new UserError(`${feature} has dealt with ${id} already.`);
    context.record({ type: 'event_handed_back', id, role, reason: oneLine(reason, 500) });
    const isAssigned = feature !== undefined && feature === openSlice(mission)?.feature;
    return `${id} goes back to the router.${isAssigned ? ' If your assignment holds nothing else, call handoff.' : ''}`;
  },
});
