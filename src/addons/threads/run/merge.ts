import type { WorkPlace } from '../../../core/events';
import { assertDefined, featureById, type Mission } from '../../../core/mission';
import type { Outcome } from '../../../core/owner-command';
import { isWaiting } from '../../../core/queue';
import type { Session } from '../../../engine/session';
import { interruptDevelopment, recoverOrphanedCommands } from '../../../features/delivery/run/undo';
import { backUp, rewrite } from '../../../features/scope/run/snapshots/rewrite';
import { UserError } from '../../../lib/user-error';
import { targetCommit } from '../schema/state';
import { describeMerge } from '../view/branch-facts';

/** Commits to merge. `isOwn` is true if someone else pushed them to the mission's own branch. */
interface Incoming {
  branch: string;
  since: string;
  commit: string;
  isOwn: boolean;
}

/** Merges the target branch into the worktree, then any commits that others pushed to the mission's branch. */
export async function merge(session: Session, named: string | undefined): Promise<Outcome> {
  const { mission } = session;
  const earlier = mission.threads.merges.length;
  refuseUnready(mission);
  const target = await targetOf(session, named);
  await mergeIncoming(session, target);
  const own = hasOpenConflicts(mission) ? undefined : await pushedByOthers(session);
  if (own) await mergeIncoming(session, own);
  const merges = mission.threads.merges.slice(earlier);
  if (merges.length === 0) return { text: `The mission has all of ${target.branch} already.` };
  const next = hasOpenConflicts(mission)
    ? 'Development resolves them next.'
    : 'The gate is to pass on the merged tree.';
  return { text: [...merges.map((each) => `${describeMerge(each)}.`), ...(mission.proof ? [] : [next])].join(' ') };
}

export function ownWorktree({ mission }: Session): WorkPlace {
  return assertDefined(mission.place, 'worktree');
}

function refuseUnready(mission: Mission): void {
  const {
    id,
    place,
    question,
    validation: { baseline },
  } = mission;
  if (!place) throw new UserError(`Mission ${id} works in this folder, so use git to merge a branch here.`);
  if (!baseline) throw new UserError(`Mission ${id} has not begun its work.`);
  if (question && question.kind !== 'review') throw new UserError('Answer the open question first.');
  if (hasOpenConflicts(mission)) throw new UserError('The conflicts of the last merge are not resolved yet.');
}

function hasOpenConflicts(mission: Mission): boolean {
  return mission.threads.merges.some(
    ({ conflicts, feature }) => conflicts.length > 0 && (!feature || isWaiting(mission, featureById(mission, feature))),
  );
}

async function targetOf(session: Session, named: string | undefined): Promise<Incoming> {
  const { mission, provider } = session;
  const { origin } = mission.threads;
  if (origin && named !== undefined && named !== origin.target)
    throw new UserError(`Mission ${mission.id} is for ${origin.target}, and takes in no other branch.`);
  const branch = origin?.target ?? named ?? (await provider.currentBranch());
  if (branch === undefined) throw new UserError('Your folder is on no branch. Name one: longhaul merge BRANCH');
  const commit = await provider.tipOf(branch, origin?.remote);
  if (!commit) throw new UserError(`${origin?.remote ?? 'The repository'} has no branch ${branch}.`);
  // Start from the last merged commit, so that changes dropped by a force-push of the target are dropped here too.
  const since = targetCommit(mission.threads) ?? (await sharedWith(session, commit));
  return { branch, since, commit, isOwn: false };
}

async function pushedByOthers(session: Session): Promise<Incoming | undefined> {
  const { pushed } = session.mission.threads;
  const commit = pushed && (await session.provider.tipOf(pushed.branch, pushed.remote));
  if (!pushed || !commit) return undefined;
  return { branch: `${pushed.remote}/${pushed.branch}`, since: await sharedWith(session, commit), commit, isOwn: true };
}

function sharedWith(session: Session, commit: string): Promise<string> {
  return session.provider.mergeBaseOf(
    ownWorktree(session),
    commit,
    session.mission.threads.merges.map((each) => each.commit),
  );
}

async function mergeIncoming(session: Session, { branch, since, commit, isOwn }: Incoming): Promise<void> {
  const { mission, workspace, provider } = session;
  if (since === commit) return;
  await session.exclusiveAccess.while(async () => {
    await recoverOrphanedCommands(session);
    const from = await workspace.snapshot();
    const { work, base, conflicts } = await provider.mergedTrees(mission.id, ownWorktree(session), {
      branch,
      since,
      commit,
      work: from,
      base: assertDefined(mission.validation.baseline, 'baseline').snapshot,
      yielding: [...mission.fence.generatedPaths].filter((path) => !mission.development.touched.has(path)),
    });
    const changes = await workspace.changes(from, work);
    // The branch may add a file at the path of an ignored one, which must be backed up first.
    const present = await workspace.withIgnored(
      from,
      changes.map(({ path }) => path),
    );
    const ignored = (await workspace.changes(from, present)).map(({ path }) => path);
    await backUp(session, { from: present }, ignored);
    if (changes.length + conflicts.length > 0) await interruptDevelopment(session, `${branch} was brought in`);
    await rewrite(session, { from: present, to: work, changes }, (intent) =>
      session.record({ type: 'branch_merged', branch, commit, base: isOwn ? undefined : base, conflicts, ...intent }),
    );
  });
}
