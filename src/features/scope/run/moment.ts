import type { Session } from '../../../engine/session';
import type { Head } from '../../../platform/workspace/workspace';

/** File systems stamp files by a coarser clock than the journal's. */
export const CLOCK_GRAIN_MS = 20;

/** When a watch began, in each of the terms in which a change can be found to be later. */
export interface Moment {
  /** By the wall clock, as the times of files are. */
  at: number;
  /** By `performance.now`, which nobody sets. */
  steady: number;
  head: Head;
}

export async function thisMoment({ host, workspace }: Session): Promise<Moment> {
  return { at: host.now(), steady: performance.now(), head: await workspace.head() };
}
