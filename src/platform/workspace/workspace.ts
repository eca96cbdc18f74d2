import type { Disk } from '../../core/disk';
import type { KnownHost } from '../../core/hosts';
import type { Image } from '../../core/image';
import type { Edit, Snapshot, Version } from '../../core/snapshot';
import type { Withheld } from '../../core/withheld';
import type { Checkouts, IgnoredRequest } from './checkout/checkout-types';
import type {
  Command,
  CommandResult,
  Progress,
  ReadOnly,
  RelayProgram,
  ServiceFault,
  ServiceRequest,
} from './commands/command-types';
import type { Found, Query, Range, TextChange } from './files/file-types';
import type { Snapshots } from './snapshots/snapshot-types';
import type { BrowserTrace, HttpRequest, HttpResponse, Visit } from './web';

export type * from './checkout/checkout-types';
export type * from './commands/command-types';
export type * from './files/file-types';
export type * from './snapshots/snapshot-types';

/**
 * All access to a repository's files and processes. It is asynchronous and uses plain data, so it also works over SSH.
 * Paths are relative to the root, with forward slashes. A request that cannot be met rejects with a `UserError` whose
 * message a model can act on.
 */
export interface Workspace extends Snapshots, Checkouts {
  /**
   * Returns the canonical form of a path that a model gave, resolving backslashes, `..`, symbolic links and, where the
   * file system ignores it, letter case. The path need not exist. The root is ''. Rejects a path outside the root.
   */
  resolve(path: string): Promise<string>;

  /** Whether the file system treats `Auth` and `auth` as the same name. */
  ignoresCase(): Promise<boolean>;
  /** Reads `limit` decoded lines from line `offset` (counting from 1), without endings. A folder gives its entries. */
  read(path: string, range: Range): Promise<{ lines: string[]; totalLines: number; version?: Version; image?: Image }>;
  /** Returns the image at an absolute path in a temporary folder, if it was written after the time `since`. */
  temporaryImage(path: string, since: number): Promise<Image | undefined>;
  /**
   * Stores the file's versions before and after the change, but leaves writing it to `applyEdit`. The new version keeps
   * the encoding, byte order mark and line endings. `line` is where the change begins.
   */
  prepareEdit(path: string, change: TextChange): Promise<{ edit: Edit; line: number }>;
  /** Writes a text file that Longhaul maintains on request, such as `AGENTS.md`. Creates folders as needed. */
  write(path: string, content: string): Promise<void>;
  /** Like `write`, but replaces only the single occurrence of `old`. */
  edit(path: string, change: { old: string; new: string }): Promise<{ line: number }>;
  /** Searches for a regular expression. Skips `.agent/`, and what git ignores unless it ignores `query.path` itself. */
  search(query: Query): Promise<Found>;
  /** Lists the files that git does not ignore, sorted, without `.agent/`: all, or those with these `names` in lower case. */
  files(names?: string[]): Promise<string[]>;
  /** Returns whether git tracks this file, or any file in this folder. */
  isTracked(path: string): Promise<boolean>;
  /**
   * Reads files from a snapshot, in the order of `paths`. A missing file gives undefined. A link, or a file that is
   * binary, larger than `maxBytes` or not stored, gives ''.
   */
  texts(snapshot: Snapshot, paths: string[], maxBytes: number): Promise<(string | undefined)[]>;

  /** Reads one of Longhaul's own files, or returns undefined if it is missing. Rejects one larger than `maxBytes`. */
  readBytes(path: string, maxBytes: number): Promise<Uint8Array | undefined>;
  /** Writes one of Longhaul's own files atomically. Creates folders as needed. */
  writeBytes(path: string, bytes: Uint8Array): Promise<void>;
  /** Like `writeBytes`, but returns the old file's final content, in case a person wrote to it at that moment. */
  replaceBytes(path: string, bytes: Uint8Array): Promise<Uint8Array | undefined>;
  /** Removes one of Longhaul's own files, if it exists. */
  removeOwnFile(path: string): Promise<void>;
  /** Returns the paths that still hold what `writeBytes` last wrote to them. */
  ownFiles(paths: string[]): Promise<string[]>;
  /** Returns when each path was last written, renamed or given another mode, or undefined if it is missing. */
  changedAt(paths: string[]): Promise<(number | undefined)[]>;
  /** Returns the files that are too large to be stored in a snapshot as git objects. */
  largeAmong(paths: string[]): Promise<string[]>;
  /** Lists the names in a folder, sorted. Returns nothing if there is no such folder. */
  entries(path: string): Promise<string[]>;
  /** Returns the free space where commands write: the work tree, the checkouts, and the temporary and home folders. */
  disks(): Promise<Disk[]>;

