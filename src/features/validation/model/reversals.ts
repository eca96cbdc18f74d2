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
  const unlisted = openFindings(mission).flatMap((later) => {
    const earlier = reversedBy(mission, later);
    return earlier && !reversals.some((each) => each.later === later) ? [{ earlier, later }] : [];
  });
  const all = [...reversals, ...unlisted];
  const failed = mission.validation.fixAttempts.unfixed?.failures ?? [];
  const goesOn =
    mission.options.workAhead &&
    (hasWorkLeft(mission) || openMilestone(mission) !== undefined) &&
    !all.some(({ later }) => failed.some(({ finding }) => finding === later.id));
  const [next] = goesOn ? unlisted : all;
  const type = goesOn ? 'reversal_noticed' : 'reversal_found';
  return next && { type, earlier: next.earlier.id, later: next.later.id };
}

function reversedBy({ review: { findings } }: Mission, later: RaisedFinding): RaisedFinding | undefined {
  if (later.ruled || later.weight !== 'blocks') return undefined;
  return findings.find(({ id, source }) => id === later.reverses && source !== later.source);
}
