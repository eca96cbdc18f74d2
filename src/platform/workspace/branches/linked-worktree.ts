import { existsSync } from 'node:fs';
import { chmod, readdir, readFile, realpath, rm, rmdir, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import type { WorkPlace } from '../../../core/events';
import { git, type GitCall } from '../git';
import { findRepository, type Repository } from '../repository';

/** Runs git with the owner's hooks disabled, since some hooks fire on any change to a ref or an index. */
export function hooklessGit(args: string[], call: GitCall): Promise<Buffer> {
  return git(['-c', 'core.hooksPath=/dev/null', '-c', 'core.longPaths=true', ...args], call);
}

export function lineOf(output: Buffer): string {
  return output.toString().trim();
}

/** Returns the commit at HEAD, or undefined before the first commit. */
export async function headOf({ root }: Repository): Promise<string | undefined> {
  return lineOf(await git(['rev-parse', '-q', '--verify', 'HEAD'], { cwd: root, okExitCodes: [1] })) || undefined;
}

/** Makes `root` a detached worktree with no files and an empty index. */
export async function linkWorktree(home: Repository, root: string, commit: string | undefined): Promise<Repository> {
  const start = commit ?? (await emptyCommit(home));
  await hooklessGit(['worktree', 'add', '--detach', '--no-checkout', root, start], { cwd: home.root });
  const linked = await findRepository(root);
  if (linked?.root !== root) throw new Error(`git does not take ${root} for a work tree`);
  return linked;
}

/**
 * Deletes a worktree and its git data directly. `git worktree remove` fails on a damaged worktree, and `git worktree
 * prune` would drop other worktrees too.
 */
export async function unlinkWorktree(home: Repository, root: string): Promise<void> {
  const gitDir = await gitDirOf(home, root);
  await removeFolder(root);
  if (gitDir) await removeFolder(gitDir);
  await rmdir(join(home.commonDir, 'worktrees')).catch(() => undefined);
}

/** Finds the git directory of the worktree at `root` in the repository's list, even if the folder is gone. */
export async function gitDirOf({ commonDir }: Repository, root: string): Promise<string | undefined> {
  for (const name of await readdir(join(commonDir, 'worktrees')).catch(() => [])) {
    const gitDir = join(commonDir, 'worktrees', name);
    const link = await readFile(join(gitDir, 'gitdir'), 'utf8').catch(() => '');
    if (resolve(gitDir, link.trim()) === join(root, '.git')) return gitDir;
  }
  return undefined;
}

/** Resolves a mission's worktree against the repository's current location, which may differ from the recorded one. */
export function worktreeAt({ commonDir }: Repository, place: WorkPlace): Repository {
  return { root: place.root, gitDir: join(commonDir, 'worktrees', basename(place.gitDir)), commonDir };
}

/**
 * Returns whether the worktree exists and belongs to this repository, and updates its `.git` file if the repository has
 * moved. `git worktree repair` is avoided: it also changes the owner's other worktrees, and in a copied repository it
 * takes over those of the original.
 */
export async function reconnectWorktree(home: Repository, place: WorkPlace): Promise<boolean> {
  const { root, gitDir } = worktreeAt(home, place);
  if (!existsSync(root) || !existsSync(gitDir)) return false;
  if (await belongsToAnother(root, gitDir)) return false;
  if (gitDir !== place.gitDir && (await linkIn(root)) !== gitDir)
    await writeFile(join(root, '.git'), `gitdir: ${gitDir}\n`);
  return true;
}

/** Detects a copied repository: the copy lists the original's worktrees, but they still point at the original. */
export async function belongsToAnother(root: string, gitDir: string): Promise<boolean> {
  const linked = await linkIn(root);
  return linked !== undefined && linked !== gitDir && existsSync(join(linked, 'gitdir'));
}

/** Returns the git directory that a worktree's `.git` file points to. */
async function linkIn(root: string): Promise<string | undefined> {
  const link = /^gitdir: (.+)/.exec(await readFile(join(root, '.git'), 'utf8').catch(() => ''))?.[1];
  if (link === undefined) return undefined;
  const path = resolve(root, link.trim());
  return realpath(path).catch(() => path);
}

/** Creates an unreferenced empty commit, because git cannot add a worktree without a commit. */
async function emptyCommit({ root }: Repository): Promise<string> {
  const tree = lineOf(await git(['mktree'], { cwd: root }));
  const identity = 'Longhaul <> 0 +0000';
  const input = `tree ${tree}\nauthor ${identity}\ncommitter ${identity}\n\nBefore the first commit\n`;
  return lineOf(await git(['hash-object', '-w', '-t', 'commit', '--stdin'], { cwd: root, input }));
}

/** Some tools, such as Go, leave folders that must be made writable before they can be emptied. */
export async function removeFolder(folder: string): Promise<void> {
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  await remove().catch(() => makeWritable(folder).then(remove));
}

async function makeWritable(folder: string): Promise<void> {
  await chmod(folder, 0o700).catch(() => undefined);
  for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
    if (entry.isDirectory()) await makeWritable(join(folder, entry.name));
  }
}
