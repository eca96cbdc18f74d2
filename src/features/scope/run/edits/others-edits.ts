import { unlessOffline } from '../../../../addons/remote/schema/machine';
import { openSlice } from '../../../../core/mission';
import { secretsOf } from '../../../../core/scope';
import type { Edit, FileVersion } from '../../../../core/snapshot';
import type { Session } from '../../../../engine/session';
import { UserError } from '../../../../lib/user-error';
import { backupsOf } from '../../model/edits/backups';
import { sideOf } from '../snapshots/edits';
import { CLOCK_GRAIN_MS } from '../tracking/moment';

const MAX_DIFF_BYTES = 4000;
/** A command such as a formatter can change many files, and their diffs must not crowd out the rest of its result. */
const MAX_SHOWN_FILES = 5;

/** Returns how a file differs from the version that Development knows, or undefined if nobody else has changed it. */
export async function unseenChange(session: Session, { path, version }: FileVersion): Promise<Edit | undefined> {
  const { mission, workspace } = session;
  const [seen, slice] = [mission.edits.seen.get(path), openSlice(mission)];
  if (seen) return seen.versions.includes(version) ? undefined : { path, before: seen.versions[0], after: version };
  if (!slice || mission.edits.unrecorded.get(path) === slice.id) return undefined;
  const [atStart] = await workspace.versionsIn(slice.before, [path]);
  const change = { path, before: atStart?.version, after: version };
  if (change.before === change.after) return undefined;
  if (change.before !== undefined) return change;
  // No snapshot holds an ignored file, so only its timestamp tells whether it changed during the slice.
  const [changedAt = 0] = await workspace.changedAt([path]);
  const isOld = changedAt < Date.parse(slice.startedAt) - CLOCK_GRAIN_MS;
  return isOld || (await workspace.isAsCommandLeftIt(path)) ? undefined : change;
}

/**
 * Records that Development has read this version of a file. A partial read does not count if someone else has changed
 * the file, since the change may be in another part.
 */
export async function noteRead(session: Session, file: FileVersion, isWhole: boolean): Promise<void> {
  const seen = session.mission.edits.seen.get(file.path);
  if (seen?.wasRead && seen.versions.length === 1 && seen.versions[0] === file.version) return;
  if (isWhole || !(await unseenChange(session, file))) session.record({ type: 'file_seen', ...file });
}

/** Throws if Development would overwrite a whole file whose current content it has not seen. */
export async function refuseBlindWrite(session: Session, { path, before }: Edit): Promise<void> {
  const { mission } = session;
  if (secretsOf(mission.options.secrets)(path)) {
    const written = mission.edits.byPath.get(path)?.at(-1);
    if (before === undefined || (written?.isCertain && written.after === before)) return;
    // Allow a file that a command created, as `cp .env.example .env` does. A backup means that it existed before.
    if (backupsOf(mission, path).length === 0 && (await session.workspace.isAsCommandLeftIt(path))) return;
    throw new UserError(
      `${path} was not changed: it may hold the owner's secrets, which you cannot see and would destroy. ` +
        'Work without changing it, and say in your handoff what the owner should add to it.',
    );
  }
  const change = await unseenChange(session, { path, version: before });
  if (!change) return;
  const shown = await showChange(session, change);
  throw new UserError(`${path} was not changed, since that would overwrite a change that you have not seen. ${shown}`);
}

/** Describes someone else's change for Development, and records the change as seen. */
export async function showChange(session: Session, change: Edit): Promise<string> {
  const { path, before, after } = change;
  const diff = await diffOf(session, change);
  session.record({ type: 'file_seen', path, version: after });
  if (after === undefined)
    return `The owner or another program has deleted ${path}. Write it again only if the work needs it.`;
  return `The owner or another program has ${before ? 'changed' : 'written'} ${path} meanwhile. Keep their lines.\n${diff}`;
}

/**
 * Returns a warning for each edit by a command of Development's that replaced a version it had not seen, since the
 * command may have rewritten the file from memory. Call this before the edits are recorded.
 */
export async function overwriteNotices(session: Session, edits: Edit[]): Promise<string[]> {
  const { mission, workspace } = session;
  const slice = openSlice(mission);
  if (!slice) return [];
  const atStart = await workspace.versionsIn(
    slice.before,
    edits.map(({ path }) => path),
  );
  const unseen = edits.flatMap(({ path, before }, index): Edit[] => {
    const known = mission.edits.seen.get(path)?.versions ?? [atStart[index]?.version];
    const isKnown = known.includes(before) || mission.edits.byPath.get(path)?.at(-1)?.after === before;
    return isKnown || !before || mission.edits.unrecorded.get(path) === slice.id
      ? []
      : [{ path, before: known[0], after: before }];
  });
  const notices: string[] = [];
  for (const change of unseen.slice(0, MAX_SHOWN_FILES)) {
    notices.push(
      `The owner or another program had changed ${change.path} before this command did. Keep their lines: if the ` +
        `command rewrote the file, put them back.\n${await diffOf(session, change)}`,
    );
  }
  return notices;
}

/** Returns an edit's diff without its header. A secret file's diff is empty. */
export async function diffOf({ mission, workspace }: Session, edit: Edit): Promise<string> {
  if (secretsOf(mission.options.secrets)(edit.path)) return '';
  const print = async (): Promise<string> => {
    const [from, to] = [await sideOf(workspace, [edit], 'before'), await sideOf(workspace, [edit], 'after')];
    return workspace.diff(from, to, { paths: [edit.path], maxBytes: MAX_DIFF_BYTES });
  };
  // A version that no snapshot holds may have been lost in a power cut.
  const diff = await print().catch(unlessOffline(''));
  return diff.includes('\n@@') ? diff.slice(diff.indexOf('\n@@') + 1).trimEnd() : 'Read it again.';
}
