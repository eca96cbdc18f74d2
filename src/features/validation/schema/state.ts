import type { CheckCommand, Evidence, Failure, Validator, Verdict } from '../../../core/evidence';
import type { FileChange, Snapshot } from '../../../core/snapshot';

export interface ValidationState {
  /** The seconds that each command took when it was last measured. */
  timings: Map<string, number>;
  baseline?: Baseline;
  history: Validation[];
  sealed: Set<string>;
  /** The latest result for each assertion that has one. */
  results: Map<string, AssertionResult>;
  /** The owner's reason for each assertion that need not be proven. */
  waivers: Map<string, string>;
  /** Tests that failed before the mission, and that the owner does not hold against a check. */
  excluded: { names: string[]; faults: Set<string> };
  /** The guard failures that the owner has accepted, by `failureKey`. */
  accepted: Map<string, Failure>;
  /** The assertions and commands whose result flipped on one tree. */
  flaky: Set<string>;
  fixAttempts: FixAttempts;
  /** The runner's results that can be reused, by `runKey`. Cleared whenever ignored files may have changed. */
  reusable: Map<string, Evidence>;
}

export interface Baseline {
  /** The starting tree, with the changes of each branch that has been brought in since. */
  snapshot: Snapshot;
  /** Project commands that failed on the starting tree and have not passed since, by name. */
  failing: Map<string, Evidence>;
  /**
   * Each command's and check's first result, by `runKey`. For one that was missing at first, this is its first pass.
   */
  runs: Map<string, Evidence>;
}

export interface Validation {
  id: string;
  /** Null for the gate. */
  milestone: string | null;
  snapshot: Snapshot;
  /** The project commands that this validation skips, because their paths have not changed. */
  idle: string[];
  /**
   * True if it began under an older `PROOF_RULES`. The fold then trusts its recorded outcome instead of recomputing it.
   */
  hasOldRules: boolean;
  /** True if the mission's work has moved to another tree since the validation began, so that it cannot pass. */
  isOutdated?: boolean;
  /** The ids of the evidence that the runner has recorded since the validation began. */
  ran: Set<string>;
  trials: CheckResult[];
  guards?: { objections: Failure[]; testChanges: Failure[] };
  serviceFailure?: Failure;
  /** The ids of the evidence that the current validator has gathered. */
  gathered: Set<string>;
  verdicts: Partial<Record<Validator, Verdict>>;
  end?: { at: string; failures: Failure[]; changes: FileChange[]; changedSince: string[] };
}

export interface CheckResult {
  trial: CheckCommand;
  evidence: Evidence;
  outcome: CheckOutcome;
}

/** `failed_before`: it fails just as it did on the starting tree, which is not the mission's doing. */
export type CheckOutcome = 'passed' | 'failed' | 'failed_before';

export interface AssertionResult {
  passed: boolean;
  validation: Validation;
  evidence: string[];
  reason: string;
}

/** The attempts at fixing failed validations. Reset when a validation passes or a blocked mission is resumed. */
export interface FixAttempts {
  fixRounds: number;
  /** A failed validation that has no fix feature yet. */
  unfixed?: { milestone: string | null; failures: Failure[] };
  /** True if the owner refused to accept the guard failures, so that they go back to Development. */
  isSentBack?: boolean;
}

export function initialValidationState(timings: Record<string, number>): ValidationState {
  return {
    timings: new Map(Object.entries(timings)),
    history: [],
    sealed: new Set(),
    results: new Map(),
    waivers: new Map(),
    excluded: { names: [], faults: new Set() },
    accepted: new Map(),
    flaky: new Set(),
    fixAttempts: { fixRounds: 0 },
    reusable: new Map(),
  };
}
