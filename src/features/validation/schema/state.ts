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
  /** The objections that the owner has accepted, by their keys. */
  accepted: Map<string, Failure>;
  /** The assertions and commands whose result flipped on one tree. */
  flaky: Set<string>;
  fixAttempts: FixAttempts;
  /** The runner's own results by `runKey`, since anything last happened that a snapshot might not show. */
  reusable: Map<string, Evidence>;
}

export interface Baseline {
  /** The starting tree, with the changes of each branch that has been brought in since. */
  snapshot: Snapshot;
  /** Project commands that failed on the starting tree and have not passed since, by name. */
  failing: Map<string, Evidence>;
  /** Each command's and check's first result, by `runKey`. One that did not exist gets it when it first passes. */
  runs: Map<string, Evidence>;
}

export interface Validation {
  id: string;
  /** Null for the gate. */
  milestone: string | null;
  snapshot: Snapshot;
  /** The project's commands that it need not run. */
  idle: string[];
  /** It began under an earlier version's rules, by which the fold cannot work it out again. */
  hasOldRules: boolean;
  /** The mission's work has moved on to another tree since it began, so it cannot pass. */
  isOutdated?: boolean;
  /** Ids of the evidence that the runner has recorded since it began. */
  ran: Set<string>;
  trials: CheckResult[];
  guards?: { objections: Failure[]; testChanges: Failure[] };
  serviceFailure?: Failure;
  /** Ids of the evidence that the validator now at work has gathered. */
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

/** What has gone wrong on the way to the next step forward. Resuming a blocked mission wipes the slate. */
export interface FixAttempts {
  fixRounds: number;
  /** A failed validation that has no fix feature yet. */
  unfixed?: { milestone: string | null; failures: Failure[] };
  /** The owner has refused to accept the objections, so Development gets them again. */
  insisted?: boolean;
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
