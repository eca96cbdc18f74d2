import type { Event } from '../../../core/events';
import { addRuling, type Mission } from '../../../core/mission';
import { isWaiting } from '../../../core/queue';

/** Folds the owner's decisions about the proof: waivers and excluded tests. */
export function applyRulings(mission: Mission, event: Event): void {
  const rule = (text: string): void => addRuling(mission, event, text);
  switch (event.type) {
    case 'assertion_waived':
      mission.validation.waivers.set(event.id, event.reason);
      rule(`${event.id} is waived: ${event.reason}`);
      return revalidate(mission);
    case 'tests_excluded':
      mission.validation.excluded.push(...event.names);
      rule(`These tests failed before the mission, and may go on failing: ${event.names.join('; ')}`);
      return revalidate(mission);
    case 'plan_amended':
      return revalidate(mission);
    default:
  }
}

/** Drops the pending failures and fixes, which may no longer apply, so that the work is validated again first. */
function revalidate(mission: Mission): void {
  mission.validation.fixAttempts.unfixed = undefined;
  if (mission.question?.kind === 'objections') mission.question = undefined;
  for (const feature of mission.features) {
    if (mission.fixes.has(feature.id) && feature.status === 'pending' && isWaiting(mission, feature))
      feature.status = 'cancelled';
  }
}
