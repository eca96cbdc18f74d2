import { chmod, readdir, readFile, rm, rmdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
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
