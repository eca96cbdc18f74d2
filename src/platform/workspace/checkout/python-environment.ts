import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as z from 'zod';
import { UserError } from '../../../lib/user-error';
import { copyFiles } from '../branches/copy-work-tree';
import { attempt } from '../files/attempt';
import { pathIn } from '../files/paths';
import { fileOf, lstatOf, rawOf, type RawPath, readableOf, stampOf } from '../files/raw-paths';
import { walk } from '../files/walk';
import { isMounted, type Layout, relocated } from './confine';

/** Install commands that make a virtual environment of their own. */
const MAKES_ENVIRONMENT = /\buv (sync|venv)\b|-m venv\b|\bvirtualenv\b|\b(poetry|pdm|pipenv) (install|sync)\b/;
/** The files through which an editable install finds the project. */
const IMPORT_HOOK = /\.(pth|egg-link)$|(^|\/)_[^/]*editable[^/]*\.py$/;
/** The packages that come with a new environment. Distributors patch them without updating their hashes. */
const BUNDLED = /\/site-packages\/(pip|setuptools|pkg_resources|wheel)\//;
const DirectUrl = z.object({ url: z.string(), dir_info: z.object({ editable: z.boolean().optional() }) });

/** One of the owner's virtual environments. Nothing records how it was made, so the checkout gets a copy. */
export interface Environment {
  folder: RawPath;
  sitePackages: RawPath;
}

/** Finds the virtual environments in the owner's root and top-level folders that `install` will not make anew. */
export function environmentsToCopy(owner: string, tracked: Set<RawPath>, install = ''): Environment[] {
  if (MAKES_ENVIRONMENT.test(install)) return [];
  const projects = [...tracked].flatMap((path) => /^[^/]+\/(?=[^/]+\.(toml|txt|py|cfg)$)/.exec(path)?.[0] ?? []);
  return ['', ...new Set(projects)]
    .filter((prefix) => !tracked.has(`${prefix}uv.lock`))
    .flatMap((prefix) => namesIn(owner, prefix).map((name) => prefix + name))
    .filter((folder) => lstatOf(owner, `${folder}/pyvenv.cfg`) && !tracked.has(`${folder}/pyvenv.cfg`))
    .map((folder) => {
      const version = namesIn(owner, `${folder}/lib`).find((name) => /^(python|pypy)\d/.test(name));
      return { folder, sitePackages: `${folder}/${version ? `lib/${version}` : 'Lib'}/site-packages` };
    });
}

/** Returns a text that changes when the owner installs or removes a package. */
export function stampOfEnvironment(owner: string, { sitePackages }: Environment): string {
  const names = namesIn(owner, sitePackages).filter((name) => /\.(dist-info|egg-info|egg-link|pth)$/.test(name));
  return names.map((name) => `${name} ${stampOf(lstatOf(owner, `${sitePackages}/${name}`))}`).join('\n');
}

/** Copies a virtual environment into the checkout. Throws if one of its packages was edited after it was installed. */
export async function copyEnvironment(layout: Layout, environment: Environment): Promise<void> {
  const [owner, { files: root }] = [layout.repository.root, layout.folders];
  const { folder, sitePackages } = environment;
  const recorded = recordedHashes(owner, environment);
  const hasUnrecordedPackages = namesIn(owner, sitePackages).some((name) => name.endsWith('.egg-info'));
  const isCode = (path: RawPath): boolean =>
    path.startsWith(`${sitePackages}/`) && !path.endsWith('.pyc') && !BUNDLED.test(path);
  // A module that no package installed was put there by hand. Tools put their own beside the packages, with an underscore.
  const isHandMade = (path: RawPath): boolean =>
    isCode(path) && path.endsWith('.py') && !recorded.has(path) && !/site-packages\/_[^/]+$/.test(path);
  const all = walk(owner, folder, { limit: Infinity }) ?? namesIn(owner, folder);
  const paths = all.filter((path) => hasUnrecordedPackages || !isHandMade(path));
  await copyFiles(owner, root, paths);

  const edited = paths.find((path) => isCode(path) && isEdited(root, path, recorded.get(path)));
  if (edited) {
    throw new UserError(
      `${readableOf(edited)} was edited after it was installed, so a fresh install would behave differently. ` +
        'Install its package again, with "pip install --force-reinstall".',
    );
  }
  if (isMounted(layout)) return;
  const isLauncher = (path: RawPath): boolean => /^\/(bin|Scripts)\//.test(path.slice(folder.length));
  for (const path of paths) if (isLauncher(path) || IMPORT_HOOK.test(path)) relocate(layout, path);
}

