import { constants, utimesSync } from 'node:fs';
import { copyFile, mkdir, readdir, readlink, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import picomatch from 'picomatch';
import { fenceOf, normalGlob } from '../../../core/scope';
import { parentOf } from '../../../lib/paths';
import { codeOf } from '../../../lib/user-error';
import { foldersOf, isAgentPath, isAmong } from '../files/paths';
import { fileOf, inputOf, lstatOf, type RawPath, readableOf } from '../files/raw-paths';
import { fieldsOf, git } from '../git';
import { hooklessGit } from './linked-worktree';

const CONCURRENT_COPIES = 16;

/** Names, in gitignore syntax, the ignored files that a copy of the project needs. Other tools read this file too. */
export const INCLUDE_FILE = '.worktreeinclude';

/** Lists the owner's files that git does not ignore, including those of nested repositories. */
export async function workFiles(root: string): Promise<RawPath[]> {
  return (await listWork(root, '', false)).listed;
}

export async function trackedFiles(root: string): Promise<Set<RawPath>> {
  return new Set(fieldsOf(await git(['ls-files', '-z'], { cwd: root }), 'latin1'));
}

/** Lists the paths that git ignores, including those of nested repositories. An ignored folder is one path. */
export async function ignoredPaths(root: string): Promise<RawPath[]> {
  return (await listWork(root, '', true)).ignored;
}

/** Lists the ignored files that match one of `globs`, or `rules`, which is the text of a `.worktreeinclude`. */
export async function includedFiles(
  root: string,
  { globs, rules }: { globs: string[]; rules: string },
): Promise<RawPath[]> {
  const patterns = rules
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => /^[^#]/.test(line));
  if (globs.length + patterns.length === 0) return [];
  const ignored = await ignoredPaths(root);
  const args = ['ls-files', '-z', '--others', '--ignored', ...patterns.map((pattern) => `--exclude=${pattern}`)];
  const matching = patterns.length > 0 ? fieldsOf(await git(args, { cwd: root }), 'latin1') : [];
  const chosen = [...matching.filter(isAmong(ignored)), ...(await chooseIgnored(root, ignored, globs))];
  return [...new Set(chosen)].filter((path) => !isAgentPath(path) && !path.endsWith('/'));
}

/**
 * Copies those of the owner's files that `to` lacks. It reads the disk rather than git, so no filter or line ending
 * conversion applies.
 */
export async function copyFiles(from: string, to: string, wanted: RawPath[]): Promise<void> {
  const paths = [...new Set(wanted)].filter((path) => !isAgentPath(path));

  // Only real folders are entered. If a symbolic link has replaced one, its tracked paths name files elsewhere.
  const folders = new Set<RawPath>(['']);
  for (const folder of foldersOf(paths)) {
    const found = folders.has(parentOf(folder)) ? lstatOf(from, folder) : undefined;
    if (!found?.isDirectory()) continue;
    const there = lstatOf(to, folder);
    if (there && !there.isDirectory()) continue;
    if (!there) await mkdir(fileOf(to, folder), { mode: found.mode | 0o700 });
    folders.add(folder);
  }
  const files = paths.filter((path) => folders.has(parentOf(path)));
  // Each share is a run of neighbours in the list, since copies into one folder would wait for each other.
  const size = Math.ceil(files.length / CONCURRENT_COPIES);
  const shares = Array.from({ length: CONCURRENT_COPIES }, async (_, index) => {
    for (const path of files.slice(index * size, (index + 1) * size)) await copy(from, to, path);
  });
  // Every share is awaited, so that none is still writing while the caller cleans up after a failure.
  for (const result of await Promise.allSettled(shares)) if (result.status === 'rejected') throw result.reason;
}

/** Gives the worktree the owner's staged entries, so that git tracks and ignores the same files in both. */
export async function copyIndex(from: string, to: string): Promise<void> {
  const entries = new Map<RawPath, string>();
  const leftOut: RawPath[] = [];
  for (const record of fieldsOf(await git(['ls-files', '-z', '-t', '--stage'], { cwd: from }), 'latin1')) {
    const [, tag, mode, id, stage, path = ''] = /^(.) (\d+) (\w+) (\d)\t(.*)$/s.exec(record) ?? [];
    // A submodule is copied as plain files, which git would not list if the submodule's entry were kept.
    if (mode === '160000' && lstatOf(from, `${path}/.git`)) continue;
    if (stage !== '3' || !entries.has(path)) entries.set(path, `${mode} ${id}\t${path}`);
    if (isAgentPath(path) || (tag === 'S' && !lstatOf(to, path))) leftOut.push(path);
  }
  await hooklessGit(['update-index', '-z', '--index-info'], { cwd: to, input: inputOf([...entries.values()]) });
  await hooklessGit(['update-index', '-z', '--skip-worktree', '--stdin'], { cwd: to, input: inputOf(leftOut) });
  // The refresh spares each later `git status` from reading every file. If it fails, only speed is lost.
  await hooklessGit(['update-index', '-q', '--refresh'], { cwd: to }).catch(() => undefined);
}

/** Lists the files of the repository at `prefix` and of nested ones. An ignored folder is listed as one path. */
async function listWork(
  root: string,
  prefix: RawPath,
  withIgnored: boolean,
): Promise<{ listed: RawPath[]; ignored: RawPath[] }> {
  const list = async (...options: string[]): Promise<RawPath[]> => {
    const args = ['ls-files', '-z', '--others', '--exclude-standard', ...options];
    const paths = fieldsOf(await git(args, { cwd: join(root, readableOf(prefix)) }), 'latin1');
    return [...new Set(paths)].filter((path) => path !== './').map((path) => prefix + path.replace(/\/$/, ''));
  };
  const own = { listed: await list('--cached'), ignored: withIgnored ? await list('--ignored', '--directory') : [] };
  const all = [own];
  for (const path of own.listed) {
    const isRepository = lstatOf(root, path)?.isDirectory() && lstatOf(root, `${path}/.git`);
    if (isRepository && !isAgentPath(path)) all.push(await listWork(root, `${path}/`, withIgnored));
  }
  return { listed: all.flatMap(({ listed }) => listed), ignored: all.flatMap(({ ignored }) => ignored) };
}

/** Returns the ignored files that match `globs` (scope syntax), entering only folders in which a glob can match. */
async function chooseIgnored(root: string, ignored: RawPath[], globs: string[]): Promise<RawPath[]> {
  const accessOf = fenceOf({ allow: [], forbid: globs });
  const bases = globs.map((glob) => picomatch.scan(normalGlob(glob)).base);
  const mayHold = (folder: string): boolean =>
    bases.some((base) => base === '' || `${base}/`.startsWith(`${folder}/`) || folder.startsWith(`${base}/`));
  const chosen: RawPath[] = [];
  const visit = async (path: RawPath): Promise<void> => {
    const access = accessOf(readableOf(path));
    if (!lstatOf(root, path)?.isDirectory()) {
      if (access === 'forbidden') chosen.push(path);
    } else if (access !== 'reserved' && mayHold(readableOf(path))) {
      for (const name of await readdir(fileOf(root, path), 'latin1').catch(() => [])) await visit(`${path}/${name}`);
    }
  };
  for (const path of ignored) await visit(path);
  return chosen;
}

async function copy(from: string, to: string, path: RawPath): Promise<void> {
  const [source, target] = [fileOf(from, path), fileOf(to, path)];
  const found = lstatOf(from, path);
  try {
    if (found?.isSymbolicLink()) await symlink(await readlink(source, 'buffer'), target);
    else if (found?.isDirectory()) await mkdir(target, { recursive: true });
    else if (found?.isFile()) {
      await copyFile(source, target, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
      utimesSync(target, found.atime, found.mtime);
    }
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return;
    // The owner keeps working during the copy, and may have just deleted the file.
    if (codeOf(error) !== 'ENOENT' || lstatOf(from, path)) throw error;
  }
}
