import { type Rewrite, sure } from '../../domain/mission';
import type { Preview } from '../../domain/owner-command';
import { Refusal } from '../../domain/refusal';
import { literalGlob } from '../../domain/scope';
import type { Move } from '../../domain/slices';
import type { Snapshot } from '../../domain/snapshot';
import { someOf } from '../../domain/text';
import type { Workspace } from '../../workspace/workspace';
import { fencedSnapshot } from '../fence/strays';
import type { Session } from '../session';

/**
 * What these moves would make of the tree, keeping whatever else has changed in the same files. Where that is
 * impossible the file is a conflict, and the preview shows it as overwritten.
 */
export async function previewOf(workspace: Workspace, from: Snapshot, moves: Move[]): Promise<Preview> {
  const preview = await previewOn(workspace, from, moves);
  const added = preview.changes.filter(({ kind }) => kind === 'added').map(({ path }) => path);
  const times = await workspace.changedAt(added);
  // An ignored file is in no snapshot, so one that stands where a file is to go would be lost unseen.
  const paths = added.filter((_, index) => times[index] !== undefined);
  if (paths.length === 0) return preview;
  const to = await workspace.snapshot({ fence: { allow: [], forbid: paths.map(literalGlob) }, reserved: false });
  return previewOn(workspace, (await workspace.merge(from, [{ from, to, paths }])).snapshot, moves);
}

async function previewOn(workspace: Workspace, from: Snapshot, moves: Move[]): Promise<Preview> {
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

/** `record` records the intent, so that a rewrite which is cut short can be finished. */
export async function rewrite(session: Session, preview: Preview, record: (intent: Rewrite) => void): Promise<void> {
  record({ before: preview.from, after: preview.to, paths: preview.changes.map(({ path }) => path) });
  await writeOut(session, preview.to);
}

/** Finishes a rewrite whose process died. The owner may have worked since, so their edits win. */
export async function finishRewrite(session: Session): Promise<void> {
  if (!session.mission.rewriting) return;
  const { before, after, paths, home } = session.mission.rewriting;
  const now = await (home ? session.home.snapshot() : fencedSnapshot(session));
  await writeOut(session, (await session.home.merge(now, [{ from: before, to: after, paths }])).snapshot);
}

async function writeOut(session: Session, tree: Snapshot): Promise<void> {
  const { paths, home } = sure(session.mission.rewriting, 'rewrite');
  try {
    if (paths.length > 0) await (home ? session.home : session.workspace).restore(tree, paths);
  } catch (error) {
    // A refusal names the files that can never be restored, and has restored the rest.
    if (error instanceof Refusal) session.record({ type: 'rewrite_finished' });
    throw error;
  }
  session.record({ type: 'rewrite_finished' });
}