/**
 * Returns the commands that install the project itself into a copied environment, as the owner did. That brings in new
 * dependencies and generated files, such as a version module.
 */
export function reinstallCommands(owner: string, { folder, sitePackages }: Environment): string[] {
  const quoted = (path: string): string => `'${path.replaceAll("'", `'\\''`)}'`;
  const python = quoted(readableOf(`${folder}/${lstatOf(owner, `${folder}/Scripts`) ? 'Scripts' : 'bin'}/python`));
  const pip = lstatOf(owner, `${sitePackages}/pip`)
    ? `${python} -m pip install --retries 1`
    : `uv pip install --python ${python}`;
  return namesIn(owner, sitePackages).flatMap((name) => {
    const origin = attempt(() => DirectUrl.parse(JSON.parse(textOf(owner, `${sitePackages}/${name}/direct_url.json`))));
    const project = origin && attempt(() => pathIn(owner, fileURLToPath(origin.url), process.platform));
    if (project === undefined) return [];
    // An editable install already reads the checkout, so it still works where pip cannot, as without a network.
    return origin?.dir_info.editable
      ? `{ ${pip} -e ${quoted(`./${project}`)} || true; }`
      : `${pip} ${quoted(`./${project}`)}`;
  });
}

/** Prints the folders from which the Python on the PATH takes packages, if there is one. */
export const PRINT_SITE_FOLDERS = ['python3', 'python']
  .map((python) => `${python} -c 'import site; print(*site.getsitepackages(), site.getusersitepackages(), sep="\\n")'`)
  .join('; ');

/** Throws if a Python outside the checkout imports from the owner's folder. Only a mount can redirect that. */
export function refuseOutsideImports(layout: Layout, siteFolders: string[]): void {
  for (const folder of siteFolders.filter((each) => existsSync(each))) {
    const hook = namesIn(folder, '').find(
      (name) => IMPORT_HOOK.test(name) && mentionsOwner(layout, textOf(folder, name)),
    );
    if (!hook) continue;
    throw new UserError(
      `Python would import the project from ${layout.repository.root} and not from the checkout, because of ` +
        `${join(folder, hook)}. Use a virtual environment inside the project, or the sandbox on Linux.`,
    );
  }
}

/** Reads the hashes that the installed packages list in their `RECORD` files. Packages can share a file. */
function recordedHashes(owner: string, { sitePackages }: Environment): Map<RawPath, string[]> {
  const hashes = new Map<RawPath, string[]>();
  for (const name of namesIn(owner, sitePackages).filter((each) => each.endsWith('.dist-info'))) {
    const rows = textOf(owner, `${sitePackages}/${name}/RECORD`).matchAll(
      /^"?(.+?)"?,(?:sha256=([\w-]+))?[^,]*,\d*$/gm,
    );
    for (const [, file = '', hash] of rows) {
      const path = posix.join(sitePackages, rawOf(file));
      hashes.set(path, [...(hashes.get(path) ?? []), ...(hash ? [hash] : [])]);
    }
  }
  return hashes;
}

function isEdited(root: string, path: RawPath, hashes: string[] = []): boolean {
  if (hashes.length === 0 || path.includes('.dist-info/') || !lstatOf(root, path)?.isFile()) return false;
  const digest = createHash('sha256')
    .update(readFileSync(fileOf(root, path)))
    .digest();
  return !hashes.includes(digest.toString('base64url')) && !hashes.includes(digest.toString('hex'));
}

/** Points a copied file at the checkout. A binary launcher cannot be rewritten, and would start the owner's Python. */
function relocate(layout: Layout, path: RawPath): void {
  const { files: root } = layout.folders;
  const text = lstatOf(root, path)?.isFile() ? textOf(root, path) : '';
  if (!mentionsOwner(layout, text)) return;
  if (text.includes('\0')) rmSync(fileOf(root, path));
  else writeFileSync(fileOf(root, path), relocatedSource(layout, text));
}

/** Like `relocated`, and also for a Windows path in a Python string, whose backslashes are doubled. */
function relocatedSource(layout: Layout, text: string): string {
  const doubled = (path: string): string => path.replaceAll('\\', '\\\\');
  const repository = { ...layout.repository, root: doubled(layout.repository.root) };
  return relocated({ repository, root: doubled(layout.root) }, relocated(layout, text));
}

function mentionsOwner(layout: Layout, text: string): boolean {
  return relocatedSource(layout, text) !== text;
}

function namesIn(root: string, folder: RawPath): RawPath[] {
  return attempt(() => readdirSync(fileOf(root, folder), 'latin1')) ?? [];
}

function textOf(root: string, path: RawPath): string {
  return attempt(() => readFileSync(fileOf(root, path), 'utf8')) ?? '';
}
