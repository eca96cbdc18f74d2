import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, readlinkSync, type Stats } from 'node:fs';
import { link, mkdir, rename } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { messageOf } from '../../../lib/user-error';
import { copyFiles } from '../branches/copy-work-tree';
import { removeFolder } from '../branches/linked-worktree';
import { writeBytes } from '../files/bytes';
import { foldersOf, isAmong, lineage } from '../files/paths';
import { fileOf, lstatOf, type RawPath, readableOf, settledStampOf } from '../files/raw-paths';
import { freeBytes } from '../free-bytes';
import {
  type Environment,
  environmentAt,
  environmentsIn,
  filesOfEnvironment,
  isEnvironment,
} from '../python/environments';
import type { Repository } from '../repository';
import { openArchive } from '../snapshots/archive';
import type { IgnoredRequest, Workspace } from '../workspace';
import { allIgnored } from './all-ignored';
import { namedFiles } from './ignored-source';
import { isNodePackage, withoutPackages } from './included-files';
import { isMadeAnew } from './python-environment';
import {
  copiesBeside,
  copyFolderOf,
  digestOf,
  filesFolderOf,
  type Manifest,
  MANIFEST_FILE,
  readManifest,
  removeCopy,
  removeUnusedCopies,
} from './saved-copy';
import { withoutEnvironments } from './trees';

const MAX_FILES = 500_000;
const MAX_BYTES = 10 * 2 ** 30;
/** The room that stays free for the mission's own work. */
const SPARE_BYTES = 256 * 2 ** 20;
const MAX_NAMES = 8;
/** What editors and file managers leave in a project, and no test needs. */
const EDITORS_FILES = /(^|\/)(\.(idea|vscode|vs|claude|cursor)(\/|$)|(\.DS_Store|Thumbs\.db|[^/]+\.(iml|swp))$)/;

const ADVICE = 'Move what the tests do not need out of the project, or name only what they need in .worktreeinclude.';

interface Wanted {
  environments: Environment[];
  /** The files, including those of the environments. */
  paths: RawPath[];
  trackedFolders: Set<RawPath>;
}

/** One of the owner's files. `shared` is the same file in an earlier copy. */
interface Found {
  path: RawPath;
  stats: Stats;
  stamp: string;
  shared?: { root: string; id: string };
}

/**
 * Implements `Workspace.saveIgnored`. A file that an earlier copy has already becomes a hard link to that one, so each
 * mission has a whole copy of its own, and an unchanged file is stored once. Nothing ever writes to a saved file.
 */
export async function saveIgnored(
  owner: Repository,
  snapshotDir: string,
  request: IgnoredRequest,
  roomIn: (folder: string) => number = freeBytes,
): ReturnType<Workspace['saveIgnored']> {
  const wanted = await wantedOf(owner, snapshotDir, request);
  if (!wanted || wanted.paths.length > MAX_FILES) {
    return { refused: `There are over ${MAX_FILES.toLocaleString('en')} ignored files, too many to copy. ${ADVICE}` };
  }
  const found = wanted.paths.flatMap((path): Found | [] => {
    const stats = lstatOf(owner.root, path);
    const isCopyable = stats && (stats.isFile() || stats.isSymbolicLink() || stats.isDirectory());
    return isCopyable ? { path, stats, stamp: settledStampOf(stats) ?? randomUUID() } : [];
  });
  const names = namesOf(found, wanted);
  if (bytesOf(found) > MAX_BYTES) {
    const sizes = `${sizeText(bytesOf(found))}, over the limit of ${sizeText(MAX_BYTES)}`;
    return { refused: `The ignored files take ${sizes}. The largest part is ${names[0]}. ${ADVICE}` };
  }

  const copy = copyFolderOf(snapshotDir);
  const draft = `${copy}.draft`;
  try {
    await removeFolder(draft);
    await findShared(owner.root, found, copy);
    // The checkout makes a second copy of the new files.
    const [fresh, room] = [bytesOf(found.filter(({ shared }) => !shared)), roomIn(snapshotDir)];
    if (fresh > 0 && 2 * fresh + SPARE_BYTES > room) {
      const sizes = `${sizeText(2 * fresh + SPARE_BYTES)}, and the disk has ${sizeText(room)} free`;
      return { refused: `Copying the ignored files needs ${sizes}. Free some space.` };
    }
    await writeFiles(owner.root, filesFolderOf(draft), found, wanted.environments);
    const manifest: Manifest = {
      base: request.base,
      isAll: request.all,
      environments: wanted.environments,
      files: found.map(({ path, stamp, shared }) => [path, stamp, shared?.id ?? stamp]),
    };
    await writeBytes(draft, MANIFEST_FILE, Buffer.from(JSON.stringify(manifest)));
    await removeCopy(copy);
    await rename(draft, copy);
    await removeUnusedCopies(copy);
    return { files: found.length, names, digest: digestOf(manifest) };
  } catch (error) {
    await removeFolder(draft);
    return { refused: `The ignored files could not be copied: ${messageOf(error)}` };
  }
}

