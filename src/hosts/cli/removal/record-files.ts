import { lstatSync, readdirSync, realpathSync, rmdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { missionFile, PLAN_FILES } from '../../../core/agent-folder';

const PAGES = 'NOTES|PLAN|STATUS|PROGRESS|EVENTS|DECISIONS|BLOCKERS|PITFALLS|CONTEXT|ACCEPTANCE|REPORT';
/**
 * Matches the files that Longhaul writes. It goes by name, so that a mission without a usable journal can be deleted.
 */
const RECORD = new RegExp(
  String.raw`^(earlier-\d+/)?((${PAGES})\.md|(validation-state|proof)\.json|slices/[^/]+/(assignment|handoff)\.json|validation/[^/]+/synthesis\.json)$|^imported/`,
);

/** Splits the files of a mission's folder under `.agent/` into Longhaul's own and those that a person added. */
export function filesOfMission(root: string, id: string): { ours: string[]; theirs: string[] } {
  const isOurs = (name: string): boolean => Object.values(PLAN_FILES).includes(name) || RECORD.test(name);
  const names = namesIn(join(root, missionFile(id, '')));
  return { ours: names.filter(isOurs), theirs: names.filter((name) => !isOurs(name)) };
}

/** Whether the mission's folder is reached through a symbolic link. `root` must be a real path. */
export function isBehindLink(root: string, id: string): boolean {
  const folder = resolve(root, missionFile(id, ''));
  return realpathSync(folder) !== folder;
}

export function removeFiles(root: string, id: string, names: string[]): void {
  const folder = join(root, missionFile(id, ''));
  for (const name of names) rmSync(join(folder, name), { force: true });
  removeIfEmpty(folder);
}

/** Lists files recursively. Links are not followed, since their targets do not belong to the mission. */
function namesIn(folder: string): string[] {
  return entriesOf(folder).flatMap((name) =>
    isFolder(join(folder, name)) ? namesIn(join(folder, name)).map((inner) => `${name}/${inner}`) : [name],
  );
}

function removeIfEmpty(folder: string): void {
  if (!isFolder(folder)) return;
  for (const name of entriesOf(folder)) removeIfEmpty(join(folder, name));
  if (entriesOf(folder).length === 0) rmdirSync(folder);
}

function entriesOf(folder: string): string[] {
  return isFolder(folder) ? readdirSync(folder) : [];
}

function isFolder(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}
