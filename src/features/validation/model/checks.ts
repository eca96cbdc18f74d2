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

/**
 * Returns the assertions that the behaviour validator must judge: those with no check, except any that it already
 * passed on this same snapshot in a validation where it showed no fault.
 */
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

/** Whether to start the project's services for a check: it uses them, and does not start one itself. */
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

/** Whether a project command's failure has only the faults that it already had in the baseline. */
function failsAsBefore(mission: Mission, { subject }: CheckCommand, now: Evidence): boolean {
  const before = mission.validation.baseline?.failing.get(subject);
  if (!before || (now.tainted && !before.tainted)) return false;
  // A run with no `faults` exited with 0, and failed only because it rewrote forbidden files.
  if (!now.faults || !before.faults) return !now.faults;
  // A command that Master proposed for a new project may be missing for a while, but not at the end.
  if (before.missing)
    return now.missing === true && (mission.planning.given.commands.includes(subject) || hasWorkLeft(mission));
  const known = new Set(before.faults);
  // A failure that no longer names any fault may be a crash, so it counts as new.
  return now.faults.length > 0 ? now.faults.every((fault) => known.has(fault)) : known.size === 0;
}

/**
 * Whether the command failed only on tests that the owner excluded. Never true of a compound command, since the part
 * after a failure may not have run.
 */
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

/** Indexes the validation's current results, and returns a function that looks up a check's latest result. */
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

/** Whether the assertion's check passed before any work. If so, it only guards against a regression. */
export function isGuard(mission: Mission, { check }: Assertion): boolean {
  const first = check === undefined ? undefined : mission.validation.baseline?.runs.get(runKey({ command: check }));
  return first !== undefined && succeeded(first) && first.snapshot === firstTree(mission);
}