/** Implements `Workspace.unnamedIgnored`. */
export async function unnamedIgnored(
  owner: Repository,
  snapshotDir: string,
  request: Omit<IgnoredRequest, 'all'>,
): ReturnType<Workspace['unnamedIgnored']> {
  const all = await wantedOf(owner, snapshotDir, { ...request, all: true });
  const named = new Set((await wantedOf(owner, snapshotDir, { ...request, all: false }))?.paths);
  const more = all?.paths.filter((path) => !named.has(path) && !EDITORS_FILES.test(path)) ?? [];
  const isInEnvironment = isAmong(all?.environments.map(({ path }) => path) ?? []);
  const isPackage = (path: RawPath): boolean => isNodePackage(`${path}/`) || isInEnvironment(path);
  return { hasPackages: more.some(isPackage), hasOthers: !more.every(isPackage) };
}

async function wantedOf(
  owner: Repository,
  snapshotDir: string,
  { base, copy, all }: IgnoredRequest,
): Promise<Wanted | undefined> {
  const { root } = owner;
  const store = openArchive(snapshotDir);
  const { files: entries, environments: unignored } = await withoutEnvironments(owner, store, base);
  const tracked = new Set(entries.keys());
  const others = all ? await allIgnored(root, tracked, MAX_FILES) : { files: [], environments: [] };
  if (!others) return undefined;
  const folders = [...environmentsIn(root, tracked).map(({ path }) => path), ...unignored, ...others.environments];
  const environments = [...new Set(folders)]
    .filter((path) => isEnvironment(root, path))
    .map((path) => environmentAt(root, path))
    .filter((environment) => all || !isMadeAnew(environment, tracked));
  const isInEnvironment = isAmong(folders);
  const named = withoutPackages(await namedFiles(root, { snapshotDir, base, copy }), false);
  const files = [...new Set([...named, ...others.files])].filter((path) => !isInEnvironment(path));
  const packages = environments.flatMap(({ path, origin }) =>
    filesOfEnvironment(origin).map((file) => `${path}/${file}`),
  );
  return { environments, paths: [...files, ...packages].sort(), trackedFolders: foldersOf(tracked) };
}

/** Looks for each file in the two copies used last, since a mission's own may hold only a few of the files. */
async function findShared(owner: string, found: Found[], copy: string): Promise<void> {
  for (const { folder } of copiesBeside(copy).slice(0, 2)) {
    const root = filesFolderOf(folder);
    const earlier = new Map(readManifest(folder)?.files.map(([path, stamp, id]) => [path, { stamp, id }]));
    for (const file of found.filter(({ shared }) => !shared)) {
      const old = earlier.get(file.path);
      if (old && (old.stamp === file.stamp || (await isEqual(owner, root, file)))) file.shared = { root, id: old.id };
    }
  }
}

async function isEqual(owner: string, earlier: string, { path, stats }: Found): Promise<boolean> {
  const old = lstatOf(earlier, path);
  if (stats.isDirectory() || !old) return old?.isDirectory() ?? false;
  if (old.mode !== stats.mode || old.size !== stats.size) return false;
  const contentOf = async (root: string): Promise<string> => {
    if (stats.isSymbolicLink()) return readlinkSync(fileOf(root, path), 'latin1');
    const hash = createHash('sha256');
    for await (const chunk of createReadStream(fileOf(root, path))) hash.update(chunk as Buffer);
    return hash.digest('hex');
  };
  return Promise.all([owner, earlier].map(contentOf)).then(
    ([ours, theirs]) => ours === theirs,
    () => false,
  );
}

async function writeFiles(owner: string, root: string, found: Found[], environments: Environment[]): Promise<void> {
  await mkdir(root, { recursive: true, mode: 0o700 });
  const linkable = found.flatMap(({ path, stats, shared }) => (shared && stats.isFile() ? { path, ...shared } : []));
  for (const folder of new Set([
    ...linkable.map(({ path }) => posix.dirname(path)),
    ...environments.map(({ path }) => path),
  ])) {
    await mkdir(fileOf(root, folder), { recursive: true });
  }
  // A file that cannot be linked, as on a disk without hard links, is copied below.
  for (const { path, root: earlier } of linkable)
    await link(fileOf(earlier, path), fileOf(root, path)).catch(() => undefined);

  const paths = found.map(({ path }) => path);
  await copyFiles(owner, root, paths);
  // `copyFiles` follows no link, and an environment may be one.
  for (const { path, origin } of environments.filter((each) => lstatOf(owner, each.path)?.isSymbolicLink())) {
    const inside = paths.filter((each) => each.startsWith(`${path}/`)).map((each) => each.slice(path.length + 1));
    await copyFiles(origin, join(root, readableOf(path)), inside);
  }
}

/** Returns the outermost saved paths that hold no tracked file, with the largest first. */
function namesOf(found: Found[], { trackedFolders }: Wanted): string[] {
  const sizes = new Map<RawPath, number>();
  for (const { path, stats } of found) {
    const name = lineage(path).find((each) => !trackedFolders.has(each)) ?? path;
    sizes.set(name, (sizes.get(name) ?? 0) + stats.size);
  }
  return [...sizes]
    .sort(([, a], [, b]) => b - a)
    .slice(0, MAX_NAMES)
    .map(([name]) => readableOf(name));
}

function bytesOf(found: Found[]): number {
  return found.reduce((sum, { stats }) => sum + stats.size, 0);
}

function sizeText(bytes: number): string {
  return bytes < 2 ** 30 ? `${Math.ceil(bytes / 2 ** 20)} MB` : `${Number((bytes / 2 ** 30).toFixed(1))} GB`;
}
