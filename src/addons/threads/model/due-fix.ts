import type { NewEvent } from '../../../core/events';
import type { Failure } from '../../../core/evidence';
import type { Mission } from '../../../core/mission';
import { currentFeature, fixFor, lacksFix, openMilestone, unresolvedMerge } from '../../../core/queue';
import { someOf } from '../../../lib/text';
import type { Conflict } from '../schema/events';
import type { Merge, Received } from '../schema/state';
import { nameOfArrival } from './arrival';

const MAX_EVENTS_IN_A_FIX = 10;

/**
 * Returns the fix feature to queue now, if any. Merge conflicts come before all other work, and outside events after
 * the milestone's features.
 */
export function dueFix(mission: Mission): NewEvent | undefined {
  const planned = (description: string, failures: Failure[]): NewEvent => ({
    type: 'fix_planned',
    feature: { ...fixFor(mission, openMilestone(mission) ?? null, failures), description },
    failures,
  });
  const merge = unresolvedMerge(mission);
  if (merge) {
    const paths = merge.conflicts.map(({ path }) => path);
    return planned(
      `Resolve the conflicts with ${merge.branch} in ${someOf(paths, 10)}.`,
      merge.conflicts.map((conflict) => conflictFailure(merge, conflict)),
    );
  }
  const arrivals = arrivalsToWorkOn(mission).slice(0, MAX_EVENTS_IN_A_FIX);
  if (
    arrivals.length === 0 ||
    currentFeature(mission) ||
    mission.validation.fixAttempts.unfixed ||
    mission.patrol.parked.size > 0
  )
    return undefined;
  const names = arrivals.map((arrival) => `${arrival.id}, ${nameOfArrival(arrival)}`);
  return planned(`Act on ${names.join('; ')}.`, arrivals.map(eventFailure));
}

export function arrivalsToWorkOn(mission: Mission): Received[] {
  return mission.threads.arrivals.filter(
    ({ needsWork, state, feature }) =>
      needsWork && (state === 'unread' || state === 'read') && lacksFix(mission, feature),
  );
}

function eventFailure({ id, kind }: Received): Failure {
  const text = kind === 'ci' ? 'CI failed. Find the cause in its log, and fix it' : 'asks for more work';
  return { kind: 'event', subject: id, text, evidence: [] };
}

function conflictFailure({ branch, commit }: Merge, { path, kind }: Conflict): Failure {
  const theirs = `"git show ${commit.slice(0, 12)}:${path}" prints that version`;
  const text = {
    marked: `${branch} changed the same lines. Both versions are in the file, between markers`,
    deleted_there: `${branch} deleted or moved it, and it is still as you left it. Carry your change to its new place, and delete it`,
    deleted_here: `you deleted it, and ${branch} changed it. ${theirs}`,
    unmergeable: `${branch} changed it too, and it cannot be merged by lines, so it is still as you left it. ${theirs}`,
  }[kind];
  return { kind: 'conflict', subject: path, text, evidence: [] };
}
