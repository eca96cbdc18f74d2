import { type Failure, isAmongFailures, isGuardFailure } from '../../../core/evidence';
import type { Mission, Slice } from '../../../core/mission';

/** True if only the owner can settle this failure, so that no request to Development is spent on it. */
export function isForOwner(mission: Mission, failure: Failure): boolean {
  const { fixAttempts, objections } = mission.validation;
  if (!isGuardFailure(failure)) return false;
  return (
    failure.kind === 'untested' ||
    fixAttempts.fixRounds >= mission.options.maxFixRounds ||
    isDisputed(mission, failure) ||
    wasTold(mission, failure) ||
    isAmongFailures(failure, objections?.failures ?? [])
  );
}

export function isAccepted({ validation: { accepted } }: Mission, failure: Failure): boolean {
  return isAmongFailures(failure, [...accepted.values()]);
}

/** True if a refused handoff or a fix has told Development of this failure. */
export function wasTold(mission: Mission, failure: Failure): boolean {
  return isAmongFailures(failure, toldSoFar(mission));
}

/**
 * True if Development knows of this failure of a hook or a rule, and hands off without mending it. A command's failure
 * reads the same whatever it found, so it is news again on another tree.
 */
export function isKept(mission: Mission, failure: Failure): boolean {
  const treeOf = ({ evidence: [id = ''] }: Failure): string | undefined => mission.evidence.get(id)?.snapshot;
  const told = toldSoFar(mission).filter((each) => treeOf(each) === treeOf(failure));
  return isAccepted(mission, failure) || isAmongFailures(failure, told);
}

/** Returns what Development said at its handoff after it was last told of the failure, or else last changed the file. */
export function reasonFor(mission: Mission, failure: Failure): string | undefined {
  const slices = mission.slices.filter(({ handoff, undone }) => handoff?.summary && !undone);
  const slice =
    slices.findLast((each) => toldIn(mission, each).some((told) => overlaps(told, failure))) ??
    slices.findLast(({ touched }) => touched.has(failure.subject)) ??
    (failure.kind === 'unchanged' ? slices.at(-1) : undefined);
  return slice?.handoff?.summary;
}

function overlaps(told: Failure, failure: Failure): boolean {
  return failure.parts?.some((part) => told.parts?.includes(part)) ?? isAmongFailures(failure, [told]);
}

function toldSoFar(mission: Mission): Failure[] {
  return mission.slices.flatMap((slice) => toldIn(mission, slice));
}

function toldIn({ fixes }: Mission, { feature, refusals }: Slice): Failure[] {
  return [...(fixes.get(feature) ?? []), ...refusals.flatMap(({ failures }) => failures)];
}

/** True for a test that was weakened while a hook ran and in no slice. That may be the owner's own edit. */
function isDisputed({ slices, development: { touched } }: Mission, { kind, subject }: Failure): boolean {
  return kind === 'weakened' && touched.has(subject) && !slices.some((slice) => slice.touched.has(subject));
}
