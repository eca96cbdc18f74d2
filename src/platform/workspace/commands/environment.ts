import { isKeyVariable } from '../../../core/models/settings';
import { maskOf } from '../secrets';

const DROPPED = [
  /^ELECTRON_RUN_AS_NODE$/i,
  // Git sets these when it runs a hook. Inherited, they would point the command's git at the wrong repository or index.
  /^GIT_(DIR|COMMON_DIR|WORK_TREE|IMPLICIT_WORK_TREE|INDEX_FILE|PREFIX|NAMESPACE|CONFIG|CONFIG_PARAMETERS)$/i,
  /^GIT_(OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|GRAFT_FILE|SHALLOW_FILE|REPLACE_REF_BASE)$/i,
  /^(GIT_ASKPASS|SSH_ASKPASS|FORCE_COLOR|CLICOLOR_FORCE|COLORTERM)$/i,
];

const UNATTENDED = {
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  EDITOR: 'true',
  VISUAL: 'true',
  GIT_EDITOR: 'true',
  GIT_SEQUENCE_EDITOR: 'true',
  GIT_TERMINAL_PROMPT: '0',
  GCM_INTERACTIVE: 'never',
  SSH_ASKPASS_REQUIRE: 'never',
  // Otherwise `git status` rewrites the owner's index, and can make the owner's own git fail on its lock.
  GIT_OPTIONAL_LOCKS: '0',
  TERM: 'dumb',
  // Otherwise Python buffers its output, which then appears after its errors or is lost on a timeout.
  PYTHONUNBUFFERED: '1',
  // Otherwise merely importing a module from a forbidden folder writes into that folder.
  PYTHONDONTWRITEBYTECODE: '1',
};

/**
 * Returns the runner's environment without API keys, and with pagers, editors and prompts turned off. `NO_COLOR` is not
 * set, because it fails a project's tests of its own colours.
 */
export function commandEnvironment(inherited: NodeJS.ProcessEnv, secrets: string[]): NodeJS.ProcessEnv {
  const mask = maskOf(secrets);
  const kept = Object.entries(inherited).filter(
    ([name, value = '']) =>
      mask(value) === value && !isKeyVariable(name) && !DROPPED.some((pattern) => pattern.test(name)),
  );
  return { ...Object.fromEntries(kept), ...UNATTENDED };
}
