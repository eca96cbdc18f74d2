import { rm, writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { Snapshot } from '../../../core/snapshot';
import { foldersOf } from '../files/paths';
import { fileOf, inputOf, type RawPath } from '../files/raw-paths';
import { fieldsOf } from '../git';
import type { Repository } from '../repository';
import { hasCopy, writeCopyTo } from '../snapshots/copies';
import { type Entry, isSame, MODES } from '../snapshots/entry';
import type { Store } from '../snapshots/store';
import { entriesAt, type Files, parseEntries } from '../snapshots/trees';
import { DEPENDENCY_FOLDERS } from './committer';
import { hooklessGit, lineOf } from './linked-worktree';

const RULES = ['.gitattributes', '.gitignore'];
const DIFF = ['diff-tree', '-r', '-z', '--no-renames', '--ignore-submodules=none'];
const SET_ENTRIES = ['update-index', '--add', '--replace', '-z', '--index-info'];

/** A temporary worktree that converts the raw files of snapshots into blobs and trees of the owner's repository. */
export class StagingWorktree {
  /** The path of a scratch index for converting files. The worktree's own index holds only what will be committed. */
  private readonly draft: string;
  private listed?: { tree: string; entries: Map<RawPath, Entry> };
  /** The tree that the index of `amend` holds. */
  private amended?: string;

  /** `store` must be opened with the worktree as its root. */
  constructor(
    private readonly worktree: Repository,
    readonly store: Store,
    private readonly env: NodeJS.ProcessEnv,
  ) {
    this.draft = join(worktree.gitDir, 'draft-index');
  }

  /** Returns the tree of the last commit, or the empty tree if there is no commit. */
  async tip(): Promise<string> {
    const tree = await this.git(['rev-parse', '--revs-only', 'HEAD^{tree}']);
    return lineOf(tree) || lineOf(await this.git(['mktree']));
  }

  /** Returns a tree's files. The next call updates the same map, by what differs in its tree. */
  async entriesOf(tree: string): Promise<Files> {
    this.listed ??= { tree, entries: parseEntries(await this.git(['ls-tree', '-r', '-z', tree])) };
    const { tree: last, entries } = this.listed;
    const changes = tree === last ? '' : (await this.git([...DIFF, last, tree])).toString('latin1');
    for (const [, mode = '', id = '', path = ''] of changes.matchAll(/:\d+ (\d+) \w+ (\w+) \w\0([^\0]+)\0/gy)) {
      if (Number(mode) === 0) entries.delete(path);
      else entries.set(path, { mode, id });
    }
    this.listed.tree = tree;
    return entries;
  }

  /**
   * Returns the entries that `git add` would create for these files of a snapshot on top of `tree`, after filters and
   * line ending conversion. A path that the snapshot lacks has no entry. `ignored` holds the new files that git ignores.
   */
  async stage(tree: string, snapshot: Snapshot, paths: RawPath[]): Promise<{ entries: Files; ignored: Set<RawPath> }> {
    const committed = await this.entriesOf(tree);
    const entries = await this.storedAt(snapshot, paths);
    const differing = [...entries].filter(([path, entry]) => !isSame(entry, committed.get(path)));
    if (differing.length === 0) return { entries, ignored: new Set() };

    const added = differing.map(([path]) => path);
    // The snapshot's own rules apply, since they may be uncommitted.
    const rules = ['', ...foldersOf(added)].flatMap((folder) => RULES.map((name) => posix.join(folder, name)));
    await this.unpack(new Map([...(await this.storedAt(snapshot, rules)), ...differing]));
    // The index starts empty, so that git cannot skip a file because of a cached size and time.
    await rm(this.draft, { force: true });
    const known = [...added, ...rules].flatMap((path) => {
      const entry = committed.get(path);
      return entry ? [[path, entry] as const] : [];
    });
    if (known.length > 0) await this.inDraft(SET_ENTRIES, recordsOf(known));
    await this.inDraft(['update-index', '--add', '--replace', '-z', '--stdin'], inputOf(added));
    const staged = parseEntries(await this.inDraft(['ls-files', '-z', '--stage']));
    for (const path of added) {
      const entry = staged.get(path);
      if (entry) entries.set(path, entry);
      else entries.delete(path);
    }
    if (added.every((path) => committed.has(path))) return { entries, ignored: new Set() };
    const ignored = await this.inDraft(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard']);
    return { entries, ignored: new Set(fieldsOf(ignored, 'latin1')) };
  }

  /** Merges three blobs into a new one. Returns undefined if they conflict or are binary. */
  async merge(ours: string, base: string, theirs: string): Promise<string | undefined> {
    const files: string[] = [];
    for (const id of [ours, base, theirs]) {
      const file = join(this.worktree.gitDir, `merge-${files.length}`);
      await writeFile(file, await this.git(['cat-file', 'blob', id]));
      files.push(file);
    }
    const merged = await this.git(['merge-file', '--stdout', ...files]).catch(() => undefined);
    return merged && lineOf(await this.git(['hash-object', '-w', '--no-filters', '--stdin'], merged));
  }

  /** Returns `tree` with `changes` applied. An undefined entry removes its path. */
  async amend(tree: string, changes: Map<RawPath, Entry | undefined>): Promise<string> {
    const env = { GIT_INDEX_FILE: join(this.worktree.gitDir, 'tree-index') };
    if (tree !== this.amended) await this.git(['read-tree', '--no-recurse-submodules', tree], undefined, env);
    const none = { mode: '0', id: '0'.repeat(tree.length) };
    await this.git(SET_ENTRIES, recordsOf([...changes].map(([path, entry = none]) => [path, entry])), env);
    return (this.amended = lineOf(await this.git(['write-tree'], undefined, env)));
  }

  /** Resets the index and the files to `tree`, so that hooks see what is being committed. */
  async checkOut(tree: string): Promise<void> {
    await this.git(['-c', 'checkout.workers=0', 'read-tree', '--reset', '-u', '--no-recurse-submodules', tree]);
    await this.clean();
  }

  /** Removes the files that `stage` wrote, unless they are checked out. */
  async clean(): Promise<void> {
    await this.git(['clean', '-fdq', ...DEPENDENCY_FOLDERS.map((name) => `--exclude=${name}`)]);
  }

  private async storedAt(snapshot: Snapshot, paths: RawPath[]): Promise<Map<RawPath, Entry>> {
    const found = await entriesAt(this.store, snapshot, paths);
    return new Map(
      paths.flatMap((path, at) => (found[at] && found[at].mode !== MODES.gap ? [[path, found[at]] as const] : [])),
    );
  }

  /** Writes these files of the store into the worktree. */
  private async unpack(files: Files): Promise<void> {
    const env = { GIT_INDEX_FILE: this.draft };
    await rm(this.draft, { force: true });
    await this.store.git(SET_ENTRIES, { env, input: recordsOf(files) });
    await this.store.git(['checkout-index', '--force', '--all'], { env });
    for (const [path, { id }] of files) {
      if (hasCopy(this.store, id)) await writeCopyTo(this.store, id, fileOf(this.worktree.root, path));
    }
  }

  private inDraft(args: string[], input?: Buffer): Promise<Buffer> {
    return this.git(args, input, { GIT_INDEX_FILE: this.draft });
  }

  /** Runs git with explicit paths, so that it cannot fall back to another repository if a hook damaged this one. */
  private git(args: string[], input?: Buffer, extra: NodeJS.ProcessEnv = {}): Promise<Buffer> {
    const { root, gitDir } = this.worktree;
    return hooklessGit(args, {
      cwd: root,
      input,
      env: { ...this.env, GIT_DIR: gitDir, GIT_WORK_TREE: root, ...extra },
    });
  }
}

/** Encodes entries for `SET_ENTRIES`. */
function recordsOf(entries: Iterable<readonly [RawPath, Entry]>): Buffer {
  return inputOf([...entries].map(([path, { mode, id }]) => `${mode} ${id}\t${path}`));
}
