import { isDerived, isGenerated } from '../../../core/generated-paths';
import { ignoredPaths } from '../branches/copy-work-tree';
import { isDraft } from '../files/bytes';
import { isAgentPath, lineage } from '../files/paths';
import { lstatOf, type RawPath } from '../files/raw-paths';
import { walk } from '../files/walk';
import { isEnvironment } from '../python/environments';

/** Where package managers put packages. Inside these, a name such as `dist` is part of a package. */
const PACKAGES = /(^|\/)(node_modules|vendor|Pods|deps|\.(yarn|pnpm-store|bundle|terraform)|[^/]+\.egg-info)(\/|$)/;
/** Where bundlers and test runners keep compiled copies of the project's source among the packages. */
const CACHE_AMONG_PACKAGES = /(^|\/)node_modules\/\.(cache|tmp|vite[\w-]*)$/;
/** Files that mark a folder as a build's, or as another work tree of the project. */
const MARKERS = ['CACHEDIR.TAG', 'CMakeCache.txt', '.git'];

/** The endings of compiled files, each with the endings that its source may have. */
const COMPILED: [RegExp, string[]][] = [
  [/\.([cm]?js|d\.[cm]?ts)(\.map)?$/, ['.ts', '.tsx', '.mts', '.cts', '.jsx', '.js', '.coffee']],
  [/(\.(cpython|cp\d|abi3)[\w-]*)?\.(so|pyd)$/, ['.pyx', '.py', '.c', '.cpp']],
];

/**
 * Lists all of the owner's ignored files, and the virtual environments among them, except those that could hold a
 * compiled copy of the project's source. Returns undefined as soon as there are more than `limit`.
 */
export async function allIgnored(
  root: string,
  tracked: Set<RawPath>,
  limit: number,
): Promise<{ files: RawPath[]; environments: RawPath[] } | undefined> {
  const environments: RawPath[] = [];
  const skips = (path: RawPath): boolean => {
    if (PACKAGES.test(path)) return CACHE_AMONG_PACKAGES.test(path);
    if (isEnvironment(root, path)) return environments.push(path) > 0;
    return (
      isDerived(path) || isCompiled(path, tracked) || MARKERS.some((name) => lstatOf(root, `${path}/${name}`)?.isFile())
    );
  };
  const listed = (await ignoredPaths(root)).filter((path) => !isAgentPath(path) && !isDraft(path));
  // Git also lists a folder that is not ignored itself, if everything in it is.
  const above = new Set(listed.flatMap((path) => lineage(path).slice(0, -1)));
  // A virtual environment may be ignored only from inside, by its own `.gitignore`.
  environments.push(...[...above].filter((folder) => isEnvironment(root, folder)));
  const found: RawPath[][] = [];
  let left = limit;
  for (const start of listed.filter((path) => !above.has(path))) {
    if (skips(start) || (!PACKAGES.test(start) && lineage(start).some(isGenerated))) continue;
    const files = walk(root, start, { limit: left, skips });
    if (!files) return undefined;
    // A project may expect an empty folder, such as `tmp/`.
    found.push(files.length > 0 ? files : [start]);
    left -= files.length;
  }
  return { files: found.flat(), environments };
}

/** Whether the project tracks a source of this file, in the same folder or in `src/` in place of `lib/`. */
function isCompiled(path: RawPath, tracked: Set<RawPath>): boolean {
  const [ending, sources = []] = COMPILED.find(([pattern]) => pattern.test(path)) ?? [];
  if (!ending) return false;
  const stem = path.replace(ending, '');
  const stems = [stem, stem.replace(/(^|\/)((lib|esm?|cjs|types)\/)+/, '$1src/')];
  return stems.some((each) => sources.some((source) => tracked.has(each + source)));
}
