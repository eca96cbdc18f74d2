import { posix } from 'node:path';
import { didYouMean } from '../../../lib/suggestion';
import { UserError } from '../../../lib/user-error';
import type { Source } from './source';

const MAX_FOLDERS = 300;
const NOT_SOURCE = /^(\..*|node_modules|target|dist|venv|vendor|__pycache__)$/;

/** Builds the error for a path that does not exist, suggesting a similar path if there is one. */
export async function missing(source: Source, path: string): Promise<UserError> {
  const { dir, base, name } = posix.parse(path);
  const siblings = await pathsIn(source, dir);
  const known = [...siblings, ...(await shallowPaths(source))].map((entry) => entry.path);
  const meant =
    siblings.find((sibling) => posix.parse(sibling.path).name === name)?.path ??
    known.find((other) => posix.basename(other).toLowerCase() === base.toLowerCase());
  return new UserError(`${path} does not exist.${meant ? ` Did you mean "${meant}"?` : didYouMean(path, known)}`);
}

/** Lists paths breadth first from a bounded number of folders, to stay cheap in a large repository. */
async function shallowPaths(source: Source): Promise<{ path: string }[]> {
  const found = [];
  const folders = [''];
  for (const folder of folders) {
    for (const entry of await pathsIn(source, folder)) {
      found.push(entry);
      if (entry.isSourceFolder && folders.length < MAX_FOLDERS) folders.push(entry.path);
    }
  }
  return found;
}

async function pathsIn(source: Source, folder: string): Promise<{ path: string; isSourceFolder: boolean }[]> {
  const entries = await source.entries(folder).catch(() => []);
  return entries.map((entry) => ({
    path: posix.join(folder, entry.name),
    isSourceFolder: entry.isFolder && !NOT_SOURCE.test(entry.name),
  }));
}
