import { activeSlices } from '../../../core/mission';
import { snapshotQuotaOf } from '../../../core/options';
import { unappliedMoves } from '../../../features/delivery/run/apply';
import { differingFiles } from '../../../features/delivery/run/ignored-files';
import { plural, someOf } from '../../../lib/text';
import { messageOf } from '../../../lib/user-error';
import { unsavedWorkIn } from '../../../platform/workspace/branches/unsaved-work';
import { openWorkspace } from '../../../platform/workspace/local-workspace';
import type { Repository } from '../../../platform/workspace/repository';
import type { MissionView } from '../../client/mission-view';

/**
 * Describes the work in the mission's worktree that the owner's folder and branches lack, or returns undefined if there
 * is none. A failed comparison counts as unmerged work.
 */
export async function unmergedIn(view: MissionView, home: Repository, place: Repository): Promise<string | undefined> {
  const { mission, store } = view;
  const options = {
    snapshotDir: store.snapshots,
    secrets: [],
    quotaBytes: snapshotQuotaOf(mission.options),
  };
  const [theirs, ours] = [openWorkspace(home, options), openWorkspace(place, options)];
  try {
    const present = await ours.snapshot();
    const folder = await theirs.snapshot();
    const differing = (await ours.changes(folder, present)).map(({ path }) => path);
    const changed = new Set(
      (await unappliedMoves(mission, ours, { result: present, folder })).flatMap(({ paths }) => paths),
    );
    const { ignored, commits } = await unsavedWorkIn(place);
    const unseen = [...mission.development.ignored, ...(await ours.skipped()).map(({ path }) => path), ...ignored];
    const paths = [...differing.filter((path) => changed.has(path)), ...(await differingFiles(unseen, ours, theirs))];
    const parts = [
      paths.length > 0 && `${plural(paths.length, 'file')} that your folder lacks in this form (${someOf(paths, 5)})`,
      commits > 0 && `${plural(commits, 'commit')} on no branch`,
    ];
    return parts.filter(Boolean).join(' and ') || undefined;
  } catch (error) {
    return `files that could not be compared with yours (${messageOf(error)})`;
  }
}

/** Describes the slices of a mission whose worktree is gone, unless they were applied or committed afterwards. */
export function unsavedSlices({ mission, history }: MissionView): string | undefined {
  const saved = history.findLastIndex(({ type }) => type === 'result_applied' || type === 'slices_committed');
  if (saved > history.findLastIndex(({ type }) => type === 'slice_finished')) return undefined;
  const count = activeSlices(mission).filter(({ handoff }) => handoff.changes.length > 0).length;
  return count > 0 ? `${plural(count, 'slice')} whose worktree is gone` : undefined;
}
