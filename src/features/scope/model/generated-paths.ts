import type { Actor } from '../../../core/evidence';
import { foldersOf, isGenerated } from '../../../core/generated-paths';
import type { Mission } from '../../../core/mission';
import type { PathAccess } from '../../../core/scope';

/**
 * The outermost folders that hold nothing but files which the project's commands have `made`, such as a `target/` that
 * git does not ignore. Each ends in a slash. `files` are all that the tree has.
 */
export function outputFolders(made: Set<string>, files: string[]): string[] {
  const inUse = new Set(files.filter((path) => !made.has(path)).flatMap(foldersOf));
  return [...new Set([...made].flatMap((path) => foldersOf(path).find((folder) => !inUse.has(folder)) ?? []))];
}

/**
 * Whether a change outside the scope is a build's output, of which the fence takes no note. A first run also makes
 * folders that decide results, such as a test's expected output, so an agent is trusted only with the usual names.
 */
export function isBuilt(mission: Mission, by: Actor, path: string, standing: PathAccess): boolean {
  if (by === 'acceptance' || standing !== 'outside') return false;
  return outputAbove(mission, path).some((folder) => by === 'runner' || isGenerated(folder.slice(0, -1)));
}

/** Whether the project's own commands change this file, and the mission has not. */
export function isGeneratedPath(mission: Mission, path: string): boolean {
  return (
    !mission.development.touched.has(path) &&
    (mission.fence.generatedPaths.has(path) || outputAbove(mission, path).length > 0)
  );
}

/** The folder of output that holds a path, and those between the two. */
function outputAbove({ fence: { generatedPaths: churn } }: Mission, path: string): string[] {
  const folders = foldersOf(path);
  const outermost = folders.findIndex((folder) => churn.has(folder));
  return outermost < 0 ? [] : folders.slice(outermost);
}
