import type { MissionView } from '../../client/mission-view';
import { standingSlices } from '../../domain/mission';
import { messageOf } from '../../domain/refusal';
import { plural, someOf } from '../../domain/text';
import { fieldsOf, git } from '../../workspace/git';
import { openWorkspace } from '../../workspace/local-workspace';
import type { Repository } from '../../workspace/repository';
import type { Workspace } from '../../workspace/workspace';

const MAX_IGNORED_BYTES = 100 << 20;

/** What the mission's worktree holds and the owner's folder and branches lack. When in doubt, there is something. */
export async function unmergedIn(view: MissionView, home: Repository, place: Repository): Promise<string | undefined> {
  const { mission, store } = view;
  const options = {
    snapshotDir: store.snapshots,
    secrets: [],
    quotaBytes: mission.options.snapshotMegabytes * 2 ** 20,
  };
  const [theirs, ours] = [openWorkspace(home, options), openWorkspace(place, options)];
  try {
    const present = await ours.snapshot();
    const since = async (snapshot: string): Promise<string[]> =>
      (await ours.changes(snapshot, present)).map(({ path }) => path);
    const differing = await since(await theirs.snapshot());
    const base = mission.applied ?? mission.baseline?.snapshot;
    const changed = new Set(base ? await since(base) : differing);
    const unseen = [...mission.ignored, ...(await ours.skipped()).map(({ path }) => path), ...(await ignoredIn(place))];
    const paths = [...differing.filter((path) => changed.has(path)), ...(await differingOf(unseen, ours, theirs))];
    const commits = await strandedCommits(place);
    const parts = [
      paths.length > 0 && `${plural(paths.length, 'file')} that your folder lacks in this form (${someOf(paths, 5)})`,
      commits > 0 && `${plural(commits, 'commit')} on no branch`,
    ];
    return parts.filter(Boolean).join(' and ') || undefined;
  } catch (error) {
    return `files that could not be compared with yours (${messageOf(error)})`;
  }
}

/** For a mission whose worktree is gone: the slices that were neither applied nor committed since they were made. */
export function unsavedSlices({ mission, history }: MissionView): string | undefined {
  const saved = history.findLastIndex(({ type }) => type === 'result_applied' || type === 'slices_committed');
  if (saved > history.findLastIndex(({ type }) => type === 'slice_finished')) return undefined;
  const count = standingSlices(mission).filter(({ handoff }) => handoff.changes.length > 0).length;
  return count > 0 ? `${plural(count, 'slice')} whose worktree is gone` : undefined;
}

/** Single files such as `.env`. A folder that is ignored whole is taken for installed or built. */
async function ignoredIn({ root }: Repository): Promise<string[]> {
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  return fieldsOf(await git(args, { cwd: root })).filter((path) => !path.endsWith('/'));
}

async function differingOf(paths: string[], ours: Workspace, theirs: Workspace): Promise<string[]> {
  const differing: string[] = [];
  for (const path of new Set(paths)) {
    const [made, owners] = await Promise.all([ours, theirs].map((each) => each.readBytes(path, MAX_IGNORED_BYTES)));
    if (made && (!owners || Buffer.compare(made, owners) !== 0)) differing.push(path);
  }
  return differing;
}

/** The commit that a worktree stands on in a repository with none has no author's address, and is nobody's work. */
async function strandedCommits({ root }: Repository): Promise<number> {
  const args = ['rev-list', '--count', '--author=@', 'HEAD', '--not', '--branches', '--tags', '--remotes'];
  return Number((await git(args, { cwd: root })).toString());
}