  /**
   * Stores a copy of the owner's ignored files and virtual environments as they are now, for a checkout with `ignored:
   * 'saved'`. It replaces the mission's earlier copy, unless it refuses. `names` are the few outermost paths saved.
   * `digest` stays the same while the files do.
   */
  saveIgnored(
    request: IgnoredRequest,
  ): Promise<{ files: number; names: string[]; digest: string } | { refused: string }>;
  /** Says what a copy of all the ignored files would hold beyond the named ones: installed packages, and anything else. */
  unnamedIgnored(request: Omit<IgnoredRequest, 'all'>): Promise<{ hasPackages: boolean; hasOthers: boolean }>;

  head(): Promise<Head>;
  /**
   * Returns the paths that git has written or removed since `head`, as in a switch, rebase or stash, and that nobody
   * has changed after it. A path that is the same in the old and new commits is considered only if it is `suspected`.
   */
  checkedOutSince(head: Head, suspected: string[]): Promise<string[]>;

  /** Runs a POSIX shell command, by default at the root. If `signal` aborts, it ends the processes and then rejects. */
  run(command: Command, signal: AbortSignal): Promise<CommandResult>;
  /**
   * Starts a command like `run`, and returns a handle. The caller must call `progress` until the command is over. With
   * `keepsChildren`, processes that outlive the shell keep running until they exit, `end` is called or time runs out.
   */
  start(command: Command & { keepsChildren?: boolean }): Promise<number>;
  /** Waits for the command's next output or its ending. An ending without `leftRunning` is the last result. */
  progress(handle: number): Promise<Progress>;
  /** Writes a line to a peer's standard input (see `Command.isPeer`). With no line, closes that input. */
  writeLine(handle: number, line?: string): Promise<void>;
  /** Reads the next line of a peer's standard output. Returns undefined at the end of the output. */
  readLine(handle: number): Promise<string | undefined>;
  /**
   * Opens a relay, whose program a peer can start as a server on standard input and output. `readLine`, `writeLine` and
   * `end` take the handle. Each line begins with its connection's number and a space.
   */
  openRelay(): Promise<RelayProgram & { handle: number }>;
  /** Returns the paths that the sandbox kept this command, or the services last started, from changing. */
  readOnlyAmong(command: number | 'services', paths: string[]): Promise<ReadOnly>;
  /** Ends all of the command's processes. */
  end(handle: number): Promise<void>;
  /** Ends the processes that dead runners left running in this repository. */
  endAbandoned(): Promise<void>;
  /** Returns the name of the OS sandbox that works here, or why none does. `cannotCloseNetwork` also gives a reason. */
  sandbox(): Promise<{ name: string; cannotCloseNetwork?: string } | { missing: string }>;
  /** Whether the owner lets missions go on unattended on this machine while it has no sandbox. */
  allowsNoSandbox(): Promise<boolean>;
  /** Keeps the owner's word that they may, and returns the file that holds it. */
  allowNoSandbox(): Promise<string>;
  /** Names the owner's credentials that commands do not get, if the owner passes on those in `allowed`. */
  withheld(allowed: string[]): Promise<Withheld>;
  /** Returns the secrets in the project's `.env` files. They are already masked in every other result. */
  envSecrets(): Promise<string[]>;
  /** Lists the hosts that the owner's settings allow, and the sources of the package managers that the project uses. */
  knownHosts(): Promise<KnownHost[]>;

  /**
   * Stops any running services, starts these in dependency order, and waits until each is healthy. After a fault or an
   * abort, none is left running. Otherwise they run until `stopServices` is called or this process dies.
   */
  startServices(request: ServiceRequest, signal: AbortSignal): Promise<ServiceFault | undefined>;
  /** Stops the services in reverse order, and waits until their ports are free. */
  stopServices(): Promise<void>;
  /** Whether something accepts connections on this loopback port. */
  isListening(port: number): Promise<boolean>;
  /** Sends one request to a server on this machine. It uses no proxy and follows no redirect. */
  request(request: HttpRequest, signal: AbortSignal): Promise<HttpResponse>;
  /** Returns the name of the browser that `browse` uses, or why there is none. */
  browser(): Promise<{ name: string } | { missing: string }>;
  /**
   * Does a visit's steps on a page of this machine, in a headless browser. The browser stays open until `closeBrowser`,
   * an abort, a visit of another session, or the end of this process.
   */
  browse(visit: Visit, signal: AbortSignal): Promise<BrowserTrace>;
  /** Closes the browser, if it is open, and deletes its profile. */
  closeBrowser(): Promise<void>;
}

/** Where git's HEAD is in the work tree. */
export interface Head {
  branch: string | null;
  /** The size of HEAD's reflog, which grows with each move. */
  logged: number;
}
