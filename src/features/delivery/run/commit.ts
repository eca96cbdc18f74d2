import { activeSlices, type FinishedSlice, openSlice } from '../../../core/mission';
import { type Move, moveOf } from '../../../core/slices';
import type { Session } from '../../../engine/session';
import { plural, someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import type { PlannedCommit } from '../../../platform/workspace/branches/commits';
import type { Merged } from '../../../platform/workspace/workspace';
import { commitMessage } from '../model/commit-message';
import { squash } from '../model/squash';
import { refuseUntrustedHooks } from './git-hooks';

const SUBJECTS_SHOWN = 20;
const SUBJECTS_COUNTED = 1000;

/**
 * Makes one commit for each feature, on a new branch. The owner's HEAD, index and files stay as they are. `hasCaveats`
 * means that the text tells of something that the branch lacks, or of the owner's own work in it.
 */
export async function commit(
  session: Session,
  name: string | undefined,
  remote = 'origin',
): Promise<{ text: string; hasCaveats: boolean }> {
  const { mission, provider } = session;
  const branch = name ?? `longhaul/${mission.id}`;
  const slices = activeSlices(mission).filter(({ handoff }) => handoff.changes.length > 0);
  if (!mission.validation.baseline || slices.length === 0)
    throw new UserError(`Mission ${mission.id} has no finished slice with changes.`);
  await refuseUntrustedHooks(session, 'commit');
  // A last commit adds the owner's edits to the same files and the changes that they accepted, since those are part of
  // the tree that was proven.
  const from = (await session.home.merge(mission.validation.baseline.snapshot, slices.map(moveOf))).snapshot;
  const to =
    mission.proof?.snapshot ??
    openSlice(mission)?.before ??
    (mission.place && !(await provider.hasWorktree(mission.place)) ? from : await session.workspace.snapshot());
  const paths = (await session.home.changes(from, to))
    .map(({ path }) => path)
    .filter((path) => mission.development.touched.has(path));
  const rest = { message: `Apply corrections to ${someOf(paths, 2)}`, moves: [{ from, to, paths }] };
  const planned = [...(await planCommits(session, slices)), ...(paths.length > 0 ? [rest] : [])];
  const base = await provider.currentBranch();
  const { after } = mission.planning;
  const builtOn = after && { snapshot: mission.validation.baseline.snapshot, paths: after.changedPaths ?? [] };
  const request = { branch, commits: planned, builtOn };
  const { commits, notices, lacking, beforeHooks } = await provider.commitSlices(mission.id, request);
  if (after && lacking.length > 0)
    notices.push(
      `The branch lacks earlier work that this follow-up builds on: ${someOf(lacking, 10)}. ` +
        `Commit the mission ${after.id} and switch to its branch. Then commit this one again, under another name.`,
    );
  const unpushed = await unpushedSubjects(session, remote, base);
  if (unpushed.length > 0)
    notices.push(
      `The branch starts from commits that ${remote} lacks, and a push sends those too: ${someOf(unpushed, 5, '; ')}`,
    );
  const hasCaveats = notices.length > 0;
  if (mission.development.ignored.size > 0)
    notices.push(`Left out, since git ignores them: ${someOf([...mission.development.ignored], 10)}`);
  if (commits.length === 0) throw new UserError(notices.join('\n'));
  session.record({ type: 'slices_committed', branch, commits, base, beforeHooks });
  const subjects = await provider.subjectsOf(`refs/heads/${branch}`, commits.length);
  const log = someOf(
    subjects.reverse().map((subject) => `  ${subject}`),
    SUBJECTS_SHOWN,
    '\n',
  );
  const text = [`Made ${plural(commits.length, 'commit')} on the branch ${branch}:`, log, ...notices].join('\n');
  return { text, hasCaveats };
}

/** Returns the subjects of the owner's commits that the remote's copy of their branch lacks, or else its default branch. */
async function unpushedSubjects({ provider }: Session, remote: string, branch = 'HEAD'): Promise<string[]> {
  const pushed = (await provider.tipOf(`${remote}/${branch}`)) ?? (await provider.tipOf(`${remote}/HEAD`));
  return pushed ? provider.subjectsOf(`${pushed}..HEAD`, SUBJECTS_COUNTED) : [];
}

/** Turns slices into commits with their messages, squashing revisions and fixes into their features. */
export async function planCommits({ mission, home }: Session, slices: FinishedSlice[]): Promise<PlannedCommit[]> {
  const commits = await squash(mission, slices, async (original, reordered, paths) => {
    const start = slices[0]?.before ?? '';
    const isShared = new Set(paths);
    const merge = (moves: Move[]): Promise<Merged> =>
      home.merge(
        start,
        moves.flatMap(({ from, to, paths: all }) => {
          const shared = all.filter((path) => isShared.has(path));
          return shared.length > 0 ? { from, to, paths: shared } : [];
        }),
      );
    const [one, other] = [await merge(original), await merge(reordered)];
    return one.snapshot === other.snapshot && one.conflicts.length + other.conflicts.length === 0;
  });
  return commits.map((parts) => ({
    message: commitMessage(
      mission,
      parts.map(({ slice }) => slice),
    ),
    moves: parts.map(plain),
  }));
}

/** Drops all but a move's own fields, since the move may be sent to another machine. */
function plain({ from, to, paths }: Move): Move {
  return { from, to, paths };
}
