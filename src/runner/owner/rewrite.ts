import type { Rewrite } from '../../domain/mission';
import type { Preview } from '../../domain/owner-command';
import { Refusal } from '../../domain/refusal';
import type { Move } from '../../domain/slices';
import type { Snapshot } from '../../domain/snapshot';
import { someOf } from '../../domain/text';
import type { Workspace } from '../../workspace/workspace';

/**
 * What these moves would make of the tree, keeping whatever else has changed in the same files. Where that is
 * impossible the file is a conflict, and the preview shows it as overwritten.
 */
export async function previewOf(workspace: Workspace, from: Snapshot, moves: Move[]): Promise<Preview> {
  const { snapshot: merged, conflicts } = await workspace.merge(from, moves);
  const overwrites = moves.map(({ to, paths }, index) => ({
    from: merged,
    to,
    paths: paths.filter(
      (path) => conflicts.includes(path) && !moves.slice(index + 1).some((later) => later.paths.includes(path)),
    ),
  }));
  const to = conflicts.length > 0 ? (await workspace.merge(merged, overwrites)).snapshot : merged;
  return { from, to, conflicts, changes: await workspace.changes(from, to) };
}

export function refuseConflicts({ conflicts }: Preview, advice: string): void {
  if (conflicts.length === 0) return;
  throw new Refusal(`Nothing was changed, because other edits to ${someOf(conflicts, 10)} are in the way. ${advice}`);
}

/** The intent is recorded first, so that both trees are on record even if the writing is cut short. */
export async function rewrite(
  workspace: Workspace,
  preview: Preview,
  record: (intent: Rewrite) => void,
): Promise<void> {
  const paths = preview.changes.map(({ path }) => path);
  record({ before: preview.from, after: preview.to, paths });
  if (paths.length > 0) await workspace.restore(preview.to, paths);
}
