import { mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { isAbsolute, join, posix } from 'node:path';
import { UserError } from '../../../lib/user-error';
import { copyFiles } from '../branches/copy-work-tree';
import { fileOf, lstatOf, type RawPath, readableOf, stampOf } from '../files/raw-paths';
import { walk } from '../files/walk';
import { isMounted, type Layout, replacePath } from './confine';
import { handMadeModules, localPackages, refuseEditedPackages, sitePackagesOf } from './python-packages';
import { namesIn, textIn } from './read-files';

/** Install commands that make a virtual environment of their own. */
const MAKES_ENVIRONMENT = /\buv (sync|venv)\b|-m venv\b|\bvirtualenv\b|\b(poetry|pdm|pipenv) (install|sync)\b/;
/** The files through which an editable install finds the project. */
const IMPORT_HOOK = /\.(pth|egg-link)$|(^|\/)_[^/]*editable[^/]*\.py$/;

/** Prints the folders from which the Python on the PATH takes packages, if there is one. */
export const PRINT_SITE_FOLDERS =
  '"$(command -v python3 || echo python)" -c ' +
  `'import site; print(*site.getsitepackages(), site.getusersitepackages(), sep="\\n")'`;

export function environmentsAmong(paths: RawPath[]): RawPath[] {
  return paths.filter((path) => path.endsWith('/pyvenv.cfg')).map((path) => posix.dirname(path));
}

/**
 * Finds the virtual environments in the owner's root and top-level folders that `install` will not make anew. Nothing
 * records how these were made, so the checkout gets a copy.
 */
export function environmentsToCopy(owner: string, tracked: Set<RawPath>, install = ''): RawPath[] {
  if (MAKES_ENVIRONMENT.test(install)) return [];
  const projects = [...tracked].flatMap((path) => /^[^/]+\/(?=[^/]+\.(toml|txt|py|cfg)$)/.exec(path)?.[0] ?? []);
  return ['', ...new Set(projects)]
    .filter((prefix) => !tracked.has(`${prefix}uv.lock`))
    .flatMap((prefix) => namesIn(owner, prefix).map((name) => prefix + name))
    .filter((folder) => lstatOf(owner, `${folder}/pyvenv.cfg`) && !tracked.has(`${folder}/pyvenv.cfg`))
    .filter((folder) => !tracked.has(folder));
}

/** Returns a text that changes when the owner installs or removes a package. */
export function stampOfEnvironment(owner: string, environment: RawPath): string {
  const sitePackages = sitePackagesOf(owner, environment);
  const names = namesIn(owner, sitePackages).filter((name) => /\.(dist-info|egg-info|egg-link|pth)$/.test(name));
  return names.map((name) => `${name} ${stampOf(lstatOf(owner, `${sitePackages}/${name}`))}`).join('\n');
}

/** Copies a virtual environment into the checkout. Throws if one of its packages was edited after it was installed. */
export async function copyEnvironment(layout: Layout, environment: RawPath): Promise<void> {
  const [owner, root] = [layout.repository.root, layout.folders.files];
  // The environment may be a link to a folder elsewhere, which commands must not write either.
  const source = realpathSync(join(owner, readableOf(environment)));
  const all = namesIn(source, '').flatMap((name) => walk(source, name, { limit: Infinity }) ?? []);
  const inProject = (path: RawPath): RawPath => `${environment}/${path}`;
  const sitePackages = sitePackagesOf(owner, environment);
  const handMade = handMadeModules(owner, sitePackages, all.map(inProject));
  const paths = all.filter((path) => !handMade.has(inProject(path)));
  const target = join(root, readableOf(environment));
  mkdirSync(target, { recursive: true });
  await copyFiles(source, target, paths);
  refuseEditedPackages(root, sitePackages, 'Install its package again, with "pip install --force-reinstall".');

  const moved = (text: string): string =>
    movedIn(movedIn(text, owner, layout.root), source, join(layout.root, readableOf(environment)));
  for (const path of paths.filter((each) => /^(bin|Scripts)\//.test(each) || IMPORT_HOOK.test(each))) {
    const text = textIn(target, path);
    if (moved(text) === text) continue;
    // A binary launcher cannot be rewritten, and would start the owner's Python.
    if (text.includes('\0')) rmSync(fileOf(target, path));
    else writeFileSync(fileOf(target, path), moved(text));
  }
}

/**
 * Returns the commands that install the project itself into a copied environment, as the owner did. That brings in new
 * dependencies and generated files, such as a version module.
 */
export function reinstallCommands(owner: string, environment: RawPath): string[] {
  const quoted = (path: string): string => `'${path.replaceAll("'", `'\\''`)}'`;
  const sitePackages = sitePackagesOf(owner, environment);
  const python = quoted(readableOf(`${environment}/${process.platform === 'win32' ? 'Scripts' : 'bin'}/python`));
  const pip = lstatOf(owner, `${sitePackages}/pip`)
    ? `${python} -m pip install --retries 1`
    : `uv pip install --python ${python}`;
  return localPackages(owner, sitePackages, owner).map(({ source, isEditable, holdsCode }) => {
    const command = `${pip} ${isEditable ? '-e ' : ''}${quoted(`./${source}`)}`;
    // An install that only points at the source already reads the checkout, even if pip fails for want of a network.
    return holdsCode ? command : `{ ${command} || true; }`;
  });
}

/**
 * Throws if a Python outside the checkout would import the owner's files, or a copy of them, instead of the checkout's.
 */
export function refuseOutsideImports(layout: Layout, siteFolders: string[]): void {
  const owner = layout.repository.root;
  for (const folder of siteFolders.filter((each) => isAbsolute(each))) {
    if (localPackages(folder, '.', owner).some(({ holdsCode }) => holdsCode)) {
      throw new UserError(
        `Python would import the copy of the project that is installed in ${folder}, and not the checkout. ` +
          'Use a virtual environment inside the project, or install the project with "pip install -e".',
      );
    }
    const readsOwner = (name: string): boolean => movedIn(textIn(folder, name), owner, '') !== textIn(folder, name);
    const hook = isMounted(layout)
      ? undefined
      : namesIn(folder, '').find((name) => IMPORT_HOOK.test(name) && readsOwner(name));
    if (!hook) continue;
    throw new UserError(
      `Python would import the project from ${owner}, and not from the checkout, because of ${join(folder, hook)}. ` +
        'Use a virtual environment inside the project, or the sandbox on Linux.',
    );
  }
}

/** Replaces a folder's path, also as a Python string spells it on Windows, with doubled backslashes. */
function movedIn(text: string, from: string, to: string): string {
  const doubled = (path: string): string => path.replaceAll('\\', '\\\\');
  const moved = replacePath(text, from, to);
  return from.includes('\\') ? replacePath(moved, doubled(from), doubled(to)) : moved;
}
