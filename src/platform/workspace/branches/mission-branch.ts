import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { oneLine } from '../../../lib/text';
import { messageOf, UserError } from '../../../lib/user-error';
import { commandEnvironment } from '../commands/environment';
import { inputOf, rawOf } from '../files/raw-paths';
import { fieldsOf, git } from '../git';
import type { Repository } from '../repository';
import { commitTree, unattendedCommitter } from './committer';
import { hooklessGit, lineOf } from './linked-worktree';

const NETWORK_SECONDS = 300;

/** Returns the checked-out branch, or undefined while HEAD is detached. */
export async function currentBranch({ root }: Repository): Promise<string | undefined> {
  const ref = lineOf(await git(['symbolic-ref', '-q', 'HEAD'], { cwd: root, okExitCodes: [1] }));
  return ref.replace(/^refs\/heads\//, '') || undefined;
}

/**
 * Returns the commit at the tip of a branch, or undefined if there is no such branch. With `remote`, the branch is
 * fetched without changing any of the owner's refs, not even a remote-tracking one.
 */
export async function tipOf(home: Repository, branch: string, remote?: string): Promise<string | undefined> {
  const call = { cwd: home.root };
  const commitOf = async (name: string): Promise<string | undefined> =>
    lineOf(await git(['rev-parse', '-q', '--verify', `${name}^{commit}`], { ...call, okExitCodes: [1] })) || undefined;
  await refuseBadNames(home, branch, remote);
  if (remote === undefined) return (await commitOf(`refs/heads/${branch}`)) ?? commitOf(branch);
  const ref = `refs/longhaul/${randomUUID()}`;
  const quiet = ['--no-tags', '--no-prune', '--no-write-fetch-head', '--no-recurse-submodules', '--no-auto-gc'];
  try {
    await hooklessGit(['fetch', ...quiet, '--refmap=', remote, `refs/heads/${branch}:${ref}`], overNetwork(home));
    return await commitOf(ref);
  } catch (error) {
    if (/couldn't find remote ref/i.test(messageOf(error))) return undefined;
    throw new UserError(`${branch} could not be fetched from ${remote}: ${redactedGitError(error)}`);
  } finally {
    await hooklessGit(['update-ref', '-d', ref], call);
  }
}

/** Returns the subjects of the latest commits that are not merges, newest first. Empty if there is no such revision. */
export async function subjectsOf({ root }: Repository, revision: string, count: number): Promise<string[]> {
  const options = [
    '-z',
    '--no-merges',
    '--no-show-signature',
    '--encoding=UTF-8',
    '--format=%s',
    `--max-count=${count}`,
  ];
  return fieldsOf(
    await git(['log', ...options, '--end-of-options', revision, '--'], { cwd: root, okExitCodes: [128] }),
  );
}

/** Returns a remote's URL, after git's `insteadOf` rules, and as it is written in the configuration. */
export async function urlsOf({ root }: Repository, remote: string): Promise<string[]> {
  const call = { cwd: root, okExitCodes: [1, 2, 128] };
  const resolved = await git(['remote', 'get-url', '--', remote], call);
  const written = await git(['config', '--get', `remote.${remote}.url`], call);
  return [lineOf(resolved), lineOf(written)].filter(Boolean);
}

export interface ProofCommit {
  /** The commit that the new one follows. */
  tip: string;
  /**
   * The target branch's commit that the work is based on. The new tree is its tree plus `paths` as they are on disk.
   */
  base: string;
  paths: string[];
  /** Further paths, which are included only if git already tracks them. */
  ifTracked: string[];
  /** The commits that were merged into the mission. They become parents of the new commit. */
  merged: string[];
  message: string;
}

/**
 * Creates a commit of the worktree's files and returns its id, without moving any ref. Hooks do not run, since one
 * could make the commit differ from what was proven.
 */
export async function draftCommit(home: Repository, worktree: Repository, request: ProofCommit): Promise<string> {
  const { tip, base, merged, message } = request;
  const index = join(worktree.gitDir, 'proof-index');
  const call = { cwd: worktree.root, env: { GIT_INDEX_FILE: index } };
  const ask = async (...args: string[]): Promise<string> => lineOf(await hooklessGit(args, call));
  const listed = await Promise.all(
    [tip, base].map((each) => hooklessGit(['ls-tree', '-rz', '--name-only', each], call)),
  );
  const tracked = new Set(listed.flatMap((output) => fieldsOf(output)));
  const paths = [...request.paths, ...request.ifTracked.filter((path) => tracked.has(path))];

  await Promise.all([index, `${index}.lock`].map((file) => rm(file, { force: true })));
  await ask('read-tree', '--no-recurse-submodules', base);
  const input = inputOf(paths.map(rawOf));
  await hooklessGit(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { ...call, input });
  const tree = await ask('write-tree');

  const heads = [...new Set([tip, ...merged])];
  const independent = (await ask('merge-base', '--independent', ...heads)).split('\n');
  const [first = tip, ...others] = heads.filter((head) => independent.includes(head));
  if (others.length === 0 && tree === (await ask('rev-parse', `${first}^{tree}`))) return first;
  return commitTree(worktree, await unattendedCommitter(home), { tree, parents: [first, ...others], message });
}

/** Moves the mission's branch to `commit`. The worktree must be on that branch, so no other work tree can be. */
export async function moveBranch(worktree: Repository, branch: string, commit: string): Promise<void> {
  if ((await currentBranch(worktree)) !== branch)
    throw new UserError(`The worktree ${worktree.root} is no longer on ${branch}. Switch it back, and try again.`);
  await hooklessGit(['reset', '--quiet', '--mixed', commit, '--'], { cwd: worktree.root });
}

/**
 * Pushes from the owner's folder, so that the pre-push hook is the one there and not a worktree's. `advice`
 * says what to do if the remote's branch has other commits.
 */
export async function pushBranch(
  home: Repository,
  remote: string,
  branch: string,
  commit: string,
  advice: string,
): Promise<void> {
  await refuseBadNames(home, branch, remote);
  const only = ['--no-follow-tags', '--recurse-submodules=no'];
  await git(['push', ...only, remote, `${commit}:refs/heads/${branch}`], overNetwork(home)).catch((error: unknown) => {
    const isBehind = /\((fetch first|non-fast-forward)\)/.test(messageOf(error));
    const why = isBehind ? `it has commits there that the mission lacks. ${advice}` : undefined;
    throw new UserError(`${branch} was not pushed to ${remote}: ${why ?? redactedGitError(error)}`);
  });
}

/** Deletes a branch, unless a work tree has it checked out. */
export async function deleteBranch({ root }: Repository, branch: string): Promise<void> {
  const ref = `refs/heads/${branch}`;
  const inUse = lineOf(await git(['worktree', 'list', '--porcelain'], { cwd: root })).split('\n');
  if (!inUse.includes(`branch ${ref}`)) await hooklessGit(['update-ref', '-d', ref], { cwd: root });
}

async function refuseBadNames({ root }: Repository, branch: string, remote: string | undefined): Promise<void> {
  const ref = `refs/heads/${branch}`;
  const isPlain = !/^-|\0/.test(branch);
  if (!isPlain || lineOf(await git(['check-ref-format', '--normalize', ref], { cwd: root, okExitCodes: [1] })) !== ref)
    throw new UserError(`${JSON.stringify(branch)} is not the name of a branch.`);
  if (remote === undefined) return;
  const remotes = lineOf(await git(['remote'], { cwd: root })).split('\n');
  if (remote.startsWith('-') || !remotes.includes(remote))
    throw new UserError(`The repository has no remote ${JSON.stringify(remote)}. Add it with "git remote add".`);
}

/** Options for a git call that uses the network: the owner's credential helpers apply, and nothing prompts. */
function overNetwork({ root }: Repository): Parameters<typeof git>[1] {
  return { cwd: root, env: { ...commandEnvironment(process.env, []), LC_ALL: 'C' }, timeoutSeconds: NETWORK_SECONDS };
}

/** Returns git's error on one line, without the credentials that a remote's URL may contain. */
function redactedGitError(error: unknown): string {
  return oneLine(messageOf(error).replace(/\/\/[^/\s]*@/g, '//'), 600);
}
