import { missionFile } from '../../../../core/agent-folder';
import type { NewEvent } from '../../../../core/events';
import type { Actor, Violation } from '../../../../core/evidence';
import { type Mission, openSlice } from '../../../../core/mission';
import type { PathAccess } from '../../../../core/scope';
import type { Edit, FileChange, Snapshot } from '../../../../core/snapshot';
import { someOf } from '../../../../lib/text';
import { isBuilt } from '../generated-paths';
import { isNamedIn, pathAccessIn, type Ruling, rulingOn } from './policy';

/** The event that sets changes aside names them all, so a formatter's run need not fill the record. */
const MAX_UNDONE_VIOLATIONS = 200;

/** What the runner keeps writing while a mission runs. */
export const OWN_RECORDS = /^\.agent\/(missions\/|PITFALLS)/;

const DATA_FILE =
  /\.(db|sqlite3?|log|pid|csv|jsonl|ndjson)(-\w+)?$|(^|\/)(data|db|store|state)[^/]*(\.json|\/.*\.json)$/i;

/** A command or a service under which files have changed. */
export interface Culprit {
  id: string;
  by: Actor;
  command?: string;
  /** A `service` outlasts commands and may keep its data in the tree, so only its forbidden changes count. */
  kind: 'alone' | 'beside services' | 'service';
  before: Snapshot;
}

type Ruled = FileChange & { standing: PathAccess; ruling: Ruling };

/** The judge of whether a change under a command is the owner's, or another mission's. */
export function othersWork(
  mission: Mission,
  by: Actor,
  owner: Record<'hasSaved' | 'isBusyWith', (path: string) => boolean>,
): (path: string) => boolean {
  const accessOf = pathAccessIn(mission);
  return (path) => {
    if (owner.hasSaved(path)) return true;
    if (/^\.agent\/missions\/[^/]+\//.test(path)) return !path.startsWith(missionFile(mission.id, ''));
    // Checks and reviewers have no business changing files, so one that the owner is busy with elsewhere is theirs.
    return by !== 'development' && ['allowed', 'outside'].includes(accessOf(path)) && owner.isBusyWith(path);
  };
}

/**
 * What is to become of each change, leaving out the data of services and what a build writes outside the scope.
 * The paths that `mustStay` are never undone.
 */
export function ruleOn(
  mission: Mission,
  { by, kind, command = '' }: Culprit,
  changes: FileChange[],
  mustStay = new Set<string>(),
): Ruled[] {
  const accessOf = pathAccessIn(mission);
  const isServicesData = (path: string, access: PathAccess): boolean => {
    if (access === 'forbidden' || kind === 'alone') return false;
    if (kind === 'service') return access !== 'reserved' || OWN_RECORDS.test(path);
    return (
      access !== 'reserved' &&
      DATA_FILE.test(path) &&
      !mission.development.touched.has(path) &&
      !isNamedIn(command, path)
    );
  };
  return changes
    .map((change) => ({ ...change, standing: accessOf(change.path) }))
    .filter(({ path, standing }) => !isServicesData(path, standing) && !isBuilt(mission, by, path, standing))
    .map((change) => {
      const ruling = rulingOn(mission, by, change, change.standing);
      return { ...change, ruling: ruling === 'undo' && mustStay.has(change.path) ? 'flag' : ruling };
    });
}

/** Whether the changes that stay are the mission's work, or the project's churn. Between slices they are neither. */
export function claimsOf(mission: Mission, { id, by }: Pick<Culprit, 'id' | 'by'>, kept: Edit[]): NewEvent[] {
  const inSlice = openSlice(mission) ? kept.filter(({ path }) => !mission.fence.generatedPaths.has(path)) : [];
  const claims = [
    changedUnder(id, by === 'development' ? kept : inSlice),
    { type: 'files_churned', paths: mission.validation.baseline ? [] : kept.map(({ path }) => path) },
  ] satisfies NewEvent[];
  return claims.filter(({ paths }) => paths.length > 0);
}

/** The event that makes these edits, found under this command, the mission's. */
export function changedUnder(command: string, edits: Edit[]): Extract<NewEvent, { type: 'files_changed' }> {
  return { type: 'files_changed', paths: edits.map(({ path }) => path), edits, command };
}

/** `patch` keeps what was undone. `reverted` are the strays that are as they were again. */
export function violationsOf(
  { id, by, command, before }: Culprit,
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

export function noticesOf(by: Actor, undone: string[], strays: string[]): string[] {
  const why = by === 'acceptance' ? 'a review must leave the repository as it is' : "the mission's scope forbids them";
  return [
    ...(undone.length > 0 ? [`Its changes to these files were undone, since ${why}: ${someOf(undone, 20)}`] : []),
    ...(strays.length > 0
      ? [
          `These files outside the mission's scope changed while it ran: ${someOf(strays, 20)}. If your command ` +
            "did that, take it back with revert, or the mission cannot finish. If not, they are the owner's: leave them.",
        ]
      : []),
  ];
}
