import { missionFile } from '../../../../core/agent-folder';
import type { NewEvent } from '../../../../core/events';
import type { Actor, Violation } from '../../../../core/evidence';
import { type Mission, openSlice } from '../../../../core/mission';
import type { PathAccess } from '../../../../core/scope';
import type { Edit, FileChange, Snapshot } from '../../../../core/snapshot';
import { someOf } from '../../../../lib/text';
import { isBuilt } from '../generated-paths';
import { isNamedIn, pathAccessIn, type Ruling, rulingOn } from './policy';

/** `changes_set_aside` names every reverted path, so a formatter's run need not record a violation for each. */
const MAX_UNDONE_VIOLATIONS = 200;

/** The files that the runner itself keeps writing during a mission. */
export const OWN_RECORDS = /^\.agent\/(missions\/|PITFALLS)/;

const DATA_FILE =
  /\.(db|sqlite3?|log|pid|csv|jsonl|ndjson)(-\w+)?$|(^|\/)(data|db|store|state)[^/]*(\.json|\/.*\.json)$/i;

/** A command or a service that was running while files changed. */
export interface ChangeSource {
  id: string;
  by: Actor;
  command?: string;
  /**
   * A `service` may keep its data in the tree, so only its changes to forbidden and reserved paths count. A command
   * that runs `beside services` is not blamed for files that look like their data.
   */
  kind: 'alone' | 'beside services' | 'service';
  before: Snapshot;
}

type Ruled = FileChange & { standing: PathAccess; ruling: Ruling };

/** Returns a test of whether a change made during a command is really the owner's or another mission's. */
export function othersWork(
  mission: Mission,
  by: Actor,
  owner: Record<'hasSaved' | 'isBusyWith', (path: string) => boolean>,
): (path: string) => boolean {
  const accessOf = pathAccessIn(mission);
  return (path) => {
    if (owner.hasSaved(path)) return true;
    if (/^\.agent\/missions\/[^/]+\//.test(path)) return !path.startsWith(missionFile(mission.id, ''));
    // Checks and reviewers should not change files, so a change to one that the owner has been working on is theirs.
    return by !== 'development' && ['allowed', 'outside'].includes(accessOf(path)) && owner.isBusyWith(path);
  };
}

/**
 * Decides whether to keep, flag or undo each change, ignoring services' data and build output outside the scope. Paths
 * in `mustStay` are flagged rather than undone.
 */
export function ruleOn(
  mission: Mission,
  { by, kind, command = '' }: ChangeSource,
  changes: FileChange[],
  mustStay = new Set<string>(),
): Ruled[] {
  const accessOf = pathAccessIn(mission);
  const isServicesData = (path: string, access: PathAccess): boolean => {
    if (access === 'forbidden' || kind === 'alone') return false;
    if (kind === 'service') return access !== 'reserved' || OWN_RECORDS.test(path);
    return access !== 'reserved' && looksLikeServiceData(mission, command, path);
  };
  return changes
    .map((change) => ({ ...change, standing: accessOf(change.path) }))
    .filter(({ path, standing }) => !isServicesData(path, standing) && !isBuilt(mission, by, path, standing))
    .map((change) => {
      const ruling = rulingOn(mission, by, change, change.standing);
      return { ...change, ruling: ruling === 'undo' && mustStay.has(change.path) ? 'flag' : ruling };
    });
}

/** Whether a file that changed during a command, while the project's services ran, is likely to be their data. */
export function looksLikeServiceData(mission: Mission, command: string, path: string): boolean {
  return DATA_FILE.test(path) && !mission.development.touched.has(path) && !isNamedIn(command, path);
}

/**
 * Returns the events that attribute kept changes: to the mission if Development made them or a slice is open, and to
 * the generated paths if there is no baseline yet. Other changes between slices are attributed to neither.
 */
export function claimsOf(mission: Mission, { id, by }: Pick<ChangeSource, 'id' | 'by'>, kept: Edit[]): NewEvent[] {
  const inSlice = openSlice(mission) ? kept.filter(({ path }) => !mission.fence.generatedPaths.has(path)) : [];
  const claims = [
    changedUnder(id, by === 'development' ? kept : inSlice),
    { type: 'files_churned', paths: mission.validation.baseline ? [] : kept.map(({ path }) => path) },
  ] satisfies NewEvent[];
  return claims.filter(({ paths }) => paths.length > 0);
}

/** Returns the event that records edits found during this command as the mission's. */
export function changedUnder(command: string, edits: Edit[]): Extract<NewEvent, { type: 'files_changed' }> {
  return { type: 'files_changed', paths: edits.map(({ path }) => path), edits, command };
}

/**
 * Returns the violations to record. `patch` holds the undone changes, and `reverted` are the paths whose earlier
 * out-of-scope change is now gone.
 */
export function violationsOf(
  { id, by, command, before }: ChangeSource,
  changes: Ruled[],
  patch: string,
  reverted: Set<string>,
): Violation[] {
  const undone = changes.filter(({ ruling }) => ruling === 'undo').slice(0, MAX_UNDONE_VIOLATIONS);
  const flagged = changes.filter(({ ruling }) => ruling === 'flag');
  const evidence = command === undefined ? undefined : id;
  return [...undone, ...flagged].flatMap(({ path, standing, ruling }): Violation[] => {
    if (standing === 'allowed' || (by === 'acceptance' && standing === 'outside')) return [];
    const violation = { path, standing, by, before, evidence };
    if (ruling === 'undo') return [{ ...violation, outcome: 'undone', patch }];
    return [{ ...violation, outcome: reverted.has(path) ? 'reverted' : 'kept' }];
  });
}

export function pathsOf(changes: Ruled[], ...rulings: Ruling[]): string[] {
  return changes.filter(({ ruling }) => rulings.includes(ruling)).map(({ path }) => path);
}

/** Returns the messages that tell a command's agent which changes were undone or flagged. */
export function noticesOf(by: Actor, undone: string[], flagged: string[]): string[] {
  const why = by === 'acceptance' ? 'a review must leave the repository as it is' : "the mission's scope forbids them";
  return [
    ...(undone.length > 0 ? [`Its changes to these files were undone, since ${why}: ${someOf(undone, 20)}`] : []),
    ...(flagged.length > 0
      ? [
          `These files outside the mission's scope changed while it ran: ${someOf(flagged, 20)}. If your command ` +
            "did that, take it back with revert, or the mission cannot finish. If not, they are the owner's: leave them.",
        ]
      : []),
  ];
}
