import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, statSync, utimesSync } from 'node:fs';
import { basename, dirname, join, posix, relative } from 'node:path';
import { removeFolder } from '../../branches/linked-worktree';
import { projectFolderOf, realPathOf } from '../../branches/worktree';
import { attempt, folderEntries } from '../../files/attempt';
import { contains } from '../../files/paths';
import { fieldsOf, git } from '../../git';
import type { Repository } from '../../repository';
import { type Rule, rulesFor } from '../sandbox-rules';
import { linkFiles, linkTree, makeFolder } from './links';
import { MOVED_BY, PACKAGE_FOLDERS, type PackageFolder } from './package-folders';

/** A repository's private folder is removed when no command has used it for this long. */
const KEPT_MS = 60 * 86_400_000;

/** The linking that this process has begun, by private folder. It is done once, since it can take seconds. */
const linking = new Map<string, Promise<void>>();

/** The package folders that commands use in place of the owner's. */
export interface Packages {
  /** Returns where commands find a path of the home folder, if it is in a package folder. */
  at(path: string): string | undefined;
  /** The package folders' places in the home folder. */
  paths: string[];
  rules: Rule[];
  variables: NodeJS.ProcessEnv;
}

interface Placed extends PackageFolder {
  owners: string;
  own: string;
  /** Where the sandbox shows the owner's folder, if `own` is mounted over it. */
  movedTo?: string;
}

/** Returns the folder for what a repository's commands write in place of the owner's home folder and git data. */
export function privateFolderOf(repository: Repository, writable: string[] = []): Promise<string> {
  // What is linked depends on the writable folders, so each set of them has its own links.
  const hash = createHash('sha256').update(writable.toSorted().join('\0')).digest('hex').slice(0, 8);
  return realPathOf(projectFolderOf(repository, 'homes') + (writable.length > 0 ? `-${hash}` : ''));
}

export async function openPackages(
  repository: Repository,
  folder: string,
  ownersFolder: (path: string) => string,
  writable: string[],
): Promise<Packages> {
  const placed = PACKAGE_FOLDERS.flatMap((each): Placed[] => {
    const [owners, name] = [ownersFolder(each.path), each.path.replace(/^\./, '').replaceAll('/', '-')];
    const isWanted = each.path.startsWith('Library/')
      ? process.platform === 'darwin'
      : !each.isOptional || existsSync(owners);
    if (!isWanted || writable.some((open) => contains(open, owners))) return [];
    const isMounted = process.platform === 'linux' && each.staysAt !== undefined && existsSync(dirname(owners));
    const movedTo = isMounted ? join(folder, 'owner', name) : undefined;
    // A folder that is mounted is kept where no command can swap it for a link, which the next mount would follow.
    return [{ ...each, owners, own: join(folder, isMounted ? 'mounted' : 'packages', name), movedTo }];
  });
  if (!linking.has(folder) || !existsSync(folder)) linking.set(folder, link(repository, folder, placed, writable));
  await linking.get(folder)?.catch((error: unknown) => {
    linking.delete(folder);
    throw error;
  });
  attempt(() => utimesSync(folder, new Date(), new Date()));

  const mounted = placed.flatMap(({ movedTo, ...rest }) =>
    movedTo && existsSync(movedTo) ? { ...rest, movedTo } : [],
  );
  return {
    at(path) {
      const found = placed.find((each) => `${path}/`.startsWith(`${each.path}/`));
      return found && join(found.movedTo ? found.owners : found.own, posix.relative(found.path, path));
    },
    paths: placed.map(({ path }) => path),
    rules: [
      { access: 'writable', path: join(folder, 'packages') },
      ...mounted.flatMap(({ owners, own, movedTo }): Rule[] => [
        { access: 'read-only', path: movedTo, source: owners },
        ...rulesFor('writable', [owners]).map((rule) => ({ ...rule, source: own })),
      ]),
    ],
    variables: Object.fromEntries(mounted.map(({ staysAt = '' }) => [staysAt, ownersFolder(MOVED_BY[staysAt] ?? '')])),
  };
}

async function link(repository: Repository, folder: string, placed: Placed[], writable: string[]): Promise<void> {
  for (const { own, owners, movedTo } of placed) {
    mkdirSync(dirname(own), { recursive: true, mode: 0o700 });
    makeFolder(own);
    // Only a folder that exists can be mounted over.
    if (movedTo) attempt(() => [owners, movedTo].map((each) => mkdirSync(each, { recursive: true })));
  }
  const present = placed.filter(({ owners }) => existsSync(owners));
  const manifests = await manifestsOf(repository, present);
  for (const { owners, own, movedTo, manifest, namedBy, linked, copied } of present) {
    const opened = writable.filter((each) => contains(owners, each)).map((each) => relative(owners, each));
    linkFiles(owners, own, opened);
    const found = manifests.filter((file) => basename(file) === manifest);
    if (manifest && found.length === 0) continue;
    await linkTree(owners, own, { linked, copied }, movedTo);
    linkFiles(owners, own, namedBy?.(found) ?? []);
  }
  await removeUnused(dirname(folder));
}

async function manifestsOf({ root }: Repository, folders: PackageFolder[]): Promise<string[]> {
  const names = [...new Set(folders.flatMap(({ manifest }) => manifest ?? []))];
  if (names.length === 0) return [];
  const globs = names.map((name) => `*${name}`);
  const call = { cwd: root, env: { GIT_LITERAL_PATHSPECS: '0' }, okExitCodes: [128] };
  const tracked = fieldsOf(await git(['ls-files', '-z', '--', ...globs], call));
  return [...new Set([...tracked, ...names])].map((path) => join(root, path)).filter((file) => existsSync(file));
}

async function removeUnused(all: string): Promise<void> {
  for (const folder of folderEntries(all).map(({ name }) => join(all, name))) {
    const used = attempt(() => statSync(folder).mtimeMs) ?? Date.now();
    if (Date.now() - used > KEPT_MS) await removeFolder(folder).catch(() => undefined);
  }
}
