import type { NewEvent } from '../../../core/events';
import { doubtsToSend, newDoubts } from '../../../core/findings';
import { type Mission, openSlice, openValidation } from '../../../core/mission';
import { addedFeature, currentMilestone } from '../../../core/queue';
import { doubtsIn } from '../../validation/model/overlap';

const ASSIGNMENT = 'Fix or answer what the review of earlier work found.';

/** Returns the event that queues a fixup between two slices: an assignment with the doubts that have waited. */
export function dueFixup(mission: Mission): NewEvent | undefined {
  const [milestone, validation] = [currentMilestone(mission), openValidation(mission)];
  if (milestone === undefined || openSlice(mission)) return undefined;
  // An open validation has its reviewer judge the doubts about its work.
  const others = new Set([...doubtsToSend(mission), ...(validation ? doubtsIn(mission, validation) : [])]);
  const ids = newDoubts(mission).flatMap((doubt) => (others.has(doubt) ? [] : doubt.id));
  if (ids.length === 0) return undefined;
  return { type: 'findings_sent', ids, feature: addedFeature(mission, 'fixup', milestone, ASSIGNMENT) };
}
