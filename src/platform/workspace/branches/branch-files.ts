import { foldersOf, lineage } from '../files/paths';
import type { RawPath } from '../files/raw-paths';
import { type Entry, isSame } from '../snapshots/entry';
import type { Files } from '../snapshots/trees';

/** The new entry of each path, or undefined where the file is removed. */
export type Changes = Map<RawPath, Entry | undefined>;

/** The files of a branch in the making, which are changed in memory from one commit to the next. */
export class BranchFiles {
  private readonly folders: Set<RawPath>;
  /** The entries that the changed paths had at the last `takeChanges`. */
  private readonly earlier: Changes = new Map();

  constructor(private readonly files: Map<RawPath, Entry>) {
    this.folders = foldersOf(files.keys());
  }

  get entries(): Files {
    return this.files;
  }

  /** A new file replaces the files that are in its way, above it or below it. */
  set(path: RawPath, entry: Entry | undefined): void {
    if (entry && !this.files.has(path)) {
      const above = lineage(path).slice(0, -1);
      const below = this.folders.has(path) ? [...this.files.keys()].filter((each) => each.startsWith(`${path}/`)) : [];
      for (const each of [...above, ...below]) if (this.files.has(each)) this.set(each, undefined);
      for (const folder of above) this.folders.add(folder);
    }
    if (!this.earlier.has(path)) this.earlier.set(path, this.files.get(path));
    if (entry) this.files.set(path, entry);
    else this.files.delete(path);
  }

  /** Returns what has changed since the last call. */
  takeChanges(): Changes {
    const paths = [...this.earlier].filter(([path, entry]) => !isSame(entry, this.files.get(path)));
    this.earlier.clear();
    return new Map(paths.map(([path]) => [path, this.files.get(path)]));
  }
}
