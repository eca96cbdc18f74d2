import { assertDefined } from '../../../../core/mission';
import type { Preview } from '../../../../core/owner-command';
import type { Move } from '../../../../core/slices';
import type { Rewrite, Snapshot } from '../../../../core/snapshot';
import { digestOf } from '../../../../engine/digests';
import type { Session } from '../../../../engine/session';
import { someOf } from '../../../../lib/text';
import { UserError } from '../../../../lib/user-error';
import type { Workspace } from '../../../../platform/workspace/workspace';
import { fencedSnapshot } from '../tracking/out-of-scope-changes';
import { editsBetween } from './edits';

/**
 * How an owner's command, such as undo or apply, is to change files. The command shows the result of `previewOf`, and
 * then carries it out with `rewrite`.
 */
export interface RewritePlan {
  /** What the command acts on, such as the ids of slices. It is part of the preview's id. */
  subject: string;
  /** A snapshot of the current tree. */
  from: Snapshot;
  moves: Move[];
  /** Files in which the moves are known to affect someone else's lines too. */
  shared?: string[];
}

/**
 * Computes the tree that the moves would produce, keeping any other changes to the same files. A file where that is
 * impossible is a conflict, and the preview shows it as overwritten.
 */
export async function previewOf(workspace: Workspace, plan: RewritePlan): Promise<Preview> {
  const { subject, moves, shared = [] } = plan;
  const from = await workspace.withIgnored(plan.from, [...new Set(moves.flatMap(({ paths }) => paths))]);
  const merged = await workspace.merge(from, moves);
  const overwrites = moves.map(({ to, paths }, index) => ({
    from: merged.snapshot,
    to,
    paths: paths.filter(
      (path) => merged.conflicts.includes(path) && !moves.slice(index + 1).some((later) => later.paths.includes(path)),
    ),
  }));
  const { snapshot: to, lost } =
    merged.conflicts.length > 0 ? await workspace.merge(merged.snapshot, overwrites) : merged;
  const changes = await workspace.changes(from, to);
  const paths = changes.map(({ path }) => path);
  const conflicts = [...new Set([...merged.conflicts, ...shared.filter((path) => paths.includes(path))])]
    .filter((path) => !lost.includes(path))
    .sort();
  // The id covers what each file would become, and what a conflict would overwrite. It leaves out the trees, so that
  // a save in another file, or a running slice's further edits to its own lines, do not outdate the preview.
  const effect = (await editsBetween(workspace, from, to, paths)).map(({ path, before, after }) => [
    path,
    after,
    conflicts.includes(path) && before,
  ]);
  return { id: digestOf(JSON.stringify([subject, effect, conflicts, lost])), from, to, changes, conflicts, lost };
}

/** Throws if the preview is no longer the one that the owner agreed to. `shown` is its id, if they saw one. */
export function refuseOutdated(preview: Preview, shown: string | undefined): void {
  if (shown === undefined || shown === preview.id) return;
  throw new UserError(
    'Nothing was changed, because the mission or its files have changed since the preview. Look at it again.',
  );
}

export function refuseConflicts({ conflicts, lost }: Preview, advice: string): void {
  if (conflicts.length > 0)
    throw new UserError(
      `Nothing was changed, because other edits to ${someOf(conflicts, 10)} are in the way. ${advice}`,
    );
  if (lost.length > 0) throw new UserError(`Nothing was changed, because ${describeLost(lost)}. ${advice}`);
}

export function describeLost(lost: string[]): string {
  return `${someOf(lost, 10)} cannot be brought back: the snapshots had no room for a copy`;
}

/** Backs up these files as the preview found them, and returns a sentence that says how to restore them. */
export async function backUp(
  session: Session,
  { from }: Pick<Preview, 'from'>,
  paths: string[],
  home = false,
): Promise<string> {
  const files = (await session.home.versionsIn(from, paths)).filter(({ version }) => version);
  if (files.length === 0) return '';
  const first = session.mission.edits.backupsMade + 1;
  session.record({ type: 'files_backed_up', by: 'owner', files, home });
  const named = files.map(({ path }, index) => `${path} as B${first + index}`);
  return ` What was there is kept: ${someOf(named, 10)}. "longhaul restore B${first}" brings it back.`;
}

/**
 * Writes a preview's changes to disk. `record` must journal the intent, so that `finishRewrite` can complete the
 * rewrite after a crash.
 */
export async function rewrite(
  session: Session,
  preview: Pick<Preview, 'from' | 'to' | 'changes'>,
  record: (intent: Rewrite) => Promise<void> | void,
  workspace = session.workspace,
): Promise<void> {
  const paths = preview.changes.map(({ path }) => path);
  // A file that cannot be copied stops the command before it has changed anything.
  await workspace.storeFiles(paths);
  await record({ before: preview.from, after: preview.to, paths });
  await writeOut(session, preview.from, preview.to);
}

/** Finishes a rewrite whose process died. The owner may have worked since, so their edits win. */
export async function finishRewrite(session: Session): Promise<void> {
  if (!session.mission.delivery.rewriting) return;
  const { before, after, paths, home } = session.mission.delivery.rewriting;
  const workspace = home ? session.home : session.workspace;
  const now = await workspace.withIgnored(await (home ? workspace.snapshot() : fencedSnapshot(session)), paths);
  await writeOut(session, now, (await workspace.merge(now, [{ from: before, to: after, paths }])).snapshot);
}

async function writeOut(session: Session, from: Snapshot, to: Snapshot): Promise<void> {
  const { paths, home } = assertDefined(session.mission.delivery.rewriting, 'rewrite');
  try {
    if (paths.length > 0) await (home ? session.home : session.workspace).restore({ from, to, paths });
  } catch (error) {
    // A `UserError` names the files that cannot be restored. All others have been, so there is nothing to retry.
    if (error instanceof UserError) session.record({ type: 'rewrite_finished' });
    throw error;
  }
  session.record({ type: 'rewrite_finished' });
}
