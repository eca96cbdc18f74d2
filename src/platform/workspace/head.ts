import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt } from './files/attempt';
import { fieldsOf, git } from './git';
import { reftableHead } from './reftable';
import type { Repository } from './repository';
import type { Head } from './workspace';

/** How long to wait for a running git to finish. Git writes the reflog only after it has updated the files. */
const BUSY_MS = 3000;
const POLL_MS = 50;

/** Matches a reflog entry that may have changed files. Commits are excluded, since they only move HEAD. */
const MOVE = /^([0-9a-f]+) ([0-9a-f]+) [^\t\n]*\t(?!commit\b)/gm;

/** Reads HEAD, as a rule without starting a process, so it is cheap enough to call at every step. */
export async function headOf(repository: Repository): Promise<Head> {
  const { gitDir } = repository;
  const tabled = await reftableHead(repository);
  if (tabled) return { branch: tabled.branch, logged: tabled.log.length };
  const branch = /^ref: refs\/heads\/(.+)/.exec(textOf(join(gitDir, 'HEAD')))?.[1] ?? null;
  return { branch, logged: statOf(join(gitDir, 'logs/HEAD'))?.size ?? 0 };
}

/** Implements `Workspace.checkedOutSince`, by reading the reflog entries that were added after `since`. */
export async function checkedOutSince(repository: Repository, since: Head, suspected: string[]): Promise<string[]> {
  await untilIdle(repository);
  if ((await headOf(repository)).logged <= since.logged) return [];
  const tabled = await reftableHead(repository);
  const added = tabled?.log.slice(since.logged) ?? textOf(join(repository.gitDir, 'logs/HEAD'), since.logged);
  const moves = [...added.matchAll(MOVE)];
  if (moves.length === 0) return [];
  // With optional locks on, `git status` would rewrite the owner's index.
  const call = { cwd: repository.root, env: { GIT_OPTIONAL_LOCKS: '0' }, okExitCodes: [128] };
  const list = async (...args: string[]): Promise<string[]> => fieldsOf(await git(args, call));
  // A stash or a hard reset changes files while HEAD stays on its commit.
  const tracked = new Set(suspected.length > 0 ? await list('ls-files', '-z') : []);
  const paths = new Set(suspected.filter((path) => tracked.has(path)));
  for (const [, from = '', to = ''] of moves) {
    for (const path of await list('diff-tree', '-r', '-z', '--name-only', from, to)) paths.add(path);
  }
  for (const entry of await list('status', '--porcelain', '-z', '--no-renames', '--untracked-files=all')) {
    const [state, path] = [entry.slice(0, 2), entry.slice(3)];
    if (/U|AA|DD/.test(state)) paths.add(path);
    else if (!state.endsWith(' ')) paths.delete(path);
  }
  return [...paths];
}

async function untilIdle({ gitDir }: Repository): Promise<void> {
  for (let waited = 0; waited < BUSY_MS; waited += POLL_MS) {
    const lock = statOf(join(gitDir, 'index.lock'));
    // An old lock was left by a git that was killed, so it is not waited for.
    if (!lock || Date.now() - lock.mtimeMs > 10 * BUSY_MS) return;
    await sleep(POLL_MS);
  }
}

// Never throws. An unsandboxed command can leave git's data in any state, and the fence must still work then.
function statOf(file: string): { size: number; mtimeMs: number } | undefined {
  return attempt(() => statSync(file, { throwIfNoEntry: false }));
}

function textOf(file: string, from = 0): string {
  return attempt(() => readFileSync(file).toString('utf8', from)) ?? '';
}
