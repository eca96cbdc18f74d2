import type { Rewrite, Snapshot } from '../../../core/snapshot';

export interface DeliveryState {
  /** The undos that have not been redone, oldest first. */
  undos: Undo[];
  /** The worktree's tree when its result was last applied to the owner's folder. */
  applied?: Snapshot;
  /** Whether a slice has finished since the last apply. */
  hasUnappliedSlices?: boolean;
  /** The branch that the latest `commit` made from `base`. It is outdated once the mission's work has changed. */
  committed?: { branch: string; base?: string; tip?: string; beforeHooks?: string; isOutdated: boolean };
  /** The mission's files that the owner lets git's hooks run. Each loses that when an agent changes it again. */
  trusted: Set<string>;
  /** A rewrite of files that has begun and not finished. `home` is true if it is in the owner's folder. */
  rewriting?: Rewrite & { home: boolean };
}

export interface Undo extends Rewrite {
  slices: string[];
}

export function initialDeliveryState(): DeliveryState {
  return { undos: [], trusted: new Set() };
}
