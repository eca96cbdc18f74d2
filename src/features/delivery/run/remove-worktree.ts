import type { WorkPlace } from '../../../core/events';
import type { Session } from '../../../engine/session';
import { someOf } from '../../../lib/text';
import type { UnsavedWork } from '../../../platform/workspace/branches/unsaved-work';
import { differingFiles } from './ignored-files';

/**
 * Removes the mission's worktree, after backing up the files in it that neither the owner's folder nor a slice has.
 * Returns sentences that tell the owner what was backed up and what was lost.
 */
export async function removeWorktree(session: Session, place: WorkPlace, unsaved: UnsavedWork): Promise<string> {
  const { mission, workspace, home, provider } = session;
  const present = await workspace.snapshot();
  const changed = new Set(
    (
      await workspace.changes(mission.delivery.applied ?? mission.validation.baseline?.snapshot ?? present, present)
    ).map(({ path }) => path),
  );
  const paths = await differingFiles([...changed, ...unsaved.ignored, ...unsaved.output], workspace, home);
  const stored = await workspace.storeFiles(paths);
  const files = stored.filter(({ version }) => version);
  if (files.length > 0) session.record({ type: 'files_backed_up', by: 'owner', files, home: true });
  await provider.removeWorktree(place.root);
  const gone = [...unsaved.rebuildable, ...stored.filter(({ version }) => !version).map(({ path }) => path)];
  return [
    files.length > 0 &&
      ` Files that your folder lacks in this form are kept as backups: ${someOf(
        files.map(({ path }) => path),
        10,
      )}.` + ' "longhaul restore PATH" brings a file or a folder into yours.',
    gone.length > 0 && ` No copy is kept of the ignored ${someOf(gone, 10)}.`,
  ]
    .filter(Boolean)
    .join('');
}
