import { delimiter, isAbsolute } from 'node:path';
import { replacePath } from '../../../lib/paths';
import { contains } from '../files/paths';
import { editableFolders } from '../python/worktree-python';

/**
 * Changes an environment for commands that run in another copy of the project, at `root`, so that they use nothing in
 * the owner's folder. An activated virtual environment, for one, puts that folder on the `PATH`.
 */
export function relocated(env: NodeJS.ProcessEnv, owner: string, root: string): NodeJS.ProcessEnv {
  if (root === owner) return env;
  const isOutside = (folder = ''): boolean => isAbsolute(folder) && !contains(owner, folder);
  // An activated environment outside the project is shared. `PYTHONPATH` comes before its editable installs.
  const editable = [env.VIRTUAL_ENV ?? '', env.CONDA_PREFIX ?? '']
    .filter(isOutside)
    .flatMap((folder) => editableFolders(folder, owner));
  const changed: NodeJS.ProcessEnv = {
    ...env,
    ...(editable.length > 0 && { PYTHONPATH: [env.PYTHONPATH || [], editable].flat().join(delimiter) }),
    // uv would install this copy into the environment that the owner's folder uses.
    ...(isOutside(env.UV_PROJECT_ENVIRONMENT) && { UV_PROJECT_ENVIRONMENT: undefined }),
  };
  return Object.fromEntries(
    Object.entries(changed).map(([name, value]) => [name, value && replacePath(value, owner, root)]),
  );
}
