import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fieldsOf, git } from './git';
import type { Repository } from './repository';
import type { Head } from './workspace';

/** How long git is given to finish with the files. It writes the reflog only after them. */
const BUSY_MS = 3000;
const GLANCE_MS = 50;

/** A line of the reflog. A commit moves HEAD and leaves the files alone. */
const MOVE = /^([0-9a-f]+) ([0-9a-f]+) [^\t\n]*\t(?!commit\b)/gm;

/** It costs no process, so each step can ask. */
export function headOf({ gitDir }: Repository): Head {
  const branch = /^ref: refs\/heads\/(.+)/.exec(textOf(join(gitDir, 'HEAD')))?.[1] ?? null;
  return { branch, logged: statOf(join(gitDir, 'logs/HEAD'))?.size ?? 0 };
}

export async function checkedOutSince(repository: Repository, since: Head, suspected: string[]): Promise<string[]> {
  await untilIdle(repository);
  if (headOf(repository).logged <= since.logged) return [];
  const moves = [...textOf(join(repository.gitDir, 'logs/HEAD'), since.logged).matchAll(MOVE)];
  if (moves.length === 0) return [];
  // Without the locks, asking would rewrite the owner's index.
  const call = { cwd: repository.root, env: { GIT_OPTIONAL_LOCKS: '0' }, answers: [128] };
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
  for (let waited = 0; waited < BUSY_MS; waited += GLANCE_MS) {
    const lock = statOf(join(gitDir, 'index.lock'));
    // An old lock is what a killed git has left.
    if (!lock || Date.now() - lock.mtimeMs > 10 * BUSY_MS) return;
    await sleep(GLANCE_MS);
  }
}

// A command with no sandbox can leave git's data in any state, and the fence must still be able to look.
function statOf(file: string): { size: number; mtimeMs: number } | undefined {
  try {
    return statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function textOf(file: string, from = 0): string {
  try {
    return readFileSync(file).toString('utf8', from);
  } catch {
    return '';
  }
}
