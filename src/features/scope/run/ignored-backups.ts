import type { Actor } from '../../../core/evidence';
import type { Session } from '../../../engine/session';
import { pathAccessIn } from '../model/fence/policy';

/**
 * Copies the owner's ignored files, which no snapshot holds. Those that have been changed or removed since the last time
 * become backups, if a `command` ran meanwhile and the editor did not save them. Call it right after a `look`.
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
  // The fence undoes a change to a forbidden path.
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
