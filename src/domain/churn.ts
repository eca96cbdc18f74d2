import type { Mission } from './mission';

/**
 * The outermost folders that hold nothing but files which the project's commands have `made`, such as a `target/` that
 * git does not ignore. Each ends in a slash. `files` are all that the tree has.
 */
export function outputFolders(made: Set<string>, files: string[]): string[] {
  const inUse = new Set(files.filter((path) => !made.has(path)).flatMap(foldersOf));
  return [...new Set([...made].flatMap((path) => foldersOf(path).find((folder) => !inUse.has(folder)) ?? []))];
}

export function isOutput({ churn }: Mission, path: string): boolean {
  return churn.size > 0 && foldersOf(path).some((folder) => churn.has(folder));
}

/** Whether the project's own commands change this file, and the mission has not. */
export function isChurn(mission: Mission, path: string): boolean {
  return !mission.touched.has(path) && (mission.churn.has(path) || isOutput(mission, path));
}

function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
}
