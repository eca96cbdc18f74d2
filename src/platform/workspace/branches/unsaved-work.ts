import { isGenerated } from '../../../core/generated-paths';
import { lineage } from '../files/paths';
import { readableOf } from '../files/raw-paths';
import { fieldsOf, git } from '../git';
import type { Repository } from '../repository';
import { filesBelow, isRebuildable } from '../snapshots/ignored-files';

/** More files than this in one ignored folder are not compared or copied one by one. */
const MAX_ENTRIES = 20_000;

/** What a worktree holds that is in no snapshot, and would be lost if the worktree were removed. */
export interface UnsavedWork {
  /** Ignored files, such as `.env` or those in `results/`. A folder with too many files is listed in their place. */
  ignored: string[];
  /** Ignored files in folders such as `dist/` and `out/`, which are usually build output. */
  output: string[];
  /** Installed packages and caches. */
  rebuildable: string[];
  /** The number of commits that are on no branch. */
  commits: number;
}

export async function unsavedWorkIn({ root: cwd }: Repository): Promise<UnsavedWork> {
  const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignored=matching'];
  const [listed, commits] = await Promise.all([
    git(status, { cwd, env: { GIT_OPTIONAL_LOCKS: '0' } }),
    // `--author=@` skips the placeholder commit of an empty repository, which has no email address.
    git(['rev-list', '--count', '--author=@', 'HEAD', '--not', '--branches', '--tags', '--remotes'], { cwd }),
  ]);
  const work: UnsavedWork = { ignored: [], output: [], rebuildable: [], commits: Number(commits.toString()) };
  for (const record of fieldsOf(listed, 'latin1').filter((each) => each.startsWith('!! '))) {
    const start = record.slice(3).replace(/\/$/, '');
    if (isRebuildable(cwd, start)) work.rebuildable.push(readableOf(start));
    else {
      const { files, rebuildable = [] } = filesBelow(cwd, start, MAX_ENTRIES) ?? {};
      work.rebuildable.push(...rebuildable.map(readableOf));
      const isOutput = files && lineage(readableOf(start)).some(isGenerated);
      (isOutput ? work.output : work.ignored).push(...(files ?? [start]).map(readableOf));
    }
  }
  return work;
}
