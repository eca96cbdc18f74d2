import { realpath, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { simpleGit } from 'simple-git';
import { messageOf, Refusal } from '../domain/refusal';

const GIT_SETTINGS = ['GIT_CONFIG_GLOBAL', 'GIT_CONFIG_SYSTEM', 'GIT_CONFIG_NOSYSTEM', 'GIT_CEILING_DIRECTORIES'];

/** Absolute, real paths. In a linked worktree `gitDir` is its own git data and `commonDir` is what all share. */
export interface Repository {
  root: string;
  gitDir: string;
  commonDir: string;
}

/** The repository whose work tree holds the folder, or undefined when none does. */
export async function findRepository(folder: string): Promise<Repository | undefined> {
  const start = await realFolder(folder);
  const answer = await ask(start, ['rev-parse', '--show-toplevel', '--git-dir', '--git-common-dir']).catch(
    (error: unknown) => {
      if (/not a git repository \(or any|must be run in a work tree/i.test(messageOf(error))) return '';
      throw refusalOf(error, start);
    },
  );
  const paths = answer.split(/\r?\n/).filter(Boolean);
  const [root, gitDir, commonDir] = await Promise.all(paths.map((path) => realpath(resolve(start, path))));
  return root && gitDir && commonDir ? { root, gitDir, commonDir } : undefined;
}

export async function hasCommits({ root }: Repository): Promise<boolean> {
  // `--git-dir` makes sure of some output, without which simple-git waits 50 ms.
  const answer = await ask(root, ['rev-parse', '--git-dir', '--revs-only', 'HEAD']);
  return /^[0-9a-f]{40,}$/m.test(answer);
}

export async function initRepository(folder: string): Promise<Repository> {
  const root = await realFolder(folder);
  await ask(root, ['init']).catch((error: unknown) => {
    throw refusalOf(error, root);
  });
  const repository = await findRepository(root);
  if (!repository) throw new Refusal(`"git init" made no work tree in ${root}. Choose another folder.`);
  return repository;
}

async function realFolder(folder: string): Promise<string> {
  const found = await stat(folder).catch(() => undefined);
  if (!found) throw new Refusal(`The folder ${folder} does not exist. Open the project's folder.`);
  if (!found.isDirectory()) throw new Refusal(`${folder} is not a folder. Open the project's folder.`);
  return realpath(folder);
}

/** Git's messages are matched, so they must be in English. simple-git throws at much of a full environment. */
async function ask(folder: string, args: string[]): Promise<string> {
  const needed = /^(PATH|HOME|XDG_CONFIG_HOME|USERPROFILE|HOMEDRIVE|HOMEPATH|SYSTEMROOT|SUDO_UID|DEVELOPER_DIR)$/i;
  const inherited = Object.entries(process.env).filter(([name]) => needed.test(name) || GIT_SETTINGS.includes(name));
  return simpleGit(folder, { allowEnvironment: GIT_SETTINGS })
    .env({ ...Object.fromEntries(inherited), LC_ALL: 'C' })
    .raw(args);
}

function refusalOf(error: unknown, folder: string): Refusal {
  const message = messageOf(error).trim();
  if (/spawn git ENOENT/.test(message)) {
    return new Refusal('Git is not installed, or is not on the PATH. Install it from https://git-scm.com.');
  }
  const foreign = /(?:dubious ownership in repository at |unsafe repository \()'(.+)'/.exec(message)?.[1];
  if (foreign) {
    return new Refusal(
      `Git refuses ${foreign} because another user owns it. ` +
        `If you trust it, run: git config --global --add safe.directory "${foreign}"`,
    );
  }
  return new Refusal(`Git cannot use ${folder}: ${message}`);
}
