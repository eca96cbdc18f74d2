import { dirname, isAbsolute } from 'node:path';
import { copyFiles, ignoredPaths } from '../branches/copy-work-tree';
import { contains } from '../files/paths';
import { isBehindLink, lstatOf } from '../files/raw-paths';
import { namesIn, textIn } from '../files/read-raw';
import { walk } from '../files/walk';
import { copyEnvironment, type Environment, IMPORT_HOOK } from './environments';
import { sitePackagesOf } from './packages';

/** What an editable install builds beside the source: metadata, a version module and extension modules. */
const BUILT_IN_PLACE = /\.egg-info$|(^|\/)_*version_*\.py$|\.(cpython[\w-]+|abi3)\.so$|\.pyd$/;

/** Gives a new worktree copies of the owner's virtual environments, which import the worktree's code. */
export async function copyEnvironments(owner: string, root: string, environments: Environment[]): Promise<void> {
  if (environments.length === 0) return;
  // The worktree's branch may track something else at that path, such as a link that leads out of it.
  for (const environment of environments.filter(({ path }) => !lstatOf(root, path) && !isBehindLink(root, path))) {
    await copyEnvironment({ owner, from: owner, to: root, seenAt: root }, environment);
  }
  const built = (await ignoredPaths(owner)).filter((path) => BUILT_IN_PLACE.test(path));
  await copyFiles(
    owner,
    root,
    built.flatMap((path) => walk(owner, path) ?? []),
  );
}

/**
 * Returns the folders of the owner's from which an environment imports editable packages. A `.pth` file lists them,
 * and setuptools' finder names each package inside one.
 */
export function editableFolders(environment: string, owner: string): string[] {
  const sitePackages = sitePackagesOf(environment, '.');
  const folders = namesIn(environment, sitePackages)
    .filter((name) => IMPORT_HOOK.test(name))
    .flatMap((name) => {
      const text = textIn(environment, `${sitePackages}/${name}`);
      if (!name.endsWith('.py')) return text.split(/\r?\n/);
      const mapping = /^MAPPING\b.*/m.exec(text)?.[0] ?? '';
      return [...mapping.matchAll(/'\w+': '([^']+)'/g)].map(([, path = '']) => dirname(path));
    });
  return [...new Set(folders)].filter((folder) => isAbsolute(folder) && contains(owner, folder));
}
