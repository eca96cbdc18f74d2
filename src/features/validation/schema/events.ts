import * as z from 'zod';
import { event } from '../../../core/event';
import { CheckCommand, Experiment, Failure, Validator, Verdict } from '../../../core/evidence';
import { Feature } from '../../../core/plan';
import { FileChange } from '../../../core/snapshot';
import { TestName } from '../../proof/schema/proof';
import { HUNK_EVENTS } from './hunks';
import { DecidedCheck, TestSummary } from './proof-record';
import { Objection } from './questions';
import { ProofPlace, Rehearsal } from './rehearsal';

const text = z.string();

/** In the stored events, `trial` is a check or project command, and `objections` are guard failures. */
export const VALIDATION_EVENTS = [
  /** With no `rehearsal`, the commands could not be run before a person had approved them. */
  event('rehearsal_finished', { rehearsal: Rehearsal.optional() }),
  /** The checkout was needed when no rehearsal had chosen a place. */
  event('proof_place_chosen', { place: ProofPlace }),
  /** `commit` is HEAD at that moment, or null if the repository has no commit. 0.1.0 did not record it. */
  event('baseline_recorded', { snapshot: text, commit: text.nullable().optional(), trials: Rehearsal.shape.trials }),
  /** The clean checkout is being brought to an experiment's tree. */
  event('experiment_started', { experiment: Experiment }),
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
  /** The result of a validation's experiments on the change from the tree `from` to its own. */
  event('proof_decided', {
    from: text,
    checks: z.array(DecidedCheck),
    failures: z.array(Failure),
    tests: TestSummary,
  }),
  /** The mission's work has made these tests flaky, so every later proof repeats them. */
  event('flaky_tests_found', { tests: z.array(TestName) }),
  /** Only 0.1.0 recorded this, for each check's result. `flaky` is true if it failed and then passed on the same tree. */
  event('trial_decided', { trial: CheckCommand, evidence: text, flaky: z.boolean() }),
  /** Only 0.1.0 recorded `testChanges`: the edits to tests that the plan allowed. */
  event('guards_checked', { objections: z.array(Failure), testChanges: z.array(Failure).optional() }),
  event('service_failed', { failure: Failure }),
  event('verdict_given', { validator: Validator, verdict: Verdict }),
  /** `changes` has all of the mission's changes. `changedSince` lists the paths that changed during this validation. */
  event('validation_finished', {
    milestone: text.nullable(),
    failures: z.array(Failure),
    changes: z.array(FileChange),
    changedSince: z.array(text),
    /** What waits for the owner. It keeps the gate from passing, but not a milestone. */
    objections: z.array(Objection).optional(),
  }),
  event('fix_planned', { feature: Feature, failures: z.array(Failure) }),
  event('objections_raised', { failures: z.array(Failure) }),
  /** Without `items`, the answer is about all of them: a `refusal` sends them back, and otherwise they are accepted. */
  event('objections_answered', {
    refusal: text.optional(),
    items: z.object({ accepted: z.array(z.number()), refused: z.array(z.number()) }).optional(),
  }),
  event('assertion_waived', { id: text, reason: text }),
  /** Only 0.1.0 recorded `faults`: the lines of the baseline's output that belonged to these tests. */
  event('tests_excluded', { names: z.array(text), faults: z.array(text).optional() }),
  ...HUNK_EVENTS,
] as const;
