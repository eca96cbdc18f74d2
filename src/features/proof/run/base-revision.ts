import { UserError } from '../../../lib/user-error';
import { commitOf } from '../../../platform/workspace/checkout/revision';
import { git } from '../../../platform/workspace/git';
import { hasCommits, type Repository } from '../../../platform/workspace/repository';

const DEFAULT_BRANCHES = ['origin/HEAD', 'upstream/HEAD', 'origin/main', 'origin/master', 'main', 'master', 'trunk'];

export interface Base {
  /** Null for the proof of a mission that began in a repository with no commit. */
  commit: string | null;
  /** How a person would name it, such as `main`. */
  name: string;
}

/**
 * Finds the commit that the present files are compared with: where HEAD left `revision` or, by default, the default
 * branch. What that branch has gained since is left out, because it would look like work that the change removes.
 */
export async function findBase(repository: Repository, revision?: string): Promise<Base & { commit: string }> {
  if (!(await hasCommits(repository)))
    throw new UserError('This repository has no commit, so there is nothing to compare its files with.');
  const ask = async (...args: string[]): Promise<string> =>
    (await git(args, { cwd: repository.root, okExitCodes: [1, 128] })).toString().trim();
  if (revision !== undefined) {
    const commit = await commitOf(repository, revision);
    return { commit: (await ask('merge-base', commit, 'HEAD')) || commit, name: revision };
  }

  const [head, branch] = [await commitOf(repository, 'HEAD'), await ask('symbolic-ref', '--short', '-q', 'HEAD')];
  const remoteDefault = (await ask('symbolic-ref', '--short', '-q', 'refs/remotes/origin/HEAD')).replace(
    /^origin\//,
    '',
  );
  const hasChanges = (await ask('--no-optional-locks', 'status', '--porcelain', '--untracked-files=normal')) !== '';
  const names = [...DEFAULT_BRANCHES, ...(remoteDefault ? [remoteDefault] : [])];
  // On the default branch itself, uncommitted changes come first, and else the commits that are not pushed yet.
  if (names.includes(branch) && hasChanges) return { commit: head, name: 'HEAD' };
  let nearest: { commit: string; name: string; distance: number } | undefined;
  for (const name of names.filter((each) => each !== branch)) {
    const commit = await ask('merge-base', name, 'HEAD');
    const distance = commit ? Number(await ask('rev-list', '--count', `${commit}..HEAD`)) : Infinity;
    if (distance < (nearest?.distance ?? Infinity))
      nearest = { commit, name: name === 'origin/HEAD' ? `origin/${remoteDefault}` : name, distance };
  }
  if (nearest && nearest.distance > 0) return { commit: nearest.commit, name: nearest.name };
  if (hasChanges) return { commit: head, name: 'HEAD' };
  throw new UserError(
    'There are no uncommitted changes, and no commits that a default branch such as main lacks. ' +
      'Name what to compare with, as in "longhaul verify --base HEAD~1".',
  );
}

/** Counts the commits up to `commit` that no default branch has. It is 0 if the repository has no such branch. */
export async function commitsBefore({ root }: Repository, commit: string): Promise<number> {
  const count = async (...others: string[]): Promise<number> =>
    Number(
      (
        await git(['rev-list', '--count', '--ignore-missing', commit, '--not', ...others, '--'], { cwd: root })
      ).toString(),
    );
  const [all, own] = [await count(), await count(...DEFAULT_BRANCHES)];
  return own === all ? 0 : own;
}
