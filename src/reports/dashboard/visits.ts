/** A point in a mission: the sequence number of the latest event, and the time. */
interface Mark {
  seq: number;
  at: number;
}

/** Events after `since` are shown as new. `latest` is when the owner last had the dashboard in view. */
export interface Visits {
  since?: Mark;
  latest?: Mark;
}

/** A shorter absence, such as a look at a diff, does not clear the list of new events. */
export const ABSENCE_MS = 5 * 60_000;

/** Records that the owner is viewing the dashboard. After an absence, new events start from where the owner left. */
export function recordVisit({ since, latest }: Visits, present: Mark): Visits {
  return { since: latest && present.at - latest.at > ABSENCE_MS ? latest : since, latest: present };
}
