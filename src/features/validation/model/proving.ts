import { projectChecks } from '../../../core/checks';
import type { NewEvent } from '../../../core/events';
import { type CheckCommand, type Evidence, type Failure, succeeded } from '../../../core/evidence';
import { assertDefined, type Mission, openValidation } from '../../../core/mission';
import type { Project } from '../../../core/plan';
import { fenceOf } from '../../../core/scope';
import type { FileChange, Snapshot } from '../../../core/snapshot';
import type { Validation } from '../schema/state';
import { outcomeOf } from './checks';

/**
 * The version of the validation rules. Raise it whenever a validation that used to pass would now fail, so that proofs
 * stored under the old rules stay valid.
 */
export const PROOF_RULES = 1;

/** Returns the snapshot of the last validation that passed, or else the baseline. */
export function lastSealed(mission: Mission): Snapshot {
  const seal = mission.validation.history.findLast(({ end }) => end?.failures.length === 0);
  // An undo or an amendment may have reopened that milestone.
  const stands = seal && (seal.milestone === null || mission.validation.sealed.has(seal.milestone));
  return (
    stands && !mission.lostSnapshots.has(seal.snapshot) ? seal : assertDefined(mission.validation.baseline, 'baseline')
  ).snapshot;
}

/** Returns the project commands that can be skipped, because they declare `paths` and no change matches them. */
export function idleCommands({ plan: { project } }: Mission, changes: FileChange[]): string[] {
  const isAffected = (allow: string[]): boolean => {
    const accessOf = fenceOf({ allow, forbid: [] });
    return allow.length === 0 || changes.some(({ path }) => accessOf(path) === 'allowed');
  };
  return projectChecks(project)
    .map(({ subject }) => subject)
    .filter((name) => !isAffected(project.settings?.[name]?.paths ?? []));
}

export function installCheck({ commands: { install }, settings }: Project): CheckCommand | undefined {
  return install ? { kind: 'command', subject: 'install', command: install, cwd: settings?.install?.cwd } : undefined;
}

/**
 * Whether evidence counts for the validation: it is from the validation's tree, or was recorded during the validation,
 * when the owner may have been editing files.
 */
export function countsFor({ snapshot, ran }: Validation, evidence: Evidence): boolean {
  return evidence.snapshot === snapshot || ran.has(evidence.id);
}

/** Whether to run a failed check again. A new failure is retried once, to detect flakiness, before it becomes a fix. */
export function deservesRetry(mission: Mission, check: CheckCommand, first: Evidence): boolean {
  if (outcomeOf(mission, check, first) !== 'failed' || first.timedOut || first.missing) return false;
  const earlier = mission.validation.history.findLast(({ end }) => end)?.end?.failures ?? [];
  const isConfirmed = openValidation(mission)?.trials.some(({ evidence }) => evidence.id === first.id);
  return !isConfirmed && !earlier.some(({ subject }) => subject === check.subject);
}

/**
 * Returns the event that records a check's result. The retry counts only if it ran on the same tree, which it did not
 * if the first run rewrote files.
 */
export function checkDecision(check: CheckCommand, first: Evidence, second: Evidence | undefined): NewEvent {
  const counts = second?.snapshot === first.snapshot ? second : first;
  return { type: 'trial_decided', trial: check, evidence: counts.id, flaky: second !== undefined && succeeded(counts) };
}

export function unstableFailure(path: string): Failure {
  const text = 'changes each time the checks run, so they prove nothing about it. Stop that, or have git ignore it';
  return { kind: 'unstable', subject: path, text, evidence: [] };
}
