import { type Failure, failureKey, isGuardFailure } from '../../../core/evidence';
import type { Mission } from '../../../core/mission';

/** True if only the owner can settle this failure, so that no request to Development is spent on it. */
export function isForOwner(mission: Mission, failure: Failure): boolean {
  if (!isGuardFailure(failure)) return false;
  const hasRounds = mission.validation.fixAttempts.fixRounds < mission.options.maxFixRounds;
  return failure.kind === 'untested' || !hasRounds || isDisputed(mission, failure) || wasTold(mission, failure);
}

/** True if a refused handoff or a fix has told Development of this failure. */
export function wasTold({ slices, fixes }: Mission, failure: Failure): boolean {
  const refused = slices.flatMap(({ refusals }) => refusals.flatMap(({ failures }) => failures));
  return [...refused, ...[...fixes.values()].flat()].some((told) => failureKey(told) === failureKey(failure));
}

/** True for a test that was weakened while a hook ran and in no slice. That may be the owner's own edit. */
export function isDisputed({ slices, development: { touched } }: Mission, { kind, subject }: Failure): boolean {
  return kind === 'weakened' && touched.has(subject) && !slices.some((slice) => slice.touched.has(subject));
}
