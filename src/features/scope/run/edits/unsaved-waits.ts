import { isDeepStrictEqual } from 'node:util';
import type { Session } from '../../../../engine/session';
import { isNamedIn } from '../../model/fence/policy';

/** Writing to a read-only mount gives EROFS, and renaming a file over it gives EBUSY. */
const READ_ONLY_ERROR = /read-only file system|EROFS|resource busy|EBUSY/i;

/**
 * Records which files with unsaved edits are holding an agent up, so that the owner is told. `refused` adds to the
 * list, and a file stays on it until it is saved or reverted.
 */
export function recordUnsavedWaits(session: Session, refused: string[] = []): void {
  const { mission, authorship } = session;
  const unsaved = authorship.unsaved();
  const paths = [...new Set([...mission.fence.awaitedSaves, ...refused])].filter((path) => unsaved.includes(path));
  if (!isDeepStrictEqual(paths, mission.fence.awaitedSaves)) session.record({ type: 'saves_awaited', paths });
}

/**
 * Guesses which files with unsaved edits a sandboxed command failed to write, from the names in it and in its errors.
 */
export function unsavedNamedIn({ authorship }: Session, command: string, output: string): string[] {
  const errors = output.split('\n').filter((line) => READ_ONLY_ERROR.test(line));
  const text = [command, ...errors].join(' ');
  return errors.length > 0 ? authorship.unsaved().filter((path) => isNamedIn(text.replaceAll(':', ' '), path)) : [];
}
