import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readSandboxSettings } from '../commands/sandbox-settings';
import { attempt, folderEntries, realOf } from '../files/attempt';
import { contains } from '../files/paths';
import type { Repository } from '../repository';
import { pathExpander } from './expand-path';
import { isLocalLogin, isSecret, splitSettings, splitValue } from './secret-text';
import { SHOWN, type Store, STORES } from './stores';

/** How long a search is reused. A login that the owner makes during a mission is hidden after this time. */
const FRESH_MS = 10_000;
const MAX_BYTES = 2 ** 20;
/** How settings files refer to a variable: `${NAME}`, Maven's `${env.NAME}`, Bun's `$NAME` and NuGet's `%NAME%`. */
const REFERENCE = /(?:\$\{?(?:env\.)?|%)(\w+)/g;

/** The owner's credentials on this machine. All paths but `own` and `loads` are real. */
export interface Credentials {
  stores: FoundStore[];
  variables: SecretVariable[];
  /** Folders that stay readable even inside a store. */
  shown: string[];
  /** The secrets themselves, as far as a command may come to print one. */
  values: string[];
  /** The names that the owner's `sandbox.yaml` passes on. */
  allowed: string[];
}

export interface FoundStore {
  store: Store;
  /** `rest` is a settings file's text without its secrets. */
  places: { path: string; isFolder: boolean; rest?: string }[];
  /** Those of `store.paths` and `store.alsoWrites` that exist, with links not followed. */
  own: string[];
  /** The paths of `store.loads` that lie in `own`. They may not exist. */
  loads: string[];
  /** Whether the condition of `store.builds` holds. */
  hasPrivateSource: boolean;
}

export interface SecretVariable {
  name: string;
  /** The names of the stores that it belongs to. */
  stores: string[];
  isAddress: boolean;
  /** It logs in to a server on this machine. Commands may reach those, so they get it. */
  isLocal: boolean;
  /** What commands get instead. A package manager fails if a variable is missing that its settings refer to. */
  rest?: string;
}

const latest = new Map<string, { at: number; key: string; found: Credentials }>();

export function findCredentials(repository: Repository): Credentials {
  const env = { ...process.env };
  const [at, key, last] = [performance.now(), JSON.stringify(env), latest.get(repository.root)];
  if (last?.key === key && at - last.at < FRESH_MS) return last.found;
  const found = search(repository, env);
  latest.set(repository.root, { at, key, found });
  return found;
}

function search({ root, commonDir }: Repository, env: NodeJS.ProcessEnv): Credentials {
  const expand = pathExpander(env, commonDir);
  const existing = (paths: string[] = []): string[] => realPaths(paths.flatMap(expand));
  const needed = existing(['~', '$TMP', '$CONFIG', '$DATA', '$CACHE', '/usr']);
  // A variable such as `GNUPGHOME` may name a folder that commands cannot do without.
  const canHide = (path: string): boolean => path !== root && !needed.some((folder) => contains(path, folder));
  const values: string[] = [];
  const referred = new Map<Store, Set<string>>();

  const stores = STORES.map((store): FoundStore => {
    const { builds } = store;
    const isRegistry = Boolean(store.installs ?? builds);
    const named = existing(store.paths).filter(canHide);
    const hidden = [...named, ...realPaths(named.flatMap(linksIn)).filter((path) => isFile(path) && canHide(path))];
    const settings = existing(store.settings).map((path) => ({ path, text: textOf(path) }));
    const mixed = settings.map(({ path, text }) => ({ path, ...splitSettings(text) }));
    const given = isRegistry ? hidden.map((path) => splitSettings(textOf(path))) : [];
    values.push(...[...mixed, ...given].flatMap(({ secrets }) => secrets));
    // A file of the repository must not choose which variables an install gets.
    const owners = store.installs ? settings.filter(({ path }) => !contains(root, path)) : [];
    referred.set(
      store,
      new Set(owners.flatMap(({ text }) => [...text.matchAll(REFERENCE)].map(([, name = '']) => name))),
    );
    const places = [
      ...hidden.flatMap(placeAt),
      ...mixed.flatMap(({ path, rest, secrets }) => (secrets.length > 0 ? { path, isFolder: false, rest } : [])),
    ];
    const hasPrivateSource =
      builds !== undefined &&
      (Object.entries(env).some(([name, value]) => value && builds.variable.test(name)) ||
        existing(builds.files).some((path) => builds.text.test(textOf(path))));
    const own = [...(store.paths ?? []), ...(store.alsoWrites ?? [])]
      .flatMap(expand)
      .filter((path) => realPaths([path]).some(canHide));
    const loads = (store.loads ?? [])
      .flatMap((path) => (path.endsWith('?') ? expand(path.slice(0, -1)).filter(existsSync) : expand(path)))
      .filter((path) => own.some((folder) => contains(folder, path)));
    return { store, places, own, loads, hasPrivateSource };
  });

  const variables = Object.entries(env).flatMap(([name, value = '']): SecretVariable[] => {
    const isAddress = STORES.some(({ addresses }) => addresses?.test(name));
    if (!isAddress && !isSecret(name, value)) return [];
    const owners = STORES.filter(
      (store) => store.variables?.test(name) || store.addresses?.test(name) || referred.get(store)?.has(name),
    );
    const { rest, secrets } = splitValue(name, value);
    values.push(...secrets);
    const isKept = !isAddress && owners.some(({ installs, builds }) => installs ?? builds);
    // A proxy or a registry on this machine often takes the owner's company login.
    const isLocal =
      owners.every((store) => store.name === 'databases') && !/proxy/i.test(name) && isLocalLogin(name, env);
    return [{ name, stores: owners.map((store) => store.name), isAddress, isLocal, rest: isKept ? rest : undefined }];
  });
  // The editor runs Longhaul from a copy in its own storage.
  const programs = [process.execPath, ...process.argv.slice(1, 2)].map((file) => dirname(file));
  const shown = [...existing([...SHOWN, '$PATH']), ...realPaths(programs)];
  return { stores, variables, shown, values, allowed: readSandboxSettings(root).allowSecrets };
}

function realPaths(paths: string[]): string[] {
  return [...new Set(paths.flatMap((path) => (existsSync(path) && realOf(path)) || []))];
}

/** Returns the symbolic links in a folder. A dotfile manager keeps the keys elsewhere, and links each into its store. */
export function linksIn(folder: string): string[] {
  // An agent's instructions are often a link to a file of a project, and hold no secret.
  return folderEntries(folder).flatMap((entry) =>
    entry.isSymbolicLink() && !entry.name.endsWith('.md') ? join(folder, entry.name) : [],
  );
}

/** A device has no place: `HISTFILE` is often `/dev/null`. */
function placeAt(path: string): FoundStore['places'] {
  const stats = attempt(() => statSync(path));
  return stats?.isDirectory() || stats?.isFile() || stats?.isSocket() ? [{ path, isFolder: stats.isDirectory() }] : [];
}

export function isFile(path: string): boolean {
  return attempt(() => statSync(path).isFile()) ?? false;
}

/** Reads a small file. By default it reads Latin-1, so that a copy keeps any encoding. */
export function textOf(path: string, encoding: BufferEncoding = 'latin1'): string {
  const stats = attempt(() => statSync(path));
  return (stats?.isFile() && stats.size <= MAX_BYTES && attempt(() => readFileSync(path, encoding))) || '';
}
