import type { Edit, Snapshot } from '../../../core/snapshot';
import type { Workspace } from '../../../platform/workspace/workspace';

/** How each of these paths went from one snapshot to another. */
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

/** A snapshot of one side of these edits, and of no other file. */
export function sideOf(workspace: Workspace, edits: Edit[], side: 'before' | 'after'): Promise<Snapshot> {
  return workspace.snapshotOf(edits.map((edit) => ({ path: edit.path, version: edit[side] })));
}
