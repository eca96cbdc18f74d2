import { delimiter, join } from 'node:path';
import { writeIfChanged } from './write-if-changed';

/**
 * After an install, pyenv's wrapper for pip rewrites the shims in the owner's folder, and fails the command if it cannot.
 * Nothing needs new shims in the sandbox, where pip installs into the commands' own home folder.
 */
const SKIP_REHASH = `if [ ! -w "$PYENV_ROOT/shims" ]; then
  pyenv-rehash() { :; }
  export -f pyenv-rehash
fi
`;

/** Writes a hook for pyenv below a folder that commands cannot change, and returns the variable that names it. */
export function pyenvVariables(folder: string, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const hooks = join(folder, 'pyenv.d');
  writeIfChanged(join(hooks, 'exec/skip-rehash.bash'), SKIP_REHASH);
  return { PYENV_HOOK_PATH: [hooks, env.PYENV_HOOK_PATH].filter(Boolean).join(delimiter) };
}
