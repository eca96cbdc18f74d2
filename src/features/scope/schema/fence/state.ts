import type { Role } from '../../../../core/conversation';
import type { Violation } from '../../../../core/evidence';
import type { KnownHost } from '../../../../core/hosts';
import type { Rewrite, Snapshot } from '../../../../core/snapshot';

export interface FenceState {
  /** Exceptions to the scope, which only the owner can make. */
  grants: string[];
  /** See `Fence.literal`. */
  literalPaths: string[];
  /** Paths that the project's own commands change. */
  generatedPaths: Set<string>;
  /** The owner's answer about a command that an agent is still waiting to run. */
  permit?: Permit;
  /** The hosts that the plan names, and those that the owner has allowed since. */
  hosts: KnownHost[];
  /** The hosts that the owner has refused, with their reasons. */
  refusedHosts: Map<string, string>;
  violations: Violation[];
  /** The changes that were reverted and can be reapplied, by patch id. */
  reverted: Map<string, Rewrite>;
  /** The files that the latest snapshots leave out. */
  skipped: { path: string; why: string }[];
  /** The out-of-scope changes that are still on disk: each path, with the tree from before an agent changed it. */
  outOfScope: Map<string, Snapshot>;
  /** Files that an agent has tried to change in this slice, and in which the owner still has unsaved edits. */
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
    hosts: [],
    refusedHosts: new Map(),
    violations: [],
    reverted: new Map(),
    skipped: [],
    outOfScope: new Map(),
    awaitedSaves: [],
  };
}
