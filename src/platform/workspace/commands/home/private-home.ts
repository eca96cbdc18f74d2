import { existsSync, mkdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join, posix, relative } from 'node:path';
import { withheldRules } from '../../credentials/withheld-rules';
import type { Withholding } from '../../credentials/withhold';
import { attempt, folderEntries } from '../../files/attempt';
import { contains, lineage } from '../../files/paths';
import type { Repository } from '../../repository';
import { consentFile } from '../sandbox-cure';
import { type Rule, rulesFor } from '../sandbox-rules';
import { linkEntries, makeFolder, setLink } from './links';
import { ALWAYS_SET, MOVED_BY, PROGRAM_FOLDERS } from './package-folders';
import { openPackages, type Packages, privateFolderOf } from './packages';
import { pyenvVariables } from './pyenv';

/** Folders in which each program makes one of its own. */
const SHARED_BY_PROGRAMS = ['.config', '.local/share', '.local/state'];
/** A folder with more entries is linked whole, since a command waits for the links to be made. */
const MAX_ENTRIES = 200;

/** How each home folder was last filled. That is repeated only if one of `folders` has gained or lost an entry. */
const filled = new Map<string, { inputs: string; folders: string[]; times: string }>();

export interface HomeRequest {
  repository: Repository;
  /** The home folder to fill. By default it is the one that the repository's work trees share. */
  folder?: string;
  /** The owner's folders that commands may write. They are used as they are. */
  writable: string[];
  /** The owner's credentials that the command must not read. */
  withheld: Withholding;
  /**
   * An outside agent loads settings and plugins from its home. So it shares none with ordinary commands, and one that
   * plans or reviews shares none with the one that writes the code.
   */
  user?: 'agent' | 'read-only agent';
}

export interface PrivateHome {
  /** What commands can write outside the repository, and what they cannot read. */
  rules: Rule[];
  /** Points a command's environment at this home. */
  redirect: (env: NodeJS.ProcessEnv) => NodeJS.ProcessEnv;
}

/**
 * Gives commands a home folder of their own, so that nothing they write there is ever run or read by the owner's
 * tools. It shows the owner's files through links, which the sandbox keeps read-only or hidden. Folders of settings are
 * real, with a link for each entry, so that tools can add files to them. Call this before each command.
 */
export async function privateHome(request: HomeRequest): Promise<PrivateHome> {
  const { repository, writable, withheld } = request;
  const hidden = withheld.places.map(({ path }) => path);
  const owners = ownersFolders(process.env);
  const isWritable = (path: string): boolean => writable.some((folder) => contains(folder, owners(path)));
  const shared = await privateFolderOf(repository, request.user ? [...writable, request.user] : writable);
  const folder = request.folder ?? join(shared, 'home');
  const packages = await openPackages(repository, shared, owners, writable);
  const home = isWritable('') ? owners('') : folder;
  const inputs = JSON.stringify([owners(''), Object.values(MOVED_BY).map(owners), writable, hidden]);
  const last = filled.get(folder);
  if (home === folder && (last?.inputs !== inputs || last.times !== timesOf(last.folders))) {
    mkdirSync(dirname(folder), { recursive: true, mode: 0o700 });
    makeFolder(folder);
    const isWhole = (path: string): boolean => isWritable(path) || hidden.some((each) => contains(each, owners(path)));
    const folders = fillHome(folder, { owners, packages, isWhole });
    filled.set(folder, { inputs, folders, times: timesOf(folders) });
  }

  const placeOf = (path: string): string => (isWritable(path) ? owners(path) : (packages.at(path) ?? join(home, path)));
  const temporary = temporaryFolders(owners(''), process.env.TMPDIR);
  const open = [...temporary, ...writable];
  const isInside = (folders: string[], path: string): boolean =>
    folders.some((each) => each !== path && contains(each, path));
  // Longhaul's data folder holds other missions' worktrees, and the owner's consent to run with no sandbox.
  const data = [dirname(dirname(shared)), dirname(consentFile())].filter((path) => isInside(open, path));
  const closed = isInside(temporary, owners('')) ? [...data, owners('')] : data;
  return {
    rules: [
      ...rulesFor('read-only', closed),
      ...rulesFor('writable', open).map((rule) => ({ ...rule, isShared: true })),
      { access: 'writable', path: folder },
      ...packages.rules,
      ...withheldRules(withheld, open),
    ],
    redirect: (env) => ({
      ...env,
      ...variablesFor(env, owners, placeOf),
      ...packages.variables,
      ...pyenvVariables(shared, env),
    }),
  };
}

