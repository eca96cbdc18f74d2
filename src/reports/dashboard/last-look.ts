/** A point in a mission: the last event by then, and the time. */
interface Mark {
  seq: number;
  at: number;
}

/** `since` is where the news begins, and `latest` is the owner's last sight of the dashboard. */
export interface Looks {
  since?: Mark;
  latest?: Mark;
}

/** A glance at a diff is no absence, and must not wipe the news that led to it. */
export const ABSENCE_MS = 5 * 60_000;

/** The owner is looking. If they were away, the news now begins where they left. */
export function looking({ since, latest }: Looks, present: Mark): Looks {
  return { since: latest && present.at - latest.at > ABSENCE_MS ? latest : since, latest: present };
}
