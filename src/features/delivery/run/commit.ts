import { activeSlices, featureById, type FinishedSlice, type Mission, openSlice } from '../../../core/mission';
import type { Outcome } from '../../../core/owner-command';
import { moveOf } from '../../../core/slices';
import type { Session } from '../../../engine/session';
import { oneLine, plural, someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';

/** Makes one commit for each finished slice, on a new branch. The owner's HEAD, index and files stay as they are. */
export async function commit(session: Session, name: string | undefined): Promise<Outcome> {
  const { mission, provider } = session;
  const branch = name ?? `longhaul/${mission.id}`;
  const slices = activeSlices(mission)
    .filter(({ handoff }) => handoff.changes.length > 0)
    .map((slice) => ({ message: commitMessage(mission, slice), ...moveOf(slice) }));
  if (!mission.validation.baseline || slices.length === 0)
    throw new UserError(`Mission ${mission.id} has no finished slice with changes.`);
  // A last commit adds the owner's edits to the same files and the changes that they accepted, since those are part of
  // the tree that was proven.
  const from = (await session.home.merge(mission.validation.baseline.snapshot, slices)).snapshot;
  const to =
    mission.proof?.snapshot ??
    openSlice(mission)?.before ??
    (mission.place && !(await provider.hasWorktree(mission.place)) ? from : await session.workspace.snapshot());
  const paths = (await session.home.changes(from, to))
    .map(({ path }) => path)
    .filter((path) => mission.development.touched.has(path));
  const rest = paths.length > 0 ? [{ message: 'Take in the changes made between slices', from, to, paths }] : [];
  const { commits, notices } = await provider.commitSlices(mission.id, { branch, slices: [...slices, ...rest] });
  if (mission.development.ignored.size > 0)
    notices.push(`Left out, since git ignores them: ${someOf([...mission.development.ignored], 10)}`);
  if (commits.length === 0) throw new UserError(notices.join('\n'));
  session.record({ type: 'slices_committed', branch, commits });
  return { text: [`Made ${plural(commits.length, 'commit')} on the branch ${branch}.`, ...notices].join('\n') };
}

function commitMessage(mission: Mission, { feature, handoff }: FinishedSlice): string {
  const [sentence = ''] = oneLine(featureById(mission, feature).description).split(/(?<=[.。])\s/);
  return `${oneLine(sentence.replace(/[.。]$/, '') || feature, 72)}\n\n${handoff.summary}`.trim();
}
