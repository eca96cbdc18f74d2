import { isKeyVariable } from '../../../core/models/settings';
import type { SecretAccess, Withheld } from '../../../core/withheld';
import { commandEnvironment } from '../commands/environment';
import { contains } from '../files/paths';
import type { Repository } from '../repository';
import type { Mask } from '../secrets';
import { projectMask } from './env-files';
import { type Credentials, findCredentials, type FoundStore, type SecretVariable } from './find-credentials';
import { PUBLISHES } from './stores';

/** Tells a command, and an agent that looks, which variables it was not given. */
const WITHHELD_VARIABLE = 'LONGHAUL_WITHHELD';

/** What one command is kept from. */
export interface Withholding {
  /** The command's environment. */
  env: NodeJS.ProcessEnv;
  /** Masks the owner's secrets in its output, also those that it was given. */
  mask: Mask;
  /** What the sandbox must hide. */
  places: FoundStore['places'];
  /** The folders inside those that stay readable. */
  shown: string[];
  /** For an outside agent, all that it needs to write in the owner's home folder, if that is known. */
  agentPaths?: string[];
  /** The settings, instructions and code that it loads from there. */
  agentLoads: string[];
}

interface Asking {
  command: string;
  access?: SecretAccess;
  isPeer?: boolean;
}

/** Decides which credentials a command gets. `keys` are Longhaul's own API keys. */
export function withhold(repository: Repository, keys: string[], asking: Asking): Withholding {
  const found = findCredentials(repository);
  const allowed = [...found.allowed, ...(asking.access?.allowed ?? [])];
  const needed = storesNeededBy(asking, found.stores);
  const isGiven = matcherOf([...allowed, ...needed]);
  const withheld = found.variables.filter((variable) => !isPassed(variable, isGiven, allowed));
  const env = commandEnvironment(process.env, keys);
  for (const name of allowed) if (isKeyVariable(name)) env[name] = process.env[name];
  for (const { name, rest } of withheld) env[name] = rest;
  env[WITHHELD_VARIABLE] = withheld.map(({ name }) => name).join(' ');

  const given = new Set(found.stores.flatMap(({ store, places }) => (isGiven(store.name) ? places : [])).map(pathOf));
  const places = found.stores.flatMap((each) => each.places).filter(({ path }) => !given.has(path));
  const shown = found.shown.filter((folder) => places.some(({ path }) => path !== folder && contains(path, folder)));
  const logins = found.stores.filter(({ store }) => needed.includes(store.name));
  const agentPaths = logins.some(({ store }) => store.alsoWrites) ? logins.flatMap(({ own }) => own) : undefined;
  const agentLoads = logins.flatMap(({ loads }) => loads);
  return { env, mask: projectMask(repository, [...keys, ...found.values]), places, shown, agentPaths, agentLoads };
}

/** Lists by name what commands are kept from, when the owner has passed on the `given` names. */
export function listWithheld(repository: Repository, given: string[]): Withheld {
  const found = findCredentials(repository);
  const allowed = [...found.allowed, ...given];
  const isAllowed = matcherOf(allowed);
  const registries = found.stores.filter(isForInstalls).map(({ store }) => store.name);
  const isRegistry = (name: string): boolean => registries.includes(name);
  const stores = found.stores.flatMap(({ store, places }) => (places.length > 0 ? store.name : []));
  const variables = found.variables.filter(({ isAddress }) => !isAddress).sort((a, b) => (a.name < b.name ? -1 : 1));
  const keptStores = stores.filter((name) => !isAllowed(name));
  const kept = variables.filter((variable) => !isPassed(variable, isAllowed, allowed));
  return {
    stores: keptStores,
    variables: kept.map(nameOf),
    forInstalls: [...keptStores.filter(isRegistry), ...kept.filter((each) => each.stores.some(isRegistry)).map(nameOf)],
    allowed: [...stores.filter(isAllowed), ...variables.filter((each) => !kept.includes(each)).map(nameOf)],
  };
}

/** A key that Longhaul could use for its own model is passed on only by its exact name. */
function isPassed(
  { name, stores, isLocal }: SecretVariable,
  isGiven: (name: string) => boolean,
  allowed: string[],
): boolean {
  return isKeyVariable(name) ? allowed.includes(name) : isLocal || [name, ...stores].some(isGiven);
}

/** Returns the names of an outside agent's own login, or of the registries that a command fetches packages from. */
function storesNeededBy({ command, access, isPeer }: Asking, stores: Credentials['stores']): string[] {
  const names = (chosen: FoundStore[]): string[] => chosen.map(({ store }) => store.name);
  if (isPeer) return loginOf(command, stores);
  const isInstall = command.trim() === access?.install?.trim();
  if (!isInstall && PUBLISHES.test(command)) return [];
  const named = stores.filter(
    ({ store, hasPrivateSource }) =>
      store.installs?.test(command) || (hasPrivateSource && store.builds?.command.test(command)),
  );
  // An install command such as `make deps` does not show which package manager it runs.
  return names(isInstall && named.length === 0 ? stores.filter(isForInstalls) : named);
}

/**
 * The first agent that the command names is the one that runs, since a later name may be a model's. Its own commands
 * cannot be told from it, so it gets no registry's credentials.
 */
function loginOf(command: string, stores: FoundStore[]): string[] {
  const programs = command.split(/\s+/).map((word) => word.split(/[\\/]/).at(-1) ?? '');
  const [login] = programs.flatMap((program) => stores.filter(({ store }) => store.agent?.test(program)));
  if (!login) return [];
  // On macOS, Claude Code keeps its login in the Keychain.
  return [login.store.name, ...(login.store.name === 'claude' && process.platform === 'darwin' ? ['keyring'] : [])];
}

function isForInstalls({ store, hasPrivateSource }: FoundStore): boolean {
  return store.installs !== undefined || hasPrivateSource;
}

function matcherOf(names: string[]): (name: string) => boolean {
  const patterns = names.map((name) => name.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*'));
  const pattern = new RegExp(`^(?:${patterns.join('|')})$`);
  return (name) => pattern.test(name);
}

const nameOf = ({ name }: SecretVariable): string => name;
const pathOf = ({ path }: { path: string }): string => path;
