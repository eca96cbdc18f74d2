import { lstatOf, type RawPath } from '../files/raw-paths';
import type { Repository } from '../repository';

/** Where a snapshot's path is on disk. Symbolic links within `base` are trusted, but those within `path` are not. */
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

/** The snapshot path for a linked worktree's `.git` file, which cannot be `.git` because the paths above are in it. */
const GIT_FILE = '.git/gitfile';

/** Returns the paths that a snapshot holds, with their contents, when it watches reserved data. */
export function reservedPaths({ root }: Repository): RawPath[] {
  return ['.agent', ...Object.keys(GIT_DATA), ...(lstatOf(root, '.git')?.isFile() ? [GIT_FILE] : [])];
}

/** Maps a snapshot path to its place on disk. Returns undefined for a path that no snapshot can hold. */
export function placeOf(repository: Repository, path: RawPath): Place | undefined {
  if (path === GIT_FILE) return { base: repository.root, path: '.git' };
  const folder = path.startsWith('.git/') ? GIT_DATA[path.split('/', 2).join('/')] : undefined;
  const place = { base: repository[folder ?? 'root'], path: folder ? path.slice('.git/'.length) : path };
  return /(^|\/)(\.git|\.\.)(\/|$)|^\//i.test(place.path) ? undefined : place;
}

export function isReserved(path: RawPath): boolean {
  return /^\.(agent|git)(\/|$)/.test(path);
}
