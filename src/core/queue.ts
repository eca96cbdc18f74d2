import type { Merge } from '../addons/threads/schema/state';
import type { Validation } from '../features/validation/schema/state';
import type { Failure } from './evidence';
import { assertDefined, featureById, type Mission, openSlice, openValidation, type Slice } from './mission';
import { type Feature, milestonesOf } from './plan';

/** True if Development has still to hand this feature off. */
export function isWaiting(mission: Mission, feature: Feature): boolean {
  return feature.status !== 'cancelled' && !mission.handedOver.has(feature.id);
}

export function hasWorkLeft(mission: Mission): boolean {
  return mission.features.some((feature) => isWaiting(mission, feature));
}

export function openMilestone(mission: Mission): string | undefined {
  return milestonesOf(mission.plan.features).find((milestone) => !mission.validation.sealed.has(milestone));
}

/** Returns the feature of the open slice. Without one, returns a waiting fix or revision, or the first free feature. */
export function currentFeature(mission: Mission): Feature | undefined {
  const open = openSlice(mission);
  if (open) return featureById(mission, open.feature);
  return (
    mission.features.find((each) => isWaiting(mission, each) && isAdded(mission, each.id)) ?? freeFeatures(mission)[0]
  );
}

/** Returns the open validation if it runs beside Development, whose work on that milestone is all handed off. */
export function overlappedValidation(mission: Mission): Validation | undefined {
  const validation = openValidation(mission);
  if (!validation?.isOverlapped || validation.isOutdated || validation.milestone !== openMilestone(mission))
    return undefined;
  const hasWork = mission.features.some((each) => each.milestone === validation.milestone && isWaiting(mission, each));
  return hasWork ? undefined : validation;
}

/** Returns the milestone that Development works on: the open one or, while that is validated, the next. */
export function currentMilestone(mission: Mission): string | undefined {
  const [open, next] = milestonesOf(mission.plan.features).filter((each) => !mission.validation.sealed.has(each));
  return overlappedValidation(mission) ? (next ?? open) : open;
}

/**
 * Returns the current milestone's waiting features that are held up neither by another feature nor by the owner. If all
 * that it has left are held up, returns those of the later milestones.
 */
export function freeFeatures(
  mission: Mission,
  isParked = (id: string): boolean => mission.patrol.parked.has(id),
): Feature[] {
  const open = currentMilestone(mission);
  const waiting = mission.features.filter((feature) => isWaiting(mission, feature));
  const ids = new Set(waiting.map(({ id }) => id));
  const free = waiting.filter(({ id, dependsOn }) => !isParked(id) && !dependsOn.some((each) => ids.has(each)));
  const own = free.filter(({ milestone }) => milestone === open);
  const isHeldUp = own.length === 0 && waiting.some(({ id, milestone }) => milestone === open && isParked(id));
  return isHeldUp ? free : own;
}

/** True if the feature is a fix or a revision, and so not part of the approved plan. */
export function isAdded(mission: Mission, id: string): boolean {
  return mission.fixes.has(id) || mission.review.revisions.has(id);
}

export function putFirst(mission: Mission, feature: Feature): void {
  const front = mission.features.findIndex((each) => isWaiting(mission, each));
  mission.features.splice(front < 0 ? mission.features.length : front, 0, feature);
}

/** Discards the proof after the work has changed, so that the gate and these features' milestones must pass again. */
export function reopen(mission: Mission, features: Feature[]): void {
  mission.proof = undefined;
  for (const { milestone } of features) mission.validation.sealed.delete(milestone);
}

/** Returns a new feature that fixes these failures. */
export function fixFor(mission: Mission, milestone: string | null, failures: Failure[]): Feature {
  const subjects = [...new Set(failures.map(({ subject }) => subject))].join(', ');
  const verb = failures.every(({ kind }) => kind === 'doubt') ? 'Fix or answer' : 'Fix';
  const description = `${verb} what ${milestone === null ? 'the gate' : `the validation of ${milestone}`} found: ${subjects}.`;
  return addedFeature(mission, 'fix', milestone ?? undefined, description);
}

/** Returns a new feature that makes the changes that the owner asked for in a slice. */
export function revisionFor(mission: Mission, { id, feature }: Slice): Feature {
  const description = `Make the changes that the owner asked for in ${id} (${feature}).`;
  return addedFeature(mission, 'revise', openMilestone(mission), description);
}

/** Returns a feature with an unused id such as `fix-2`. With no `milestone`, it joins the last one. */
export function addedFeature(
  mission: Mission,
  kind: string,
  milestone: string | undefined,
  description: string,
): Feature {
  const taken = new Set(mission.features.map(({ id }) => id));
  let number = 1;
  while (taken.has(`${kind}-${number}`)) number++;
  return {
    id: `${kind}-${number}`,
    milestone: milestone ?? assertDefined(milestonesOf(mission.plan.features).at(-1), 'milestone'),
    description,
    dependsOn: [],
    preconditions: [],
    expectedBehavior: [],
    verificationSteps: [],
    fulfills: [],
    status: 'pending',
  };
}

export function unresolvedMerge(mission: Mission): Merge | undefined {
  return mission.threads.merges.find(({ conflicts, feature }) => conflicts.length > 0 && lacksFix(mission, feature));
}

/**
 * True if there is no fix feature, or it was cancelled before any work. A waiver or an undo cancels pending fixes,
 * relying on validation to find their failures again. Validation cannot find events or conflicts, so these are
 * requeued.
 */
export function lacksFix({ features, slices }: Mission, id: string | undefined): boolean {
  if (id === undefined) return true;
  const isCancelled = features.some((each) => each.id === id && each.status === 'cancelled');
  return isCancelled && !slices.some(({ feature }) => feature === id);
}
