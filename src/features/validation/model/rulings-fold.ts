import type { Event } from '../../../core/events';
import { describeFailure, failureKey } from '../../../core/evidence';
import { addRuling, type Mission } from '../../../core/mission';
import { isWaiting } from '../../../core/queue';

/** Folds the owner's decisions about the proof: waivers, excluded tests and accepted guard failures. */
export function applyRulings(mission: Mission, event: Event): void {
  const { seq } = event;
  const rule = (text: string): void => addRuling(mission, event, text);
  const { question } = mission;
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
    case 'objections_raised':
      mission.question = { seq, kind: 'objections', failures: event.failures };
      return;
    case 'objections_answered':
      if (question?.kind !== 'objections') return;
      mission.question = undefined;
      if (event.refusal !== undefined) {
        mission.validation.fixAttempts.isSentBack = true;
        return rule(`These are not accepted, and must be fixed: ${event.refusal}`);
      }
      for (const failure of question.failures) mission.validation.accepted.set(failureKey(failure), failure);
      mission.validation.fixAttempts.unfixed = undefined;
      return rule(`Accepted as they are: ${question.failures.map(describeFailure).join('; ')}`);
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