/** Returns a function that finds a folder of the owner's, given its usual place relative to the home folder. */
export function ownersFolders(env: NodeJS.ProcessEnv): (path: string) => string {
  const home = env.HOME || homedir();
  const moved = new Map<string, string>();
  for (const [name, path] of Object.entries(MOVED_BY)) {
    const value = name === 'GOPATH' ? env[name]?.split(delimiter)[0] : env[name];
    if (value && isAbsolute(value) && name !== 'CARGO_INSTALL_ROOT') moved.set(path, value);
  }
  return (path) => {
    const nearest = lineage(path).findLast((each) => moved.has(each)) ?? '';
    return join(moved.get(nearest) ?? home, posix.relative(`/${nearest}`, `/${path}`));
  };
}

interface Sources {
  owners: (path: string) => string;
  packages: Packages;
  /** Whether a folder must be linked as a whole. */
  isWhole: (path: string) => boolean;
}

/** Returns the folders that it read and wrote. */
function fillHome(home: string, { owners, packages, isWhole }: Sources): string[] {
  const visited: string[] = [];
  const needed = new Set([...packages.paths, ...Object.values(MOVED_BY), ...PROGRAM_FOLDERS].flatMap(lineage));
  const holdsSettings = (path: string): boolean =>
    (/^\.[^/]+$/.test(path) || SHARED_BY_PROGRAMS.includes(posix.dirname(path))) &&
    // Listing these makes macOS ask the owner, or would show git a repository.
    !/^\.(Trash|git)$/.test(path) &&
    attempt(() => statSync(owners(path)).isDirectory()) === true;

  const visit = (folder: string, present: string[]): void => {
    const children = [...needed].filter((path) => posix.dirname(path) === (folder || '.'));
    const linked: string[] = [];
    for (const path of new Set([...present.map((name) => posix.join(folder, name)), ...children])) {
      const isOpened = !isWhole(path) && !packages.at(path) && (needed.has(path) || holdsSettings(path));
      const names = isOpened ? folderEntries(owners(path)).map(({ name }) => name) : [];
      if (isOpened && (needed.has(path) || names.length <= MAX_ENTRIES)) {
        if (makeFolder(join(home, path))) visit(path, names);
      } else if (needed.has(path)) setLink(packages.at(path) ?? owners(path), join(home, path));
      else linked.push(posix.basename(path));
    }
    linkEntries(owners(folder), join(home, folder), linked);
    visited.push(owners(folder), join(home, folder));
  };
  const top = folderEntries(owners('')).map(({ name }) => name);
  visit('', top);
  return visited;
}

function timesOf(folders: string[]): string {
  return folders.map((folder) => attempt(() => statSync(folder, { throwIfNoEntry: false }))?.ctimeMs).join();
}

function variablesFor(
  env: NodeJS.ProcessEnv,
  owners: (path: string) => string,
  placeOf: (path: string) => string,
): NodeJS.ProcessEnv {
  // A variable that a checkout has pointed elsewhere, or that holds a relative path, keeps its value.
  const isRedirected = (name: string): boolean =>
    env[name] ? env[name] === process.env[name] && isAbsolute(env[name]) : ALWAYS_SET.includes(name);
  const moved = Object.entries(MOVED_BY).filter(([name]) => isRedirected(name));
  const joined = (separator: string, ...parts: (string | undefined)[]): string => parts.filter(Boolean).join(separator);
  const home = placeOf('');
  const gems = placeOf('.local/share/gem/installed');
  const gradleCache = owners('.gradle/caches');
  return {
    HOME: home,
    ...Object.fromEntries(moved.map(([name, path]) => [name, placeOf(path)])),
    CARGO_INSTALL_ROOT: placeOf('.cargo'),
    PATH: joined(delimiter, env.PATH, ...PROGRAM_FOLDERS.map(placeOf), join(gems, 'bin')),
    // Java takes the home folder from the system's list of users. Maven's launcher splits this variable at spaces.
    MAVEN_OPTS: joined(' ', env.MAVEN_OPTS, /\s/.test(home) ? undefined : `-Duser.home=${home}`),
    ...(existsSync(join(gradleCache, 'modules-2')) &&
      relative(gradleCache, placeOf('.gradle/caches')) && { GRADLE_RO_DEP_CACHE: gradleCache }),
    // Gems are otherwise installed beside Ruby. The empty last entry stands for Ruby's own folders.
    GEM_HOME: gems,
    GEM_PATH: `${joined(delimiter, gems, env.GEM_HOME, env.GEM_PATH)}${delimiter}`,
  };
}

function temporaryFolders(home: string, named = ''): string[] {
  // A variable that names the home folder, or a folder above it, is ignored because it would open everything.
  const isNarrow = isAbsolute(named) && !contains(named, home);
  // On macOS, compilers keep a cache next to the user's temporary folder, and no variable moves it.
  const compilers = /^(\/private)?\/var\/folders\/.+\/T\/?$/.test(named) ? [join(named, '../C')] : [];
  return ['/tmp', '/var/tmp', ...(isNarrow ? [named, ...compilers] : [])];
}
