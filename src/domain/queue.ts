import type { Failure } from './evidence';
import { milestonesOf } from './milestones';
import { type Mission, sure } from './mission';
import type { Feature } from './plan';

/** Still to be handed over by Development. */
export function isWaiting(mission: Mission, feature: Feature): boolean {
  return feature.status !== 'cancelled' && !mission.handedOver.has(feature.id);
}

export function openMilestone(mission: Mission): string | undefined {
  return milestonesOf(mission.plan.features).find((milestone) => !mission.sealed.has(milestone));
}

/** A fix if there is one, or else the first feature of the milestone that waits for no other. */
export function nextFeature(mission: Mission, milestone: string | undefined): Feature | undefined {
  const waiting = mission.features.filter((feature) => isWaiting(mission, feature));
  const ids = new Set(waiting.map(({ id }) => id));
  return (
    waiting.find(({ id }) => mission.fixes.has(id)) ??
    waiting.find((feature) => feature.milestone === milestone && !feature.dependsOn.some((id) => ids.has(id)))
  );
}

/** The feature that is to mend a failed validation. The gate's fixes join the last milestone. */
export function fixFor(mission: Mission, milestone: string | null, failures: Failure[]): Feature {
  const taken = new Set(mission.features.map(({ id }) => id));
  let number = mission.fixes.size + 1;
  while (taken.has(`fix-${number}`)) number++;
  const subjects = [...new Set(failures.map(({ subject }) => subject))].join(', ');
  return {
    id: `fix-${number}`,
    milestone: milestone ?? sure(milestonesOf(mission.plan.features).at(-1), 'milestone'),
    description: `Fix what ${milestone === null ? 'the gate' : `the validation of ${milestone}`} found: ${subjects}.`,
    dependsOn: [],
    preconditions: [],
    expectedBehavior: [],
    verificationSteps: [],
    fulfills: [],
    status: 'pending',
  };
}
