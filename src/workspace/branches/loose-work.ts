import { fieldsOf, git } from '../git';
import type { Repository } from '../repository';

/** What a worktree holds that no snapshot does, and that would go with it. */
export interface LooseWork {
  /** Single files such as `.env`. A folder that is ignored whole is taken for installed or built. */
  ignored: string[];
  /** How many are on no branch. */
  commits: number;
}

export async function looseWorkIn({ root: cwd }: Repository): Promise<LooseWork> {
  const [ignored, commits] = await Promise.all([
    git(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'], { cwd }),
    // The commit that a worktree stands on in a repository with none has no author's address, and is nobody's work.
    git(['rev-list', '--count', '--author=@', 'HEAD', '--not', '--branches', '--tags', '--remotes'], { cwd }),
  ]);
  return { ignored: fieldsOf(ignored).filter((path) => !path.endsWith('/')), commits: Number(commits.toString()) };
}
