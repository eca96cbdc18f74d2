import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Snapshot } from '../../../core/snapshot';
import { fileOf, inputOf, type RawPath } from '../files/raw-paths';
import { fieldsOf } from '../git';
import type { Repository } from '../repository';
import { hasCopy, writeCopyTo } from '../snapshots/copies';
import { type Entry, MODES } from '../snapshots/entry';
import type { Store } from '../snapshots/store';
import { entriesOf } from '../snapshots/trees';
import { DEPENDENCY_FOLDERS } from './committer';
import { hooklessGit, lineOf } from './linked-worktree';

type Entries = Map<RawPath, Entry>;

const RULES = /^(?!\.(git|agent)\/)(.*\/)?\.git(attributes|ignore)$/s;

/** A temporary worktree that converts the raw files of snapshots into blobs and trees of the owner's repository. */
export class StagingWorktree {
  /** The path of a scratch index for building trees. The worktree's own index holds only what will be committed. */
  private readonly draft: string;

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

  async entriesOf(tree: string): Promise<Entries> {
    return parseEntries(await this.git(['ls-tree', '-r', '-z', tree]));
  }

  /**
   * Returns the entries that `git add` would create for these files of a snapshot on top of `tree`, after filters and
   * line ending conversion. A path that the snapshot lacks has no entry.
   */
  async stage(
    tree: string,
    snapshot: Snapshot,
    paths: RawPath[],
  ): Promise<{ entries: Entries; ignored: Set<RawPath> }> {
    const present = await this.unpack(snapshot, new Set(paths));
    await this.startDraft(tree);
    await this.inDraft(['update-index', '--add', '--replace', '-z', '--stdin'], inputOf(present));
    const staged = parseEntries(await this.inDraft(['ls-files', '-z', '--stage']));
    const ignored = await this.inDraft(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard']);
    const wanted = new Set(present);
    const entries = new Map([...staged].filter(([path]) => wanted.has(path)));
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
    const none = { mode: '0', id: '0'.repeat(tree.length) };
    const records = [...changes].map(([path, { mode, id } = none]) => `${mode} ${id}\t${path}`);
    await this.startDraft(tree);
    await this.inDraft(['update-index', '--add', '--replace', '-z', '--index-info'], inputOf(records));
    return lineOf(await this.inDraft(['write-tree']));
  }

  /** Resets the index and the files to `tree`, so that hooks see what is being committed. */
  async checkOut(tree: string): Promise<void> {
    await this.git(['read-tree', '--reset', '-u', '--no-recurse-submodules', tree]);
    await this.git(['clean', '-fdq', ...DEPENDENCY_FOLDERS.map((name) => `--exclude=${name}`)]);
  }

  /**
   * Writes these paths from the snapshot, with its `.gitattributes` and `.gitignore` files, which may be uncommitted.
   */
  private async unpack(snapshot: Snapshot, paths: Set<RawPath>): Promise<RawPath[]> {
    const stored = [...(await entriesOf(this.store, snapshot))];
    const needed = stored.filter(([path, { mode }]) => mode !== MODES.gap && (paths.has(path) || RULES.test(path)));
    const input = inputOf(needed.map(([path, { mode, id }]) => `${mode} ${id}\t${path}`));
    const env = { GIT_INDEX_FILE: this.draft };
    await rm(this.draft, { force: true });
    await this.store.git(['update-index', '-z', '--index-info'], { env, input });
    await this.store.git(['checkout-index', '--force', '--all'], { env });
    for (const [path, { id }] of needed.filter(([, entry]) => hasCopy(this.store, entry.id))) {
      await writeCopyTo(this.store, id, fileOf(this.worktree.root, path));
    }
    return needed.map(([path]) => path).filter((path) => paths.has(path));
  }

  /** Rebuilds the scratch index from nothing, so that git cannot skip a file because of a cached size and time. */
  private async startDraft(tree: string): Promise<void> {
    await rm(this.draft, { force: true });
    await this.inDraft(['read-tree', '--no-recurse-submodules', tree]);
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

/** Parses the output of `ls-tree` or `ls-files --stage`. */
function parseEntries(output: Buffer): Entries {
  return new Map(
    fieldsOf(output, 'latin1').map((record) => {
      const [, mode = '', id = '', path = ''] = /^(\d+) (?:\w+ )?(\w{40,})(?: \d)?\t(.*)$/s.exec(record) ?? [];
      return [path, { mode, id }];
    }),
  );
}
