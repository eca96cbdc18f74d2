import { projectChecks } from '../../../core/checks';
import type { NewEvent } from '../../../core/events';
import { type CheckCommand, type Evidence, type Failure, succeeded } from '../../../core/evidence';
import { assertDefined, type Mission, openValidation } from '../../../core/mission';
import type { Project } from '../../../core/plan';
import { fenceOf } from '../../../core/scope';
import type { FileChange, Snapshot } from '../../../core/snapshot';
import type { Validation } from '../schema/state';
import { outcomeOf } from './checks';

/** Raise it whenever a validation that would have passed no longer does, so that a stored proof stands. */
export const PROOF_RULES = 1;

/** The tree of the last seal, or of the start. */
export function lastSealed(mission: Mission): Snapshot {
  const seal = mission.validation.history.findLast(({ end }) => end?.failures.length === 0);
  // After an undo or an amendment, that seal may no longer stand.
  const stands = seal && (seal.milestone === null || mission.validation.sealed.has(seal.milestone));
  return (
    stands && !mission.lostSnapshots.has(seal.snapshot) ? seal : assertDefined(mission.validation.baseline, 'baseline')
  ).snapshot;
}

/** The project's commands that name their paths, and that none of these changes is in. */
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

/** A result counts if it is of the validation's tree, or was run for it: the owner may edit while it goes on. */
export function bearsOn({ snapshot, ran }: Validation, evidence: Evidence): boolean {
  return evidence.snapshot === snapshot || ran.has(evidence.id);
}

/** A new failure is tried once more before it can become a fix. */
export function deservesRetry(mission: Mission, check: CheckCommand, first: Evidence): boolean {
  if (outcomeOf(mission, check, first) !== 'failed' || first.timedOut || first.missing) return false;
  const earlier = mission.validation.history.findLast(({ end }) => end)?.end?.failures ?? [];
  const isConfirmed = openValidation(mission)?.trials.some(({ evidence }) => evidence.id === first.id);
  return !isConfirmed && !earlier.some(({ subject }) => subject === check.subject);
}

/** A command that rewrote files ran on another tree the second time, where a pass says nothing of this one. */
export function checkDecision(check: CheckCommand, first: Evidence, second: Evidence | undefined): NewEvent {
  const counts = second?.snapshot === first.snapshot ? second : first;
  return { type: 'trial_decided', trial: check, evidence: counts.id, flaky: second !== undefined && succeeded(counts) };
}

export function unstableFailure(path: string): Failure {
  const text = 'changes each time the checks run, so they prove nothing about it. Stop that, or have git ignore it';
  return { kind: 'unstable', subject: path, text, evidence: [] };
}
