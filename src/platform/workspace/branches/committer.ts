import { existsSync } from 'node:fs';
import { mkdir, readdir, stat, symlink, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { simpleGit } from 'simple-git';
import { UserError } from '../../../lib/user-error';
import { commandEnvironment } from '../commands/environment';
import { isBehindLink, lstatOf, rawOf } from '../files/raw-paths';
import { fieldsOf, git } from '../git';
import type { Repository } from '../repository';
import { lineOf } from './linked-worktree';

/** The environment and git settings with which the owner's own `git commit` would run. */
export interface Committer {
  env: NodeJS.ProcessEnv;
  settings: string[];
  hooksFolder: string;
}

const ANY_CHANGE = ['reference-transaction', 'post-index-change'];

/** The hooks that git may run for each thing that Longhaul asks of it. A `draft` is a commit with the hooks turned off. */
export const HOOKS = {
  commit: ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit', ...ANY_CHANGE],
  switch: ['post-checkout', ...ANY_CHANGE],
  push: ['pre-push', ...ANY_CHANGE],
  draft: [],
};
export type GitAction = keyof typeof HOOKS;

/** Ignored folders that hold the programs which hooks run. */
export const DEPENDENCY_FOLDERS = ['node_modules', '.venv', 'venv', 'vendor'];

/** The identity settings. They are read in the owner's folder, since a conditional include may not apply elsewhere. */
const IDENTITY = String.raw`^((user|author|committer)\.(name|email|signingkey)|commit\.gpgsign|gpg\.format)$`;
const FIXED = ['gc.auto=0', 'maintenance.auto=false', 'i18n.commitEncoding=UTF-8'];
/** The fallback identity, for a server on which git has none. */
const NO_IDENTITY = ['user.name=Longhaul', 'user.email=longhaul@longhaul.invalid'];
const IDLE_TIMEOUT_MS = 30 * 60_000;
const MAX_OUTPUT = 8000;

export async function committerOf(home: Repository): Promise<Committer> {
  const env = commandEnvironment(process.env, []);
  const call = { cwd: home.root, env };
  // Without `useConfigOnly`, git may invent an email address from the host name.
  const strict = env.EMAIL ? [] : ['-c', 'user.useConfigOnly=true'];
  for (const role of ['GIT_AUTHOR_IDENT', 'GIT_COMMITTER_IDENT']) {
    if (lineOf(await git([...strict, 'var', role], { ...call, okExitCodes: [128] })) !== '') continue;
    throw new UserError(
      'Git has no identity to commit with. Run: git config --global user.name "Your Name" && ' +
        'git config --global user.email you@example.com',
    );
  }
  const identity = fieldsOf(await git(['config', '-z', '--get-regexp', IDENTITY], { ...call, okExitCodes: [1] }));
  const hooksFolder = await hooksFolderOf(home);
  return { env, settings: [...identity.map((entry) => entry.replace('\n', '=')), ...FIXED], hooksFolder };
}

/** Like `committerOf`, but it needs no identity, and turns off the hooks, which could change the files that were proven. */
export async function unattendedCommitter(home: Repository): Promise<Committer> {
  const fallback = { env: commandEnvironment(process.env, []), settings: [...NO_IDENTITY, ...FIXED] };
  return { ...(await committerOf(home).catch(() => fallback)), hooksFolder: '/dev/null' };
}

/** A relative hooks folder, such as husky's, is partly ignored, so only the owner's folder has all of it. */
export async function hooksFolderOf({ root }: Repository): Promise<string> {
  const env = commandEnvironment(process.env, []);
  return resolve(root, lineOf(await git(['rev-parse', '--git-path', 'hooks'], { cwd: root, env })));
}

/** Whether committing may run a hook or a filter, which can read any of the project's files. */
export async function mayRunPrograms(repository: Repository, { hooksFolder }: Committer): Promise<boolean> {
  const hasHook = HOOKS.commit.some((name) => existsSync(join(hooksFolder, name)));
  return hasHook || (await configuredPrograms(repository)).length > 0;
}

/** Returns the values of git's settings for filters and hooks. Git LFS's filter is left out, since it reads no other file. */
export async function configuredPrograms({ root }: Repository): Promise<string[]> {
  const call = { cwd: root, env: commandEnvironment(process.env, []), okExitCodes: [1] };
  return fieldsOf(await git(['config', '-z', '--get-regexp', String.raw`^(filter|hook)\.`], call))
    .filter((entry) => !entry.startsWith('filter.lfs.'))
    .map((entry) => entry.slice(entry.indexOf('\n') + 1));
}

/** Makes a commit of a tree, and returns it. It needs no index or files, moves no ref, and runs no hook. */
export async function commitTree(
  { root }: Repository,
  committer: Committer,
  { tree, parents, message }: { tree: string; parents: string[]; message: string },
): Promise<string> {
  const args = [
    ...optionsOf(committer),
    ...['commit-tree', ...(isSigning(committer) ? ['-S'] : []), tree],
    ...parents.flatMap((parent) => ['-p', parent]),
  ];
  return lineOf(await git(args, { cwd: root, env: committer.env, input: messageText(message) }));
}

export function optionsOf({ settings }: Committer): string[] {
  return settings.flatMap((setting) => ['-c', setting]);
}

export function isSigning({ settings }: Committer): boolean {
  const last = settings.findLast((setting) => setting.startsWith('commit.gpgsign'));
  return /^commit\.gpgsign(=(true|yes|on|1))?$/i.test(last ?? '');
}

/** Tidies a message as `git commit --cleanup=whitespace` does. */
export function messageText(message: string): string {
  const lines = message
    .replaceAll('\0', '')
    .split('\n')
    .map((line) => line.trimEnd());
  return `${lines.join('\n').replace(/\n{3,}/g, '\n\n')}\n`;
}

/** Commits what is staged. The message goes through a file, and so is never read as an option or a comment. */
export async function commit(worktree: Repository, committer: Committer, message: string): Promise<void> {
  const { env } = committer;
  const settings = [...committer.settings, `core.hooksPath=${committer.hooksFolder}`];
  const file = join(worktree.gitDir, 'SLICE_MESSAGE');
  await writeFile(file, `${message}\n`);
  await simpleGit(worktree.root, {
    config: settings,
    allowConfig: settings.map((setting) => setting.replace(/=.*/s, '')),
    allowEnvironment: Object.keys(env),
    // Hooks inherit simple-git's ban on abbreviated options, and may use them.
    unsafe: { allowAbbreviatedOptions: true },
    timeout: { block: IDLE_TIMEOUT_MS },
    // By default, simple-git treats a failure that prints nothing as a success.
    errors: (error, { exitCode, stdOut, stdErr }) => {
      if (exitCode <= 0) return error ?? (exitCode < 0 ? new Error('git was stopped') : undefined);
      const output = Buffer.concat([...stdOut, ...stdErr])
        .toString()
        .trim()
        .slice(-MAX_OUTPUT);
      const cause = exitCode === 1 ? 'a git hook refused it' : 'git failed';
      return Buffer.from(`${cause}, and printed${output ? `:\n${output}` : ' nothing.'}`);
    },
  })
    .env(env)
    .raw(['commit', '--cleanup=whitespace', `--file=${file}`]);
}

export async function dependencyFolders(root: string): Promise<string[]> {
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const ignored = fieldsOf(await git(args, { cwd: root })).map((path) => path.replace(/\/$/, ''));
  return ignored.filter((path) => DEPENDENCY_FOLDERS.includes(basename(path)));
}

/**
 * Makes the owner's dependency folders available to hooks in a worktree. Each is recreated as a folder of links,
 * because an ignore rule such as `node_modules/` would not match a single link.
 */
export async function linkDependencies(from: string, to: string, folders: string[]): Promise<void> {
  for (const folder of folders) {
    const isFree = !lstatOf(to, rawOf(folder)) && !isBehindLink(to, rawOf(folder));
    if (!isFree || !existsSync(join(to, dirname(folder)))) continue;
    await mkdir(join(to, folder));
    for (const name of await readdir(join(from, folder)).catch(() => [])) {
      const source = join(from, folder, name);
      const isFolder = (await stat(source).catch(() => undefined))?.isDirectory();
      // Unprivileged users on Windows can link only folders. A hook that needs a missing file reports that itself.
      await symlink(source, join(to, folder, name), isFolder ? 'junction' : 'file').catch(() => undefined);
    }
  }
}
