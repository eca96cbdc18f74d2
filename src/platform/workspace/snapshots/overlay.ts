import { readFileSync } from 'node:fs';
import type { Snapshot } from '../../../core/snapshot';
import { fileOf, lstatOf, type RawPath, settledStampOf, stampOf } from '../files/raw-paths';
import { type Entry, isSame, modeOf } from './entry';
import { register, writeObject, writeRef } from './objects';
import { latestRef, type Store } from './store';
import { graft } from './trees';

/** Limits the overlay, since each of its files costs a few system calls at every snapshot. */
const MAX_FILES = 64;
const MAX_FILE_BYTES = 128_000;
/** Names that must go through the index: git refuses some of them, and others change what it ignores. */
const GIT_NAMES = /\.git|git~/i;

/**
 * A shortcut for snapshots in which only a few small files changed. It adds them to the index's last tree without
 * starting git, whereas updating the index takes two processes whose cost grows with the repository.
 */
export class Overlay {
  private files = new Map<RawPath, Entry & { stamp?: string }>();
  private tree?: Snapshot;

  constructor(private readonly store: Store) {}

  get paths(): RawPath[] {
    return [...this.files.keys()];
  }

  /**
   * Returns the tree `indexed` with `paths` added, or undefined if they must go through the index. `paths` must include
   * all of `this.paths`.
   */
  async applyTo(indexed: Snapshot, paths: RawPath[]): Promise<Snapshot | undefined> {
    const { store } = this;
    const isUnfit = (path: RawPath): boolean => store.ignoresCase || GIT_NAMES.test(path);
    if (paths.length > MAX_FILES || paths.some(isUnfit)) return undefined;
    const files: typeof this.files = new Map();
    for (const path of paths) {
      const [found, known] = [lstatOf(store.root, path), this.files.get(path)];
      if (!found?.isFile() || found.size > MAX_FILE_BYTES) return undefined;
      if (known?.stamp === stampOf(found)) files.set(path, known);
      else {
        const stamp = settledStampOf(found);
        const id = await writeObject(store, 'blob', readFileSync(fileOf(store.root, path)));
        files.set(path, { mode: modeOf(found), id, stamp });
      }
    }
    const changed = [...files].filter(([path, entry]) => !isSame(entry, this.files.get(path)));
    if (changed.length > 0) {
      const tree = await graft(store, this.tree ?? indexed, new Map(changed));
      await writeRef(store, latestRef(store, 'overlaid'), await register(store, tree));
      this.tree = tree;
    }
    this.files = files;
    return this.tree ?? indexed;
  }

  /** Empties the overlay. Call it once the files have been written to the index. */
  clear(): void {
    this.files.clear();
    this.tree = undefined;
  }
}
