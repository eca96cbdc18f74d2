import { dueSteps } from '../../src/app/due-steps';
import { apply, fold } from '../../src/app/fold';
import { checksOf } from '../../src/core/checks';
import { Event } from '../../src/core/events';
import { openSlice, openValidation } from '../../src/core/mission';
import { DEFAULT_OPTIONS } from '../../src/core/options';
import { PROOF_RULES } from '../../src/features/validation/model/proving';

const feature = (id, milestone) => ({
  id,
  milestone,
  description: id,
  dependsOn: [],
  preconditions: [],
  expectedBehavior: [],
  verificationSteps: [],
  fulfills: [`VAL-${id}`],
  status: 'pending',
});
export const plan = {
  goal: { title: 'Goal', text: 'Goal', scope: { allow: [], forbid: [] } },
  contract: {
    text: '',
    assertions: ['a', 'b'].map((id) => ({ id: `VAL-${id}`, title: id, description: '', check: `check ${id}` })),
  },
  features: [feature('a', 'm1'), feature('b', 'm2')],
  project: { commands: {}, services: [] },
};
export const MINUTE = 60_000;

/** A journal in memory. Each event takes a minute, and each validation has the present rules. */
export function journal(options = {}, start = {}) {
  const events = [];
  const stamp = (event) =>
    Event.parse({
      ...(event.type === 'validation_started' && { rules: PROOF_RULES }),
      ...event,
      seq: events.length + 1,
      at: new Date(events.length * MINUTE).toISOString(),
    });
  events.push(
    stamp({
      type: 'mission_started',
      id: 'm',
      worktree: '',
      timings: {},
      plan,
      options: { ...DEFAULT_OPTIONS, driftMinutes: 0, ...options },
      ...start,
    }),
  );
  const mission = fold(structuredClone(events));
  const record = (event) => {
    events.push(stamp(event));
    apply(mission, structuredClone(events.at(-1)));
  };
  return { events, mission, record, due: () => dueSteps(mission, events.length * MINUTE)[0] };
}

/** Does the step that is due, as a runner would. An `unlucky` check fails, and its validation still claims a pass. */
export function advance({ mission, record, due }, unlucky = false) {
  if (due()?.kind === 'rehearse') record({ type: 'rehearsal_finished' });
  const step = due();
  const snapshot = `tree-${mission.slices.length}-${mission.delivery.undos.length}`;
  if (step?.kind === 'decide') record(step.event);
  else if (mission.question?.kind === 'plan') record({ type: 'plan_approved', plan, unattended: false });
  else if (step?.kind === 'inspect') record({ type: 'slice_inspected', slice: step.slice, findings: [] });
  else if (step?.kind === 'baseline') record({ type: 'baseline_recorded', snapshot, trials: [] });
  else if (step?.kind === 'slice') {
    const slice = openSlice(mission)?.id;
    const changes = [{ path: 'file', kind: 'modified' }];
    if (slice)
      record({
        type: 'slice_finished',
        slice,
        outcome: 'done',
        summary: '',
        snapshot,
        changes,
        ignored: [],
        failures: [],
      });
    else record({ type: 'slice_started', id: `S${mission.slices.length + 1}`, feature: step.feature, snapshot });
  } else if (step?.kind === 'validate') {
    const { milestone } = step;
    record({
      type: 'validation_started',
      id: `V${mission.validation.history.length + 1}`,
      milestone,
      snapshot,
      idle: [],
    });
    recordChecks({ mission, record }, unlucky);
    record({ type: 'verdict_given', validator: 'scrutiny', verdict: { findings: [], assertions: [], cleared: [] } });
    record({ type: 'validation_finished', milestone, failures: [], changes: [], changedSince: [] });
  }
}

export const NO_TEST_CHANGES = {
  testFiles: [],
  editedTestFiles: [],
  allowedTests: [],
  replacedTests: [],
  failedBefore: [],
  flakyBefore: [],
  notes: [],
};

/** Records that every check of the open validation has passed, although `unlucky` ones exit with 1, and its guards too. */
export function recordChecks({ mission, record }, unlucky = false) {
  const validation = openValidation(mission);
  const checks = checksOf(mission, validation).map((trial) => {
    const id = `E${mission.evidence.size + 1}`;
    const ending = { exitCode: Number(unlucky), timedOut: false, seconds: 0, tainted: false };
    const evidence = {
      id,
      by: 'runner',
      kind: 'command',
      command: trial.command,
      snapshot: validation.snapshot,
      ...ending,
    };
    record({ type: 'evidence_recorded', evidence });
    return { trial, evidence: id, outcome: 'passed', proof: 'red-green' };
  });
  record({
    type: 'proof_decided',
    from: mission.validation.baseline.snapshot,
    checks,
    failures: [],
    tests: NO_TEST_CHANGES,
  });
  record({ type: 'guards_checked', objections: [] });
}
