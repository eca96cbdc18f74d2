import { readFileSync } from 'node:fs';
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
import type { Changes } from './branch-files';
import { DEPENDENCY_FOLDERS } from './committer';
import { hooklessGit, lineOf } from './linked-worktree';

export const RULES = ['.gitattributes', '.gitignore'];
/** With one of these attributes, git may convert any file. Without, it converts only carriage returns. */
const CONVERSIONS = ['filter', 'ident', 'working-tree-encoding'];
const SET_ENTRIES = ['update-index', '--add', '--replace', '-z', '--index-info'];

/** A temporary worktree that converts the raw files of snapshots into blobs and trees of the owner's repository. */
export class StagingWorktree {
  /** The path of a scratch index for converting files. The worktree's own index holds only what will be committed. */
  private readonly draft: string;
  /** The tree that the index of `amend` holds. */
  private amended?: string;
  private hasUnpacked = false;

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

  async entriesOf(tree: string): Promise<Map<RawPath, Entry>> {
    return parseEntries(await this.git(['ls-tree', '-r', '-z', tree]));
  }

  /** Returns the paths that git accepts, does not ignore, and has no `CONVERSIONS` for, under a snapshot's rules. */
  async plainAmong(snapshot: Snapshot, paths: RawPath[]): Promise<Set<RawPath>> {
    if (paths.length === 0) return new Set();
    await this.unpack(await this.storedAt(snapshot, rulesAbove(paths)));
    const attributes = fieldsOf(
      await this.inDraft(['check-attr', '-z', '--stdin', ...CONVERSIONS], inputOf(paths)),
      'latin1',
    );
    const converted = attributes.filter(
      (_, at) => at % 3 === 0 && !/^un(specified|set)$/.test(attributes[at + 2] ?? ''),
    );
    const empty = { mode: MODES.file, id: lineOf(await this.git(['hash-object', '--stdin'])) };
    await this.inDraft(SET_ENTRIES, recordsOf(paths.map((path) => [path, empty])));
    const [accepted, ignored] = await Promise.all([this.inDraft(['ls-files', '-z']), this.ignoredInDraft()]);
    const others = new Set([...converted, ...ignored]);
    return new Set(fieldsOf(accepted, 'latin1').filter((path) => !others.has(path)));
  }

  /** Copies those of the store's blobs that have no carriage return to the repository, and returns their ids there. */
  async copyPlainBlobs(ids: string[]): Promise<Map<string, string>> {
    const folder = join(this.worktree.gitDir, 'blobs');
    const files = new Map(ids.map((id) => [id, { mode: MODES.file, id }]));
    await this.unpack(files, `${folder}/`);
    const plain = [...files.keys()].filter((id) => !readFileSync(join(folder, id)).includes('\r'));
    const input = Buffer.from(plain.map((id) => `${join(folder, id)}\n`).join(''));
    const copied = lineOf(await this.git(['hash-object', '-w', '--no-filters', '--stdin-paths'], input)).split('\n');
    return new Map(plain.map((id, index) => [id, copied[index] ?? id]));
  }

  /**
   * Returns the entries that `git add` would create for these files of a snapshot on top of `committed`, after filters and
   * line ending conversion. `ignored` holds the new files that git ignores.
   */
  async stage(committed: Files, snapshot: Snapshot, files: Files): Promise<{ entries: Files; ignored: Set<RawPath> }> {
    const entries = new Map(files);
    const differing = [...entries].filter(([path, entry]) => !isSame(entry, committed.get(path)));
    if (differing.length === 0) return { entries, ignored: new Set() };

    const added = differing.map(([path]) => path);
    // The snapshot's own rules apply, since they may be uncommitted.
    const rules = rulesAbove(added);
    await this.unpack(new Map([...(await this.storedAt(snapshot, rules)), ...differing]));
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
    return { entries, ignored: new Set(await this.ignoredInDraft()) };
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
  async amend(tree: string, changes: Changes): Promise<string> {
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

  /** Returns a snapshot's files at these paths. */
  async storedAt(snapshot: Snapshot, paths: RawPath[]): Promise<Map<RawPath, Entry>> {
    const found = await entriesAt(this.store, snapshot, paths);
    return new Map(
      paths.flatMap((path, at) => (found[at] && found[at].mode !== MODES.gap ? [[path, found[at]] as const] : [])),
    );
  }

  /** Removes the files that `unpack` wrote, unless they are checked out. */
  private async clean(): Promise<void> {
    await this.git(['clean', '-fdq', ...DEPENDENCY_FOLDERS.map((name) => `--exclude=${name}`)]);
    this.hasUnpacked = false;
  }

  /**
   * Writes these files of the store into the worktree, in place of those written before, or else below `prefix`. It leaves
   * the draft index empty, so that git cannot skip a file because of a cached size and time.
   */
  private async unpack(files: Files, prefix = ''): Promise<void> {
    const env = { GIT_INDEX_FILE: this.draft };
    if (this.hasUnpacked && !prefix) await this.clean();
    await rm(this.draft, { force: true });
    if (files.size === 0) return;
    this.hasUnpacked ||= !prefix;
    await this.store.git(SET_ENTRIES, { env, input: recordsOf(files) });
    await this.store.git(['checkout-index', '--force', '--all', `--prefix=${prefix}`], { env });
    await rm(this.draft);
    for (const [path, { id }] of files) {
      if (hasCopy(this.store, id)) await writeCopyTo(this.store, id, fileOf(prefix || this.worktree.root, path));
    }
  }

  private async ignoredInDraft(): Promise<RawPath[]> {
    return fieldsOf(await this.inDraft(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard']), 'latin1');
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

function rulesAbove(paths: RawPath[]): RawPath[] {
  return ['', ...foldersOf(paths)].flatMap((folder) => RULES.map((name) => posix.join(folder, name)));
}

/** Encodes entries for `SET_ENTRIES`. */
function recordsOf(entries: Iterable<readonly [RawPath, Entry]>): Buffer {
  return inputOf([...entries].map(([path, { mode, id }]) => `${mode} ${id}\t${path}`));
}
