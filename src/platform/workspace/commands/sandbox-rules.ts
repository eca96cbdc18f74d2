import { existsSync, lstatSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type Fence, isPattern } from '../../../core/scope';
import { checkoutsFolderOf } from '../branches/worktree';
import { realOf } from '../files/attempt';
import { selectorOf } from '../files/globs';
import type { PathFinder, Selector } from '../files/path-finder';
import { contains } from '../files/paths';
import { lruCache } from '../lru-cache';
import type { Repository } from '../repository';
import { fenceRules, MAX_MATCHES, patternsOf } from './fence-rules';

/** Exempts installed packages from the secret patterns. They hold certificates that tools need to reach a registry. */
const INSTALLED = ['!node_modules', '!site-packages'];

type Selectors = Record<'isSecret' | 'isRelevant', Selector>;
const selectors = lruCache<Selectors>(8);

/** What a command may do at a real, absolute path and below it. `hidden` is for a folder, and `secret` for a file. */
export interface Rule {
  path: string;
  access: 'writable' | 'read-only' | 'hidden' | 'secret';
  /** Another folder to show at `path`. Only bubblewrap can do that. */
  source?: string;
  /** Marks a writable folder that other programs of the machine use too. */
  isShared?: boolean;
}

export interface Confinement {
  repository: Repository;
  pathFinder: PathFinder;
  snapshotDir: string;
  fence: Fence;
  hidden: string[];
  /** A folder among the hidden sockets that stays writable. */
  relayFolder?: string;
  /** Makes the whole work tree read-only. */
  isReadOnly?: boolean;
  /** The rules of the folders that stand in for the owner's, of those that they have made writable, and of their credentials. */
  privateRules: Rule[];
}

/**
 * Returns the rules for one command, with deeper paths later. The last matching rule wins; the default is read-only.
 */
export async function sandboxRules(confinement: Confinement): Promise<Rule[]> {
  const { repository, pathFinder, snapshotDir, fence, hidden, privateRules, relayFolder, isReadOnly } = confinement;
  const { root, gitDir, commonDir } = repository;
  const { isSecret, isRelevant } = await selectorsOf(fence, hidden);
  const { paths, repositories } = await pathFinder.find(isRelevant);
  const { closed, opened } = fenceRules(root, fence, paths);
  const nested = repositories.slice(0, MAX_MATCHES).map((folder) => join(root, folder, '.git'));
  const reserved = [gitDir, commonDir, join(root, '.git'), join(root, '.agent'), ...nested];
  const records = join(commonDir, 'longhaul');
  const stores = contains(records, snapshotDir) ? [records] : [records, snapshotDir];
  const rules = [
    privateRules,
    rulesFor('writable', relayFolder ? [relayFolder] : []),
    isReadOnly ? rulesFor('read-only', [root]) : rulesFor('writable', [root, ...opened]),
    rulesFor('read-only', [...reserved, ...closed, ...mainWorkTree(repository)]),
    // A checkout holds copies of the owner's secret files, and what a proof trusts.
    rulesFor('hidden', [...stores, checkoutsFolderOf(repository)]),
    rulesFor('secret', secretFiles(root, paths.filter(isSecret))),
  ];
  return rules.flat().sort((a, b) => a.path.length - b.path.length);
}

/** Returns the folders that must not be renamed, since that would move a protected path away and free its name. */
export function pinnedFolders(rules: Rule[]): string[] {
  const writable = rules.filter(({ access }) => access === 'writable').map(({ path }) => path);
  const above = new Set<string>();
  for (const { path } of rules.filter(({ access }) => access !== 'writable')) {
    for (let folder = dirname(path); folder !== dirname(folder); folder = dirname(folder)) above.add(folder);
  }
  return [...above].filter((folder) => writable.some((area) => area !== folder && contains(area, folder))).sort();
}

/** Caches the selector functions by their globs, because `PathFinder` caches its results by function identity. */
function selectorsOf(fence: Fence, hidden: string[]): Promise<Selectors> {
  const { forbid, grants = [], ignoresCase, literal } = fence;
  const globs = [...forbid, ...grants].filter(isPattern);
  return selectors(JSON.stringify([globs, ignoresCase, literal, hidden]), () => {
    const matches = patternsOf(globs, fence);
    const isSecret = secretSelector(hidden);
    return Promise.resolve({ isSecret, isRelevant: (path) => isSecret(path) || matches(path) });
  });
}

export function secretSelector(hidden: string[]): Selector {
  return hidden.length > 0 ? selectorOf([...hidden, ...INSTALLED]) : () => false;
}

/** Returns the owner's folder if this is a linked worktree. It needs a rule, as it may be in a writable temp folder. */
export function mainWorkTree({ gitDir, commonDir }: Repository): string[] {
  return gitDir !== commonDir && basename(commonDir) === '.git' ? [dirname(commonDir)] : [];
}

/** Returns the secret files to hide. If there are too many, those nearest the root are kept. */
export function secretFiles(root: string, paths: string[]): string[] {
  return paths
    .sort((a, b) => a.split('/').length - b.split('/').length)
    .map((path) => join(root, path))
    .filter((file) => lstatSync(file, { throwIfNoEntry: false })?.isFile())
    .slice(0, MAX_MATCHES);
}

export function rulesFor(access: Rule['access'], paths: string[]): Rule[] {
  const real = paths.map((path) => (existsSync(path) && realOf(path)) || path);
  return [...new Set(real)].map((path) => ({ path, access }));
}
