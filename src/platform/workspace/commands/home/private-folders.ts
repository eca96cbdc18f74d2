import { mkdirSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { Withholding } from '../../credentials/withhold';
import { attempt } from '../../files/attempt';
import { contains } from '../../files/paths';
import type { Repository } from '../../repository';
import type { Command } from '../../workspace';
import { rulesFor } from '../sandbox-rules';
import { privateGit } from './private-git';
import { privateHome, type PrivateHome } from './private-home';
import { homeFolders, writableFolders } from './writable-folders';

/** For a command that runs with no sandbox, and so uses the owner's own folders. */
export const NOTHING_PRIVATE: PrivateHome = { rules: [], redirect: (env) => env };

/** Prepares what a sandboxed command in a work tree writes in place of the owner's home folder and git data. */
export async function privateFolders(
  repository: Repository,
  { allowWrite, isPeer, isReadOnly }: Pick<Command, 'allowWrite' | 'isPeer' | 'isReadOnly'>,
  withheld: Withholding,
): Promise<PrivateHome> {
  const agents = isPeer ? (withheld.agentPaths ?? homeFolders()) : [];
  const allowed = writableFolders(repository.root, allowWrite);
  const user = isPeer ? (isReadOnly ? 'read-only agent' : 'agent') : undefined;
  const loads = withheld.agentLoads.filter((path) => !allowed.some((folder) => contains(folder, path)));
  for (const path of loads) createEmpty(path);
  const home = await privateHome({ repository, writable: [...allowed, ...agents], withheld, user });
  const git = await privateGit(repository, withheld);
  return {
    rules: [...home.rules, ...rulesFor('read-only', loads), ...git.rules],
    redirect: (env) => git.redirect(home.redirect(env)),
  };
}

/** Only a path that exists can be made read-only. Leaves one that does as it is. */
function createEmpty(path: string): void {
  const text = path.endsWith('.json') ? '{}\n' : '';
  attempt(() => (basename(path).includes('.') ? writeFileSync(path, text, { flag: 'wx' }) : mkdirSync(path)));
}
