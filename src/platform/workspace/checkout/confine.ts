import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import { relocated } from '../commands/relocated-environment';
import { mainWorkTree, type Rule, rulesFor, secretFiles } from '../commands/sandbox-rules';
import { textOrEmpty } from '../files/attempt';
import { contains } from '../files/paths';
import type { Repository } from '../repository';
import type { CheckoutFolders } from './folders';

/** The checkout's surroundings, which decide what its commands can reach. */
export interface Layout {
  repository: Repository;
  folders: CheckoutFolders;
  snapshotDir: string;
  /** The checkout's root as commands see it: the owner's own path if the sandbox mounts it there. */
  root: string;
  /** The commands' `TMPDIR`. It is not beside the checkout, whose path is too long to hold a socket. */
  temporary: string;
}

export function isMounted({ root, folders }: Layout): boolean {
  return root !== folders.files;
}

/**
 * Returns the sandbox's rules. Commands can write the checkout, and `privateRules` apply outside it. Of
 * the owner's folder they can read only the git objects. They cannot read the checkout's files at the paths in `secret`.
 */
export function checkoutRules(layout: Layout, secret: string[], privateRules: Rule[]): Rule[] {
  const { repository, folders, snapshotDir, root } = layout;
  const objects = join(repository.commonDir, 'objects');
  const owners = [repository.root, repository.commonDir, ...mainWorkTree(repository)];
  const shared = (path: string): boolean => ![...owners, folders.all].some((folder) => contains(folder, path));
  const environments = [process.env.VIRTUAL_ENV, process.env.CONDA_PREFIX].flatMap((path) => path || []);
  // Without a mount, the other checkouts stay readable, since some tools list the folders above their own.
  const others = isMounted(layout) ? [folders.all] : [];
  const hidden = [...owners, ...others, snapshotDir];
  const outermost = hidden.filter((path) => !hidden.some((other) => other !== path && contains(other, path)));
  const surroundings = [
    ...privateRules.filter(({ path }) => path === folders.home || shared(path)),
    ...rulesFor('read-only', environments).filter(({ path }) => shared(path)),
    ...rulesFor('read-only', isMounted(layout) ? [] : [folders.all]),
    ...rulesFor('hidden', outermost).filter(({ path }) => path !== root),
  ];
  const own: Rule[] = [
    { access: 'writable', path: root, source: folders.files },
    { access: 'writable', path: folders.scratch },
    { access: 'read-only', path: historyOf(layout), source: objects },
    ...secretFiles(folders.files, secret).map((file): Rule => ({
      access: 'secret',
      path: join(root, relative(folders.files, file)),
    })),
  ];
  return [...surroundings.filter(({ path }) => existsSync(path)), ...own].sort((a, b) => a.path.length - b.path.length);
}

/** Returns the path at which commands find the owner's git objects. */
export function historyOf(layout: Layout): string {
  return isMounted(layout) ? layout.folders.history : join(layout.repository.commonDir, 'objects');
}

/** Returns the commands' environment: the given one, with no path into the owner's folder, and no build shared with it. */
export function checkoutEnvironment(layout: Layout, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return {
    ...relocated(env, layout.repository.root, layout.root),
    CI: 'true',
    TMPDIR: layout.temporary,
    ...(process.platform === 'win32' && { TEMP: layout.temporary, TMP: layout.temporary }),
    // These tools can keep a project's build or packages outside it, under a name that the owner's folder also uses.
    CARGO_TARGET_DIR: sharesCargoTarget() ? join(layout.root, 'target') : undefined,
    CARGO_BUILD_TARGET_DIR: undefined,
    CARGO_BUILD_BUILD_DIR: undefined,
    UV_PROJECT_ENVIRONMENT: undefined,
    PYTHONPYCACHEPREFIX: undefined,
    POETRY_VIRTUALENVS_PATH: join(layout.root, '.venvs'),
    PIPENV_VENV_IN_PROJECT: '1',
    // On Linux and Windows uv makes hard links by default, which the owner's environment would share.
    ...(process.platform !== 'darwin' && { UV_LINK_MODE: 'copy' }),
  };
}

function sharesCargoTarget(): boolean {
  const file = join(process.env.CARGO_HOME ?? join(homedir(), '.cargo'), 'config.toml');
  return /^[^#\n]*\btarget-dir\s*=/m.test(textOrEmpty(file));
}
