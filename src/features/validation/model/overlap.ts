import { assertionsOf } from '../../../core/checks';
import type { RaisedFinding } from '../../../core/evidence';
import { openDoubts } from '../../../core/findings';
import { activeSlices, type Mission, type Slice } from '../../../core/mission';
import { usesServices } from '../../proof/model/plan';
import type { Validation } from '../schema/state';

/**
 * Whether Development may begin the next milestone while this validation runs. It waits if the two would share the
 * mission's folder or its services, if a hook must see the sealed files, or if the milestone is in doubt: it has
 * already needed a fix, or has a feature whose checks have not passed at a handoff.
 */
export function allowsOverlap(mission: Mission, { milestone }: Validation): boolean {
  const { place, sealed, fixAttempts } = mission.validation;
  if (milestone === null || place?.kind !== 'checkout' || fixAttempts.fixRounds > 0) return false;
  const checked = new Set(
    activeSlices(mission).flatMap(({ feature, handoff }) => (handoff.outcome === 'done' ? feature : [])),
  );
  if (
    mission.features.some(
      (each) => each.milestone === milestone && each.status !== 'cancelled' && !checked.has(each.id),
    )
  )
    return false;
  const { services } = mission.plan.project;
  const needsServices = assertionsOf(mission, [milestone, ...sealed]).some((each) =>
    each.check ? usesServices(each, services) : services.length > 0 && each.surface !== 'cli',
  );
  return !needsServices && !mission.options.hooks.some(({ on }) => on === 'milestone');
}

/** Returns the slices that began after the validation did. Its snapshot does not hold their work. */
export function laterSlices({ slices }: Mission, { sliceCount }: Validation): Slice[] {
  return slices.slice(sliceCount);
}

/** Whether a slice that the validation covers has still to be reviewed. Its findings are part of the validation. */
export function awaitsInspections({ slices }: Mission, { sliceCount }: Validation): boolean {
  return slices.slice(0, sliceCount).some(({ awaitsInspection }) => awaitsInspection);
}

/** Returns the open doubts about the work that the validation covers. */
export function doubtsIn(mission: Mission, validation: Validation): RaisedFinding[] {
  const later = new Set(laterSlices(mission, validation).map(({ id }) => id));
  return openDoubts(mission).filter(({ source }) => !later.has(source));
}
