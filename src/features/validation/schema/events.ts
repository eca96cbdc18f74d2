import * as z from 'zod';
import { event } from '../../../core/event';
import { CheckCommand, Failure, Validator, Verdict } from '../../../core/evidence';
import { Feature } from '../../../core/plan';
import { FileChange } from '../../../core/snapshot';

const text = z.string();

/** In the stored events, `trial` is a check or project command, and `objections` are guard failures. */
export const VALIDATION_EVENTS = [
  event('baseline_recorded', {
    snapshot: text,
    trials: z.array(z.object({ trial: CheckCommand, evidence: text, passed: z.boolean() })),
  }),
  event('gate_requested', {}),
  event('services_started', { names: z.array(text) }),
  /**
   * A `milestone` of null is the gate. `idle` lists the project commands that are skipped, as their paths are
   * unchanged.
   */
  event('validation_started', {
    id: text,
    milestone: text.nullable(),
    snapshot: text,
    idle: z.array(text),
    /** The value of `PROOF_RULES` in the runner that started the validation. */
    rules: z.number().optional(),
  }),
  /** A check's result. `flaky` is true if it failed and then passed on the same tree. */
  event('trial_decided', { trial: CheckCommand, evidence: text, flaky: z.boolean() }),
  /** `testChanges` would be guard failures, but the plan allows those tests to change. */
  event('guards_checked', { objections: z.array(Failure), testChanges: z.array(Failure) }),
  event('service_failed', { failure: Failure }),
  event('verdict_given', { validator: Validator, verdict: Verdict }),
  /** `changes` has all of the mission's changes. `changedSince` lists the paths that changed during this validation. */
  event('validation_finished', {
    milestone: text.nullable(),
    failures: z.array(Failure),
    changes: z.array(FileChange),
    changedSince: z.array(text),
  }),
  event('fix_planned', { feature: Feature, failures: z.array(Failure) }),
  event('objections_raised', { failures: z.array(Failure) }),
  /** With a `refusal`, the guard failures go back to Development. Without one, the owner accepts them. */
  event('objections_answered', { refusal: text.optional() }),
  event('assertion_waived', { id: text, reason: text }),
  /** `faults` are the baseline's faults that belong to these tests. */
  event('tests_excluded', { names: z.array(text), faults: z.array(text) }),
] as const;
