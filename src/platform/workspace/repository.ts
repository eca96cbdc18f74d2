import { existsSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { messageOf, UserError } from '../../lib/user-error';
import { git } from './git';
import { distrustPrograms } from './own-path';

/** A work tree's absolute, real paths. In a linked worktree, `gitDir` is its own git data and `commonDir` is shared. */
export interface Repository {
  root: string;
  gitDir: string;
  commonDir: string;
}

/** Returns the repository whose work tree contains the folder, or undefined if there is none. */
export async function findRepository(folder: string): Promise<Repository | undefined> {
  const start = await realFolder(folder);
  distrustAround(start);
  const answer = await ask(start, ['rev-parse', '--show-toplevel', '--git-dir', '--git-common-dir']).catch(
    (error: unknown) => {
      if (/not a git repository \(or any|must be run in a work tree/i.test(messageOf(error))) return '';
      throw refusalOf(error, start);
    },
  );
  const paths = answer.split(/\r?\n/).filter(Boolean);
  const [root, gitDir, commonDir] = await Promise.all(paths.map((path) => realpath(resolve(start, path))));
  if (commonDir) distrustAround(commonDir);
  return root && gitDir && commonDir ? { root, gitDir, commonDir } : undefined;
}

/** Finds the work tree without git, which must not be taken from it. */
function distrustAround(folder: string): void {
  if (existsSync(join(folder, '.git'))) distrustPrograms(folder);
  else if (folder !== dirname(folder)) distrustAround(dirname(folder));
}

export async function hasCommits({ root }: Repository): Promise<boolean> {
  const answer = await ask(root, ['rev-parse', '--revs-only', 'HEAD']);
  return /^[0-9a-f]{40,}$/m.test(answer);
}

/** Lists the files in a work tree that git does not ignore. */
export async function listFiles(root: string): Promise<string[]> {
  distrustAround(await realFolder(root));
  const answer = await ask(root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  return answer.split('\0').filter(Boolean);
}

export async function initRepository(folder: string): Promise<Repository> {
  const root = await realFolder(folder);
  await ask(root, ['init']).catch((error: unknown) => {
    throw refusalOf(error, root);
  });
  const repository = await findRepository(root);
  if (!repository) throw new UserError(`"git init" made no work tree in ${root}. Choose another folder.`);
  return repository;
}

async function realFolder(folder: string): Promise<string> {
  const found = await stat(folder).catch(() => undefined);
  if (!found) throw new UserError(`The folder ${folder} does not exist. Open the project's folder.`);
  if (!found.isDirectory()) throw new UserError(`${folder} is not a folder. Open the project's folder.`);
  return realpath(folder);
}

async function ask(cwd: string, args: string[]): Promise<string> {
  return (await git(args, { cwd, env: { GIT_CEILING_DIRECTORIES: process.env.GIT_CEILING_DIRECTORIES } })).toString();
}

function refusalOf(error: unknown, folder: string): UserError {
  const message = messageOf(error).trim();
  if (/spawn git ENOENT/.test(message)) {
    return new UserError('Git is not installed, or is not on the PATH. Install it from https://git-scm.com.');
  }
  const foreign = /(?:dubious ownership in repository at |unsafe repository \()'(.+)'/.exec(message)?.[1];
  if (foreign) {
    return new UserError(
      `Git refuses ${foreign} because another user owns it. ` +
        `If you trust it, run: git config --global --add safe.directory "${foreign}"`,
    );
  }
  return new UserError(`Git cannot use ${folder}: ${message}`);
}
