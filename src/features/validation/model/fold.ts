import type { Event, EventOf } from '../../../core/events';
import { type Evidence, type Failure, runKey, succeeded } from '../../../core/evidence';
import {
  assertDefined,
  featureById,
  isValidatorsTopic,
  type Mission,
  openValidation,
  sliceById,
} from '../../../core/mission';
import { overlappedValidation, putFirst } from '../../../core/queue';
import type { Snapshot } from '../../../core/snapshot';
import type { Validation } from '../schema/state';
import { assertionsToJudge, bentTestsOf, describeResult } from './checks';
import { failuresOf } from './due';
import { voidsEarlyReview } from './early-review';
import { excuseOldFailures, recordOldCheck } from './old-checks-fold';
import { allowsOverlap, laterSlices } from './overlap';
import { PROOF_RULES } from './proving';
import { evidenceShortfall } from './verdict';

const OUTDATED: Failure = { kind: 'unfinished', subject: 'the work', text: 'changed under its proof', evidence: [] };

/** Folds the events that lead from the baseline to a proof. Nothing else can mark a mission as done. */
export function applyValidation(mission: Mission, event: Event): void {
  switch (event.type) {
    case 'baseline_recorded':
      return recordBaseline(mission, event);
    case 'validation_started': {
      const { id, milestone, snapshot, idle, rules = 0 } = event;
      const results = { trials: [], gathered: new Set<string>(), verdicts: {} };
      const [hasOldRules, sliceCount] = [rules < PROOF_RULES, mission.slices.length];
      mission.validation.history.push({ id, milestone, snapshot, idle, hasOldRules, sliceCount, ...results });
      return;
    }
    case 'evidence_recorded':
      return trackEvidence(mission, event.evidence);
    case 'runner_started':
      return forgetUnfinishedRuns(mission);
    case 'gate_requested':
      mission.validation.reusable.clear();
      return restartValidation(mission);
    case 'slice_finished':
      return isAhead(mission, sliceById(mission, event.slice).feature)
        ? undefined
        : markOutdated(mission, event.snapshot);
    case 'slices_undone':
    case 'slices_redone':
    case 'branch_merged':
      return markOutdated(mission, event.after);
    case 'conversation_opened':
      // A validator can cite only what it gathered itself, in the conversation that gives the verdict.
      if (isValidatorsTopic(mission, event.topic)) validationOf(mission).gathered.clear();
      return;
    case 'guards_checked': {
      const validation = validationOf(mission);
      validation.guards = { objections: event.objections, testChanges: event.testChanges };
      // A guard may run a command in the mission's folder, so Development starts only after the guards.
      validation.isOverlapped = !validation.hasOldRules && allowsOverlap(mission, validation);
      return;
    }
    case 'service_failed':
      validationOf(mission).serviceFailure = event.failure;
      return;
    case 'proof_decided':
      return recordExperiments(mission, event);
    case 'flaky_tests_found':
      mission.validation.flakyTests.push(...event.tests);
      return;
    case 'trial_decided':
      return recordOldCheck(mission, validationOf(mission), event);
    case 'verdict_given':
      return recordVerdict(mission, event);
    case 'validation_finished':
      return finishValidation(mission, event);
    case 'plan_amended':
    case 'tests_excluded':
      return restartValidation(mission);
    case 'slice_started':
      return isAhead(mission, event.feature) ? undefined : restartValidation(mission);
    case 'fix_planned':
      return queueFix(mission, event);
    default:
  }
}

/** Resets the fix attempts when the owner resumes. It must run before the steering fold clears `mission.halt`. */
export function applyResumedFixes(mission: Mission, event: Event): void {
  if (event.type !== 'mission_resumed') return;
  if (mission.halt?.status === 'blocked') {
    mission.validation.fixAttempts = { fixRounds: 0 };
    // The owner may have fixed something outside the tree, such as a tool or a database.
    mission.validation.reusable.clear();
  }
  // The owner may have fixed things meanwhile, so a failure is validated again. Resuming after a crash changes nothing.
  if (mission.halt || mission.question) mission.validation.fixAttempts.unfixed = undefined;
}

function trackEvidence(mission: Mission, evidence: Evidence): void {
  const { reusable, timings } = mission.validation;
  switch (evidence.by) {
    case 'runner':
      if (evidence.key !== undefined) reusable.set(evidence.key, evidence);
      if (!evidence.missing && !evidence.partial && evidence.experiment !== 'red')
        timings.set(evidence.command, evidence.seconds);
      break;
    case 'acceptance':
      if (!evidence.tainted && !evidence.stopped) openValidation(mission)?.gathered.add(evidence.id);
      break;
    default:
  }
}

/** Forgets the runs that say more about the machine than about the tree, since the owner may have fixed that. */
function forgetUnfinishedRuns({ validation: { reusable } }: Mission): void {
  for (const [key, { missing, timedOut }] of reusable) if (missing || timedOut) reusable.delete(key);
}

function recordBaseline(mission: Mission, { snapshot, commit, trials }: EventOf<'baseline_recorded'>): void {
  const runs = new Map(trials.map(({ trial, evidence }) => [runKey(trial), evidenceOf(mission, evidence)]));
  mission.validation.baseline = { snapshot, commit, runs };
}

