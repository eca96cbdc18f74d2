import { chmodSync, lstatSync, readdirSync, rmdirSync, unlinkSync } from 'node:fs';
import { attempt } from '../files/attempt';
import { foldersOf } from '../files/paths';
import { fileOf, lstatOf, type RawPath, stampOf } from '../files/raw-paths';

/** Files, links and folders, each with a stamp that changes when it does. */
export type Stamps = Map<RawPath, string>;

const FOLDER = 'folder';

export interface Spared {
  /** The files of a tree. Git compares and restores them. */
  tracked: Set<RawPath>;
  /** Other paths, which stay only if they are unchanged. */
  stamps: Stamps;
  /** Files and folders that stay with whatever they hold. */
  caches?: Set<RawPath>;
}

/**
 * Removes everything below `root` that is not spared, and returns the stamped paths that were unchanged. It follows no
 * link, and reads no ignore rule, since both are under the control of the commands that ran here.
 */
export function sweep(root: string, { tracked, stamps, caches = new Set() }: Spared): Set<RawPath> {
  const folders = foldersOf(tracked);
  const intact = new Set<RawPath>();
  const visit = (folder: RawPath): boolean => {
    let isEmpty = true;
    for (const { path, isFolder } of childrenOf(root, folder)) {
      const isIntact = stamps.has(path) && stamps.get(path) === (isFolder ? FOLDER : stampAt(root, path));
      if (isIntact) intact.add(path);
      const stays = isFolder
        ? caches.has(path) || !visit(path) || isIntact || folders.has(path)
        : isIntact || tracked.has(path) || caches.has(path);
      if (stays) isEmpty = false;
      else (isFolder ? rmdirSync : unlinkSync)(fileOf(root, path));
    }
    return isEmpty;
  };
  visit('');
  return intact;
}

/** Stamps everything below `root` that is not `known`, except the `.git` at the top. */
export function stampOthers(root: string, known: Set<RawPath>): Stamps {
  const folders = foldersOf(known);
  const stamps: Stamps = new Map();
  const visit = (folder: RawPath): void => {
    for (const { path, isFolder } of childrenOf(root, folder)) {
      if (path === '.git') continue;
      if (!(isFolder ? folders : known).has(path)) stamps.set(path, isFolder ? FOLDER : stampAt(root, path));
      if (isFolder) visit(path);
    }
  };
  visit('');
  return stamps;
}

export function filesAmong(stamps: Stamps): RawPath[] {
  return [...stamps].filter(([, stamp]) => stamp !== FOLDER).map(([path]) => path);
}

export function stampAt(root: string, path: RawPath): string {
  const found = lstatOf(root, path);
  // Package managers hard-link files from a shared store, and each new link changes the ctime.
  return found && found.nlink > 1 ? [found.ino, found.mode, found.size, found.mtimeMs].join(' ') : stampOf(found);
}

/** Lists a folder, after giving back the permissions that a command may have taken from it. */
function childrenOf(root: string, folder: RawPath): { path: RawPath; isFolder: boolean }[] {
  const file = fileOf(root, folder);
  const { mode } = lstatSync(file);
  if ((mode & 0o700) !== 0o700) attempt(() => chmodSync(file, mode | 0o700));
  return readdirSync(file, { withFileTypes: true, encoding: 'latin1' }).map((entry) => ({
    path: folder ? `${folder}/${entry.name}` : entry.name,
    isFolder: entry.isDirectory(),
  }));
}
