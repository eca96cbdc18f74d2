import { activeSlices, assertDefined, type Mission } from '../../../core/mission';
import type { Outcome } from '../../../core/owner-command';
import { refuseLostWorktree } from '../../../engine/locks';
import type { Session } from '../../../engine/session';
import { isGeneratedPath } from '../../../features/scope/model/generated-paths';
import { sanitizeMarkdown } from '../../../lib/sanitize';
import { oneLine, someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import type { Origin } from '../schema/events';
import { targetCommit } from '../schema/state';
import { ownWorktree } from './merge';

/** Commits the tree that passed the gate to the mission's own branch. Calling it again makes no second commit. */
export async function commitProof(session: Session): Promise<Outcome> {
  const { mission, workspace, provider } = session;
  const {
    proof,
    threads: { committed, merges },
    development: { touched },
  } = mission;
  const { branch } = originOf(mission);
  if (!proof) throw new UserError(`Mission ${mission.id} is not done, and only a proven tree goes on its branch.`);
  if (committed?.snapshot === proof.snapshot && committed.merges === merges.length)
    return { text: `The proven tree is on ${branch} already.` };
  await refuseLostWorktree(provider, mission);
  const changed = (
    await workspace.changes(assertDefined(mission.validation.baseline, 'baseline').snapshot, proof.snapshot)
  ).map(({ path }) => path);
  const commit = await provider.draftCommit(ownWorktree(session), {
    branch,
    base: assertDefined(targetCommit(mission.threads), 'target'),
    paths: changed.filter((path) => touched.has(path)),
    ifTracked: changed.filter((path) => !touched.has(path) && !isGeneratedPath(mission, path)),
    merged: merges.map((each) => each.commit),
    message: commitMessage(mission),
  });
  // The commit was made from the files on disk, so check afterwards that they still match the proven tree.
  const since = (await workspace.changes(proof.snapshot, await workspace.snapshot())).map(({ path }) => path);
  const unproven = since.filter((path) => changed.includes(path) && !isGeneratedPath(mission, path));
  if (unproven.length > 0)
    throw new UserError(
      `Nothing was committed, because ${someOf(unproven, 10)} changed after the gate had passed. Put that back, and try again.`,
    );
  await provider.moveBranch(ownWorktree(session), branch, commit);
  session.record({ type: 'proof_committed', snapshot: proof.snapshot, commit });
  return { text: `The proven tree is on ${branch}, as ${commit.slice(0, 12)}.` };
}

export async function push(session: Session): Promise<Outcome> {
  const { mission, provider } = session;
  const { remote, branch, target } = originOf(mission);
  if (remote === undefined) throw new UserError(`Mission ${mission.id} was started with no remote to push to.`);
  await commitProof(session);
  const { commit } = assertDefined(mission.threads.committed, 'commit');
  if (mission.threads.pushed?.commit === commit) return { text: `${remote} has all of ${branch} already.` };
  if (commit === targetCommit(mission.threads))
    throw new UserError(`Nothing was pushed, because ${target} has all of it.`);
  await provider.pushBranch(remote, branch, commit);
  session.record({ type: 'branch_pushed', remote, branch, commit });
  return { text: `Pushed ${branch} to ${remote}.` };
}

function originOf({ id, threads: { origin } }: Mission): Origin {
  if (origin) return origin;
  throw new UserError(
    `Mission ${id} has no branch of its own. Make one with "longhaul commit", and push that with git.`,
  );
}

/** The first commit's subject is the goal. A later commit's is the work that reopened the mission. */
function commitMessage(mission: Mission): string {
  const {
    plan,
    features,
    threads: { committed, merges },
  } = mission;
  const slices = activeSlices(mission).filter(
    (slice) => slice.handoff.changes.length > 0 && mission.slices.indexOf(slice) >= (committed?.slices ?? 0),
  );
  const work = features.find(({ id }) => id === slices[0]?.feature)?.description.replace(/\.$/, '');
  const subject = committed ? (work ?? `Bring in ${merges.at(-1)?.branch ?? 'the later changes'}`) : plan.goal.title;
  const summaries = slices.map(({ handoff }) => `- ${oneLine(handoff.summary, 600)}`);
  return sanitizeCommitMessage(`${oneLine(subject, 72)}\n\n${someOf(summaries, 30, '\n')}`.trim());
}

/** Git hosts act on commit messages too, so this disables issue-closing keywords and tags such as `[skip ci]`. */
function sanitizeCommitMessage(text: string): string {
  return sanitizeMarkdown(text).replace(/\[((?:skip|no|ci|actions)[ _-]\w+)\]/gi, '($1)');
}
