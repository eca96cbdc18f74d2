import { readFileSync } from 'node:fs';
import type { Snapshot } from '../../../core/snapshot';
import { fileOf, lstatOf, type RawPath, settledStampOf, stampOf } from '../files/raw-paths';
import { type Entry, isSame, modeOf } from './entry';
import { register, writeObject, writeRef } from './objects';
import { latestRef, type Store } from './store';
import { graft } from './trees';

/** Each costs a few system calls at every snapshot. */
const MAX_FILES = 64;
const MAX_FILE_BYTES = 128_000;
/** Git refuses some of these names, and others change what it ignores. */
const GITS_OWN = /\.git|git~/i;

/**
 * The few small files that have changed since the index was last written. Laying them over its tree takes no process,
 * while writing the index takes two, which cost as much as the repository is large.
 */
export class Overlay {
  private files = new Map<RawPath, Entry & { stamp?: string }>();
  private tree?: Snapshot;

  constructor(private readonly store: Store) {}

  get paths(): RawPath[] {
    return [...this.files.keys()];
  }

  /** The index's tree with these files, among which are its `paths`. Undefined if they must go through the index. */
  async lay(indexed: Snapshot, paths: RawPath[]): Promise<Snapshot | undefined> {
    const { store } = this;
    const isUnfit = (path: RawPath): boolean => store.ignoresCase || GITS_OWN.test(path);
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

  /** The index has taken its files. */
  clear(): void {
    this.files.clear();
    this.tree = undefined;
  }
}
