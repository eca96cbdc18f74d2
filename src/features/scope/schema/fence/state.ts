import type { Role } from '../../../../core/conversation';
import type { Violation } from '../../../../core/evidence';
import type { Rewrite, Snapshot } from '../../../../core/snapshot';

export interface FenceState {
  /** Exceptions to the scope, which only the owner can make. */
  grants: string[];
  /** See `Fence.literal`. */
  literalPaths: string[];
  /** Paths that the project's own commands change. */
  generatedPaths: Set<string>;
  /** The owner's answer about a command that an agent's call still waits to run. */
  permit?: Permit;
  violations: Violation[];
  /** What the fence undid, by the id of the command that did it. */
  reverted: Map<string, Rewrite>;
  /** What the latest snapshots do not hold. */
  skipped: { path: string; why: string }[];
  /** Paths out of scope that an agent changed and left so, each with the tree from before it did. */
  outOfScope: Map<string, Snapshot>;
  /** Files that an agent has tried to change in this slice, and in which the owner still has unsaved typing. */
  awaitedSaves: string[];
}

export interface Permit {
  by: Role;
  command: string;
  refusal?: string;
}

export function initialFenceState(): FenceState {
  return {
    grants: [],
    literalPaths: [],
    generatedPaths: new Set(),
    violations: [],
    reverted: new Map(),
    skipped: [],
    outOfScope: new Map(),
    awaitedSaves: [],
  };
}
