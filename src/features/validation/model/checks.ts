import { firstTree } from '../../../addons/threads/schema/state';
import { assertionsOf } from '../../../core/checks';
import {
  type CheckCommand,
  describeEnding,
  type Evidence,
  type Failure,
  runKey,
  succeeded,
} from '../../../core/evidence';
import type { Mission } from '../../../core/mission';
import type { Assertion } from '../../../core/plan';
import { hasWorkLeft } from '../../../core/queue';
import { oneLine, someOf } from '../../../lib/text';
import type { CheckOutcome, CheckResult, Validation } from '../schema/state';

/** Assertions with no check. Behaviour must try each, unless it has passed them on this very snapshot and shown no fault. */
export function assertionsToJudge(mission: Mission, validation: Validation): Assertion[] {
  const { milestone, snapshot } = validation;
  const stands = (earlier: Validation): boolean =>
    earlier !== validation && earlier.snapshot === snapshot && !hasShownFault(mission, earlier);
  return assertionsOf(mission, milestone === null ? null : [milestone]).filter(({ id, check }) => {
    const result = mission.validation.results.get(id);
    return !check && !(result?.passed && stands(result.validation));
  });
}

function hasShownFault({ review: { findings } }: Mission, { id }: Validation): boolean {
  return findings.some(
    ({ by, source, evidence, weight }) =>
      by === 'behaviour' && source === id && evidence.length > 0 && weight !== 'backlog',
  );
}

/** A check gets the services if it is about them and does not start one itself. */
export function needsServices({ plan }: Mission, { kind, subject, command }: CheckCommand): boolean {
  const { services } = plan.project;
  if (kind !== 'assertion' || services.length === 0 || services.some(({ start }) => command.includes(start)))
    return false;
  const surface = plan.contract.assertions.find(({ id }) => id === subject)?.surface ?? 'cli';
  return surface !== 'cli' || services.some(({ port }) => port !== undefined && command.includes(`:${port}`));
}

export function outcomeOf(mission: Mission, check: CheckCommand, evidence: Evidence): CheckOutcome {
  if (succeeded(evidence)) return 'passed';
  if (evidence.timedOut) return 'failed';
  const isOld = check.kind === 'command' ? failsAsBefore(mission, check, evidence) : isExcluded(mission, evidence);
  return isOld ? 'failed_before' : 'failed';
}

function failsAsBefore(mission: Mission, { subject }: CheckCommand, now: Evidence): boolean {
  const before = mission.validation.baseline?.failing.get(subject);
  if (!before || (now.tainted && !before.tainted)) return false;
  // It rewrites forbidden files, as it did before the mission.
  if (!now.faults || !before.faults) return !now.faults;
  // A command that Master proposed for a new project may be missing for a while, but not at the end.
  if (before.missing)
    return now.missing === true && (mission.planning.given.commands.includes(subject) || hasWorkLeft(mission));
  const known = new Set(before.faults);
  // A command that has fallen silent may have crashed before it could name anything.
  return now.faults.length > 0 ? now.faults.every((fault) => known.has(fault)) : known.size === 0;
}

/** After a failure, whatever follows `&&` has not run, so such a check can never pass this way. */
function isExcluded({ validation: { excluded } }: Mission, { command, tainted, faults = [] }: Evidence): boolean {
  return (
    !tainted && faults.length > 0 && faults.every((fault) => excluded.faults.has(fault)) && !/&&|[;\n]/.test(command)
  );
}

export function failureOf(mission: Mission, { kind, subject, command }: CheckCommand, evidence: Evidence): Failure {
  const known =
    kind === 'command'
      ? new Set(mission.validation.baseline?.failing.get(subject)?.faults)
      : mission.validation.excluded.faults;
  const faults = (evidence.faults ?? []).filter((fault) => !known.has(fault)).map((fault) => oneLine(fault, 120));
  const named = faults.length > 0 ? `: ${someOf(faults, 3, '; ')}` : '';
  return {
    kind,
    subject,
    text: `\`${oneLine(command, 200)}\` ${describeEnding(evidence)}${named}`,
    evidence: [evidence.id],
  };
}

/** Looks up the latest result of a trial, among those that the validation has now. */
export function resultsIn(validation: Validation): (wanted: CheckCommand) => CheckResult | undefined {
  const bySubject = new Map<string, CheckResult[]>();
  for (const result of validation.trials) {
    const { subject } = result.trial;
    bySubject.set(subject, [result, ...(bySubject.get(subject) ?? [])]);
  }
  return (wanted) =>
    bySubject
      .get(wanted.subject)
      ?.find(({ trial, evidence }) => trial.kind === wanted.kind && runKey(evidence) === runKey(wanted));
}

export function resultOf(validation: Validation, wanted: CheckCommand): CheckResult | undefined {
  return resultsIn(validation)(wanted);
}

/** A check that passed before any work guards against a regression, and proves nothing new. */
export function isGuard(mission: Mission, { check }: Assertion): boolean {
  const first = check === undefined ? undefined : mission.validation.baseline?.runs.get(runKey({ command: check }));
  return first !== undefined && succeeded(first) && first.snapshot === firstTree(mission);
}
