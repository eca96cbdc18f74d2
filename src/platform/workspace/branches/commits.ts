import { mkdtemp, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf, UserError } from '../../../lib/user-error';
import type { Repository } from '../repository';
import { openStore } from '../snapshots/store';
import { refuseBadBranch } from './branch-name';
import { commit, type Committer, committerOf, linkDependencies } from './committer';
import { headOf, hooklessGit, linkWorktree, unlinkWorktree } from './linked-worktree';
import { type SliceChange, treeWithSlice } from './slice-tree';
import { StagingWorktree } from './staging-worktree';

export interface CommitRequest {
  snapshotDir: string;
  branch: string;
  slices: (SliceChange & { message: string })[];
}

export interface Committed {
  commits: string[];
  notices: string[];
}

/** Creates a branch from the owner's HEAD with one commit per slice. If nothing is committed, no branch is left. */
export async function commitSlices(home: Repository, request: CommitRequest): Promise<Committed> {
  const { branch } = request;
  const ref = `refs/heads/${branch}`;
  await refuseBadBranch(home, branch);
  const committer = await committerOf(home);
  const head = await headOf(home);
  const root = await realpath(await mkdtemp(join(tmpdir(), 'longhaul-commits-')));
  let dropsBranch = false;
  try {
    const worktree = await linkWorktree(home, root, head);
    // The branch is created first because hooks may read its name. The empty old value fails if it already exists.
    if (head) await hooklessGit(['update-ref', '-m', 'branch: Created from HEAD', ref, head, ''], { cwd: root });
    dropsBranch = true;
    await hooklessGit(['symbolic-ref', 'HEAD', ref], { cwd: root });
    const { commits, notices } = await commitEach(home, worktree, committer, request);
    dropsBranch = commits.length === 0;
    if (dropsBranch) notices.push(`There was nothing to commit, so the branch ${branch} was not made.`);
    return { commits, notices };
  } catch (error) {
    throw new UserError(`The branch ${branch} was not made. ${messageOf(error)}`, { cause: error });
  } finally {
    if (dropsBranch) await hooklessGit(['update-ref', '-d', ref], { cwd: home.root });
    await unlinkWorktree(home, root);
  }
}

async function commitEach(
  home: Repository,
  worktree: Repository,
  committer: Committer,
  { snapshotDir, slices }: CommitRequest,
): Promise<Committed> {
  const staging = new StagingWorktree(worktree, await openStore(worktree, snapshotDir), committer.env);
  const result: Committed = { commits: [], notices: [] };
  await staging.checkOut(await staging.tip());
  for (const [index, slice] of slices.entries()) {
    const message = slice.message.replaceAll('\0', '').trim() || `Slice ${index + 1}`;
    const subject = `"${message.split('\n', 1)[0]?.trim().slice(0, 72)}"`;
    try {
      const tip = await staging.tip();
      const { tree, notices } = await treeWithSlice(home, staging, tip, slice);
      result.notices.push(...notices.map((notice) => `In ${subject}, ${notice}.`));
      if (tree === tip) continue;
      await staging.checkOut(tree);
      await linkDependencies(home.root, worktree.root);
      await commit(worktree, committer, message);
      const made = await headOf(worktree);
      if (!made || made === result.commits.at(-1)) throw new Error('git made no commit');
      result.commits.push(made);
    } catch (error) {
      throw new Error(`${subject} could not be committed: ${messageOf(error)}`, { cause: error });
    }
  }
  return result;
}
