import { existsSync, readlinkSync, realpathSync } from 'node:fs';
import { lstat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, posix, resolve, win32 } from 'node:path';
import { codeOf, UserError } from '../../../lib/user-error';
import { attempt } from './attempt';

const DEVICE_NAME = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\.|$)/i;
const MADE_UP_ROOT = /^\/(home\/user|repo|repository|path\/to\/(repo|repository|project))\//;
const MAX_LINKS = 40;

export function resolvePath(root: string, written: string): string {
  const absolute = absoluteOf(root, withoutMadeUpRoot(root, written));
  const { existing, missing } = follow(absolute, written);
  const real = join(existing, ...missing);
  const path = pathIn(root, real, process.platform);
  if (path === undefined) {
    if (!contains(root, absolute)) throw outside(root, written);
    throw new UserError(`${written} leads outside the repository through a symbolic link.`);
  }
  for (const name of missing) {
    const problem = nameProblem(name, process.platform);
    if (problem) throw new UserError(`${written} cannot be used: ${problem}. Choose another name.`);
  }
  return path;
}

/** As `resolvePath`, but by the path's text alone: no link is followed, and letter case stays as it is written. */
export function resolveText(root: string, written: string): string {
  const path = pathIn(root, absoluteOf(root, withoutMadeUpRoot(root, written)), process.platform);
  if (path === undefined) throw outside(root, written);
  return path;
}

/** Models are not told where the repository is, and small ones make up a place for it. */
function withoutMadeUpRoot(root: string, written: string): string {
  const [madeUp] = MADE_UP_ROOT.exec(written) ?? [];
  if (madeUp === undefined || `${root}/`.startsWith(madeUp) || existsSync(written)) return written;
  const rest = written.slice(madeUp.length);
  // A home folder is not the repository itself, so the folders that lead there are made up too.
  return madeUp.startsWith('/home/') ? (likelyMeant(root, rest) ?? rest) : rest;
}

/** An absolute path as the workspace spells it. Undefined when it lies outside the root. */
export function pathIn(root: string, absolute: string, platform: NodeJS.Platform): string | undefined {
  const paths = platform === 'win32' ? win32 : posix;
  const way = paths.relative(root, absolute);
  const path = way.replaceAll(paths.sep, '/');
  return /^\.\.(\/|$)/.test(path) || paths.isAbsolute(way) ? undefined : path;
}

/** Asks the disk, since git's `core.ignoreCase` describes the one on which the repository was made. */
export async function ignoresCase(root: string): Promise<boolean> {
  const [lower, upper] = await Promise.all(
    ['.git', '.GIT'].map((name) => lstat(join(root, name), { bigint: true }).catch(() => undefined)),
  );
  return upper !== undefined && upper.ino === lower?.ino;
}

/** Forward slashes, and on Windows a drive letter in place of the `/c/` that Git Bash prints. */
export function spelling(written: string, platform: NodeJS.Platform): string {
  const slashed = written.replaceAll('\\', '/');
  return platform === 'win32' ? slashed.replace(/^\/\/\?\/(?=[a-z]:)/i, '').replace(/^\/([a-z])\//i, '$1:/') : slashed;
}

/** Why nothing new may have this name. Devices are refused everywhere, as Windows could not check them out. */
export function nameProblem(name: string, platform: NodeJS.Platform): string | undefined {
  if (DEVICE_NAME.test(name)) return `"${name}" is a reserved name on Windows`;
  if (platform === 'win32' && /[<>:"|?*]|[. ]$/.test(name)) return `Windows does not allow the name "${name}"`;
  return undefined;
}

/** Whether an absolute path is the folder or lies below it. */
export function contains(folder: string, path: string): boolean {
  return pathIn(folder, path, process.platform) !== undefined;
}

/** `a/b/c` gives `a`, `a/b` and `a/b/c`. */
export function lineage(path: string): string[] {
  const names = path.split('/');
  return names.map((_, index) => names.slice(0, index + 1).join('/'));
}

/** Whether a path is one of these, or lies below one. The root is ''. */
export function isAmong(paths: string[]): (path: string) => boolean {
  const named = new Set(paths);
  return (path) => named.has('') || lineage(path).some((part) => named.has(part));
}

export function isAgentPath(path: string): boolean {
  return /^\.agent(\/|$)/.test(path);
}

function absoluteOf(root: string, written: string): string {
  if (written.includes('\0')) throw new UserError('A path cannot hold a NUL character.');
  const spelled = spelling(written, process.platform);
  const isForeign = /^~(\/|$)/.test(spelled) || (/^[a-z]:\//i.test(spelled) && !isAbsolute(spelled));
  if (isForeign) throw outside(root, written);
  return resolve(root, spelled);
}

/** The real path of the part that exists, and the names after it. A link to nothing is followed, as a write would. */
function follow(absolute: string, written: string): { existing: string; missing: string[] } {
  const missing: string[] = [];
  for (let path = absolute, links = 0; links < MAX_LINKS;) {
    try {
      return { existing: realpathSync.native(path), missing };
    } catch (error) {
      if (codeOf(error) === 'ENAMETOOLONG') throw new UserError(`The path ${written.slice(0, 80)}... is too long.`);
    }
    if (path === dirname(path)) return { existing: path, missing };
    const target = attempt(() => readlinkSync(path));
    if (target === undefined) {
      missing.unshift(basename(path));
      path = dirname(path);
    } else {
      path = resolve(realpathSync.native(dirname(path)), target);
      links++;
    }
  }
  throw new UserError(`${written} is a loop of symbolic links.`);
}

function outside(root: string, written: string): UserError {
  const spelled = spelling(written, process.platform);
  const meant = spelled.startsWith('..') ? undefined : likelyMeant(root, spelled);
  const example = meant ? `, such as "${meant}"` : '';
  return new UserError(`${written} is outside the repository. Use a path relative to its root${example}.`);
}

/** The longest end of an invented path that exists in the repository or, failing that, whose folder does. */
function likelyMeant(root: string, spelled: string): string | undefined {
  const names = spelled.split('/').filter((name) => !/^(\.{0,2}|~|[a-z]:)$/i.test(name));
  const ends = names.map((_, index) => names.slice(index).join('/'));
  return ends.find((end) => existsSync(join(root, end))) ?? ends.find((end) => existsSync(dirname(join(root, end))));
}
