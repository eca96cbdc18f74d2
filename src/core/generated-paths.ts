import { nameOf } from '../lib/paths';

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

const TOOL_OUTPUT = [
  /(^|\/)([^/]*\.lock(b|file)?|[^/]*[.-]lock\.(json|ya?ml|toml|hcl)|npm-shrinkwrap\.json|go\.(work\.)?sum|Package\.resolved)$/,
  /\.(min\.(js|css)|(js|css)\.map|pb\.(go|cc|h)|(g|freezed)\.dart|generated\.\w+)$|_pb2(_grpc)?\.pyi?$/,
  /(^|\/)(node_modules|vendor|dist|__generated__|\.yarn)\//,
];

/**
 * True if a tracked file's name shows that a tool wrote it, such as a lock file or a bundle. Folders such as `bin` and
 * `build` do not count, since they often hold source.
 */
export function isToolOutput(path: string): boolean {
  return TOOL_OUTPUT.some((pattern) => pattern.test(path));
}

export function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
}

const SCRATCH = [
  /\.(bak|orig|rej|tmp|temp|old|backup|sw[op]|pid|log)$|~$|^nohup\.out$|^core\.\d+$|^\.DS_Store$|\.snap\.new$/,
  /^_*(tmp|temp|scratch|untitled|foo|asdf|delete[-_]?me)\d*(\.\w+)?$|^_*(tmp|scratch)[-_.]|^temp[-_](test|script|fix|file|out)/i,
  /[-_. ](backup|bak|copy \d)\.\w+$| copy\.\w+$/,
];
/** Names that suggest a scratch file at the top of a project, though they are normal for a module further down. */
const SCRATCH_AT_TOP =
  /^((debug|repro(duce)?|try|quick[-_]?test)([-_]\w+|\d*)\.\w+|(out(put)?|test[-_]?(out(put)?|results?)|log)\.txt)$|^(tmp|temp|scratch)\//i;

/** True if a file's name suggests a temporary file that is not part of the work. */
export function hasScratchName(path: string): boolean {
  const name = nameOf(path);
  return SCRATCH.some((pattern) => pattern.test(name)) || SCRATCH_AT_TOP.test(path);
}
