import type { WorkPlace } from '../../domain/events';
import { featureById, type FinishedSlice, type Mission, openSlice, standingSlices } from '../../domain/mission';
import type { CommandOf, Outcome } from '../../domain/owner-command';
import { Refusal } from '../../domain/refusal';
import { moveOf } from '../../domain/slices';
import { oneLine, plural, someOf } from '../../domain/text';
import type { Session } from '../session';
import { copyLacking, differingFiles } from './ignored-files';
import { previewOf, refuseConflicts, rewrite } from './rewrite';

/** Brings what has changed in the mission's worktree since the last time into the owner's folder. */
export async function apply(session: Session, command: CommandOf<'apply'>): Promise<Outcome> {
  const { mission, workspace, home } = session;
  const from = mission.applied ?? mission.baseline?.snapshot;
  if (!mission.place) throw new Refusal(`Mission ${mission.id} works in this folder, so its changes are here already.`);
  if (!from) throw new Refusal(`Mission ${mission.id} has not begun its work.`);
  if (command.remove && !mission.proof && mission.halt?.status !== 'stopped') {
    throw new Refusal('The mission still needs its worktree. Let it finish, or stop it first.');
  }
  const applied = await workspace.snapshot();
  const paths = (await workspace.changes(from, applied)).map(({ path }) => path);
  const preview = await previewOf(home, await home.snapshot(), [{ from, to: applied, paths }]);
  const files = plural(preview.changes.length, 'file');
  const caveat = mission.proof ? '' : ' The mission is not done, so this work is unproven.';
  if (command.preview) return { text: `Applying the result changes ${files} in your folder.${caveat}`, preview };
  refuseConflicts(preview, 'Move those edits, or commit the slices to a branch and merge that.');
  await rewrite(session, preview, (intent) => session.record({ type: 'result_applied', applied, ...intent }));
  await copyLacking(mission.ignored, workspace, home);
  const { root } = mission.place;
  const left = await leftBehind(session, mission.place, command);
  const removes = command.remove && !left;
  if (removes) await session.site.removeWorktree(root);
  const stays = left && ` The worktree stays in ${root}, with ${left}. "longhaul discard" gives that up.`;
  return {
    text: `Changed ${files} in your folder${removes ? ', and removed the worktree' : ''}.${stays}${caveat}`,
    preview,
  };
}

/** What no snapshot carries home: the ignored files that Development wrote and, if the worktree is to go, anybody's. */
async function leftBehind(session: Session, place: WorkPlace, { remove }: CommandOf<'apply'>): Promise<string> {
  const { mission, site, workspace, home } = session;
  const { ignored, commits } = remove ? await site.looseWork(place) : { ignored: [], commits: 0 };
  const files = await differingFiles([...mission.ignored, ...ignored], workspace, home);
  const parts = [
    files.length > 0 && `ignored files that your folder lacks in this form (${someOf(files, 10)})`,
    commits > 0 && `${plural(commits, 'commit')} on no branch`,
  ];
  return parts.filter(Boolean).join(' and ');
}

/** One commit for each finished slice, on a new branch. The owner's HEAD, index and files stay as they are. */
export async function commit(session: Session, name: string | undefined): Promise<Outcome> {
  const { mission, site } = session;
  const branch = name ?? `longhaul/${mission.id}`;
  const slices = standingSlices(mission)
    .filter(({ handoff }) => handoff.changes.length > 0)
    .map((slice) => ({ message: commitMessage(mission, slice), ...moveOf(slice) }));
  if (!mission.baseline || slices.length === 0)
    throw new Refusal(`Mission ${mission.id} has no finished slice with changes.`);
  // The owner's edits to the same files, and what they accepted, belong to the tree that was proven.
  const from = (await session.home.merge(mission.baseline.snapshot, slices)).snapshot;
  const to =
    mission.proof?.snapshot ??
    openSlice(mission)?.before ??
    (mission.place && !(await site.hasWorktree(mission.place)) ? from : await session.workspace.snapshot());
  const paths = (await session.home.changes(from, to))
    .map(({ path }) => path)
    .filter((path) => mission.touched.has(path));
  const rest = paths.length > 0 ? [{ message: 'Take in the changes made between slices', from, to, paths }] : [];
  const { commits, notices } = await site.commitSlices(mission.id, { branch, slices: [...slices, ...rest] });
  if (mission.ignored.size > 0) notices.push(`Left out, since git ignores them: ${someOf([...mission.ignored], 10)}`);
  if (commits.length === 0) throw new Refusal(notices.join('\n'));
  session.record({ type: 'slices_committed', branch, commits });
  return { text: [`Made ${plural(commits.length, 'commit')} on the branch ${branch}.`, ...notices].join('\n') };
}

function commitMessage(mission: Mission, { feature, handoff }: FinishedSlice): string {
  const [sentence = ''] = oneLine(featureById(mission, feature).description).split(/(?<=[.。])\s/);
  return `${oneLine(sentence.replace(/[.。]$/, '') || feature, 72)}\n\n${handoff.summary}`.trim();
}
