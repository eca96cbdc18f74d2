const GENERATED =
  /(^|\/)(node_modules|vendor|Pods|\.?venv|__pycache__|dist|build|out|target|bin|obj|coverage|\.(next|nuxt|svelte-kit|turbo|tox|gradle|terraform|\w*cache))$/;

const DERIVED =
  /(^|\/)(node_modules|vendor|Pods|\.?venv|__pycache__|target|_build|deps|zig-out|\.(next|nuxt|svelte-kit|turbo|tox|nox|gradle|terraform|yarn|pnpm-store|dart_tool|stack-work|[\w-]*cache))$|\.(pyc|o|class|tsbuildinfo|egg-info)$/;

/** True if a folder has a name that tools use for dependencies, caches or build output. */
export function isGenerated(folder: string): boolean {
  return GENERATED.test(folder);
}

/** True if a path is a generated folder, or is inside one. */
export function isInGenerated(path: string): boolean {
  return [...foldersOf(path).map((folder) => folder.slice(0, -1)), path].some(isGenerated);
}

/**
 * True if an ignored path's name shows that only tools write it, and that they can recreate it. Stricter than
 * `isGenerated`: `out`, for example, does not count.
 */
export function isDerived(path: string): boolean {
  return DERIVED.test(path);
}

export function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
}
