import type { Role } from '../../../core/conversation';
import type { Snapshot } from '../../../core/snapshot';
import type { ValidationState } from '../../../features/validation/schema/state';
import type { Arrival, Conflict, Origin } from './events';

export interface ThreadState {
  /** Only a mission that the router started has one. */
  origin?: Origin;
  /** Oldest first, beginning with those that it started from. */
  arrivals: Received[];
  /** How often an outside event has reopened it after it was done. */
  reopenings: number;
  /** Where its work may meet that of other missions, by their ids. */
  overlaps: Map<string, string[]>;
  merges: Merge[];
  /** A merge may have changed the project's packages, and `install` has not run since. */
  isInstallDue: boolean;
  /** The latest proven tree that is on the mission's branch. `merges` and `slices` count those that came before it. */
  committed?: { snapshot: Snapshot; commit: string; merges: number; slices: number };
  pushed?: { remote: string; branch: string; commit: string };
  /** The event by which it last halted. */
  halted?: { seq: number; at: string };
  /** Why its worktree and branch were removed. */
  discarded?: string;
  /** Failed runs of the plan's commands. `written` is all that Development had changed by then, none of it since. */
  redRuns: { evidence: string; written: string[] }[];
}

export interface Received extends Arrival {
  /** The mission started from it. */
  isOpening: boolean;
  state: 'unread' | 'read' | 'handed_back' | 'refused';
  /** Why it was handed back or refused. */
  reason?: string;
  toldTo?: Role;
  /** The fix feature that took it up. */
  feature?: string;
}

export interface Merge {
  seq: number;
  branch: string;
  commit: string;
  /** The starting tree that it replaced. A merge of the mission's own branch replaces none. */
  oldBase?: Snapshot;
  conflicts: Conflict[];
  /** The fix feature for the conflicts. */
  feature?: string;
}

/** The tree that the baseline's commands ran on, before any branch was brought in. */
export function firstTree({
  threads,
  validation,
}: {
  threads: ThreadState;
  validation: ValidationState;
}): Snapshot | undefined {
  return threads.merges.find(({ oldBase }) => oldBase)?.oldBase ?? validation.baseline?.snapshot;
}

/** The commit of the target branch that a routed mission's work stands on. */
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
    redRuns: [],
  };
}

/** A mission that acts ahead tells nobody of itself, until the router has found it worth a commit. */
export function keepsSilent({ origin, committed }: ThreadState): boolean {
  return origin?.isAhead === true && !committed;
}
