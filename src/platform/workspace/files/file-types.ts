import type { Snapshot } from '../../../core/snapshot';

/** Without `old`, `new` is the whole file. Otherwise `new` replaces the single occurrence of `old`. */
export interface TextChange {
  old?: string;
  new: string;
}

export interface Range {
  offset: number;
  limit: number;
  /** Reads from this snapshot instead of the disk. Symbolic links are then not followed. */
  snapshot?: Snapshot;
  /** Also stores the bytes that were read from the disk, and returns their version. */
  withVersion?: boolean;
  /** If the file is an image, returns it as `image`, with no lines. */
  withImage?: boolean;
}

export interface Query {
  pattern: string;
  path: string;
  limit: number;
  /** Case-insensitive globs of files whose matches are dropped. `!glob` brings files back in. */
  exclude?: string[];
  /** Only files that match these globs are searched, less those that match a `!glob`. They may begin at `path`. */
  globs?: string[];
  /** Also lists what was skipped because git ignores it. */
  listsIgnored?: boolean;
  /** Searches this snapshot instead of the disk. */
  snapshot?: Snapshot;
}

export interface Found {
  matches: Match[];
  more: boolean;
  /** The ignored files and folders that were skipped, if the query asked. A folder ends with a slash. */
  ignored?: string[];
}

export interface Match {
  path: string;
  line: number;
  /** Where `text` begins, from 1, if it is only a part of a long line. */
  column?: number;
  text: string;
}
