import { createHash } from 'node:crypto';
import { mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { pathToFileURL } from 'node:url';
import { replacePath } from '../../../lib/paths';
import { copyFiles } from '../branches/copy-work-tree';
import { fileOf, lstatOf, type RawPath, readableOf } from '../files/raw-paths';
import { namesIn, textIn } from '../files/read-raw';
import { replaceInSource } from '../files/replace-path';
import { walk } from '../files/walk';

/** The files through which an editable install finds the project. */
export const IMPORT_HOOK = /\.(pth|egg-link)$|(^|\/)_[^/]*editable[^/]*\.py$/;
/** Scripts, and the record of where a package came from. */
const NAMES_FOLDER = /^(bin|Scripts)\/|\.dist-info\/direct_url\.json$/;

/** A virtual environment of the owner's. */
export interface Environment {
  path: RawPath;
  /** The real folder, as its scripts name it. It is outside the project if `path` is a link. */
  origin: string;
}

/** The roots of the project between which an environment is copied. */
interface Roots {
  /** The root that the environment's files name. */
  owner: string;
  from: string;
  to: string;
  /** The path at which commands see `to`. */
  seenAt: string;
}

export function environmentsAmong(paths: RawPath[]): RawPath[] {
  return paths.filter((path) => path.endsWith('/pyvenv.cfg')).map((path) => posix.dirname(path));
}

/** Finds the untracked virtual environments in the root, and in the top-level folders that hold a project. */
export function environmentsIn(root: string, tracked: Set<RawPath>): Environment[] {
  const projects = [...tracked].flatMap((path) => /^[^/]+\/(?=[^/]+\.(toml|txt|py|cfg)$)/.exec(path)?.[0] ?? []);
  return ['', ...new Set(projects)]
    .flatMap((prefix) => namesIn(root, prefix).map((name) => prefix + name))
    .filter((path) => isEnvironment(root, path) && isUntracked(path, tracked))
    .map((path) => environmentAt(root, path));
}

export function isEnvironment(root: string, path: RawPath): boolean {
  return lstatOf(root, `${path}/pyvenv.cfg`) !== undefined;
}

export function isUntracked(environment: RawPath, tracked: Set<RawPath>): boolean {
  return !tracked.has(environment) && !tracked.has(`${environment}/pyvenv.cfg`);
}

export function environmentAt(root: string, path: RawPath): Environment {
  return { path, origin: realpathSync(join(root, readableOf(path))) };
}

/** Lists an environment's files, relative to its real `folder`. */
export function filesOfEnvironment(folder: string): RawPath[] {
  return namesIn(folder, '').flatMap((name) => walk(folder, name, { limit: Infinity }) ?? []);
}

/**
 * Copies a virtual environment, and points its scripts and editable installs at the new root. `leftOut` chooses, from
 * the paths of its files in the project, those that are not wanted.
 */
export async function copyEnvironment(
  { owner, from, to, seenAt }: Roots,
  environment: Environment,
  leftOut: (paths: RawPath[]) => Set<RawPath> = () => new Set(),
): Promise<void> {
  const folder = readableOf(environment.path);
  // The environment may be a link to a folder elsewhere, which commands must not write either.
  const [source, target] = [realpathSync(join(from, folder)), join(to, folder)];
  const all = filesOfEnvironment(source);
  const inProject = (path: RawPath): RawPath => `${environment.path}/${path}`;
  const unwanted = leftOut(all.map(inProject));
  const paths = all.filter((path) => !unwanted.has(inProject(path)));
  mkdirSync(target, { recursive: true });
  await copyFiles(source, target, paths);
  // The project's rules may not ignore the environment, or only as a link.
  if (!lstatOf(target, '.gitignore')) writeFileSync(join(target, '.gitignore'), '*\n');
  rewritePaths(target, paths, (path, text) => {
    if (path.endsWith('/direct_url.json'))
      return replacePath(text, pathToFileURL(owner).href, pathToFileURL(seenAt).href);
    return replaceInSource(replaceInSource(text, owner, seenAt), environment.origin, join(seenAt, folder));
  });
}

/** Rewrites the files that name a folder, and the hashes recorded for them, so that they do not pass for patched. */
function rewritePaths(folder: string, paths: RawPath[], move: (path: RawPath, text: string) => string): void {
  const hashOf = (text: string): string => createHash('sha256').update(text).digest('base64url');
  const hashes = new Map<string, string>();
  for (const path of paths.filter((each) => NAMES_FOLDER.test(each) || IMPORT_HOOK.test(each))) {
    const text = textIn(folder, path);
    const moved = move(path, text);
    if (moved === text) continue;
    hashes.set(hashOf(text), hashOf(moved));
    // A binary launcher cannot be rewritten, and would start the owner's Python.
    if (text.includes('\0')) rmSync(fileOf(folder, path));
    else writeFileSync(fileOf(folder, path), moved);
  }
  for (const path of paths.filter((each) => hashes.size > 0 && each.endsWith('.dist-info/RECORD'))) {
    const text = textIn(folder, path);
    const updated = text.replace(/(?<=,sha256=)[\w-]+/g, (hash) => hashes.get(hash) ?? hash);
    if (updated !== text) writeFileSync(fileOf(folder, path), updated);
  }
}
