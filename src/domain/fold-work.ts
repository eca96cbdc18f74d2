import type { Event, EventOf } from './events';
import { describeEnding, type Evidence, succeeded } from './evidence';
import { featureById, type Mission, openSlice, openValidation, sure, type Validation } from './mission';
import { putFirst } from './queue';
import { failuresOf, outcomeOf } from './validation';

/** The fold of the events that lead from an approved plan to a proof. */
export function applyWork(mission: Mission, event: Event): void {
  switch (event.type) {
    case 'evidence_recorded':
      return recordEvidence(mission, event.evidence);
    case 'command_started':
      mission.commandsStarted++;
      mission.command = { state: 'running', ...event };
      return;
    case 'command_interrupted':
      mission.command = undefined;
      return mission.reusable.clear();
    case 'baseline_recorded': {
      const results = event.commands.map(({ name, evidence }) => [name, evidenceOf(mission, evidence)] as const);
      const failing = new Map(results.filter(([, evidence]) => !succeeded(evidence)));
      mission.baseline = { snapshot: event.snapshot, failing };
      return;
    }
    case 'slice_started':
      return startSlice(mission, event);
    case 'files_changed':
      for (const path of event.paths) {
        mission.touched.add(path);
        openSlice(mission)?.touched.add(path);
      }
      return mission.reusable.clear();
    case 'handoff_refused':
      sure(openSlice(mission), 'open slice').refusals.push({ summary: event.summary, failures: event.failures });
      return;
    case 'slice_finished':
      return finishSlice(mission, event);
    case 'validation_started': {
      const { id, milestone, snapshot } = event;
      mission.validations.push({ id, milestone, snapshot, trials: [], gathered: new Set() });
      return;
    }
    case 'trial_decided':
      return decideTrial(mission, event);
    case 'verdict_given':
      return takeVerdict(mission, event);
    case 'validation_finished':
      return finishValidation(mission, event);
    case 'fix_planned':
      return queueFix(mission, event);
    default:
  }
}

function recordEvidence(mission: Mission, evidence: Evidence): void {
  mission.evidence.set(evidence.id, evidence);
  mission.command = undefined;
  if (evidence.by === 'runner') mission.reusable.set(evidence.command, evidence);
  if (evidence.by === 'acceptance' && !evidence.tainted) openValidation(mission)?.gathered.add(evidence.id);
  if (evidence.by === 'development') {
    openSlice(mission)?.commands.push(evidence);
    // It may have installed a package or changed some other ignored file.
    mission.reusable.clear();
  }
}

function startSlice(mission: Mission, { id, feature, snapshot }: EventOf<'slice_started'>): void {
  mission.slices.push({ id, feature, before: snapshot, touched: new Set(), commands: [], refusals: [], undone: false });
  featureById(mission, feature).status = 'in_progress';
}

function finishSlice(mission: Mission, event: EventOf<'slice_finished'>): void {
  const { outcome, summary, snapshot, changes, failures } = event;
  const slice = sure(openSlice(mission), 'open slice');
  slice.handoff = { outcome, summary, after: snapshot, changes, failures };
  for (const path of event.ignored) mission.ignored.add(path);
  mission.setbacks.restarts = [];
  if (outcome === 'blocked') mission.setbacks.impasse = { feature: slice.feature, summary };
  if (outcome === 'done' || outcome === 'failing') mission.handedOver.add(slice.feature);
  if (outcome === 'done') featureById(mission, slice.feature).status = 'completed';
}

function decideTrial(mission: Mission, { trial, evidence: id }: EventOf<'trial_decided'>): void {
  const validation = validationOf(mission);
  const evidence = evidenceOf(mission, id);
  const outcome = outcomeOf(mission, trial, evidence);
  validation.trials.push({ trial, evidence, outcome });
  if (mission.proof) return;
  if (trial.kind === 'command' && outcome === 'passed') mission.baseline?.failing.delete(trial.subject);
  if (trial.kind === 'assertion') {
    mission.results.set(trial.subject, {
      passed: outcome === 'passed',
      validation,
      evidence: [id],
      reason: `Its check ${describeEnding(evidence)}.`,
    });
  }
}

function takeVerdict(mission: Mission, { verdict }: EventOf<'verdict_given'>): void {
  const validation = validationOf(mission);
  validation.verdict = verdict;
  mission.setbacks.restarts = [];
  if (mission.proof) return;
  for (const { id, passed, evidence, reason } of verdict.assertions) {
    mission.results.set(id, { passed, validation, evidence, reason });
  }
}

function finishValidation(mission: Mission, event: EventOf<'validation_finished'>): void {
  const validation = validationOf(mission);
  // The event's word is not enough: nothing is sealed or done unless the recorded results bear it out.
  const failures = event.failures.length > 0 ? event.failures : failuresOf(mission, validation);
  validation.end = { at: event.at, failures, changes: event.changes, changedSince: event.changedSince };
  // A done mission stays done on its own tree, whatever a later gate finds on another.
  if (mission.proof) return;
  if (failures.length > 0) {
    mission.setbacks.unfixed = { milestone: validation.milestone, failures };
    return;
  }
  mission.setbacks = { restarts: [], fixRounds: 0 };
  for (const feature of mission.features) if (mission.handedOver.has(feature.id)) feature.status = 'completed';
  if (validation.milestone === null) mission.proof = validation;
  else mission.sealed.add(validation.milestone);
}

function queueFix(mission: Mission, { feature, failures }: EventOf<'fix_planned'>): void {
  putFirst(mission, { ...feature });
  mission.fixes.set(feature.id, failures);
  mission.setbacks.unfixed = undefined;
  mission.setbacks.fixRounds++;
}

function validationOf(mission: Mission): Validation {
  return sure(openValidation(mission), 'open validation');
}

function evidenceOf(mission: Mission, id: string): Evidence {
  return sure(mission.evidence.get(id), `evidence ${id}`);
}
