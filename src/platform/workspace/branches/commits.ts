import { mkdtemp, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Move } from '../../../core/slices';
import type { Snapshot } from '../../../core/snapshot';
import { messageOf, UserError } from '../../../lib/user-error';
import { rawOf, readableOf } from '../files/raw-paths';
import type { Repository } from '../repository';
import { openStore } from '../snapshots/store';
import type { Files } from '../snapshots/trees';
import { BranchFiles, type Changes } from './branch-files';
import { refuseBadBranch } from './branch-name';
import {
  commit,
  type Committer,
  committerOf,
  dependencyFolders,
  linkDependencies,
  mayRunPrograms,
  unattendedCommitter,
} from './committer';
import { importCommits } from './import-commits';
import { headOf, hooklessGit, linkWorktree, unlinkWorktree } from './linked-worktree';
import { readMoves } from './moved-files';
import { applySlice, type Staging } from './slice-tree';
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
  const [tip, needsFiles] = await Promise.all([staging.tip(), mayRunPrograms(worktree, committer)]);
  if (needsFiles) await staging.checkOut(tip);
  const files = new BranchFiles(await staging.entriesOf(tip));
  const lacking = builtOn ? await lackingOf(staging, files.entries, builtOn) : [];
  const moved = await readMoves(
    staging,
    commits.flatMap(({ moves }) => moves),
  );
  const planned = commits.map(({ message, moves }, index) => ({
    message: message.replaceAll('\0', '').trim() || `Slice ${index + 1}`,
    moves,
  }));
  const context = { home, worktree, staging, committer, moved, tip };
  return { ...(await (needsFiles ? inCheckout : withoutCheckout)(context, files, planned)), lacking };
}

interface Committing extends Staging {
  worktree: Repository;
  committer: Committer;
  /** The tree that the commits begin on. */
  tip: string;
}

type Made = Omit<Committed, 'lacking'>;

/** Commits as the owner would, with all files and the installed tools in place for hooks and filters. */
async function inCheckout(context: Committing, start: BranchFiles, commits: PlannedCommit[]): Promise<Made> {
  const { home, worktree, staging, committer } = context;
  const dependencies = await dependencyFolders(home.root);
  const made: Made = { commits: [], notices: [] };
  let [tip, files] = [context.tip, start];
  for (const planned of commits) {
    const { changes, notices } = await changesOf(context, files, planned);
    made.notices.push(...notices);
    // Once a hook has changed a file, `start` goes on without the hooks' changes.
    made.beforeHooks &&= await staging.amend(made.beforeHooks, (await changesOf(context, start, planned)).changes);
    if (changes.size === 0) continue;
    try {
      const tree = await staging.amend(tip, changes);
      await staging.checkOut(tree);
      await linkDependencies(home.root, worktree.root, dependencies);
      await commit(worktree, committer, planned.message);
      const [head, committed] = await Promise.all([headOf(worktree), staging.tip()]);
      if (!head || head === made.commits.at(-1)) throw new Error('git made no commit');
      made.commits.push(head);
      tip = committed;
      if (tip === tree) continue;
      made.beforeHooks ??= tree;
      files = new BranchFiles(await staging.entriesOf(tip));
    } catch (error) {
      throw failureOf(planned, error);
    }
  }
  return made;
}

async function withoutCheckout(context: Committing, files: BranchFiles, planned: PlannedCommit[]): Promise<Made> {
  const { worktree, committer } = context;
  const all = [];
  for (const each of planned) all.push({ message: each.message, ...(await changesOf(context, files, each)) });
  const wanted = all.filter(({ changes }) => changes.size > 0);
  const commits = await importCommits(worktree, committer, await headOf(worktree), wanted);
  const last = commits.at(-1);
  if (last) await hooklessGit(['update-ref', '-m', 'commit', 'HEAD', last], { cwd: worktree.root, env: committer.env });
  return { commits, notices: all.flatMap(({ notices }) => notices) };
}

/** Applies a planned commit to a branch's files, and returns what that changed. */
async function changesOf(
  context: Staging,
  files: BranchFiles,
  planned: PlannedCommit,
): Promise<{ changes: Changes; notices: string[] }> {
  const notices = new Set<string>();
  try {
    for (const move of planned.moves)
      for (const notice of await applySlice(context, files, move)) notices.add(`In ${subjectOf(planned)}, ${notice}.`);
  } catch (error) {
    throw failureOf(planned, error);
  }
  return { changes: files.takeChanges(), notices: [...notices] };
}

function subjectOf({ message }: PlannedCommit): string {
  return `"${message.split('\n', 1)[0]?.trim().slice(0, 72)}"`;
}

function failureOf(planned: PlannedCommit, cause: unknown): Error {
  return new Error(`${subjectOf(planned)} could not be committed: ${messageOf(cause)}`, { cause });
}

async function lackingOf(
  staging: StagingWorktree,
  committed: Files,
  { snapshot, paths }: NonNullable<CommitRequest['builtOn']>,
): Promise<string[]> {
  const raw = paths.map(rawOf);
  const { entries, ignored } = await staging.stage(committed, snapshot, await staging.storedAt(snapshot, raw));
  return raw.filter((path) => !ignored.has(path) && entries.get(path)?.id !== committed.get(path)?.id).map(readableOf);
}
