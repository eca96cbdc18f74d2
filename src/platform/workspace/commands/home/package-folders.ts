import { join } from 'node:path';
import { textOrEmpty } from '../../files/attempt';
import type { Selection } from './links';

/**
 * A folder in which a tool keeps downloads or build results. Commands get one of Longhaul's in its place, which all of
 * a repository's missions and checkouts share. It starts with what the selection takes from the owner's.
 */
export interface PackageFolder extends Selection {
  /** Its usual place, relative to the home folder. */
  path: string;
  /** Leaves it out unless the owner has it, because its presence decides where the tool looks. */
  isOptional?: boolean;
  /** The name of a file that projects of this tool have. Other projects are spared the time that linking takes. */
  manifest?: string;
  /** Returns more files to link, given the project's manifests. */
  namedBy?: (manifests: string[]) => string[];
  /**
   * The variable to point at the owner's folder on Linux, where Longhaul's is then mounted. The tool stores this path
   * in the project, and would rebuild or reinstall everything each time that it changed.
   */
  staysAt?: string;
}

/** Browsers, models and other large downloads. Their tools add a folder for each version. */
const DOWNLOADS = [
  '{ms-playwright,Cypress,node-gyp,electron,prisma,selenium}/!(.*)',
  'puppeteer/*/*',
  'node/corepack/v1/*/*',
  'huggingface/hub/*--*/{blobs,snapshots/*}/*',
];
const CACHE: Selection = { linked: DOWNLOADS, copied: ['huggingface/hub/*--*/refs/*', 'node/corepack/*.json'] };
const GEMS: Selection = { linked: ['ruby/*/{bin,gems,plugins,specifications}/*', 'ruby/*/extensions/*/*/*'] };

export const PACKAGE_FOLDERS: PackageFolder[] = [
  { path: '.cache', ...CACHE },
  { path: 'Library/Caches', ...CACHE },
  { path: '.npm', manifest: 'package-lock.json', namedBy: npmTarballs },
  { path: '.local/share/pnpm/store', staysAt: 'npm_config_store_dir' },
  { path: 'Library/pnpm/store' },
  { path: '.yarn/berry', manifest: 'yarn.lock', linked: ['cache/*.zip'] },
  { path: '.bun/install/cache' },
  { path: '.local/share/uv/python', linked: ['*-*/*'] },
  { path: '.local/share/virtualenvs' },
  { path: 'go/pkg/mod', manifest: 'go.mod', linked: ['cache/download/**/@v/*.{info,mod,zip,ziphash}'] },
  { path: 'go/pkg/sumdb' },
  { path: '.cargo/registry', manifest: 'Cargo.toml', staysAt: 'CARGO_HOME', linked: ['{cache,index}/**/*'] },
  { path: '.cargo/git', manifest: 'Cargo.toml', staysAt: 'CARGO_HOME', copied: ['db/**/*'] },
  { path: '.rustup', linked: ['toolchains/*'], copied: ['settings.toml', 'update-hashes/*'] },
  {
    path: '.m2/repository',
    manifest: 'pom.xml',
    linked: ['**/!(*.lastUpdated|*.sha1|*.md5)'],
    copied: ['**/{_remote.repositories,maven-metadata*.xml,resolver-status.properties,*-SNAPSHOT*}'],
  },
  { path: '.m2/wrapper', linked: ['dists/*/*'] },
  { path: '.gradle', linked: ['{gradle.properties,init.*}', 'wrapper/dists/*/*/!(*.lck)', 'jdks/!(*.lock)'] },
  { path: '.nuget/packages', linked: ['*/*'] },
  { path: '.local/share/NuGet' },
  { path: '.gem', isOptional: true, ...GEMS },
  { path: '.local/share/gem', ...GEMS },
  { path: '.bundle/cache' },
];

/** The variables with which the owner can move a folder, and its usual place relative to the home folder. */
export const MOVED_BY: Record<string, string> = {
  XDG_CACHE_HOME: '.cache',
  XDG_CONFIG_HOME: '.config',
  XDG_DATA_HOME: '.local/share',
  XDG_STATE_HOME: '.local/state',
  NPM_CONFIG_CACHE: '.npm',
  npm_config_cache: '.npm',
  npm_config_store_dir: '.local/share/pnpm/store',
  PNPM_HOME: '.local/share/pnpm',
  YARN_CACHE_FOLDER: '.cache/yarn',
  BUN_INSTALL: '.bun',
  BUN_INSTALL_CACHE_DIR: '.bun/install/cache',
  PIP_CACHE_DIR: '.cache/pip',
  UV_CACHE_DIR: '.cache/uv',
  UV_TOOL_DIR: '.local/share/uv/tools',
  GOPATH: 'go',
  GOBIN: 'go/bin',
  GOMODCACHE: 'go/pkg/mod',
  GOCACHE: '.cache/go-build',
  CARGO_HOME: '.cargo',
  CARGO_INSTALL_ROOT: '.cargo',
  CARGO_TARGET_DIR: '.cache/cargo-target',
  RUSTUP_HOME: '.rustup',
  MAVEN_USER_HOME: '.m2',
  GRADLE_USER_HOME: '.gradle',
  NUGET_PACKAGES: '.nuget/packages',
};

/** These are set even if the owner has not set them, since their tools ignore `HOME` or may have another setting. */
export const ALWAYS_SET = ['npm_config_cache', 'GOMODCACHE', 'GOCACHE', 'MAVEN_USER_HOME', 'GRADLE_USER_HOME'];

/** Where tools install programs for one user, relative to the home folder. */
export const PROGRAM_FOLDERS = ['.local/bin', 'go/bin', '.cargo/bin', '.bun/bin', '.dotnet/tools'];

/** Returns where npm's cache has the packages that these lock files name. It stores each under its checksum. */
function npmTarballs(lockFiles: string[]): string[] {
  const text = lockFiles.map((file) => textOrEmpty(file)).join('');
  return [...text.matchAll(/"sha512-([\w+/]{86}==)/g)].map(([, checksum = '']) => {
    const hex = Buffer.from(checksum, 'base64').toString('hex');
    return join('_cacache/content-v2/sha512', hex.slice(0, 2), hex.slice(2, 4), hex.slice(4));
  });
}
