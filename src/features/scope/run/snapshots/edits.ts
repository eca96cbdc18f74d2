import type { Edit, Snapshot } from '../../../../core/snapshot';
import type { Workspace } from '../../../../platform/workspace/workspace';

/** Returns each path's version in `from` and in `to`, as an edit. */
export async function editsBetween(
  workspace: Workspace,
  from: Snapshot,
  to: Snapshot,
  paths: string[],
): Promise<Edit[]> {
  if (paths.length === 0) return [];
  const [befores, afters] = await Promise.all([from, to].map((tree) => workspace.versionsIn(tree, paths)));
  return paths.map((path, index) => ({ path, before: befores?.[index]?.version, after: afters?.[index]?.version }));
}

/** Creates a snapshot that holds only these files, as they were before or after the edits. */
export function sideOf(workspace: Workspace, edits: Edit[], side: 'before' | 'after'): Promise<Snapshot> {
  return workspace.snapshotOf(edits.map((edit) => ({ path: edit.path, version: edit[side] })));
}
