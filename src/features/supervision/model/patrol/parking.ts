import type { Event, NewEvent } from '../../../../core/events';
import { assertDefined, type Mission, sliceById } from '../../../../core/mission';
import type { Feature } from '../../../../core/plan';
import { freeFeatures, isAdded, isWaiting, openMilestone } from '../../../../core/queue';
import { pathAccessIn } from '../../../scope/model/fence/policy';

/** When this many features in a row are blocked, the cause is probably shared, so the mission stops. */
const MAX_IN_A_ROW = 2;

/**
 * While a feature is parked, waiting for the owner, independent features continue. Returns the event that stops the
 * mission once `next` cannot be one of them.
 */
export function parkedObstacle(mission: Mission, next: Feature | undefined): NewEvent | undefined {
  const {
    options,
    patrol: { parked, deferred, parkedInARow },
  } = mission;
  if (parked.size === 0) return undefined;
  if (options.workAhead && next && !parked.has(next.id) && parkedInARow < MAX_IN_A_ROW) return undefined;
  // A milestone that is ready is validated, although a later one's feature is parked.
  const open = openMilestone(mission);
  const isReady =
    open !== undefined && !mission.features.some((each) => each.milestone === open && isWaiting(mission, each));
  if (options.workAhead && !next && isReady && [...parked.keys()].every((id) => !isAdded(mission, id)))
    return undefined;
  const [asking] = deferred.keys();
  if (asking !== undefined) return { type: 'question_raised', feature: asking };
  const reason = [...parked].map(([feature, why]) => `Development cannot finish ${feature}: ${why}`).join('\n');
  return { type: 'mission_blocked', reason };
}

/** Whether another feature could continue if this one were parked. */
export function canWorkAround(mission: Mission, feature: string): boolean {
  const {
    options,
    patrol: { parkedInARow },
  } = mission;
  const isPossible = options.workAhead && parkedInARow + 1 < MAX_IN_A_ROW && !isAdded(mission, feature);
  return isPossible && freeFeatures(mission, (id) => id === feature || mission.patrol.parked.has(id)).length > 0;
}

/** Tracks which features are parked. Must run after the scope's reducer. */
export function applyParking(mission: Mission, event: Event): void {
  const { parked, deferred } = mission.patrol;
  const release = (isReleased: (feature: string) => boolean): void => {
    for (const feature of [...parked.keys(), ...deferred.keys()].filter(isReleased)) {
      parked.delete(feature);
      deferred.delete(feature);
      mission.patrol.parkedInARow = 0;
    }
  };
  const askedPaths = (feature: string): string[] | undefined => {
    const question = deferred.get(feature);
    return question?.kind === 'exception' ? question.paths : undefined;
  };
  switch (event.type) {
    case 'slice_finished':
      if (event.outcome === 'blocked') parked.set(sliceById(mission, event.slice).feature, event.summary);
      if (event.outcome !== 'cut')
        mission.patrol.parkedInARow = event.outcome === 'blocked' ? mission.patrol.parkedInARow + 1 : 0;
      return;
    case 'question_deferred':
      deferred.set(event.feature, assertDefined(mission.question, 'open question'));
      mission.question = undefined;
      return;
    case 'question_raised':
      mission.question = deferred.get(event.feature);
      return release((feature) => feature === event.feature);
    case 'scope_changed':
      return release((feature) => !!askedPaths(feature)?.every((path) => pathAccessIn(mission)(path) === 'allowed'));
    case 'exception_refused':
      return release((feature) => askedPaths(feature)?.join() === event.paths.join());
    case 'hosts_answered':
      return release((feature) => {
        const question = deferred.get(feature);
        return question?.kind === 'hosts' && question.hosts.join() === event.hosts.join();
      });
    case 'message_sent':
    case 'mission_resumed':
      return release((feature) => !deferred.has(feature));
    case 'draft_declined':
      return release((feature) => (deferred.get(feature)?.kind ?? 'drafted_amendment') === 'drafted_amendment');
    case 'slices_undone':
    case 'plan_amended':
      return release(() => true);
    default:
  }
}
