import type { Rewrite, Snapshot } from '../../../core/snapshot';

export interface DeliveryState {
  /** The undos that still stand, oldest first. */
  undos: Undo[];
  /** The worktree's tree when its result was last applied to the owner's folder. */
  applied?: Snapshot;
  /** A slice has ended since then. */
  hasUnappliedSlices?: boolean;
  /** The owner's change of files that has no outcome yet. `home` is their folder, rather than the worktree. */
  rewriting?: Rewrite & { home: boolean };
}

export interface Undo extends Rewrite {
  slices: string[];
}

export function initialDeliveryState(): DeliveryState {
  return { undos: [] };
}
