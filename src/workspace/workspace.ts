import type { Fence } from '../domain/scope';
import type { FileChange, Snapshot } from '../domain/snapshot';

/**
 * The repository, as one asynchronous interface over plain data. Paths are relative to the root, with forward
 * slashes. What cannot be done as asked rejects with a Refusal whose message a model can act on.
 */
export interface Workspace {
  /**
   * The one true spelling of a path that a model gave: either slash, `..`, symbolic links and, where the file
   * system ignores it, letter case. The path need not exist. The root is ''. Refuses what lies outside.
   */
  resolve(path: string): Promise<string>;

  /** Whether the file system takes `Auth` and `auth` for one name. */
  ignoresCase(): Promise<boolean>;
  /** `limit` lines from line `offset`, counting from 1, decoded and without their endings. A folder gives its entries. */
  read(path: string, range: { offset: number; limit: number }): Promise<{ lines: string[]; totalLines: number }>;
  /** Makes folders as needed. A file that exists keeps its encoding, byte order mark, line endings and mode. */
  write(path: string, content: string): Promise<void>;
  /** Replaces the one place where `old` stands, and no byte besides. Gives the line where the change begins. */
  edit(path: string, change: { old: string; new: string }): Promise<{ line: number }>;
  /** `pattern` is a regular expression. Looks in files that git does not ignore, never in `.agent/`. */
  search(query: Query): Promise<{ matches: Match[]; more: boolean }>;
  /** The files that git does not ignore, sorted, without `.agent/`. */
  files(): Promise<string[]>;

  /** For Longhaul's own files. Undefined when there is no such file. Refuses a file of more than `maxBytes`. */
  readBytes(path: string, maxBytes: number): Promise<Uint8Array | undefined>;
  /** For Longhaul's own files. Makes folders as needed, and replaces the file in one step. */
  writeBytes(path: string, bytes: Uint8Array): Promise<void>;
  /** When each path itself was last written, renamed or given another mode. Undefined where there is none. */
  changedAt(paths: string[]): Promise<(number | undefined)[]>;
  /** The names in a folder, sorted. Empty when there is no such folder. */
  entries(path: string): Promise<string[]>;

  /** Runs a POSIX shell command at the root. Rejects with the signal's reason once the processes have ended. */
  run(command: Command, signal: AbortSignal): Promise<CommandResult>;
  /** The OS sandbox that works here, or why none does. */
  sandbox(): Promise<{ name: string } | { missing: string }>;

  /** With `watch` it holds more than a plain one does, so compare it only with one of the same `watch`. */
  snapshot(watch?: Watch): Promise<Snapshot>;
  changes(from: Snapshot, to: Snapshot): Promise<FileChange[]>;
  /** A patch of these paths alone, which `git apply` takes when `binary` is set. Cut at `maxBytes`. */
  diff(from: Snapshot, to: Snapshot, what: { paths: string[]; maxBytes: number; binary?: boolean }): Promise<string>;
  /** Makes these paths what they were in the snapshot, to the byte, and removes those that it lacks. */
  restore(snapshot: Snapshot, paths: string[]): Promise<void>;
  /** Applies each step's change to `onto` by a three-way merge, into a new snapshot. No file on disk changes. */
  merge(onto: Snapshot, steps: MergeStep[]): Promise<Merged>;
  /** Drops every snapshot but these and the latest ones, and what interrupted ones left. Packs when that is due. */
  tidy(keep: Snapshot[], quotaBytes: number): Promise<void>;
  /** What the latest snapshots do not hold, and so cannot restore. */
  skipped(): Promise<{ path: string; why: string }[]>;
}

export interface Watch {
  /** Ignored files that it forbids are held too. */
  fence: Fence;
  /** Whether `.agent/` is held too, and git's configuration, hooks and `info/` under `.git/`. */
  reserved: boolean;
}

export interface MergeStep {
  from: Snapshot;
  to: Snapshot;
  /** A folder stands for its files, and '' for all. */
  paths: string[];
}

export interface Merged {
  snapshot: Snapshot;
  /** These paths are as they were in `onto`. */
  conflicts: string[];
}

export interface Query {
  pattern: string;
  path: string;
  limit: number;
  /** Globs of files whose matches neither show nor count: in any letter case, and `!glob` takes files back in. */
  exclude?: string[];
}

export interface Match {
  path: string;
  line: number;
  text: string;
}

export interface Command {
  command: string;
  timeoutSeconds: number;
  /** Runs it in the OS sandbox, where what this fence forbids is read-only. Only when `sandbox()` names one. */
  confine?: Fence;
  /** Globs, as in `Query.exclude`, of files that are empty or unreadable in the sandbox. Only with `confine`. */
  hidden?: string[];
  /** Variables to add to its environment. */
  env?: Record<string, string>;
}

export interface CommandResult {
  /** 128 plus the signal's number when a signal ended it, and 124 when its deadline did. */
  exitCode: number;
  timedOut: boolean;
  /** Standard output and error as they interleaved, without terminal codes. The middle of a huge one is left out. */
  output: string;
  seconds: number;
}
