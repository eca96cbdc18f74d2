import {
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  renameSync,
  statSync,
  symlinkSync,
  unlinkSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate as yieldToOthers } from 'node:timers/promises';
import picomatch from 'picomatch';
import { attempt, folderEntries } from '../../files/attempt';
import { lineage } from '../../files/paths';

// Commands can write the folders that these functions fill. So the functions never go through a link there, and they
// leave an entry alone if they cannot change it.

/** Makes a real folder, replacing a link. Returns false if something else has its name. */
export function makeFolder(folder: string): boolean {
  const found = attempt(() => lstatSync(folder, { throwIfNoEntry: false }));
  if (found && !found.isSymbolicLink()) return found.isDirectory();
  if (found) attempt(() => unlinkSync(folder));
  attempt(() => mkdirSync(folder, { mode: 0o700 }));
  return attempt(() => lstatSync(folder).isDirectory()) ?? false;
}

/** Makes `path` a link to `source`. Another link is replaced, but a file or a folder that a command made stays. */
export function setLink(source: string, path: string): void {
  const present = attempt(() => readlinkSync(path));
  if (present === source) return;
  if (present !== undefined) attempt(() => unlinkSync(path));
  attempt(() => symlinkSync(source, path));
}

/** Links those of `names` that `target` lacks to the same names in `source`, and drops links to what has left it. */
export function linkEntries(source: string, target: string, names: string[]): void {
  const missing = new Set(names);
  for (const entry of folderEntries(target)) {
    if (missing.delete(entry.name) || !entry.isSymbolicLink()) continue;
    const [path, original] = [join(target, entry.name), join(source, entry.name)];
    if (attempt(() => readlinkSync(path)) === original && !existsSync(original)) attempt(() => unlinkSync(path));
  }
  for (const name of missing) attempt(() => symlinkSync(join(source, name), join(target, name)));
}

export interface Selection {
  /** Globs of the files and folders to link. */
  linked?: string[];
  /** Globs of the files to copy, because their tool rewrites them in place. They take precedence. */
  copied?: string[];
}

/** Links or copies what is selected in `source` into `target`. The links name `shownAt` in place of `source`. */
export async function linkTree(source: string, target: string, selection: Selection, shownAt = source): Promise<void> {
  const { linked = [], copied = [] } = selection;
  const matcher = (globs: string[]): ((path: string) => boolean) => picomatch(globs, { dot: true });
  const [isLinked, isCopied] = [matcher(linked), matcher(copied)];
  const isOnTheWay = matcher([...linked, ...copied].flatMap((glob) => lineage(glob).slice(0, -1)));

  const visit = async (folder: string): Promise<void> => {
    const names: string[] = [];
    for (const entry of folderEntries(join(source, folder))) {
      const path = folder ? `${folder}/${entry.name}` : entry.name;
      if (entry.isFile() && isCopied(path)) copyIfNewer(join(source, path), join(target, path));
      else if (entry.isDirectory() && isOnTheWay(path)) {
        if (makeFolder(join(target, path))) await visit(path);
      } else if (isLinked(path)) names.push(entry.name);
    }
    linkEntries(join(shownAt, folder), join(target, folder), names);
    await yieldToOthers();
  };
  if (linked.length + copied.length > 0) await visit('');
}

/** Links single files, for a folder that is too large to walk. */
export function linkFiles(source: string, target: string, paths: string[]): void {
  for (const path of paths.filter((each) => existsSync(join(source, each)))) {
    const isReady = lineage(dirname(path)).every((folder) => makeFolder(join(target, folder)));
    if (isReady) attempt(() => symlinkSync(join(source, path), join(target, path)));
  }
}

function copyIfNewer(file: string, copy: string): void {
  attempt(() => {
    if ((lstatSync(copy, { throwIfNoEntry: false })?.mtimeMs ?? 0) >= statSync(file).mtimeMs) return;
    const unfinished = `${copy}.${process.pid}`;
    copyFileSync(file, unfinished, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
    renameSync(unfinished, copy);
  });
}
