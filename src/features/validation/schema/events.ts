import * as z from 'zod';
import { event } from '../../../core/event';
import { CheckCommand, Failure, Validator, Verdict } from '../../../core/evidence';
import { Feature } from '../../../core/plan';
import { FileChange } from '../../../core/snapshot';

const text = z.string();

export const VALIDATION_EVENTS = [
  event('baseline_recorded', {
    snapshot: text,
    trials: z.array(z.object({ trial: CheckCommand, evidence: text, passed: z.boolean() })),
  }),
  event('gate_requested', {}),
  event('services_started', { names: z.array(text) }),
  /** A `milestone` of null is the gate. `idle` are the project's commands whose paths have not changed. */
  event('validation_started', {
    id: text,
    milestone: text.nullable(),
    snapshot: text,
    idle: z.array(text),
    /** The `PROOF_RULES` of its runner. */
    rules: z.number().optional(),
  }),
  /** `flaky`: it failed first, and then passed on the same tree. */
  event('trial_decided', { trial: CheckCommand, evidence: text, flaky: z.boolean() }),
  /** `testChanges` would be objections, had the plan not said that those tests may change. */
  event('guards_checked', { objections: z.array(Failure), testChanges: z.array(Failure) }),
  event('service_failed', { failure: Failure }),
  event('verdict_given', { validator: Validator, verdict: Verdict }),
  /** `changes` is what the mission changed in all; `changedSince`, what changed while this validation ran. */
  event('validation_finished', {
    milestone: text.nullable(),
    failures: z.array(Failure),
    changes: z.array(FileChange),
    changedSince: z.array(text),
  }),
  event('fix_planned', { feature: Feature, failures: z.array(Failure) }),
  event('objections_raised', { failures: z.array(Failure) }),
  /** With a `refusal`, they go back to Development. */
  event('objections_answered', { refusal: text.optional() }),
  event('assertion_waived', { id: text, reason: text }),
  /** `faults` are those of the baseline that these tests account for. */
  event('tests_excluded', { names: z.array(text), faults: z.array(text) }),
] as const;
