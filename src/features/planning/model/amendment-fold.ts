import type { Event, EventOf } from '../../../core/events';
import { addRuling, type Mission } from '../../../core/mission';
import type { Feature } from '../../../core/plan';
import { isAdded, isWaiting, reopen } from '../../../core/queue';

/** Folds the owner's edits to an approved plan, from the offer to the amendment. */
export function applyAmendments(mission: Mission, event: Event): void {
  const { seq } = event;
  switch (event.type) {
    case 'amendment_offered': {
      const { files, changes, problems, digest } = event;
      mission.planning.amendment = { seq, files, changes, problems, digest };
      return;
    }
    case 'amendment_declined':
    case 'amendment_withdrawn':
      if (mission.planning.amendment && event.type === 'amendment_declined')
        mission.planning.declined.push(mission.planning.amendment);
      mission.planning.amendment = undefined;
      return;
    case 'plan_amended':
      amend(mission, event);
      mission.planning.amendment = undefined;
      addRuling(mission, event, 'The plan is amended. Your next assignment follows it.');
      return;
    default:
  }
}

/** Applies an amended plan. A changed assertion becomes unproven, and a changed feature becomes pending again. */
function amend(mission: Mission, { plan }: EventOf<'plan_amended'>): void {
  const old = mission.plan;
  const differs = (a: unknown, b: unknown): boolean => JSON.stringify(a) !== JSON.stringify(b);
  const changed = plan.contract.assertions
    .filter((assertion) =>
      differs(
        assertion,
        old.contract.assertions.find(({ id }) => id === assertion.id),
      ),
    )
    .map(({ id }) => id);
  for (const id of changed)
    for (const map of [mission.validation.results, mission.validation.waivers, mission.validation.otherInputs])
      map.delete(id);

  const workOf = (feature: Feature | undefined): unknown => feature && [feature.description, feature.expectedBehavior];
  const planned = plan.features.map((feature): Feature => {
    const known = mission.features.find(({ id }) => id === feature.id);
    if (feature.status === 'cancelled') return { ...feature };
    if (known && known.status !== 'cancelled' && !differs(workOf(known), workOf(feature)))
      return { ...feature, status: known.status };
    mission.handedOver.delete(feature.id);
    return { ...feature, status: 'pending' };
  });
  const others = mission.features
    .filter(({ id }) => !planned.some((feature) => feature.id === id))
    .map((feature): Feature => (isAdded(mission, feature.id) ? feature : { ...feature, status: 'cancelled' }));
  mission.plan = plan;
  mission.features = [...planned, ...others];
  reopen(
    mission,
    planned.filter((feature) => isWaiting(mission, feature) || feature.fulfills.some((id) => changed.includes(id))),
  );
}
