import { assertDefined, openSlice } from '../../../../core/mission';
import type { Edit } from '../../../../core/snapshot';
import type { Session } from '../../../../engine/session';
import { UserError } from '../../../../lib/user-error';
import { nextPatchId, revertToPatch, withoutAgentsEdits } from '../tracking/out-of-scope-changes';
import { editsBetween } from '../snapshots/edits';

/**
 * Removes the open slice's edits from a file. With `all`, or if that slice has made none, removes the whole mission's.
 * `isOrdered` means that Development was told to restore the file, which also takes back the whole mission's edits.
 * No git command could do this, since both the baseline and the file may hold the owner's uncommitted work.
 */
export async function revertInScope(
  session: Session,
  path: string,
  { all, isOrdered }: { all: boolean; isOrdered: boolean },
): Promise<{ others: Edit[]; keepsEarlier: boolean }> {
  const { mission, workspace } = session;
  const slice = assertDefined(openSlice(mission), 'open slice');
  const undone = new Set(mission.slices.filter((each) => each.undone).map(({ id }) => id));
  const isRecorded = !mission.edits.unrecorded.has(path);
  const made = (mission.edits.byPath.get(path) ?? []).filter((edit) => !undone.has(edit.slice ?? ''));
  if (isRecorded && made.length === 0)
    throw new UserError(`The mission has not changed the file ${path}, so there is nothing to revert.`);
  if (!isRecorded && !isOrdered)
    throw new UserError(`Your changes to ${path} cannot be told from the owner's. Take them back with edit.`);
  const latest = made.filter((edit) => edit.slice === slice.id);
  const keepsEarlier = !all && !isOrdered && latest.length > 0 && latest.length < made.length;
  const origin = keepsEarlier ? slice.before : assertDefined(mission.validation.baseline, 'baseline').snapshot;
  const edits = isRecorded ? (keepsEarlier ? latest : made) : undefined;
  const { before, after, others } = await withoutAgentsEdits(session, [{ path, edits, origin }], 'development');
  // Recorded first, so that a crash cannot leave a change that looks like the owner's.
  session.record({ type: 'files_changed', paths: [path], edits: await editsBetween(workspace, after, before, [path]) });
  // The owner may want back a change that a check objected to, or one that could be their own save during a command.
  if (isOrdered || edits?.some(({ isCertain }) => !isCertain))
    await revertToPatch(session, { id: nextPatchId(session), by: 'development', before, after, paths: [path] });
  else await workspace.restore({ from: after, to: before, paths: [path] });
  return { others, keepsEarlier };
}
