import type { Evidence, Failure, Validator, Verdict } from '../../../core/evidence';
import type { FileChange, Snapshot } from '../../../core/snapshot';
import type { TestName } from '../../proof/schema/proof';
import { type HunkState, initialHunkState } from './hunks';
import type { DecidedCheck, TestSummary } from './proof-record';
import type { NumberedObjection } from './questions';
import type { ProofPlace, Rehearsal } from './rehearsal';

export interface ValidationState {
  /** The seconds that each command took when it was last measured. */
  timings: Map<string, number>;
  /** The latest rehearsal. Once there is a baseline, it and `place` no longer change. */
  rehearsal?: Rehearsal;
  isRehearsalDeferred?: boolean;
  place?: ProofPlace;
  /** The names of the test commands that the plan said could not be used, when a person approved it. */
  acceptedUntested: string[];
  baseline?: Baseline;
  history: Validation[];
  sealed: Set<string>;
  /** The latest result for each assertion that has one. */
  results: Map<string, AssertionResult>;
  /** For each assertion that Acceptance also tried with inputs of its own: the evidence that it held. */
  otherInputs: Map<string, string[]>;
  /** The owner's reason for each assertion that need not be proven. */
  waivers: Map<string, string>;
  /** Tests that failed before the mission, and that the owner does not hold against a check. */
  excluded: string[];
  /** The guard failures that the owner has accepted, by `failureKey`. */
  accepted: Map<string, Failure>;
  /** The failures that wait for the owner. `isEarly` is set if they can be answered while the mission goes on. */
  objections?: { seq: number; failures: NumberedObjection[]; isEarly: boolean };
  /** The number of each failure that has been put to the owner. */
  itemNumbers: Map<string, number>;
  /** The failures that the owner has sent back, and that have no fix feature yet. */
  sentBack: Failure[];
  /** The assertions and commands whose result flipped on one tree. */
  flaky: Set<string>;
  /** The tests that the mission has made flaky at some time. */
  flakyTests: TestName[];
  fixAttempts: FixAttempts;
  /** The runs in the clean checkout that need not be made again, by their `key`. */
  reusable: Map<string, Evidence>;
  hunks: HunkState;
}

export interface Baseline {
  /** The starting tree, with the changes of each branch that has been brought in since. */
  snapshot: Snapshot;
  /** HEAD at the start, which is null in a repository with no commit. Unknown if 0.1.0 began the mission. */
  commit?: string | null;
  /** Each command's and check's result on the starting tree, by `runKey`. */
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
  /** How many slices the mission had when the validation began. */
  sliceCount: number;
  /** True once Development may work on the next milestone, while this validation goes on. */
  isOverlapped?: boolean;
  trials: CheckResult[];
  /** What the experiments showed, once they have run. */
  experiments?: { from: Snapshot; failures: Failure[]; tests: TestSummary };
  guards?: { objections: Failure[]; testChanges?: Failure[] };
  serviceFailure?: Failure;
  /** The ids of the evidence that the current validator has gathered. */
  gathered: Set<string>;
  verdicts: Partial<Record<Validator, Verdict>>;
  end?: { at: string; failures: Failure[]; changes: FileChange[]; changedSince: string[] };
}

export interface CheckResult extends Omit<DecidedCheck, 'evidence'> {
  evidence: Evidence;
}

/**
 * `red-green`: the check fails without the change, and passes with it. `kept`: it passes before and after. `observed`:
 * there is no check, and Acceptance cited evidence.
 */
export type AssertionProof = 'red-green' | 'kept' | 'observed';

export interface AssertionResult {
  passed: boolean;
  proof?: AssertionProof;
  validation: Validation;
  evidence: string[];
  reason: string;
}

/** The attempts at fixing failed validations. Reset when a validation passes or a blocked mission is resumed. */
export interface FixAttempts {
  fixRounds: number;
  /** A failed validation that has no fix feature yet. */
  unfixed?: { milestone: string | null; failures: Failure[] };
}

export function initialValidationState(timings: Record<string, number>): ValidationState {
  return {
    timings: new Map(Object.entries(timings)),
    acceptedUntested: [],
    history: [],
    sealed: new Set(),
    results: new Map(),
    otherInputs: new Map(),
    waivers: new Map(),
    excluded: [],
    accepted: new Map(),
    itemNumbers: new Map(),
    sentBack: [],
    flaky: new Set(),
    flakyTests: [],
    fixAttempts: { fixRounds: 0 },
    reusable: new Map(),
    hunks: initialHunkState(),
  };
}
