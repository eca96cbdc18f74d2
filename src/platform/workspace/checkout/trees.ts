import { mkdir, writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { FileChange, Snapshot } from '../../../core/snapshot';
import { lineOf, removeFolder } from '../branches/linked-worktree';
import { lineage } from '../files/paths';
import { lstatOf, rawOf, type RawPath, readableOf } from '../files/raw-paths';
import { git } from '../git';
import { environmentsAmong } from '../python/environments';
import { once } from '../queue';
import { hasCommits, type Repository } from '../repository';
import type { Archive } from '../snapshots/archive';
import { changesBetween } from '../snapshots/compare';
import { type Entry, isSame, MODES } from '../snapshots/entry';
import { listStandIns } from '../snapshots/index-file';
import { register, writeObject } from '../snapshots/objects';
import { readSnapshotFile } from '../snapshots/snapshot-reader';
import { openSnapshots } from '../snapshots/snapshots';
import { openStore } from '../snapshots/store';
import { entriesAt, entriesOf, type Files, graft } from '../snapshots/trees';
import { makeTemporaryStore } from './folders';
import { commitOf, revisionChanges, storeFiles } from './revision';

/** The trees that a proof compares and runs. Nothing here writes to the owner's folder or git data. */
export interface Trees {
  /** The snapshot store that holds the trees. */
  readonly snapshotDir: string;
  /**
   * The present files, including uncommitted and untracked ones, without ignored files, `.agent/` and virtual
   * environments.
   */
  present(): Promise<Snapshot>;
  /** A revision's files as git would check them out, without `.agent/`. Submodules become plain files. */
  ofRevision(revision: string): Promise<{ commit: string; tree: Snapshot }>;
  /** Returns null if the repository has no commit. */
  headCommit(): Promise<string | null>;
  /** Lists the paths in which a tree differs from a commit. With no commit, that is all of its files. */
  uncommitted(commit: string | null, tree: Snapshot): Promise<string[]>;
  /** Returns a snapshot without the virtual environments that git neither tracks nor ignores. */
  withoutEnvironments(tree: Snapshot): Promise<Snapshot>;
  changes(from: Snapshot, to: Snapshot): Promise<FileChange[]>;
  /** Lists a tree's files, sorted. */
  files(tree: Snapshot): Promise<string[]>;
  /** Reads a file as UTF-8, or returns undefined if there is none. A symbolic link gives its target. */
  read(tree: Snapshot, path: string): Promise<string | undefined>;
  /** Returns `onto` with the files at `paths` as they are in `from`. Those that `from` lacks are removed. */
  withPaths(onto: Snapshot, from: Snapshot, paths: string[]): Promise<Snapshot>;
  /** Returns `onto` with these texts, by path. An undefined text removes the file. */
  withTexts(onto: Snapshot, texts: Record<string, string | undefined>): Promise<Snapshot>;
  /** Removes the store if it is a temporary one. */
  close(): Promise<void>;
}

export type ProofTrees = Pick<Trees, 'withoutEnvironments' | 'changes' | 'files' | 'read' | 'withPaths' | 'withTexts'>;

/** Opens the trees of a mission's snapshot store or, by default, of a temporary store outside the repository. */
export async function openTrees(repository: Repository, missionStore?: string): Promise<Trees> {
  const snapshotDir = missionStore ?? (await makeTemporaryStore(repository));
  const store = await openStore(repository, snapshotDir);
  if (!missionStore) await borrowObjects(repository, snapshotDir);
  const snapshots = openSnapshots(repository, { snapshotDir, mask: (text) => text });

  const present = once(async () => {
    const tree = await snapshots.snapshot();
    // A snapshot has stand-ins for large files. They could not be compared with a revision's files.
    const large = [...(await listStandIns(store)).keys()];
    const whole = await snapshotWith(store, tree, await storeFiles(store, repository.root, large));
    return (await withoutEnvironments(repository, store, whole)).tree;
  });

  return {
    snapshotDir,
    present,
    async ofRevision(revision) {
      const [commit, onto] = [await commitOf(repository, revision), await present()];
      const changes = await revisionChanges(repository, store, commit, await entriesOf(store, onto));
      return { commit, tree: await snapshotWith(store, onto, changes) };
    },
    headCommit: async () => ((await hasCommits(repository)) ? commitOf(repository, 'HEAD') : null),
    async uncommitted(commit, tree) {
      const files = await entriesOf(store, tree);
      const changes = commit === null ? undefined : await revisionChanges(repository, store, commit, files);
      const paths = changes ? [...changes].filter(([path, entry]) => !isSame(entry, files.get(path))) : [...files];
      return paths.map(([path]) => readableOf(path)).sort();
    },
    withoutEnvironments: async (tree) => (await withoutEnvironments(repository, store, tree)).tree,
    changes: (from, to) => changesBetween(store, from, to),
    files: async (tree) => [...(await entriesOf(store, tree)).keys()].map(readableOf).sort(),
    async read(tree, path) {
      const bytes = await readSnapshotFile(snapshotDir, tree, path);
      return bytes && Buffer.from(bytes).toString();
    },
    async withPaths(onto, from, paths) {
      const raw = paths.map(rawOf);
      const [wanted, existing] = [await entriesAt(store, from, raw), await entriesAt(store, onto, raw)];
      // A path that is a file in neither tree is skipped, since removing it could remove a whole folder.
      const changes = raw.flatMap((path, at) => ((wanted[at] ?? existing[at]) ? [[path, wanted[at]] as const] : []));
      return snapshotWith(store, onto, new Map(changes));
    },
    async withTexts(onto, texts) {
      const changes = new Map<RawPath, Entry | undefined>();
      for (const [path, text] of Object.entries(texts)) {
        const [old] = await entriesAt(store, onto, [rawOf(path)]);
        const id = text === undefined ? undefined : await writeObject(store, 'blob', Buffer.from(text));
        if (id ?? old) changes.set(rawOf(path), id ? { mode: old?.mode ?? MODES.file, id } : undefined);
      }
      return snapshotWith(store, onto, changes);
    },
    close: () => (missionStore ? Promise.resolve() : removeFolder(snapshotDir)),
  };
}

async function snapshotWith(
  store: Archive,
  onto: Snapshot,
  changes: ReadonlyMap<RawPath, Entry | undefined>,
): Promise<Snapshot> {
  if (changes.size === 0) return onto;
  const tree = await graft(store, onto, changes);
  await register(store, tree);
  return tree;
}

/**
 * Takes the untracked virtual environments out of a snapshot. Before Python 3.13, a new one is not ignored unless the
 * project's `.gitignore` has its name.
 */
export async function withoutEnvironments(
  { root }: Repository,
  store: Archive,
  snapshot: Snapshot,
): Promise<{ tree: Snapshot; files: Files; environments: RawPath[] }> {
  const files = await entriesOf(store, snapshot);
  const environments: RawPath[] = [];
  for (const folder of environmentsAmong([...files.keys()])) {
    // Git runs as near to the folder as it can, since that may belong to a submodule, or be missing from the disk.
    const parent =
      lineage(folder)
        .slice(0, -1)
        .findLast((each) => lstatOf(root, each)?.isDirectory()) ?? '';
    const args = [
      '--literal-pathspecs',
      'ls-files',
      '--',
      posix.relative(`/${readableOf(parent)}`, `/${readableOf(folder)}`),
    ];
    if ((await git(args, { cwd: join(root, readableOf(parent)) })).length === 0) environments.push(folder);
  }
  const tree = await snapshotWith(store, snapshot, new Map(environments.map((folder) => [folder, undefined])));
  return { tree, files: tree === snapshot ? files : await entriesOf(store, tree), environments };
}

/** Lets the store read the repository's objects, so that it needs no copy of a committed file. */
async function borrowObjects({ root, commonDir }: Repository, snapshotDir: string): Promise<void> {
  if (lineOf(await git(['rev-parse', '--show-object-format'], { cwd: root })) !== 'sha1') return;
  await mkdir(join(snapshotDir, 'objects/info'), { recursive: true });
  await writeFile(join(snapshotDir, 'objects/info/alternates'), `${join(commonDir, 'objects')}\n`);
}
