import { existsSync, readlinkSync, realpathSync } from 'node:fs';
import { lstat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, posix, resolve, win32 } from 'node:path';
import { codeOf, UserError } from '../../../lib/user-error';
import { attempt } from './attempt';

const DEVICE_NAME = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\.|$)/i;
const MADE_UP_ROOT = /^\/(home\/user|repo|repository|path\/to\/(repo|repository|project))\//;
const MAX_LINKS = 40;

/** Implements `Workspace.resolve`: returns the canonical workspace path, and throws if it is outside the root. */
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

/** Like `resolvePath`, but without looking the path up on disk: links are not followed, and letter case is kept. */
export function resolveText(root: string, written: string): string {
  const path = pathIn(root, absoluteOf(root, withoutMadeUpRoot(root, written)), process.platform);
  if (path === undefined) throw outside(root, written);
  return path;
}

/** Strips an invented prefix such as `/repo/`. Models are not told where the repository is, and small ones guess. */
function withoutMadeUpRoot(root: string, written: string): string {
  const [madeUp] = MADE_UP_ROOT.exec(written) ?? [];
  if (madeUp === undefined || `${root}/`.startsWith(madeUp) || existsSync(written)) return written;
  const rest = written.slice(madeUp.length);
  // After `/home/user/`, the folders that lead to the repository are invented too.
  return madeUp.startsWith('/home/') ? (likelyMeant(root, rest) ?? rest) : rest;
}

/** Converts an absolute path to a workspace path. Returns undefined if it is outside the root. */
export function pathIn(root: string, absolute: string, platform: NodeJS.Platform): string | undefined {
  const paths = platform === 'win32' ? win32 : posix;
  const way = paths.relative(root, absolute);
  const path = way.replaceAll(paths.sep, '/');
  return /^\.\.(\/|$)/.test(path) || paths.isAbsolute(way) ? undefined : path;
}

/**
 * Tests whether the file system ignores case. Git's `core.ignoreCase` only describes where the repository was created.
 */
export async function ignoresCase(root: string): Promise<boolean> {
  const [lower, upper] = await Promise.all(
    ['.git', '.GIT'].map((name) => lstat(join(root, name), { bigint: true }).catch(() => undefined)),
  );
  return upper !== undefined && upper.ino === lower?.ino;
}

/** Converts backslashes to slashes and, on Windows, Git Bash's `/c/` to a drive letter. */
export function spelling(written: string, platform: NodeJS.Platform): string {
  const slashed = written.replaceAll('\\', '/');
  return platform === 'win32' ? slashed.replace(/^\/\/\?\/(?=[a-z]:)/i, '').replace(/^\/([a-z])\//i, '$1:/') : slashed;
}

/**
 * Returns why a new file cannot have this name, if so. Windows device names are refused on every platform, since
 * Windows could not check them out.
 */
export function nameProblem(name: string, platform: NodeJS.Platform): string | undefined {
  if (DEVICE_NAME.test(name)) return `"${name}" is a reserved name on Windows`;
  if (platform === 'win32' && /[<>:"|?*]|[. ]$/.test(name)) return `Windows does not allow the name "${name}"`;
  return undefined;
}

/** Whether an absolute path is `folder` or is inside it. */
export function contains(folder: string, path: string): boolean {
  return pathIn(folder, path, process.platform) !== undefined;
}

/** Returns every prefix of a path: `a/b/c` gives `a`, `a/b` and `a/b/c`. */
export function lineage(path: string): string[] {
  const names = path.split('/');
  return names.map((_, index) => names.slice(0, index + 1).join('/'));
}

/** Returns the folders above these files, without the root. Each comes after its own parent. */
export function foldersOf(files: Iterable<string>): Set<string> {
  const parents = new Set<string>();
  for (const path of files) if (path.includes('/')) parents.add(path.slice(0, path.lastIndexOf('/')));
  return new Set([...parents].flatMap(lineage));
}

/** Returns a test for whether a path is one of `paths` or is inside one. The root is ''. */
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

/**
 * Splits a path into the real path of its existing part and the missing names after that. A dangling link is followed,
 * as a write would follow it.
 */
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

/** Guesses what an invented path meant: its longest suffix that exists in the repository, or whose folder does. */
function likelyMeant(root: string, spelled: string): string | undefined {
  const names = spelled.split('/').filter((name) => !/^(\.{0,2}|~|[a-z]:)$/i.test(name));
  const ends = names.map((_, index) => names.slice(index).join('/'));
  return ends.find((end) => existsSync(join(root, end))) ?? ends.find((end) => existsSync(dirname(join(root, end))));
}
