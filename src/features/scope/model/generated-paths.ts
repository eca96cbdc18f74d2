import type { Actor } from '../../../core/evidence';
import { foldersOf, isGenerated } from '../../../core/generated-paths';
import type { Mission } from '../../../core/mission';
import type { PathAccess } from '../../../core/scope';

/**
 * Whether a change outside the scope is build output, which the fence ignores. A first run also creates folders that
 * decide results, such as a test's expected output, so for an agent only folders with the usual names count.
 */
export function isBuilt(mission: Mission, by: Actor, path: string, access: PathAccess): boolean {
  if (by === 'acceptance' || access !== 'outside') return false;
  return outputAbove(mission, path).some((folder) => by === 'runner' || isGenerated(folder.slice(0, -1)));
}

/** Whether the project's own commands change this file, and the mission has not. */
export function isGeneratedPath(mission: Mission, path: string): boolean {
  return (
    !mission.development.touched.has(path) &&
    (mission.fence.generatedPaths.has(path) || outputAbove(mission, path).length > 0)
  );
}

/** Returns the output folder that contains a path, followed by the folders between the two. */
function outputAbove({ fence: { generatedPaths } }: Mission, path: string): string[] {
  const folders = foldersOf(path);
  const outermost = folders.findIndex((folder) => generatedPaths.has(folder));
  return outermost < 0 ? [] : folders.slice(outermost);
}
