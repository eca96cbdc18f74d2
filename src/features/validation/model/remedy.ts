import type { NewEvent } from '../../../core/events';
import { describeFailure, type Failure, isGuardFailure } from '../../../core/evidence';
import type { Mission } from '../../../core/mission';
import { fixFor } from '../../../core/queue';
import { plural, someOf } from '../../../lib/text';
import type { FixAttempts } from '../schema/state';
import { isDisputed, isForOwner } from './for-owner';

/** Decides what follows a failed validation: a fix while one may help, and otherwise a question or a block. */
export function remedyFor(
  mission: Mission,
  { milestone, failures: all }: NonNullable<FixAttempts['unfixed']>,
): NewEvent {
  const { fixRounds, isSentBack } = mission.validation.fixAttempts;
  // A change outside the scope may be the owner's own, so no agent is sent to revert it.
  const failures = all.filter(({ kind }) => kind !== 'scope');
  if (failures.length === 0) return { type: 'strays_found', paths: all.map(({ subject }) => subject) };
  if (!isSentBack && failures.some((failure) => isDisputed(mission, failure)))
    return { type: 'objections_raised', failures: failures.filter(isGuardFailure) };
  const reversal = reversalIn(mission, failures);
  if (reversal) return { type: 'reversal_found', ...reversal };
  const hasRounds = fixRounds < mission.options.maxFixRounds || failures.every(({ kind }) => kind === 'doubt');
  const toFix = isSentBack ? failures : failures.filter((failure) => !isForOwner(mission, failure));
  if (toFix.length === 0) return { type: 'objections_raised', failures };
  if (hasRounds) return { type: 'fix_planned', feature: fixFor(mission, milestone, toFix), failures: toFix };
  const what = milestone === null ? 'The gate' : `Milestone ${milestone}`;
  const listed = someOf(failures.map(describeFailure), 3, '; ');
  return { type: 'mission_blocked', reason: `${what} still fails after ${plural(fixRounds, 'fix round')}. ${listed}.` };
}

function reversalIn(
  { review: { findings } }: Mission,
  failures: Failure[],
): { earlier: string; later: string } | undefined {
  for (const later of findings.filter(({ id, ruled }) => !ruled && failures.some(({ finding }) => finding === id))) {
    const earlier = findings.find(({ id, source }) => id === later.reverses && source !== later.source);
    if (earlier) return { earlier: earlier.id, later: later.id };
  }
  return undefined;
}
