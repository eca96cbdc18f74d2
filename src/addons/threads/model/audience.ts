import type { Role } from '../../../core/conversation';
import type { Mission } from '../../../core/mission';
import type { Received } from '../schema/state';
import { isForModels } from './arrival';

/** The maximum number of unread events shown in one step, and of earlier events shown in a new conversation. */
const AT_ONCE = 5;
/** The maximum number of events shown that are only data. Without it, strangers could use up the budget by posting. */
const MAX_DATA = 100;

/**
 * Selects the events that a role is shown. Acceptance sees only those that the work was meant to answer, and none that
 * Master or Development has yet to read.
 */
export function arrivalsFor(mission: Mission, role: Role): Received[] {
  const { arrivals } = mission.threads;
  const later = arrivals.filter((each) => !each.isOpening && isForModels(each));
  const counts = (each: Received): boolean => each.isRequest || each.needsWork;
  const heard = later.filter((each) => !counts(each)).slice(0, role === 'acceptance' ? 0 : MAX_DATA);
  const eligible = [...later.filter(counts), ...heard];
  const isWorkedOn = ({ feature }: Received): boolean =>
    feature !== undefined && feature === mission.slices.at(-1)?.feature;
  const read = eligible.filter(({ state }) => state === 'read');
  const shown = new Set([
    ...later.filter((each) => isWorkedOn(each) && each.state !== 'handed_back'),
    ...read.filter(counts).slice(-AT_ONCE),
    ...read.filter((each) => !counts(each)).slice(-AT_ONCE),
    ...(role === 'acceptance' ? [] : eligible.filter(({ state }) => state === 'unread').slice(0, AT_ONCE)),
  ]);
  return arrivals.filter((each) => each.isOpening || shown.has(each));
}
