import { checksOf } from '../../../core/checks';
import {
  type CheckCommand,
  describeEnding,
  type Failure,
  isGuardFailure,
  runKey,
  type Validator,
} from '../../../core/evidence';
import { findingFailure, openFindings } from '../../../core/findings';
import type { Mission } from '../../../core/mission';
import { isWaiting, openMilestone, unresolvedMerge } from '../../../core/queue';
import { oneLine } from '../../../lib/text';
import type { Validation } from '../schema/state';
import { assertionsToJudge } from './checks';
import { isAccepted, isForOwner } from './for-owner';
import { doubtsIn } from './overlap';
import { isReversal } from './reversals';

/** Returns the validator that should run next. None runs while the recorded results show a failure to fix. */
export function dueValidator(mission: Mission, validation: Validation): Validator | undefined {
  const next = validatorsOf(mission, validation).find((validator) => !validation.verdicts[validator]);
  return next && failuresToFix(mission, validation).length === 0 ? next : undefined;
}

/**
 * Returns every failure, according to the recorded results, that keeps this validation from passing. What waits for the
 * owner holds up only the gate, which finds it again.
 */
export function failuresOf(mission: Mission, validation: Validation): Failure[] {
  if (dueValidator(mission, validation)) return [unproven('finding', 'the review', 'gave no verdict')];
  if (validation.milestone !== null) return failuresToFix(mission, validation);
  return [...shownFailures(mission, validation), ...mission.review.reversals.map(({ later }) => findingFailure(later))];
}

/** Returns the validation's failures that only the owner can settle. */
export function ownersFailures(mission: Mission, validation: Validation): Failure[] {
  return shownFailures(mission, validation).filter((failure) => isForOwner(mission, failure));
}

function failuresToFix(mission: Mission, validation: Validation): Failure[] {
  const failures = shownFailures(mission, validation).filter(
    (failure) => !isForOwner(mission, failure) && !isReversal(mission, failure),
  );
  return failures.length > 0 ? failures : unanswered(mission, validation);
}

/**
 * Lists the validators that are needed. Scrutiny reviews every milestone, and the gate only while a milestone is
 * unsealed. Behaviour runs only if there are assertions to judge.
 */
function validatorsOf(mission: Mission, validation: Validation): Validator[] {
  return [
    ...(openMilestone(mission) === undefined ? [] : ['scrutiny' as const]),
    ...(assertionsToJudge(mission, validation).length === 0 ? [] : ['behaviour' as const]),
  ];
}

function shownFailures(mission: Mission, validation: Validation): Failure[] {
  return [
    ...experimentFailures(mission, validation),
    ...unfinished(mission, validation),
    ...guardFailures(mission, validation),
    ...(validation.serviceFailure ? [validation.serviceFailure] : []),
    ...judgedFailures(mission, validation),
    ...openFindings(mission)
      .filter(({ weight, source }) => weight === 'blocks' && source === validation.id)
      .map(findingFailure),
  ];
}

/** Returns what the experiments found. A check that did not pass is a failure even if they do not name it. */
function experimentFailures(mission: Mission, validation: Validation): Failure[] {
  // The owner may have waived an assertion while its check ran.
  const named = unaccepted(mission, validation.experiments?.failures ?? []).filter(
    ({ kind, subject }) => kind !== 'assertion' || !mission.validation.waivers.has(subject),
  );
  if (!named.every(isGuardFailure)) return named;
  const results = new Map(validation.trials.map((result) => [keyOf(result.trial), result]));
  const failures = checksOf(mission, validation).flatMap((check): Failure[] => {
    const result = results.get(keyOf(check));
    if (!result) return [unproven(check.kind, check.subject, 'was not run')];
    const { outcome, evidence } = result;
    const text = `\`${oneLine(check.command, 200)}\` ${describeEnding(evidence)}`;
    return outcome === 'failed' ? [{ kind: check.kind, subject: check.subject, text, evidence: [evidence.id] }] : [];
  });
  return validation.experiments || failures.length > 0
    ? [...named, ...failures]
    : [unproven('unfinished', 'the proof', 'was not run')];
}

function keyOf(check: CheckCommand): string {
  return `${check.kind}\0${check.subject}\0${runKey(check)}`;
}

function guardFailures(mission: Mission, { guards }: Validation): Failure[] {
  if (!guards) return [unproven('unfinished', 'the guards', 'were not run')];
  // A TODO that Development keeps is not worth a stop for the owner. It heads the report instead.
  return unaccepted(mission, guards.objections).filter((each) => each.kind !== 'todo' || !isForOwner(mission, each));
}

export function unaccepted(mission: Mission, failures: Failure[]): Failure[] {
  return failures.filter((failure) => !isAccepted(mission, failure));
}

function judgedFailures(mission: Mission, validation: Validation): Failure[] {
  const verdict = validation.verdicts.behaviour;
  if (!verdict) return [];
  return assertionsToJudge(mission, validation).flatMap(({ id }): Failure[] => {
    const judgement = verdict.assertions.find((each) => each.id === id);
    if (!judgement) return [unproven('assertion', id, 'was not judged')];
    return judgement.passed
      ? []
      : [{ kind: 'assertion', subject: id, text: judgement.reason, evidence: judgement.evidence }];
  });
}

/** Returns the doubts that Development has not been sent, as failures. They fail a milestone once at most. */
function unanswered(mission: Mission, validation: Validation): Failure[] {
  const { milestone, verdicts } = validation;
  const hadRound = mission.validation.history.some(
    (earlier) => earlier.milestone === milestone && earlier.end?.failures.some(({ kind }) => kind === 'doubt'),
  );
  if (milestone === null || !verdicts.scrutiny || hadRound || mission.options.maxFixRounds === 0) return [];
  return doubtsIn(mission, validation)
    .filter(({ state }) => state === 'new')
    .map(findingFailure);
}

function unfinished(mission: Mission, { milestone }: Validation): Failure[] {
  if (mission.stage !== 'approved') return [unproven('unfinished', 'the plan', 'is not approved')];
  const waiting = mission.features.filter(
    (feature) => isWaiting(mission, feature) && (milestone === null || feature.milestone === milestone),
  );
  // The owner can run the gate before a merge's conflicts have become a feature.
  const conflicts = unresolvedMerge(mission)?.conflicts ?? [];
  return [
    ...waiting.map(({ id }) => unproven('unfinished', id, 'has not been handed off')),
    ...conflicts.map(({ path }) => unproven('unfinished', path, 'has a conflict that is not resolved')),
  ];
}

function unproven(kind: Failure['kind'], subject: string, text: string): Failure {
  return { kind, subject, text, evidence: [] };
}
