import type { Role } from '../../../core/conversation';
import type { Snapshot } from '../../../core/snapshot';
import type { ValidationState } from '../../../features/validation/schema/state';
import type { Arrival, Conflict, Origin } from './events';

export interface ThreadState {
  /** Set only if the router started the mission. */
  origin?: Origin;
  /** The outside events, oldest first, beginning with those that the mission started from. */
  arrivals: Received[];
  /** How often an outside event has reopened the mission after it was done. */
  reopenings: number;
  /** The paths that other missions may also change, by mission id. */
  overlaps: Map<string, string[]>;
  merges: Merge[];
  /** True after a merge that may have changed the project's packages, until `install` has run. */
  isInstallDue: boolean;
  /** The latest proven tree on the mission's branch. `merges` and `slices` are how many there were at that commit. */
  committed?: { snapshot: Snapshot; commit: string; merges: number; slices: number };
  pushed?: { remote: string; branch: string; commit: string };
  /** The journal event at which the mission last halted. */
  halted?: { seq: number; at: string };
  /** Why the mission's worktree and branch were removed. */
  discarded?: string;
}

export interface Received extends Arrival {
  /** True if the mission started from this event. */
  isOpening: boolean;
  state: 'unread' | 'read' | 'handed_back' | 'refused';
  /** Why the event was handed back or refused. */
  reason?: string;
  toldTo?: Role;
  /** The fix feature that handles the event. */
  feature?: string;
}

export interface Merge {
  seq: number;
  /** How many slices had begun. */
  slices: number;
  branch: string;
  commit: string;
  /** The baseline snapshot that this merge replaced. Absent for a merge of the mission's own branch. */
  oldBase?: Snapshot;
  conflicts: Conflict[];
  /** The fix feature for the conflicts. */
  feature?: string;
}

/** Returns the tree that the baseline's commands ran on, before any merge. */
export function firstTree({
  threads,
  validation,
}: {
  threads: ThreadState;
  validation: ValidationState;
}): Snapshot | undefined {
  return threads.merges.find(({ oldBase }) => oldBase)?.oldBase ?? validation.baseline?.snapshot;
}

/** Returns the commit of the target branch that a routed mission's work is based on. */
export function targetCommit({ merges, origin }: ThreadState): string | undefined {
  return origin && (merges.findLast(({ oldBase }) => oldBase)?.commit ?? origin.commit);
}

export function initialThreadState(origin: Origin | undefined): ThreadState {
  return {
    origin,
    arrivals: (origin?.arrivals ?? []).map((arrival) => ({ ...arrival, isOpening: true, state: 'unread' })),
    reopenings: 0,
    overlaps: new Map(),
    merges: [],
    isInstallDue: false,
  };
}

/** True for a mission that acts ahead until its first commit. The owner is not notified of such a mission. */
export function keepsSilent({ origin, committed }: ThreadState): boolean {
  return origin?.isAhead === true && !committed;
}
