import type { Failure } from '../../../core/evidence';
import { activeSlices, type Mission, sliceById } from '../../../core/mission';
import type { Feature } from '../../../core/plan';
import { isAdded } from '../../../core/queue';

const MAX_FEATURES = 10;

/** Returns the planned features whose work a fix or a revision corrects. For any other feature there are none. */
export function featuresBehind(mission: Mission, { id }: Feature): Feature[] {
  const planned = mission.features.filter((each) => each.status !== 'cancelled' && !isAdded(mission, each.id));
  const failures = mission.fixes.get(id);
  if (!failures) return planned.filter((each) => each.id !== id && each.id === originOf(mission, id));
  const behind = new Set(failures.flatMap((failure) => suspectsOf(mission, planned, failure)));
  return planned.filter((each) => behind.has(each)).slice(-MAX_FEATURES);
}

/** A failure that names no assertion, feature or changed file, such as a failed build, points at the unproven work. */
function suspectsOf(mission: Mission, planned: Feature[], { subject, finding }: Failure): Feature[] {
  const path = mission.review.findings.find(({ id }) => id === finding)?.path ?? subject;
  const authors = activeSlices(mission)
    .filter(({ touched }) => touched.has(path))
    .map(({ feature }) => originOf(mission, feature));
  const named = planned.filter(
    ({ id, fulfills }) => id === subject || fulfills.includes(subject) || authors.includes(id),
  );
  const done = planned.filter(({ id }) => mission.handedOver.has(id));
  const unproven = done.filter(({ milestone }) => !mission.validation.sealed.has(milestone));
  return [named, unproven].find(({ length }) => length > 0) ?? done;
}

/** Follows revisions back to the feature that was first revised. */
function originOf(mission: Mission, feature: string): string {
  const review = mission.review.revisions.get(feature);
  return review ? originOf(mission, sliceById(mission, review.slice).feature) : feature;
}
