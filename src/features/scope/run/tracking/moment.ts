import type { Session } from '../../../../engine/session';
import type { Head } from '../../../../platform/workspace/workspace';

/** Allows for file timestamps, which come from a coarser clock than the journal's. */
export const CLOCK_GRAIN_MS = 20;

/** A point in time, in each of the three forms that are needed to tell whether a change came after it. */
export interface Moment {
  /** Wall-clock time, to compare with file timestamps. */
  at: number;
  /** From `performance.now`, which never jumps, to compare with the editor's reports. */
  steady: number;
  /** Where git's HEAD was, to find what git has checked out since. */
  head: Head;
}

export async function thisMoment({ host, workspace }: Session): Promise<Moment> {
  return { at: host.now(), steady: performance.now(), head: await workspace.head() };
}
