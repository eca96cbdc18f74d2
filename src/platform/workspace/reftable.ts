import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from './files/attempt';
import { git } from './git';
import { lruCache } from './lru-cache';
import type { Repository } from './repository';

export interface ReftableHead {
  branch: string | null;
  /** HEAD's reflog, oldest first, with each entry written as a line of the file `logs/HEAD` begins and ends. */
  log: string;
}

const heads = lruCache<ReftableHead>(4);

/**
 * Returns HEAD if the repository keeps its refs in the reftable format, whose `HEAD` file is only a placeholder. Every
 * change to a ref rewrites the list of tables, so git is asked only when that list has changed.
 */
export async function reftableHead({ root, gitDir }: Repository): Promise<ReftableHead | undefined> {
  const tables = attempt(() => readFileSync(join(gitDir, 'reftable/tables.list'), 'utf8'));
  if (tables === undefined) return undefined;
  const ask = async (...args: string[]): Promise<string> =>
    (await git(args, { cwd: root, okExitCodes: [1, 128] })).toString();
  return heads(`${gitDir}\n${tables}`, async () => {
    const [ref, entries] = await Promise.all([
      ask('symbolic-ref', '-q', 'HEAD'),
      ask('log', '--walk-reflogs', '--no-show-signature', '--format=%H %gs', 'HEAD', '--'),
    ]);
    // Git prints only where each entry led. It started where the one before it led.
    const moves = [...entries.matchAll(/^([0-9a-f]+) (.*)$/gm)].reverse();
    const log = moves.map(([, to, message], at) => `${moves[at - 1]?.[1] ?? 0} ${to} \t${message}\n`).join('');
    return { branch: /^refs\/heads\/(.+)/.exec(ref)?.[1] ?? null, log };
  });
}
