import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { lstat, mkdir, readFile, realpath, rmdir, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { messageOf, UserError } from '../../../lib/user-error';
import { workFolderOf } from '../../store/layout';
import { contains, isAmong } from '../files/paths';
import type { RawPath } from '../files/raw-paths';
import { environmentsIn } from '../python/environments';
import { copyEnvironments } from '../python/worktree-python';
import type { Repository } from '../repository';
import { copyFiles, copyIndex, INCLUDE_FILE, includedFiles, trackedFiles, workFiles } from './copy-work-tree';
import { belongsToAnother, gitDirOf, headOf, hooklessGit, linkWorktree, unlinkWorktree } from './linked-worktree';

/** A file in a worktree's git data, which shows that Longhaul made the worktree and may remove it. */
const MARK = 'longhaul-worktree';

export interface WorktreeRequest {
  id: string;
  /** Globs of the ignored files to copy into the worktree, besides those that `.worktreeinclude` names. */
  copy: string[];
  /** Starts the worktree on this new branch, without the owner's uncommitted work. Replaces an earlier attempt. */
  on?: { branch: string; commit: string };
}

/** Creates a mission's worktree. By default it is detached, and has a copy of the owner's uncommitted work. */
export async function addWorktree(home: Repository, { id, copy, on }: WorktreeRequest): Promise<Repository> {
  refuseBadRequest(id, copy);
  const root = await realPathOf(join(projectFolderOf(home, 'worktrees'), id));
  if (contains(home.root, root)) {
    throw new UserError(
      `The worktree ${root} would lie inside the repository. Set XDG_DATA_HOME to a folder outside it.`,
    );
  }
  const refusalOf = (error: unknown): UserError =>
    new UserError(`The worktree ${root} could not be made: ${messageOf(error)}`, { cause: error });

  // A worktree whose folder was deleted by hand is still registered with git, which would refuse to add it again.
  if (on) await unlinkWorktree(home, root);
  else if (!existsSync(root)) await removeWorktree(home, root);
  const firstMade = await mkdir(root, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
    throw refusalOf(error);
  });
  if (firstMade === undefined) throw new UserError(`${root} exists already. Remove it, or start a new mission.`);
  try {
    const worktree = await linkWorktree(home, root, on?.commit ?? (await headOf(home)));
    await writeFile(join(worktree.gitDir, MARK), `${id}\n`);
    const rules = await readFile(join(home.root, INCLUDE_FILE), 'utf8').catch(() => '');
    const included = await includedFiles(home.root, { globs: copy, rules });
    const environments = environmentsIn(home.root, await trackedFiles(home.root));
    const isInEnvironment = isAmong(environments.map(({ path }) => path));
    const copyPlain = (paths: RawPath[]): Promise<void> =>
      copyFiles(
        home.root,
        root,
        paths.filter((path) => !isInEnvironment(path)),
      );
    if (on) {
      await hooklessGit(['checkout', '--quiet', '--force', '--no-recurse-submodules', '-B', on.branch], { cwd: root });
      await copyPlain(included);
    } else {
      await copyPlain([...(await workFiles(home.root)), ...included]);
      await copyIndex(home.root, root);
    }
    await copyEnvironments(home.root, root, environments);
    return worktree;
  } catch (error) {
    await unlinkWorktree(home, root);
    await removeEmptyFolders(dirname(root), firstMade);
    throw refusalOf(error);
  }
}

export async function removeWorktree(home: Repository, root: string): Promise<void> {
  const real = join(await realPathOf(dirname(resolve(root))), basename(resolve(root)));
  const gitDir = await gitDirOf(home, real);
  if (!gitDir || !existsSync(join(gitDir, MARK)) || (await belongsToAnother(real, gitDir))) {
    if (!(await lstat(real).catch(() => undefined))) return;
    throw new UserError(`${root} is not a worktree that Longhaul made for ${home.root}, so it was left alone.`);
  }
  await unlinkWorktree(home, real).catch((error: unknown) => {
    throw new UserError(
      `The worktree ${root} could not be removed: ${messageOf(error)}. Close what uses it, and try again.`,
    );
  });
  await removeEmptyFolders(dirname(real), dirname(real));
}

/** Returns the folder for a repository's worktrees, checkouts or commands' home folders. All of its work trees get the same answer. */
export function projectFolderOf({ commonDir }: Repository, kind: 'worktrees' | 'checkouts' | 'homes'): string {
  const name = basename(basename(commonDir) === '.git' ? dirname(commonDir) : commonDir);
  const hash = createHash('sha256').update(commonDir).digest('hex').slice(0, 8);
  const folder = `${name.replace(/[^\p{L}\p{N}_.-]+/gu, '-').slice(0, 40)}-${hash}`;
  return join(workFolderOf(process.platform, process.env, homedir()), kind, folder);
}

/** Returns the folder that holds the checkouts of all repositories. */
export function checkoutsFolderOf(repository: Repository): string {
  return dirname(projectFolderOf(repository, 'checkouts'));
}

function refuseBadRequest(id: string, copy: string[]): void {
  if (!/^[\p{L}\p{N}_][\p{L}\p{N}_.-]*$/u.test(id)) {
    throw new UserError(`${JSON.stringify(id)} cannot name a worktree. Use letters, digits and dashes.`);
  }
  const bad = copy.find((glob) => /^\s*$|^!|(^|[\\/])\.\.([\\/]|$)/.test(glob));
  if (bad !== undefined) {
    throw new UserError(
      `${JSON.stringify(bad)} cannot be copied. Give a path or a glob inside the repository, such as .env.`,
    );
  }
}

/** Like `realpath`, but the last parts of the path need not exist. */
export async function realPathOf(path: string): Promise<string> {
  if (path === dirname(path)) return path;
  return realpath(path).catch(async () => join(await realPathOf(dirname(path)), basename(path)));
}

async function removeEmptyFolders(deepest: string, highest: string): Promise<void> {
  for (let folder = deepest; contains(highest, folder); folder = dirname(folder)) {
    await rmdir(folder).catch(() => undefined);
  }
}
