import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as z from 'zod';
import { UserError } from '../../../lib/user-error';
import { attempt } from '../files/attempt';
import { pathIn } from '../files/paths';
import { fileOf, lstatOf, rawOf, type RawPath, readableOf } from '../files/raw-paths';
import { namesIn, textIn } from '../files/read-raw';

/** The packages that come with a new environment. Distributors patch them without updating their hashes. */
const BUNDLED = /\/site-packages\/(pip|setuptools|pkg_resources|wheel)\//;
const DirectUrl = z.object({ url: z.string(), dir_info: z.object({ editable: z.boolean().optional() }) });

/** A Python package that was installed from a folder of the project. */
export interface LocalPackage {
  /** That folder, relative to the project's root. */
  source: string;
  isEditable: boolean;
  /** Whether the environment holds code that was copied or compiled from the source, and so goes out of date. */
  holdsCode: boolean;
}

export function sitePackagesOf(root: string, environment: RawPath): RawPath {
  const version = namesIn(root, `${environment}/lib`).find((name) => /^(python|pypy)\d/.test(name));
  return `${environment}/${version ? `lib/${version}` : 'Lib'}/site-packages`;
}

/** Lists the packages in `sitePackages`, a folder of `root`, that were installed from inside `project`. */
export function localPackages(root: string, sitePackages: RawPath, project: string): LocalPackage[] {
  return namesIn(root, sitePackages).flatMap((name) => {
    const read = (file: string): string => textIn(root, `${sitePackages}/${name}/${file}`);
    const origin = attempt(() => DirectUrl.parse(JSON.parse(read('direct_url.json'))));
    const source = origin && attempt(() => pathIn(project, fileURLToPath(origin.url), process.platform));
    if (!origin || source === undefined) return [];
    const isEditable = origin.dir_info.editable ?? false;
    return { source, isEditable, holdsCode: !isEditable || /\.(so|pyd|dylib),/.test(read('RECORD')) };
  });
}

/** Returns the modules in `paths` that no package installed. */
export function handMadeModules(root: string, sitePackages: RawPath, paths: RawPath[]): Set<RawPath> {
  // Packages of the old format do not list their files.
  if (namesIn(root, sitePackages).some((name) => name.endsWith('.egg-info'))) return new Set();
  const recorded = recordedHashes(root, sitePackages);
  // The tools that make environments add modules of their own, such as `_virtualenv.py`.
  const isModule = (path: RawPath): boolean => isPackaged(sitePackages, path) && !/site-packages\/_[^/]+$/.test(path);
  return new Set(paths.filter((path) => path.endsWith('.py') && isModule(path) && !recorded.has(path)));
}

/** Throws if an installed file differs from the hash that its package recorded. */
export function refuseEditedPackages(root: string, sitePackages: RawPath, advice: string): void {
  for (const [path, hashes] of recordedHashes(root, sitePackages)) {
    if (hashes.length === 0 || !isPackaged(sitePackages, path) || !lstatOf(root, path)?.isFile()) continue;
    const digest = createHash('sha256')
      .update(readFileSync(fileOf(root, path)))
      .digest();
    if (hashes.includes(digest.toString('base64url')) || hashes.includes(digest.toString('hex'))) continue;
    throw new UserError(
      `${readableOf(path)} was edited after it was installed, so a fresh install would behave differently. ${advice}`,
    );
  }
}

function isPackaged(sitePackages: RawPath, path: RawPath): boolean {
  return path.startsWith(`${sitePackages}/`) && !/\.pyc$|\.dist-info\//.test(path) && !BUNDLED.test(path);
}

/** Reads the hashes that the installed packages list in their `RECORD` files. Packages can share a file. */
function recordedHashes(root: string, sitePackages: RawPath): Map<RawPath, string[]> {
  const hashes = new Map<RawPath, string[]>();
  for (const name of namesIn(root, sitePackages).filter((each) => each.endsWith('.dist-info'))) {
    const rows = textIn(root, `${sitePackages}/${name}/RECORD`).matchAll(
      /^"?(.+?)"?,(?:sha256=([\w-]+))?[^,\n]*,\d*$/gm,
    );
    for (const [, file = '', hash] of rows) {
      const path = posix.join(sitePackages, rawOf(file));
      hashes.set(path, [...(hashes.get(path) ?? []), ...(hash ? [hash] : [])]);
    }
  }
  return hashes;
}
