import type { NewEvent } from '../../../core/events';
import type { Failure, RaisedFinding } from '../../../core/evidence';
import { openFindings } from '../../../core/findings';
import { type Mission, openValidation } from '../../../core/mission';
import { hasWorkLeft, openMilestone } from '../../../core/queue';

/** True for a finding that asks for the opposite of an earlier one, until the owner has chosen between them. */
export function isReversal(mission: Mission, failure: Failure): boolean {
  const later = mission.review.findings.find(({ id }) => id === failure.finding);
  return later !== undefined && reversedBy(mission, later) !== undefined;
}

/** Returns the event that tells the owner of two opposite findings, or that waits for them once only the gate is left. */
export function dueReversal(mission: Mission): NewEvent | undefined {
  if (openValidation(mission)) return undefined;
  const { reversals } = mission.review;
  for (const later of openFindings(mission)) {
    const earlier = reversedBy(mission, later);
    if (earlier && !reversals.some((each) => each.later === later))
      return { type: 'reversal_noticed', earlier: earlier.id, later: later.id };
  }
  const [first] = reversals;
  if (!first) return undefined;
  const failed = mission.validation.fixAttempts.unfixed?.failures ?? [];
  const goesOn =
    mission.options.workAhead &&
    (hasWorkLeft(mission) || openMilestone(mission) !== undefined) &&
    !reversals.some(({ later }) => failed.some(({ finding }) => finding === later.id));
  return goesOn ? undefined : { type: 'reversal_found', earlier: first.earlier.id, later: first.later.id };
}

function reversedBy({ review: { findings } }: Mission, later: RaisedFinding): RaisedFinding | undefined {
  if (later.ruled || later.weight !== 'blocks') return undefined;
  return findings.find(({ id, source }) => id === later.reverses && source !== later.source);
}