function recordExperiments(mission: Mission, { from, checks, failures, tests }: EventOf<'proof_decided'>): void {
  const validation = validationOf(mission);
  validation.experiments = { from, failures, tests };
  if (voidsEarlyReview({ tests, checks })) {
    validation.verdicts = {};
    closeValidators(mission);
  }
  validation.trials = checks.map((check) => {
    const evidence = evidenceOf(mission, check.evidence);
    // Do not trust the event: a result counts only for the tree and the command that it ran with.
    const ran = (check.trial.kind === 'command' && check.ranAs) || check.trial;
    const isOwn = evidence.snapshot === validation.snapshot && runKey(evidence) === runKey(ran);
    const isEnough = validation.milestone !== null || !evidence.partial;
    const stands = isOwn && isEnough && (check.outcome !== 'passed' || succeeded(evidence));
    return stands ? { ...check, evidence } : { trial: check.trial, evidence, outcome: 'failed' };
  });
  for (const { trial, evidence, outcome, proof, red, flaky } of validation.trials) {
    if (flaky) mission.validation.flaky.add(trial.subject);
    if (trial.kind !== 'assertion' || mission.proof) continue;
    const failure = failures.find(({ kind, subject }) => kind === 'assertion' && subject === trial.subject);
    mission.validation.results.set(trial.subject, {
      passed: outcome !== 'failed',
      proof,
      validation,
      evidence: [evidence.id, ...(red === undefined ? [] : [red])],
      reason: failure?.text ?? describeResult(evidence, outcome),
    });
  }
}

function recordVerdict(mission: Mission, { validator, verdict: claimed }: EventOf<'verdict_given'>): void {
  const validation = validationOf(mission);
  // Do not trust the event: a pass counts only with the evidence that the assertion's surface requires.
  const asked = validator === 'behaviour' ? assertionsToJudge(mission, validation) : [];
  const assertions = claimed.assertions.flatMap((judgement) => {
    const assertion = asked.find(({ id }) => id === judgement.id);
    const lack =
      assertion && judgement.passed ? evidenceShortfall(mission, validation, assertion, judgement.evidence) : undefined;
    return assertion ? [lack ? { ...judgement, passed: false, reason: lack } : judgement] : [];
  });
  validation.verdicts[validator] = { ...claimed, assertions };
  if (mission.proof) return;
  for (const { id, evidence } of claimed.otherInputs ?? []) mission.validation.otherInputs.set(id, evidence);
  const bent = bentTestsOf(validation);
  for (const { id, passed, evidence, reason } of assertions) {
    // An assertion that has a check keeps that proof, unless the trial contradicts it.
    if (bent.has(id) && passed) continue;
    const earlier = bent.has(id) ? undefined : mission.validation.results.get(id);
    if (earlier?.validation.snapshot === validation.snapshot && earlier.passed !== passed)
      mission.validation.flaky.add(id);
    mission.validation.results.set(id, {
      passed,
      proof: passed ? 'observed' : undefined,
      validation,
      evidence,
      reason,
    });
  }
}

function finishValidation(mission: Mission, event: EventOf<'validation_finished'>): void {
  const validation = validationOf(mission);
  // Do not trust the event: nothing is sealed or done unless the recorded results support it.
  const shown = validation.isOutdated ? [OUTDATED] : failuresOf(mission, validation);
  const failures = event.failures.length > 0 || validation.hasOldRules ? event.failures : shown;
  validation.end = { at: event.at, failures, changes: event.changes, changedSince: event.changedSince };
  if (validation.hasOldRules) excuseOldFailures(validation, failures);
  // A mission that is done stays done, even if a later gate fails on another tree.
  if (mission.proof) return;
  if (failures.length > 0) {
    mission.validation.fixAttempts.unfixed = { milestone: validation.milestone, failures };
    return;
  }
  mission.validation.fixAttempts = { fixRounds: 0 };
  const later = new Set(laterSlices(mission, validation).map(({ feature }) => feature));
  for (const feature of mission.features)
    if (mission.handedOver.has(feature.id) && !later.has(feature.id)) feature.status = 'completed';
  if (validation.milestone === null) mission.proof = validation;
  else mission.validation.sealed.add(validation.milestone);
}

/** Whether a slice of this feature is work on a later milestone, which leaves the open validation as it is. */
function isAhead(mission: Mission, feature: string): boolean {
  const validation = overlappedValidation(mission);
  return validation !== undefined && featureById(mission, feature).milestone !== validation.milestone;
}

function markOutdated(mission: Mission, tree: Snapshot): void {
  const validation = openValidation(mission);
  if (validation) validation.isOutdated = tree !== validation.snapshot;
}

/**
 * Clears the open validation's results. It can be resumed if its tree is unchanged, but the plan, the excluded tests or
 * the machine may have changed.
 */
function restartValidation(mission: Mission): void {
  const validation = openValidation(mission);
  if (!validation) return;
  // The guards cannot run again, since the mission's folder has moved on.
  if (validation.isOverlapped && laterSlices(mission, validation).length > 0) validation.isOutdated = true;
  Object.assign(validation, {
    isOverlapped: false,
    trials: [],
    experiments: undefined,
    verdicts: {},
    guards: undefined,
    serviceFailure: undefined,
  });
  closeValidators(mission);
}

function closeValidators(mission: Mission): void {
  for (const conversation of mission.conversations) {
    if (isValidatorsTopic(mission, conversation.topic)) conversation.state = 'closed';
  }
}

function queueFix(mission: Mission, { feature, failures }: EventOf<'fix_planned'>): void {
  putFirst(mission, { ...feature });
  mission.fixes.set(feature.id, failures);
  mission.validation.fixAttempts.unfixed = undefined;
  if (failures.some(({ kind, refusal }) => refusal === undefined && !['doubt', 'event', 'conflict'].includes(kind)))
    mission.validation.fixAttempts.fixRounds++;
}

function validationOf(mission: Mission): Validation {
  return assertDefined(openValidation(mission), 'open validation');
}

function evidenceOf(mission: Mission, id: string): Evidence {
  return assertDefined(mission.evidence.get(id), `evidence ${id}`);
}
