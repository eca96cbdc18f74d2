import { execFile } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { findProgram, type Machine, thisMachine } from '../commands/shells';
import { textOrEmpty } from '../files/attempt';
import { ownPath } from '../own-path';
import { npmRegistries } from './npm-settings';
import { startProxy } from './proxy';
import { THIS_MACHINE } from './sockets';

const ASK_MS = 90_000;
const URLS = /https?:\/\/[^\s"'<>,|)]+/g;

/** Keeps a manager from going to the network, and its help from wrapping a URL. */
const OFFLINE = {
  COLUMNS: '1000',
  COREPACK_ENABLE_NETWORK: '0',
  DOTNET_CLI_TELEMETRY_OPTOUT: '1',
  DOTNET_GENERATE_ASPNET_CERTIFICATE: 'false',
  GOTOOLCHAIN: 'local',
  RUSTUP_AUTO_INSTALL: '0',
  npm_config_update_notifier: 'false',
};

/** Runs a program of the owner's, and returns all that it prints. A missing program prints nothing. Rejects on a timeout. */
export type Run = (line: string, env?: NodeJS.ProcessEnv) => Promise<string>;

export interface PackageManager {
  name: string;
  /** Matches the names of the files by which a project uses it. */
  manifests: RegExp;
  /** Returns the URLs of its sources, as the owner has configured it or by its own defaults. */
  ask(run: Run, machine: Machine): Promise<string[]>;
  /** A page below each source that says where packages are downloaded from, and the part of it that does. */
  downloads?: { page: string; links: RegExp };
}

const PYTHON_DOWNLOADS = { page: 'pip/', links: /href="[^"]+"/g };

export const PACKAGE_MANAGERS: PackageManager[] = [
  {
    name: 'npm',
    manifests: /^package\.json$/,
    ask: async (run, machine) =>
      npmRegistries(machine)?.flatMap((registry) => urlsIn(registry)) ??
      urlsIn(await run('npm config list --json'), /"(@[^"]+:)?registry":.*/g),
  },
  {
    name: 'pnpm',
    manifests: /^pnpm-lock\.yaml$/,
    ask: async (run) => urlsIn(await run('pnpm config list --json'), /"(@[^"]+:)?registry":.*/g),
  },
  {
    name: 'yarn',
    manifests: /^yarn\.lock$/,
    ask: async (run) =>
      urlsIn(`${await run('yarn config get registry')}${await run('yarn config get npmRegistryServer')}`, /^http.*/gm),
  },
  {
    name: 'pip',
    manifests: /^(pyproject\.toml|setup\.(py|cfg)|requirements.*\.txt|Pipfile)$/,
    async ask(run) {
      const [help, config] = await Promise.all([run('pip3 install --help'), run('pip3 config list')]);
      return [...urlsIn(help, /--index-url <.*/g), ...urlsIn(config, /^\S*(index-url|find-links)=.*/gm)];
    },
    downloads: PYTHON_DOWNLOADS,
  },
  {
    name: 'uv',
    manifests: /^uv\.lock$/,
    async ask(run) {
      const { env } = process;
      const help = await run('uv pip install -h');
      const file = textOrEmpty(
        env.UV_CONFIG_FILE ?? join(env.XDG_CONFIG_HOME ?? join(homedir(), '.config'), 'uv/uv.toml'),
      );
      const variables = [env.UV_INDEX, env.UV_DEFAULT_INDEX, env.UV_INDEX_URL, env.UV_EXTRA_INDEX_URL].join(' ');
      const configured = [...urlsIn(variables), ...urlsIn(file, /^\s*(extra-)?(index-)?url\s*=.*/gm)];
      return help ? [...configured, ...urlsIn(help, /default package index.*/g)] : [];
    },
    downloads: PYTHON_DOWNLOADS,
  },
  {
    name: 'go',
    manifests: /^go\.mod$/,
    async ask(run) {
      const [proxies = '', sums = ''] = (await run('go env GOPROXY GOSUMDB')).split('\n');
      const database = /^[\w-]+(\.[\w-]+)+/.exec(sums)?.[0];
      return [...urlsIn(`${proxies} ${sums}`), ...(database ? [`https://${database}`] : [])];
    },
  },
  {
    name: 'cargo',
    manifests: /^Cargo\.toml$/,
    async ask(run) {
      const home = process.env.CARGO_HOME ?? join(homedir(), '.cargo');
      const config = ['config.toml', 'config'].map((name) => textOrEmpty(join(home, name))).join('\n');
      return [...urlsIn(config, /^\s*(registry|index)\s*=.*/gm), ...(await cargosIndex(run))];
    },
    downloads: { page: 'config.json', links: /"dl"\s*:\s*"[^"]+"/g },
  },
  {
    name: 'Maven',
    manifests: /^(pom\.xml|build\.gradle(\.kts)?)$/,
    // Offline, Maven names the repositories in which it would have looked for a plugin, with mirrors applied.
    ask: async (run) => urlsIn(await run('mvn -B -o longhaul:absent:0:goal'), /Cannot access \S+ \(\S+\)/g),
  },
  { name: 'gem', manifests: /^Gemfile$/, ask: async (run) => urlsIn(await run('gem sources --list'), /^http.*/gm) },
  {
    name: 'NuGet',
    manifests: /\.(cs|fs|vb)proj$/,
    ask: async (run) => urlsIn(await run('dotnet nuget list source --format short'), /^E\w* .*/gm),
  },
];

/** Returns this machine with an environment that names no program, library or file in the work tree at `root`. */
export function machineOutside(root: string): Machine {
  const kept = Object.entries(process.env).filter(([, value]) => !value?.includes(root));
  const env = { ...Object.fromEntries(kept), ...OFFLINE, ELECTRON_RUN_AS_NODE: undefined, PATH: ownPath() };
  return { ...thisMachine(), env };
}

/** Returns a `Run` that starts programs at the file system's root, where no project's settings are found. */
export function runOn(machine: Machine): Run {
  return (line, added) => {
    const [name = '', ...args] = line.split(' ');
    const env = { ...machine.env, ...added };
    const program = findProgram(name, machine);
    return new Promise((resolve, reject) => {
      if (!program) return resolve('');
      const options = { cwd: '/', env, timeout: ASK_MS, killSignal: 'SIGKILL' } as const;
      execFile(program, args, options, (error, stdout) =>
        error?.killed ? reject(new Error(`${name} did not answer.`)) : resolve(stdout),
      ).stdin?.end();
    });
  };
}

/** Cargo cannot print its default index, so it is asked for a crate through a proxy that refuses and notes each host. */
async function cargosIndex(run: Run): Promise<string[]> {
  const urls: string[] = [];
  const proxy = await startProxy(THIS_MACHINE, '127.0.0.1', ({ host, port }) => {
    urls.push(`https://${host}:${port}/`);
    return Promise.resolve(false);
  });
  const url = `http://127.0.0.1:${proxy.port}`;
  const env = { CARGO_HTTP_PROXY: url, https_proxy: url, http_proxy: url, no_proxy: '', NO_PROXY: '' };
  await run('cargo install longhaul-absent@0.0.0-absent', { ...env, CARGO_NET_RETRY: '0' }).finally(() =>
    proxy.close(),
  );
  return urls;
}

/** Returns the URLs in the parts of `text` that match `parts`. */
export function urlsIn(text: string, parts = /.+/g): string[] {
  const found = (text.match(parts) ?? []).flatMap((part) => part.replaceAll('\\n', ' ').match(URLS) ?? []);
  return found.filter((url) => URL.canParse(url));
}
