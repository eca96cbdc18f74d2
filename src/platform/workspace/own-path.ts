import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute } from 'node:path';
import { realOf } from './files/attempt';
import { contains } from './files/paths';

const workTrees = new Set<string>();
/** Whether each folder of the `PATH` leads through a work tree. */
const known = new Map<string, boolean>();

/**
 * Keeps this process from taking its own programs from a work tree, given by its real path. Commands can write there,
 * and an activated virtual environment or `npx` puts such a folder first on the `PATH`.
 */
export function distrustPrograms(root: string): void {
  // A home folder that is a repository holds programs that may exist nowhere else.
  if (workTrees.has(root) || contains(root, realOf(homedir()) ?? homedir())) return;
  workTrees.add(root);
  known.clear();
}

/** Returns the `PATH` for the programs that Longhaul itself runs outside the sandbox. */
export function ownPath(): string | undefined {
  const folders = process.env.PATH?.split(delimiter).filter((folder) => isAbsolute(folder) && !isInWorkTree(folder));
  // An empty `PATH` would mean the current folder.
  return folders?.join(delimiter) || undefined;
}

/** The folders above count too, since a command can replace a folder in the work tree with a link that leaves it. */
export function isInWorkTree(folder: string): boolean {
  if (folder === dirname(folder)) return false;
  if (!known.has(folder)) {
    const real = realOf(folder) ?? folder;
    known.set(folder, [...workTrees].some((root) => contains(root, real)) || isInWorkTree(dirname(folder)));
  }
  return known.get(folder) === true;
}
