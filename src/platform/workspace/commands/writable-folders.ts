import { mkdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { contains } from '../files/paths';
import { findProgram, type Machine } from './shells';

/** Where a sandboxed command may write outside the repository: temporary folders and package caches. */
export async function writableFolders(machine: Machine): Promise<string[]> {
  const { env } = machine;
  const home = env.HOME ?? homedir();
  // A variable that names the home folder, or a folder above it, is ignored because it would open everything.
  const isNarrow = (path: string | undefined): path is string => !!path && isAbsolute(path) && !contains(path, home);
  const folders = ['/tmp', '/var/tmp', ...[env.TMPDIR].filter(isNarrow)];

  for (const [program, caches] of Object.entries(cachesOf(home, env))) {
    const narrow = caches.filter(isNarrow);
    const absent = narrow.filter((folder) => !machine.exists(folder));
    // Missing caches are created now, because a tool cannot create them inside the sandbox.
    if (absent.length > 0 && findProgram(program, machine)) {
      await Promise.allSettled(absent.map((folder) => mkdir(folder, { recursive: true })));
    }
    folders.push(...narrow);
  }
  return folders;
}

/** Lists cache folders by the program that uses them. Folders of installed programs (`~/.cargo/bin`) are left out. */
function cachesOf(home: string, env: NodeJS.ProcessEnv): Record<string, (string | undefined)[]> {
  const data = env.XDG_DATA_HOME ?? join(home, '.local/share');
  const cargo = env.CARGO_HOME ?? join(home, '.cargo');
  return {
    sh: [env.XDG_CACHE_HOME ?? join(home, '.cache')],
    'sandbox-exec': [join(home, 'Library/Caches'), join(home, 'Library/pnpm/store'), darwinCache(env.TMPDIR)],
    npm: [env.npm_config_cache ?? env.NPM_CONFIG_CACHE ?? join(home, '.npm')],
    pnpm: [join(env.PNPM_HOME ?? join(data, 'pnpm'), 'store')],
    yarn: [join(home, '.yarn/berry'), env.YARN_CACHE_FOLDER],
    pip: [env.PIP_CACHE_DIR],
    uv: [join(data, 'uv/python'), env.UV_CACHE_DIR],
    go: [join(env.GOPATH?.split(':')[0] || join(home, 'go'), 'pkg'), env.GOMODCACHE, env.GOCACHE],
    cargo: [join(cargo, 'registry'), join(cargo, 'git'), env.CARGO_TARGET_DIR],
    java: [join(home, '.m2/repository'), join(home, '.m2/wrapper'), env.GRADLE_USER_HOME ?? join(home, '.gradle')],
  };
}

/** Returns macOS's per-user cache folder, which compilers use. It sits next to the temporary folder. */
function darwinCache(temporary = ''): string | undefined {
  return /^(\/private)?\/var\/folders\/.+\/T\/?$/.test(temporary) ? join(temporary, '../C') : undefined;
}
