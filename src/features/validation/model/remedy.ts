import type { NewEvent } from '../../../core/events';
import { describeFailure } from '../../../core/evidence';
import { type Mission, openSlice } from '../../../core/mission';
import { fixFor, openMilestone } from '../../../core/queue';
import { plural, someOf } from '../../../lib/text';
import type { FixAttempts } from '../schema/state';
import { isForOwner } from './for-owner';

/** Decides what follows a failed validation: a fix while one may help, and otherwise a question or a block. */
export function remedyFor(
  mission: Mission,
  { milestone, failures: all }: NonNullable<FixAttempts['unfixed']>,
): NewEvent {
  const { fixRounds } = mission.validation.fixAttempts;
  // A change outside the scope may be the owner's own, so no agent is sent to revert it.
  if (all.every(({ kind }) => kind === 'scope'))
    return { type: 'strays_found', paths: all.map(({ subject }) => subject) };
  const failures = all.filter((failure) => failure.kind !== 'scope' && !isForOwner(mission, failure));
  if (failures.length === 0) return { type: 'objections_raised', failures: all };
  if (fixRounds < mission.options.maxFixRounds || failures.every(({ kind }) => kind === 'doubt'))
    return { type: 'fix_planned', feature: fixFor(mission, milestone, failures), failures };
  const what = milestone === null ? 'The gate' : `Milestone ${milestone}`;
  const listed = someOf(failures.map(describeFailure), 3, '; ');
  return { type: 'mission_blocked', reason: `${what} still fails after ${plural(fixRounds, 'fix round')}. ${listed}.` };
}

/** Returns the fix for what the owner has sent back, between two slices. The owner asked for it, so it needs no round. */
export function sentBackFix(mission: Mission): NewEvent | undefined {
  const failures = mission.validation.sentBack;
  if (failures.length === 0 || openSlice(mission)) return undefined;
  return { type: 'fix_planned', feature: fixFor(mission, openMilestone(mission) ?? null, failures), failures };
}
