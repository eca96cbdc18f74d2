import { assertionsOf, checksOf } from '../../../core/checks';
import { type RaisedFinding, runKey } from '../../../core/evidence';
import { openDoubts } from '../../../core/findings';
import { activeSlices, type Mission, type Slice } from '../../../core/mission';
import { type Feature, milestonesOf } from '../../../core/plan';
import { usesServices } from '../../proof/model/plan';
import type { Validation } from '../schema/state';
import { isAccepted, isForOwner } from './for-owner';

/** Commands that are quicker than this are simply waited for. */
const MIN_SECONDS = 5;

/**
 * Whether Development may begin the next milestone while this validation runs. It waits if the two would share the
 * mission's folder or a server, if a hook must see the sealed files, or if the milestone is in doubt.
 */
export function allowsOverlap(mission: Mission, validation: Validation): boolean {
  const { milestone } = validation;
  return (
    milestone !== null &&
    mission.validation.place?.kind === 'checkout' &&
    !mission.options.hooks.some(({ on }) => on === 'milestone') &&
    !isInDoubt(mission, validation) &&
    !needsServer(mission, milestone)
  );
}

/** Whether the milestone has already needed a fix, has failed a guard, or has a feature that did not pass its handoff. */
function isInDoubt(mission: Mission, { milestone, guards }: Validation): boolean {
  const checked = new Set(
    activeSlices(mission).flatMap(({ feature, handoff }) => (handoff.outcome === 'done' ? feature : [])),
  );
  return (
    mission.validation.fixAttempts.fixRounds > 0 ||
    (guards?.objections ?? []).some((each) => !isAccepted(mission, each) && !isForOwner(mission, each)) ||
    mission.features.some(
      (each) => each.milestone === milestone && each.status !== 'cancelled' && !checked.has(each.id),
    )
  );
}

/**
 * Whether this validation or the next milestone's handoffs need a server. Only one tree's can have the port, and it
 * would then answer for the other tree too.
 */
function needsServer(mission: Mission, milestone: string): boolean {
  const { sealed } = mission.validation;
  const { services } = mission.plan.project;
  const next = milestonesOf(mission.plan.features).filter((each) => each !== milestone && !sealed.has(each));
  return assertionsOf(mission, [...sealed, milestone, ...next.slice(0, 1)]).some((assertion) => {
    const { check, surface } = assertion;
    if (check) return usesServices(assertion, services) || services.some(({ start }) => check.includes(start));
    // If no service is declared, Acceptance starts the server itself.
    return services.length > 0 ? surface !== 'cli' : surface === 'api' || surface === 'ui' || surface === 'flow';
  });
}

/** Whether the validation's commands take long enough for other work to get a checkout of its own, with its own install. */
export function isWorthSecondCheckout(mission: Mission, validation: Validation): boolean {
  const { baseline, timings } = mission.validation;
  const seconds = checksOf(mission, validation)
    .filter(({ kind, subject }) => kind === 'command' && !subject.startsWith('build'))
    .reduce((sum, check) => sum + (baseline?.runs.get(runKey(check))?.seconds ?? 0), 0);
  return seconds >= Math.max(MIN_SECONDS, timings.get(mission.plan.project.commands.install ?? '') ?? 0);
}

/** Returns the features of later milestones that the validation's tree has, since they were begun before a fix. */
export function earlyFeatures(mission: Mission, { milestone, sliceCount }: Validation): Feature[] {
  const begun = new Set(mission.slices.slice(0, sliceCount).flatMap(({ feature, undone }) => (undone ? [] : feature)));
  const isLater = (each: string): boolean => each !== milestone && !mission.validation.sealed.has(each);
  return mission.features.filter((each) => milestone !== null && begun.has(each.id) && isLater(each.milestone));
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
