import { activeSlices, assertDefined, type Mission } from '../../../core/mission';
import type { Outcome } from '../../../core/owner-command';
import { refuseLostWorktree } from '../../../engine/locks';
import type { Session } from '../../../engine/session';
import { commitMessage } from '../../../features/delivery/model/commit-message';
import { planCommits } from '../../../features/delivery/run/commit';
import { refuseUntrustedHooks } from '../../../features/delivery/run/git-hooks';
import { isGeneratedPath } from '../../../features/scope/model/generated-paths';
import { sanitizeMarkdown } from '../../../lib/sanitize';
import { someOf } from '../../../lib/text';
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
  await refuseUntrustedHooks(session, 'draft');
  const changed = (
    await workspace.changes(assertDefined(mission.validation.baseline, 'baseline').snapshot, proof.snapshot)
  ).map(({ path }) => path);
  const { tip, message } = await draftFeatures(session);
  const commit = await provider.draftCommit(ownWorktree(session), {
    tip,
    base: assertDefined(targetCommit(mission.threads), 'target'),
    paths: changed.filter((path) => touched.has(path)),
    ifTracked: changed.filter((path) => !touched.has(path) && !isGeneratedPath(mission, path)),
    merged: merges.map((each) => each.commit),
    message,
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

export async function push(session: Session, named: string | undefined): Promise<Outcome> {
  const { mission, provider } = session;
  const { remote = named, branch, target } = originOf(mission);
  if (remote === undefined)
    throw new UserError(`Mission ${mission.id} was started with no remote to push to. Name one with --remote.`);
  if (named !== undefined && named !== remote) throw new UserError(`Mission ${mission.id} pushes only to ${remote}.`);
  await commitProof(session);
  const { commit } = assertDefined(mission.threads.committed, 'commit');
  if (mission.threads.pushed?.commit === commit) return { text: `${remote} has all of ${branch} already.` };
  if (commit === targetCommit(mission.threads))
    throw new UserError(`Nothing was pushed, because ${target} has all of it.`);
  await refuseUntrustedHooks(session, 'push');
  await provider.pushBranch(remote, branch, commit, '"longhaul merge" brings them in.');
  session.record({ type: 'branch_pushed', remote, branch, commit });
  return { text: `Pushed ${branch} to ${remote}.` };
}

function originOf({ threads }: Mission): Origin {
  return assertDefined(threads.origin, 'origin');
}

/**
 * Drafts a commit for each feature since the last commit. Returns the last of them, and the message for a further commit
 * with the rest of the proven tree. Slices that followed a merge build on it, so they go into that further commit.
 */
async function draftFeatures(session: Session): Promise<{ tip: string; message: string }> {
  const { mission, provider } = session;
  const { committed, merges } = mission.threads;
  const origin = originOf(mission);
  const parent = await provider.tipOf(origin.branch);
  if (!parent) throw new UserError(`The branch ${origin.branch} is gone.`);
  const newMerges = merges.slice(committed?.merges ?? 0);
  const slices = activeSlices(mission).filter(
    (slice) => slice.handoff.changes.length > 0 && mission.slices.indexOf(slice) >= (committed?.slices ?? 0),
  );
  // A branch that has moved, by hand or just before a crash, may have the slices' changes already.
  const end = parent === (committed?.commit ?? origin.commit) ? (newMerges[0]?.slices ?? Infinity) : 0;
  const separate = slices.filter((slice) => mission.slices.indexOf(slice) < end);
  const commits = (await planCommits(session, separate)).map((each) => ({
    ...each,
    message: sanitizeCommitMessage(each.message),
  }));
  const tip = commits.length > 0 ? await provider.draftSlices(mission.id, { parent, commits }) : parent;
  const merged = [...new Set(newMerges.map(({ branch }) => branch))].join(' and ');
  const parts = [merged && `Merge ${merged}`, commitMessage(mission, slices.slice(separate.length))];
  return { tip, message: sanitizeCommitMessage(parts.filter(Boolean).join('\n\n') || 'Apply corrections') };
}

/** Git hosts act on commit messages too, so this disables issue-closing keywords and tags such as `[skip ci]`. */
function sanitizeCommitMessage(text: string): string {
  return sanitizeMarkdown(text).replace(/\[((?:skip|no|ci|actions)[ _-]\w+)\]/gi, '($1)');
}
