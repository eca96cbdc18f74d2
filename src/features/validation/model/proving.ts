import { projectChecks } from '../../../core/checks';
import { assertDefined, featureById, type Mission } from '../../../core/mission';
import { fenceOf } from '../../../core/scope';
import type { FileChange, Snapshot } from '../../../core/snapshot';
import type { Validation } from '../schema/state';

/**
 * The version of the validation rules. Raise it whenever a validation that used to pass would now fail, so that proofs
 * stored under the old rules stay valid.
 */
export const PROOF_RULES = 2;

/** Returns the validations that passed, oldest first, unless their milestone was reopened or their snapshot is lost. */
export function standingSeals({ validation: { history, sealed }, lostSnapshots }: Mission): Validation[] {
  return history.filter(
    ({ end, milestone, snapshot }) =>
      end?.failures.length === 0 && (milestone === null || sealed.has(milestone)) && !lostSnapshots.has(snapshot),
  );
}

/** Returns the snapshot of the last validation that passed, if that still stands, or else the baseline. */
export function lastSealed(mission: Mission): Snapshot {
  const seal = mission.validation.history.findLast(({ end }) => end?.failures.length === 0);
  const stands = seal && seal === standingSeals(mission).at(-1);
  return (stands ? seal : assertDefined(mission.validation.baseline, 'baseline')).snapshot;
}

/**
 * Returns the tree from which a milestone's changes are reviewed. Its first slices may be older than the last seal, if
 * they were made while the milestone before it waited for a fix.
 */
export function startOfMilestone(mission: Mission, milestone: string): Snapshot {
  const sealed = lastSealed(mission);
  const seal = mission.validation.history.findLast(({ snapshot }) => snapshot === sealed);
  const early = mission.slices
    .slice(0, seal?.sliceCount ?? 0)
    .find(({ feature, undone, isLost }) => !undone && !isLost && featureById(mission, feature).milestone === milestone);
  return early?.before ?? sealed;
}

/**
 * Returns the project commands that can be skipped, because they declare `paths` and no change matches them. A build is
 * never skipped, since the clean checkout does not keep what it made.
 */
export function idleCommands({ plan: { project } }: Mission, changes: FileChange[]): string[] {
  const isAffected = (allow: string[]): boolean => {
    const accessOf = fenceOf({ allow, forbid: [] });
    return allow.length === 0 || changes.some(({ path }) => accessOf(path) === 'allowed');
  };
  return projectChecks(project)
    .map(({ subject }) => subject)
    .filter((name) => !name.startsWith('build') && !isAffected(project.settings?.[name]?.paths ?? []));
}
