import { lstatOf, type RawPath } from '../files/raw-paths';
import type { Repository } from '../repository';

/** Where a path of a snapshot is on disk: below a folder that is taken as it is, with any link that leads to it. */
export interface Place {
  base: string;
  path: RawPath;
}

/** The git data that decides what the owner's git runs, ignores or takes for its repository. */
const GIT_DATA: Record<string, keyof Repository> = {
  '.git/config': 'commonDir',
  '.git/hooks': 'commonDir',
  '.git/info': 'commonDir',
  '.git/config.worktree': 'gitDir',
  '.git/commondir': 'gitDir',
};

/** The `.git` file of a linked worktree, which cannot keep its name beside the paths above. */
const GIT_FILE = '.git/gitfile';

/** What a snapshot that watches reserved data holds, with all below it. */
export function reservedPaths({ root }: Repository): RawPath[] {
  return ['.agent', ...Object.keys(GIT_DATA), ...(lstatOf(root, '.git')?.isFile() ? [GIT_FILE] : [])];
}

/** Undefined for a path that no snapshot can hold. */
export function placeOf(repository: Repository, path: RawPath): Place | undefined {
  if (path === GIT_FILE) return { base: repository.root, path: '.git' };
  const folder = path.startsWith('.git/') ? GIT_DATA[path.split('/', 2).join('/')] : undefined;
  const place = { base: repository[folder ?? 'root'], path: folder ? path.slice('.git/'.length) : path };
  return /(^|\/)(\.git|\.\.)(\/|$)|^\//i.test(place.path) ? undefined : place;
}

export function isReserved(path: RawPath): boolean {
  return /^\.(agent|git)(\/|$)/.test(path);
}
