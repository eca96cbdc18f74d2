import { isAbsolute, join, posix } from 'node:path';
import type { Snapshot } from '../../../core/snapshot';
import { shellQuoted } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { lstatOf, type RawPath, readableOf } from '../files/raw-paths';
import { namesIn, textIn } from '../files/read-raw';
import { replaceInSource } from '../files/replace-path';
import { copyEnvironment, type Environment, IMPORT_HOOK } from '../python/environments';
import { handMadeModules, localPackages, refuseEditedPackages, sitePackagesOf } from '../python/packages';
import { requirementsOf } from '../python/requirements';
import type { Archive } from '../snapshots/archive';
import { readSnapshotFile } from '../snapshots/snapshot-reader';
import { compareTrees } from '../snapshots/trees';
import { isMounted, type Layout } from './confine';
import type { IgnoredSource } from './ignored-source';

/** Install commands that make a virtual environment of their own. */
const MAKES_ENVIRONMENT = /\buv (sync|venv)\b|-m venv\b|\bvirtualenv\b|\b(poetry|pdm|pipenv) (install|sync)\b/;
const REQUIREMENTS_FILE = /^([^/]*requirements[^/]*|requirements\/[^/]+)\.txt$/;

/** Prints the folders from which the Python on the PATH takes packages, if there is one. */
export const PRINT_SITE_FOLDERS =
  '"$(command -v python3 || echo python)" -c ' +
  `'import site; print(*site.getsitepackages(), site.getusersitepackages(), sep="\\n")'`;

export function makesEnvironment(install = ''): boolean {
  return MAKES_ENVIRONMENT.test(install);
}

/** Whether the checkout makes this environment anew. Nothing records how the others were made, so they are copied. */
export function isMadeAnew({ path }: Environment, tracked: Set<RawPath>, install?: string): boolean {
  return makesEnvironment(install) || tracked.has(posix.join(posix.dirname(path), 'uv.lock'));
}

/**
 * Copies a virtual environment into the checkout. Unless all ignored files are wanted as they are, it leaves out the
 * modules that no package installed, and throws if a package was edited.
 */
export async function checkOutEnvironment(
  layout: Layout,
  { root: from, isAll }: IgnoredSource,
  environment: Environment,
): Promise<void> {
  const roots = { owner: layout.repository.root, from, to: layout.folders.files, seenAt: layout.root };
  if (isAll) return copyEnvironment(roots, environment);
  const sitePackages = sitePackagesOf(from, environment.path);
  await copyEnvironment(roots, environment, (paths) => handMadeModules(from, sitePackages, paths));
  refuseEditedPackages(roots.to, sitePackages, 'Install its package again, with "pip install --force-reinstall".');
}

/**
 * Returns the commands that install the project itself into a copied environment, as the owner did, and then `added`.
 * That brings in new dependencies and generated files, such as a version module.
 */
export function reinstallCommands(layout: Layout, from: string, environment: RawPath, added: string[]): string[] {
  const sitePackages = sitePackagesOf(from, environment);
  const python = shellQuoted(readableOf(`${environment}/${process.platform === 'win32' ? 'Scripts' : 'bin'}/python`));
  const pip = lstatOf(from, `${sitePackages}/pip`)
    ? `${python} -m pip install --retries 1`
    : `uv pip install --python ${python}`;
  const own = localPackages(from, sitePackages, layout.repository.root).map(({ source, isEditable, holdsCode }) => {
    const command = `${pip} ${isEditable ? '-e ' : ''}${shellQuoted(`./${source}`)}`;
    // An install that only points at the source already reads the checkout, even if pip fails for want of a network.
    return holdsCode ? command : `{ ${command} || true; }`;
  });
  return added.length > 0 ? [...own, `${pip} ${added.map(shellQuoted).join(' ')}`] : own;
}

/**
 * Returns pip's arguments for what the manifests beside an environment have gained between two trees. An environment
 * that was saved with the first tree lacks that, and installing the project brings in no extra or dependency group.
 */
export async function addedRequirements(
  store: Archive,
  { from, to }: { from: Snapshot; to: Snapshot },
  environment: RawPath,
): Promise<string[]> {
  const prefix = readableOf(environment).replace(/[^/]+$/, '');
  const listed = async (tree: Snapshot, path: string): Promise<string[]> =>
    requirementsOf(Buffer.from((await readSnapshotFile(store.dir, tree, path)) ?? []).toString());
  const added: string[] = [];
  for (const { path: raw, after } of await compareTrees(store, from, to)) {
    const path = readableOf(raw);
    if (!after || !path.startsWith(prefix)) continue;
    if (REQUIREMENTS_FILE.test(path.slice(prefix.length))) added.push('-r', `./${path}`);
    if (path !== `${prefix}pyproject.toml`) continue;
    const old = await listed(from, path);
    added.push(...(await listed(to, path)).filter((each) => /^\w/.test(each) && !old.includes(each)));
  }
  return added;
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
    const readsOwner = (name: string): boolean =>
      replaceInSource(textIn(folder, name), owner, '') !== textIn(folder, name);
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
