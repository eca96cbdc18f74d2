import { pathIn } from '../files/paths';
import type { Repository } from '../repository';
import { findCredentials } from './find-credentials';

/** Returns a test for the repository's paths that are the owner's credentials, as some are in a repository of dotfiles. */
export function credentialSelector(repository: Repository): (path: string) => boolean {
  const inside = credentialPaths(repository).flatMap((path) => pathIn(repository.root, path, process.platform) || []);
  return (path) => inside.some((each) => path === each || path.startsWith(`${each}/`));
}

/** Returns the real paths of all the owner's credentials. */
export function credentialPaths(repository: Repository): string[] {
  return findCredentials(repository).stores.flatMap(({ places }) => places.map(({ path }) => path));
}
