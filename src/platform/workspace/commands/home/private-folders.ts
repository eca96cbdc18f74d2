import type { Withholding } from '../../credentials/withhold';
import type { Repository } from '../../repository';
import type { Command } from '../../workspace';
import { privateGit } from './private-git';
import { privateHome, type PrivateHome } from './private-home';
import { homeFolders, writableFolders } from './writable-folders';

/** For a command that runs with no sandbox, and so uses the owner's own folders. */
export const NOTHING_PRIVATE: PrivateHome = { rules: [], redirect: (env) => env };

/** Prepares what a sandboxed command in a work tree writes in place of the owner's home folder and git data. */
export async function privateFolders(
  repository: Repository,
  { allowWrite, isPeer }: Pick<Command, 'allowWrite' | 'isPeer'>,
  withheld: Withholding,
): Promise<PrivateHome> {
  const agents = isPeer ? (withheld.agentPaths ?? homeFolders()) : [];
  const writable = [...writableFolders(repository.root, allowWrite), ...agents];
  const home = await privateHome({ repository, writable, withheld, isPeer });
  const git = await privateGit(repository, withheld);
  return { rules: [...home.rules, ...git.rules], redirect: (env) => git.redirect(home.redirect(env)) };
}
