import { mkdtemp, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Move } from '../../../core/slices';
import type { Snapshot } from '../../../core/snapshot';
import { messageOf, UserError } from '../../../lib/user-error';
import { rawOf, readableOf } from '../files/raw-paths';
import type { Repository } from '../repository';
import { openStore } from '../snapshots/store';
import { refuseBadBranch } from './branch-name';
import {
  commit,
  type Committer,
  committerOf,
  commitTree,
  dependencyFolders,
  linkDependencies,
  mayRunPrograms,
  unattendedCommitter,
} from './committer';
import { headOf, hooklessGit, linkWorktree, unlinkWorktree } from './linked-worktree';
import { treeWithSlice } from './slice-tree';
import { StagingWorktree } from './staging-worktree';

export interface PlannedCommit {
  message: string;
  /** The changes that the commit holds, in order. */
  moves: Move[];
}

export interface CommitRequest {
  snapshotDir: string;
  branch: string;
  commits: PlannedCommit[];
  /** Earlier work that the commits build on: these files, as this snapshot has them. */
  builtOn?: { snapshot: Snapshot; paths: string[] };
}

export type DraftRequest = Omit<CommitRequest, 'branch'> & { parent: string };

export interface Committed {
  commits: string[];
  notices: string[];
  /** The files of `builtOn` that HEAD has in another version, or not at all. */
  lacking: string[];
  /** The tree that the branch would have without the hooks' changes, if they made any. */
  beforeHooks?: string;
}

/** Creates a branch from the owner's HEAD with the planned commits. If nothing is committed, no branch is left. */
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
    const result = await commitEach(home, worktree, committer, request);
    const { commits, notices } = result;
    dropsBranch = commits.length === 0;
    if (dropsBranch) notices.push(`There was nothing to commit, so the branch ${branch} was not made.`);
    return result;
  } catch (error) {
    throw new UserError(`The branch ${branch} was not made. ${messageOf(error)}`, { cause: error });
  } finally {
    if (dropsBranch) await hooklessGit(['update-ref', '-d', ref], { cwd: home.root });
    await unlinkWorktree(home, root);
  }
}

/** Makes the planned commits on top of `parent`, and returns the last. It moves no ref, and runs no hook. */
export async function draftSlices(home: Repository, request: DraftRequest): Promise<string> {
  const root = await realpath(await mkdtemp(join(tmpdir(), 'longhaul-commits-')));
  try {
    const worktree = await linkWorktree(home, root, request.parent);
    const { commits } = await commitEach(home, worktree, await unattendedCommitter(home), request);
    return commits.at(-1) ?? request.parent;
  } finally {
    await unlinkWorktree(home, root);
  }
}

async function commitEach(
  home: Repository,
  worktree: Repository,
  committer: Committer,
  { snapshotDir, commits, builtOn }: Omit<CommitRequest, 'branch'>,
): Promise<Committed> {
  const staging = new StagingWorktree(worktree, await openStore(worktree, snapshotDir), committer.env);
  const commitOnHead = await ((await mayRunPrograms(worktree, committer)) ? inCheckout : withoutCheckout)({
    home,
    worktree,
    staging,
    committer,
  });
  const result: Committed = { commits: [], notices: [], lacking: builtOn ? await lackingOf(staging, builtOn) : [] };
  let tip = await staging.tip();
  for (const [index, planned] of commits.entries()) {
    const message = planned.message.replaceAll('\0', '').trim() || `Slice ${index + 1}`;
    const subject = `"${message.split('\n', 1)[0]?.trim().slice(0, 72)}"`;
    try {
      const { tree, notices } = await treeWithMoves(home, staging, tip, planned.moves);
      result.notices.push(...notices.map((notice) => `In ${subject}, ${notice}.`));
      result.beforeHooks &&= (await treeWithMoves(home, staging, result.beforeHooks, planned.moves)).tree;
      if (tree === tip) continue;
      const made = await commitOnHead(tree, message);
      if (!made.commit || made.commit === result.commits.at(-1)) throw new Error('git made no commit');
      result.commits.push(made.commit);
      tip = made.tree;
      if (tip !== tree) result.beforeHooks ??= tree;
    } catch (error) {
      throw new Error(`${subject} could not be committed: ${messageOf(error)}`, { cause: error });
    }
  }
  return result;
}

interface Committing {
  home: Repository;
  worktree: Repository;
  staging: StagingWorktree;
  committer: Committer;
}

/** Commits a tree on the worktree's HEAD, and returns the commit with its tree, which a hook may have changed. */
type CommitOnHead = (tree: string, message: string) => Promise<{ commit: string | undefined; tree: string }>;

/** Commits as the owner would, with all files and the installed tools in place for hooks and filters. */
async function inCheckout({ home, worktree, staging, committer }: Committing): Promise<CommitOnHead> {
  const dependencies = await dependencyFolders(home.root);
  await staging.checkOut(await staging.tip());
  return async (tree, message) => {
    await staging.checkOut(tree);
    await linkDependencies(home.root, worktree.root, dependencies);
    await commit(worktree, committer, message);
    return { commit: await headOf(worktree), tree: await staging.tip() };
  };
}

async function withoutCheckout({ worktree, staging, committer }: Committing): Promise<CommitOnHead> {
  let head = await headOf(worktree);
  return async (tree, message) => {
    await staging.clean();
    head = await commitTree(worktree, committer, { tree, parents: head ? [head] : [], message });
    await hooklessGit(['update-ref', '-m', 'commit', 'HEAD', head], { cwd: worktree.root, env: committer.env });
    return { commit: head, tree };
  };
}

async function lackingOf(
  staging: StagingWorktree,
  { snapshot, paths }: NonNullable<CommitRequest['builtOn']>,
): Promise<string[]> {
  const tip = await staging.tip();
  const committed = await staging.entriesOf(tip);
  const { entries, ignored } = await staging.stage(tip, snapshot, paths.map(rawOf));
  return paths
    .map(rawOf)
    .filter((path) => !ignored.has(path) && entries.get(path)?.id !== committed.get(path)?.id)
    .map(readableOf);
}

async function treeWithMoves(
  home: Repository,
  staging: StagingWorktree,
  start: string,
  moves: Move[],
): Promise<{ tree: string; notices: string[] }> {
  let tree = start;
  const notices: string[] = [];
  for (const move of moves) {
    const next = await treeWithSlice(home, staging, tree, move);
    tree = next.tree;
    notices.push(...next.notices);
  }
  return { tree, notices: [...new Set(notices)] };
}
