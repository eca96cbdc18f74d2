const GENERATED =
  /(^|\/)(node_modules|vendor|Pods|\.?venv|__pycache__|dist|build|out|target|bin|obj|coverage|\.(next|nuxt|svelte-kit|turbo|tox|gradle|terraform|\w*cache))$/;

const DERIVED =
  /(^|\/)(node_modules|vendor|Pods|\.?venv|__pycache__|target|_build|deps|zig-out|\.(next|nuxt|svelte-kit|turbo|tox|nox|gradle|terraform|yarn|pnpm-store|dart_tool|stack-work|[\w-]*cache))$|\.(pyc|o|class|tsbuildinfo|egg-info)$/;

/** Whether a folder has a name under which tools put dependencies, caches or what they build. */
export function isGenerated(folder: string): boolean {
  return GENERATED.test(folder);
}

/** Whether a path is such a folder, or lies in one. */
export function isInGenerated(path: string): boolean {
  return [...foldersOf(path).map((folder) => folder.slice(0, -1)), path].some(isGenerated);
}

/** Whether an ignored file or folder is, by its name, one that only tools write and that they can make again. `out` is not. */
export function isDerived(path: string): boolean {
  return DERIVED.test(path);
}

export function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
}
