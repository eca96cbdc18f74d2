import { existsSync } from 'node:fs';
import { chmod, readdir, readFile, realpath, rm, rmdir, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import type { WorkPlace } from '../../../core/events';
import { git, type GitCall } from '../git';
import { findRepository, type Repository } from '../repository';

/** Git with none of the owner's hooks, some of which run at any change of a ref or an index. */
export function hooklessGit(args: string[], call: GitCall): Promise<Buffer> {
  return git(['-c', 'core.hooksPath=/dev/null', '-c', 'core.longPaths=true', ...args], call);
}

export function lineOf(output: Buffer): string {
  return output.toString().trim();
}

/** Undefined before the first commit. */
export async function headOf({ root }: Repository): Promise<string | undefined> {
  return lineOf(await git(['rev-parse', '-q', '--verify', 'HEAD'], { cwd: root, answers: [1] })) || undefined;
}

/** Makes `root` a detached worktree with no files and an empty index. */
export async function linkWorktree(home: Repository, root: string, commit: string | undefined): Promise<Repository> {
  const start = commit ?? (await emptyCommit(home));
  await hooklessGit(['worktree', 'add', '--detach', '--no-checkout', root, start], { cwd: home.root });
  const linked = await findRepository(root);
  if (linked?.root !== root) throw new Error(`git does not take ${root} for a work tree`);
  return linked;
}

/** Without `git worktree remove`, which gives up on a damaged worktree, and `prune`, which forgets others too. */
export async function unlinkWorktree(home: Repository, root: string): Promise<void> {
  const gitDir = await gitDirOf(home, root);
  await removeFolder(root);
  if (gitDir) await removeFolder(gitDir);
  await rmdir(join(home.commonDir, 'worktrees')).catch(() => undefined);
}

/** The git data of the worktree at `root`, by the repository's own record, which outlasts the folder. */
export async function gitDirOf({ commonDir }: Repository, root: string): Promise<string | undefined> {
  for (const name of await readdir(join(commonDir, 'worktrees')).catch(() => [])) {
    const gitDir = join(commonDir, 'worktrees', name);
    const link = await readFile(join(gitDir, 'gitdir'), 'utf8').catch(() => '');
    if (resolve(gitDir, link.trim()) === join(root, '.git')) return gitDir;
  }
  return undefined;
}

/** A mission's worktree, with its git data where that is now. The repository may have moved since `place` was recorded. */
export function worktreeAt({ commonDir }: Repository, place: WorkPlace): Repository {
  return { root: place.root, gitDir: join(commonDir, 'worktrees', basename(place.gitDir)), commonDir };
}

/**
 * Whether the worktree is there and belongs to this repository. After a move, its `.git` file is pointed at the new
 * place. `git worktree repair` would also change the owner's other worktrees, and take those of a repository's original.
 */
export async function reconnectWorktree(home: Repository, place: WorkPlace): Promise<boolean> {
  const { root, gitDir } = worktreeAt(home, place);
  if (!existsSync(root) || !existsSync(gitDir)) return false;
  if (await belongsToAnother(root, gitDir)) return false;
  if (gitDir !== place.gitDir && (await linkIn(root)) !== gitDir)
    await writeFile(join(root, '.git'), `gitdir: ${gitDir}\n`);
  return true;
}

/** A copy of a repository lists the original's worktrees too, but they still point at the original. */
export async function belongsToAnother(root: string, gitDir: string): Promise<boolean> {
  const linked = await linkIn(root);
  return linked !== undefined && linked !== gitDir && existsSync(join(linked, 'gitdir'));
}

/** The git data that a worktree's `.git` file names. */
async function linkIn(root: string): Promise<string | undefined> {
  const link = /^gitdir: (.+)/.exec(await readFile(join(root, '.git'), 'utf8').catch(() => ''))?.[1];
  if (link === undefined) return undefined;
  const path = resolve(root, link.trim());
  return realpath(path).catch(() => path);
}

/** A worktree needs a commit to stand on. No branch leads to this one. */
async function emptyCommit({ root }: Repository): Promise<string> {
  const tree = lineOf(await git(['mktree'], { cwd: root }));
  const identity = 'Longhaul <> 0 +0000';
  const input = `tree ${tree}\nauthor ${identity}\ncommitter ${identity}\n\nBefore the first commit\n`;
  return lineOf(await git(['hash-object', '-w', '-t', 'commit', '--stdin'], { cwd: root, input }));
}

/** Some tools, such as Go, leave folders that must be made writable before they can be emptied. */
async function removeFolder(folder: string): Promise<void> {
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  await remove().catch(() => makeWritable(folder).then(remove));
}

async function makeWritable(folder: string): Promise<void> {
  await chmod(folder, 0o700).catch(() => undefined);
  for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
    if (entry.isDirectory()) await makeWritable(join(folder, entry.name));
  }
}
