import type { Actor } from '../../../../core/evidence';
import type { Session } from '../../../../engine/session';
import { pathAccessIn } from '../../model/fence/policy';

/**
 * Copies the owner's git-ignored files, which no snapshot holds. If one was changed or removed while `command` ran, and
 * the editor did not save it, its earlier copy becomes a backup. Call this right after `workspace.look`.
 */
export async function backUpIgnored(
  session: Session,
  command: { by: Actor; startedAt: number } | undefined,
  hasEnded: boolean,
): Promise<void> {
  const { mission, workspace, authorship } = session;
  const by = command?.by;
  const saved = command ? authorship.savedSince(command.startedAt) : [];
  const moment = !hasEnded ? 'before' : mission.validation.baseline ? 'after' : 'after baseline';
  const accessOf = pathAccessIn(mission);
  // Forbidden paths need no backup: snapshots hold them, and the fence reverts changes to them.
  const replaced = (await workspace.scanIgnored({ moment, saved })).filter(
    ({ path }) => accessOf(path) !== 'forbidden' && !saved.includes(path),
  );
  for (const doubtful of [false, true]) {
    const files = replaced
      .filter(({ isCommands }) => isCommands === doubtful)
      .map(({ path, version }) => ({ path, version }));
    if (by && files.length > 0) session.record({ type: 'files_backed_up', by, files, ...(doubtful && { doubtful }) });
  }
}
