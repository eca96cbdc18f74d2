import type { Disk } from '../../core/disk';
import type { KnownHost } from '../../core/hosts';
import type { Image } from '../../core/image';
import type { Service } from '../../core/plan';
import type { Fence } from '../../core/scope';
import type { Move } from '../../core/slices';
import type { Edit, FileChange, FileVersion, Snapshot, Version } from '../../core/snapshot';
import type { SecretAccess, Withheld } from '../../core/withheld';
import type { BrowserTrace, HttpRequest, HttpResponse, Visit } from './web';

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

export interface IgnoredRequest {
  /** The starting tree, whose `.worktreeinclude` names files to save. */
  base: Snapshot;
  /** Globs of more files to save, as in `worktree.copy`. */
  copy: string[];
  /** Saves every other ignored file too, except build output and caches. */
  all: boolean;
}

/**
 * The part of a workspace that a proof uses: clean checkouts of its snapshots, and the trees that mix two of them.
 * checkout/through-workspace.ts turns these calls back into a `Checkout` and `Trees`.
 */
export interface Checkouts {
  /** Opens a checkout, which is held until its `close` is called. Its `handle` names it in further calls. */
  openCheckout(request: CheckoutRequest, signal: AbortSignal): Promise<OpenedCheckout>;
  callCheckout(handle: number, method: string, args: unknown[]): Promise<unknown>;
  callTrees(method: string, args: unknown[]): Promise<unknown>;
}

export interface CheckoutRequest {
  /** The starting tree. Its `.worktreeinclude` counts, so that the work under test cannot ask for the owner's files. */
  base: Snapshot;
  /** With `learnsHosts`, the install may reach any host, and later commands may reach those that it did. */
  install?: { command: string; timeoutSeconds?: number; learnsHosts?: boolean };
  /** See `Command.hosts`. They are allowed to every command. */
  hosts?: string[];
  /** Globs of more ignored files to copy from the owner's folder, as in `worktree.copy`. */
  copy?: string[];
  /**
   * Takes ignored files and virtual environments only from the copy that `Workspace.saveIgnored` made for this snapshot
   * store, and not from the owner's folder. `copy` then has no effect.
   */
  ignored?: 'saved';
  /** Opens no checkout, but the work tree itself, with only the methods of `OpenFolder`. */
  inFolder?: boolean;
  /** Variables to add to every command's environment. */
  env?: Record<string, string>;
  /** As in `Command`. */
  allowWrite?: string[];
  /** The names of the owner's credentials that every command gets. */
  allowSecrets?: string[];
  /** With `auto`, commands run unconfined where there is no sandbox. `Checkout.sandbox` then says why. */
  sandbox: 'auto' | 'off' | 'required';
}

export interface OpenedCheckout {
  handle: number;
  root: string;
  scratch: string;
  sandbox: { name: string } | { missing: string };
}

export interface ReadOnly {
  /** The paths that stayed read-only for the whole command. */
  held: string[];
  /**
   * Paths that were read-only when the command began, but whose file or folder another program has since replaced. On
   * Linux that removes the protection.
   */
  replaced: string[];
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

/** Without `old`, `new` is the whole file. Otherwise `new` replaces the single occurrence of `old`. */
export interface TextChange {
  old?: string;
  new: string;
}

/** Where git's HEAD is in the work tree. */
export interface Head {
  branch: string | null;
  /** The size of HEAD's reflog, which grows with each move. */
  logged: number;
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

export interface Command {
  command: string;
  timeoutSeconds: number;
  /** The command's standard input, which is empty by default. */
  input?: string;
  /** The working folder. If it does not exist, the exit code is 127. */
  cwd?: string;
  /**
   * Runs the command in the OS sandbox, with what this fence forbids read-only. Requires that `sandbox()` finds one.
   */
  confine?: Fence;
  /**
   * Globs, as in `Query.exclude`, of files that are empty or unreadable in the sandbox. Applies only with `confine`,
   * or to the ignored files of a `checkout`.
   */
  hidden?: string[];
  /** Folders outside the repository that the owner lets a sandboxed command write. Each is absolute, or begins with `~`. */
  allowWrite?: string[];
  /** Which of the owner's credentials the command gets. A `checkout` decides that for its own commands. */
  access?: SecretAccess;
  /** The hosts that a sandboxed command may reach besides loopback, package sources and those in `sandbox.yaml`. */
  hosts?: string[];
  /** Variables to add to the environment. An undefined value removes one. */
  env?: Record<string, string | undefined>;
  /**
   * Makes the command that `start` runs a peer: a program to exchange lines with through `writeLine` and `readLine`.
   * Only its standard error counts as output. In the sandbox, a peer can write to the home folder.
   */
  isPeer?: boolean;
  /** The folder of the relay that this peer may reach. The sandbox hides all others. */
  relayFolder?: string;
  /** With `confine`, makes the whole work tree read-only. */
  isReadOnly?: boolean;
  /** The handle of an open checkout to run in, instead of the work tree. Its own sandbox applies, and `confine` does not. */
  checkout?: number;
}

export interface RelayProgram {
  command: string;
  args: string[];
  env: Record<string, string>;
  /** A private folder outside the repository, which lasts as long as the relay. */
  folder: string;
}

export interface HostsTried {
  /** The hosts that the sandbox refused, if any. */
  refused?: string[];
  /** The hosts that an install with `learnsHosts` reached. */
  reached?: string[];
}

export interface CommandResult extends HostsTried {
  /** 128 plus the signal's number if a signal ended the command, and 124 if it timed out. */
  exitCode: number;
  timedOut: boolean;
  /** Standard output and error, interleaved and without terminal codes. The middle of huge output is left out. */
  output: string;
  seconds: number;
}

/** A piece of output, or the command's ending. Output is cleaned as in `CommandResult`, but none is left out. */
export type Progress = { output: string } | CommandEnding;

export interface CommandEnding extends Omit<CommandResult, 'output'> {
  /** `end` was called before the command was over. */
  stopped: boolean;
  /** The shell has exited, but processes that it started are still running. */
  leftRunning: boolean;
}

export interface ServiceRequest extends Pick<Command, 'confine' | 'allowWrite' | 'access' | 'hosts' | 'env'> {
  services: Service[];
  /** How long each service has to become healthy. */
  waitSeconds: number;
}

export interface ServiceFault {
  service: string;
  /** `busy`: the service's port was already taken. `failed`: the service exited, or did not become healthy. */
  kind: 'busy' | 'failed';
  message: string;
  output: string;
}
