import type { Fence } from '../../../core/scope';
import type { Move } from '../../../core/slices';
import type { Edit, FileChange, FileVersion, Snapshot, Version } from '../../../core/snapshot';

/** The part of a workspace that stores trees and single versions of files, and writes them back. */
export interface Snapshots {
  /**
   * Takes a snapshot. A plain one holds the files that git does not ignore. With `watch` it also holds guarded files,
   * so compare it only with a snapshot of the same `watch`.
   */
  snapshot(watch?: Watch): Promise<Snapshot>;
  /** Takes a plain and a watched snapshot from a single scan of the tree. */
  look(watch: Watch): Promise<{ plain: Snapshot; watched: Snapshot }>;
  changes(from: Snapshot, to: Snapshot): Promise<FileChange[]>;
  /** Returns a patch of these paths, truncated at `maxBytes`. With `binary`, `git apply` accepts it. */
  diff(from: Snapshot, to: Snapshot, what: { paths: string[]; maxBytes: number; binary?: boolean }): Promise<string>;
  /**
   * Restores these paths to exactly what they are in `to`, and removes those that `to` lacks. A file that no longer
   * matches `from` is left alone and reported in an error, so nothing is overwritten without a copy.
   */
  restore(move: Move): Promise<void>;
  /** Applies each step's change to `onto` by a three-way merge, into a new snapshot. No file on disk changes. */
  merge(onto: Snapshot, steps: Move[]): Promise<Merged>;
  /** Deletes all snapshots and versions except these and the latest, removes leftover files, and repacks if needed. */
  prune(keep: Snapshot[], versions: Version[], quotaBytes: number): Promise<void>;
  /** Returns the files and folders of which the latest snapshot has no copy. */
  skipped(): Promise<{ path: string; why: string }[]>;

  /** Stores these files as they are now, even ignored and large ones. Rejects if one cannot be copied. */
  storeFiles(paths: string[]): Promise<FileVersion[]>;
  versionsIn(snapshot: Snapshot, paths: string[]): Promise<FileVersion[]>;
  /** Returns the versions that are no longer stored, for example after a power cut. */
  lostAmong(files: FileVersion[]): Promise<FileVersion[]>;
  /** Creates a snapshot of just these files or, with `onto`, of that snapshot with these files replacing its own. */
  snapshotOf(files: FileVersion[], onto?: Snapshot): Promise<Snapshot>;
  /** Adds to a snapshot of the current tree those of `paths` that were left out because git ignores them. */
  withIgnored(snapshot: Snapshot, paths: string[]): Promise<Snapshot>;
  /** Undoes each file's edits (listed oldest first) in its given version. A file with a conflict gives undefined. */
  withoutEdits(files: (FileVersion & { edits: Edit[] })[]): Promise<(FileVersion | undefined)[]>;
  /** Writes an edit from `prepareEdit`. Like `restore`, it rejects if the file has changed since. */
  applyEdit(edit: Edit): Promise<void>;
  /**
   * Copies the ignored files that the latest `look` found, except fresh build output. Returns the earlier copies whose
   * files have been changed or removed since the last scan.
   */
  scanIgnored(scan: IgnoredScan): Promise<ReplacedFile[]>;
  /** Whether a command was the last to write this ignored file. */
  isAsCommandLeftIt(path: string): Promise<boolean>;
}

export interface IgnoredScan {
  /**
   * When the scan runs, relative to a command. A large folder that a baseline command adds to counts as build output.
   */
  moment: 'before' | 'after' | 'after baseline';
  /** The files that the editor saved meanwhile, which therefore were not written by the command. */
  saved: string[];
}

export interface ReplacedFile extends FileVersion {
  /** This version appeared while an earlier command ran, so that command probably wrote it. */
  isCommands: boolean;
}

export interface Watch {
  /** The snapshot also holds the ignored files that this fence forbids. */
  fence: Fence;
  /** Whether the snapshot also holds `.agent/`, and git's configuration, hooks and `info/`. */
  reserved: boolean;
}

export interface Merged {
  snapshot: Snapshot;
  /** The paths that could not be merged. They stay as they were in `onto`. */
  conflicts: string[];
  /** The conflicts that arose because no copy of the wanted version was kept. */
  lost: string[];
}
