import type { Disk } from '../../core/disk';
import type { Service } from '../../core/plan';
import type { Fence } from '../../core/scope';
import type { Move } from '../../core/slices';
import type { Edit, FileChange, FileVersion, Snapshot, Version } from '../../core/snapshot';

/**
 * The repository, as one asynchronous interface over plain data. Paths are relative to the root, with forward
 * slashes. What cannot be done as asked rejects with a UserError whose message a model can act on.
 */
export interface Workspace extends Snapshots {
  /**
   * The one true spelling of a path that a model gave: either slash, `..`, symbolic links and, where the file
   * system ignores it, letter case. The path need not exist. The root is ''. Refuses what lies outside.
   */
  resolve(path: string): Promise<string>;

  /** Whether the file system takes `Auth` and `auth` for one name. */
  ignoresCase(): Promise<boolean>;
  /** `limit` lines from line `offset`, counting from 1, decoded and without their endings. A folder gives its entries. */
  read(path: string, range: Range): Promise<{ lines: string[]; totalLines: number; version?: Version }>;
  /**
   * Stores the file as it is and as the change would make it, and writes nothing: `applyEdit` does that. The new version keeps
   * the encoding, byte order mark and line endings. `line` is where the change begins.
   */
  prepareEdit(path: string, change: TextChange): Promise<{ edit: Edit; line: number }>;
  /** For the lines that Longhaul keeps in people's files on their request, such as `AGENTS.md`. Makes folders as needed. */
  write(path: string, content: string): Promise<void>;
  /** As `write`. Replaces the one place where `old` stands, and no byte besides. */
  edit(path: string, change: { old: string; new: string }): Promise<{ line: number }>;
  /** `pattern` is a regular expression. Looks in files that git does not ignore, never in `.agent/`. */
  search(query: Query): Promise<{ matches: Match[]; more: boolean }>;
  /** The files that git does not ignore, sorted, without `.agent/`. */
  files(): Promise<string[]>;
  /** Decoded, in the order of `paths`. Undefined where no file is; '' for a binary, larger or unstored one, or a link. */
  texts(snapshot: Snapshot, paths: string[], maxBytes: number): Promise<(string | undefined)[]>;

  /** For Longhaul's own files. Undefined when there is no such file. Refuses a file of more than `maxBytes`. */
  readBytes(path: string, maxBytes: number): Promise<Uint8Array | undefined>;
  /** For Longhaul's own files. Makes folders as needed, and replaces the file in one step. */
  writeBytes(path: string, bytes: Uint8Array): Promise<void>;
  /** As `writeBytes`. Gives what the replaced file held in the end, since a person may write to it at that moment. */
  replaceBytes(path: string, bytes: Uint8Array): Promise<Uint8Array | undefined>;
  /** Of these paths, those that still hold what `writeBytes` put there. */
  ownFiles(paths: string[]): Promise<string[]>;
  /** When each path itself was last written, renamed or given another mode. Undefined where there is none. */
  changedAt(paths: string[]): Promise<(number | undefined)[]>;
  /** Of these paths, the files that are too large for a snapshot's own objects. */
  largeAmong(paths: string[]): Promise<string[]>;
  /** The names in a folder, sorted. Empty when there is no such folder. */
  entries(path: string): Promise<string[]>;
  /** The room where commands write: in the work tree, the temporary folder and the home folder. */
  disks(): Promise<Disk[]>;

  head(): Promise<Head>;
  /**
   * The paths that git has written or removed by moving HEAD since then, as in a switch, a rebase or a stash, and that
   * are still as it left them. Of those that HEAD's commits do not differ in, only the `suspected` are looked at.
   */
  checkedOutSince(head: Head, suspected: string[]): Promise<string[]>;

  /** Runs a POSIX shell command, by default at the root. Rejects with the signal's reason once the processes have ended. */
  run(command: Command, signal: AbortSignal): Promise<CommandResult>;
  /**
   * Starts a command as `run` does, and gives a handle by which `progress` must be asked until the command is over.
   * With `keepsChildren`, what its shell leaves running goes on until it ends, is ended, or meets the deadline.
   */
  start(command: Command & { keepsChildren?: boolean }): Promise<number>;
  /** Waits for what the command does next. An ending without `leftRunning` is the last. */
  progress(handle: number): Promise<Progress>;
  /** Writes a line to a peer's standard input. With no line, it closes that input. */
  say(handle: number, line?: string): Promise<void>;
  /** The next line of a peer's standard output. Undefined when there will be no more. */
  hear(handle: number): Promise<string | undefined>;
  /** Of these paths, those that the sandbox kept this command, or the services last started, from changing. */
  readOnlyAmong(command: number | 'services', paths: string[]): Promise<ReadOnly>;
  /** Ends all its processes. */
  end(handle: number): Promise<void>;
  /** Ends what dead runners have left running in this repository, known by id and start time. */
  endAbandoned(): Promise<void>;
  /** The OS sandbox that works here, or why none does. */
  sandbox(): Promise<{ name: string } | { missing: string }>;

  /**
   * Starts them in dependency order, in place of any that run, and waits until each is healthy. After a fault or an
   * abort none runs. Otherwise they run until `stopServices`, or until this process dies.
   */
  startServices(request: ServiceRequest, signal: AbortSignal): Promise<ServiceFault | undefined>;
  /** Ends them in reverse order, and waits until their ports are free. */
  stopServices(): Promise<void>;
  /** The end of what each of the services last started has printed, also once they are stopped. */
  serviceOutput(): Promise<string>;
  /** One exchange with a server on this machine, through no proxy. A redirect is not followed. */
  request(request: HttpRequest, signal: AbortSignal): Promise<HttpResponse>;
  /** The browser that `browse` uses, or why there is none. */
  browser(): Promise<{ name: string } | { missing: string }>;
  /** Opens a page on this machine in a fresh headless profile, does the steps, and closes the browser. */
  browse(visit: Visit, signal: AbortSignal): Promise<BrowserTrace>;
}

/** The part of a workspace that stores trees and single versions of files, and writes them back. */
export interface Snapshots {
  /** With `watch` it holds more than a plain one does, so compare it only with one of the same `watch`. */
  snapshot(watch?: Watch): Promise<Snapshot>;
  /** Both kinds of snapshot, from one look at the tree. */
  look(watch: Watch): Promise<{ plain: Snapshot; watched: Snapshot }>;
  changes(from: Snapshot, to: Snapshot): Promise<FileChange[]>;
  /** A patch of these paths alone, which `git apply` takes when `binary` is set. Cut at `maxBytes`. */
  diff(from: Snapshot, to: Snapshot, what: { paths: string[]; maxBytes: number; binary?: boolean }): Promise<string>;
  /**
   * Makes these paths what they are in `to`, to the byte, and removes those that it lacks. A file that is no longer as it is in
   * `from` is left alone and refused, so nothing is overwritten of which that snapshot has no copy.
   */
  restore(move: Move): Promise<void>;
  /** Applies each step's change to `onto` by a three-way merge, into a new snapshot. No file on disk changes. */
  merge(onto: Snapshot, steps: Move[]): Promise<Merged>;
  /** Drops all but these snapshots and versions and the latest ones, and what interrupted ones left. Packs when that is due. */
  tidy(keep: Snapshot[], versions: Version[], quotaBytes: number): Promise<void>;
  /** The files and folders of which the latest look has no copy. */
  skipped(): Promise<{ path: string; why: string }[]>;

  /** Stores these files as they are now, ignored and large ones too. Refuses if one cannot be copied. */
  storeFiles(paths: string[]): Promise<FileVersion[]>;
  versionsIn(snapshot: Snapshot, paths: string[]): Promise<FileVersion[]>;
  /** Those of these versions that are no longer stored, as after a power cut. */
  lostAmong(files: FileVersion[]): Promise<FileVersion[]>;
  /** A snapshot of these files alone or, with `onto`, of that snapshot with these files in place of its own. */
  snapshotOf(files: FileVersion[], onto?: Snapshot): Promise<Snapshot>;
  /** Adds to a snapshot of the present tree those of these files that it leaves out because git ignores them. */
  withIgnored(snapshot: Snapshot, paths: string[]): Promise<Snapshot>;
  /** Takes each file's edits, oldest first, out of this version of it. Undefined where other changes are on the same lines. */
  withoutEdits(files: (FileVersion & { edits: Edit[] })[]): Promise<(FileVersion | undefined)[]>;
  /** As `restore`, for one file. */
  applyEdit(edit: Edit): Promise<void>;
  /**
   * Copies the ignored files that the latest `look` found, but for what a build has just written. Gives the versions that were
   * copied earlier and that have been changed or removed since the last scan.
   */
  scanIgnored(scan: IgnoredScan): Promise<ReplacedFile[]>;
  /** Whether a command was the last to write this ignored file. */
  isAsCommandLeftIt(path: string): Promise<boolean>;
}

export interface ReadOnly {
  held: string[];
  /** These were read-only when the command began. Linux lifts that when another program replaces the file or its folder. */
  replaced: string[];
}

export interface IgnoredScan {
  /** Before a command, or after one. A large folder that a command of the baseline adds to is build output. */
  moment: 'before' | 'after' | 'after baseline';
  /** The files that the editor has saved meanwhile, and that are therefore no command's. */
  saved: string[];
}

export interface ReplacedFile extends FileVersion {
  /** This version appeared while an earlier command ran, so it was probably that command's own. */
  isCommands: boolean;
}

/** With no `old`, the text `new` is the whole file. Otherwise it replaces the one place where `old` stands. */
export interface TextChange {
  old?: string;
  new: string;
}

/** Where git's HEAD is in the work tree. */
export interface Head {
  branch: string | null;
  /** The size of its reflog, which grows with each move. */
  logged: number;
}

export interface Watch {
  /** Ignored files that it forbids are held too. */
  fence: Fence;
  /** Whether `.agent/` is held too, and git's configuration, hooks and `info/` under `.git/`. */
  reserved: boolean;
}

export interface Merged {
  snapshot: Snapshot;
  /** These paths are as they were in `onto`. */
  conflicts: string[];
  /** The conflicts for which no copy of the wanted version was kept. */
  lost: string[];
}

export interface Range {
  offset: number;
  limit: number;
  /** Reads this tree rather than the disk. The path is then taken by its text, and no symbolic link is followed. */
  snapshot?: Snapshot;
  /** Also stores the bytes that were read from the disk, and gives their version. */
  withVersion?: boolean;
}

export interface Query {
  pattern: string;
  path: string;
  limit: number;
  /** Globs of files whose matches neither show nor count: in any letter case, and `!glob` takes files back in. */
  exclude?: string[];
  /** As in `Range`. */
  snapshot?: Snapshot;
}

export interface Match {
  path: string;
  line: number;
  text: string;
}

export interface Command {
  command: string;
  timeoutSeconds: number;
  /** Its standard input. Without it, there is none. */
  input?: string;
  /** The folder to run it in. When there is no such folder, the exit code is 127. */
  cwd?: string;
  /** Runs it in the OS sandbox, where what this fence forbids is read-only. Only when `sandbox()` names one. */
  confine?: Fence;
  /** Globs, as in `Query.exclude`, of files that are empty or unreadable in the sandbox. Only with `confine`. */
  hidden?: string[];
  /** Variables to add to its environment, or to take out of it. */
  env?: Record<string, string | undefined>;
  /**
   * For `start`: a program that is talked to with `say` and `hear`, and whose output is its standard error alone.
   * In the sandbox it can write to the home folder.
   */
  isPeer?: boolean;
}

export interface CommandResult {
  /** 128 plus the signal's number when a signal ended it, and 124 when its deadline did. */
  exitCode: number;
  timedOut: boolean;
  /** Standard output and error as they interleaved, without terminal codes. The middle of a huge one is left out. */
  output: string;
  seconds: number;
}

/** Output comes whole, and as clean as in `CommandResult`. */
export type Progress = { output: string } | CommandEnding;

export interface CommandEnding extends Omit<CommandResult, 'output'> {
  /** `end` was called before it was over. */
  stopped: boolean;
  /** Its shell has exited, and processes that it started go on. */
  leftRunning: boolean;
}

export interface ServiceRequest extends Pick<Command, 'confine' | 'env'> {
  services: Service[];
  /** How long each service has to become healthy. */
  waitSeconds: number;
}

export interface ServiceFault {
  service: string;
  /** `busy`: its port was taken before it started. `failed`: it exited, or did not become healthy. */
  kind: 'busy' | 'failed';
  message: string;
  output: string;
}

export interface HttpRequest {
  method: string;
  url: string;
  headers?: Record<string, string>;
  body?: string;
  timeoutSeconds: number;
}

export interface HttpResponse {
  status: number;
  /** By their names in lower case. The values of a repeated `set-cookie` are on lines of their own. */
  headers: Record<string, string>;
  /** A binary body is described. One that was cut ends with a line that says so. */
  body: string;
  /** The outline of a JSON body, such as `{ id: string, items: [{ qty: number }] }`. */
  shape?: string;
  seconds: number;
}

export interface Visit {
  url: string;
  steps: BrowserStep[];
  /** For opening the page and doing the steps. Starting the browser and recording the end come on top. */
  timeoutSeconds: number;
}

export interface BrowserStep {
  action: 'click' | 'fill' | 'select' | 'check' | 'press' | 'wait' | 'goto';
  /**
   * An element as the page's structure shows it (`button "Add to cart"`), its visible text or label, or a CSS
   * selector. ` [2]` at the end takes the second of several. For `goto`, a URL, which may be relative.
   */
  target?: string;
  /** The text to fill in, the option to select, the key to press, or `false` to uncheck. */
  value?: string;
}

export interface BrowserTrace {
  /** The steps that were tried. Only the last can have an error. */
  steps: { text: string; error?: string }[];
  /** How many click, fill, select, check and press steps succeeded on an element. */
  interactions: number;
  /** The page's structure, as an ARIA snapshot, before the first step and after the last. */
  before: string;
  after: string;
  url: string;
  /** Console errors, uncaught errors and failed requests. */
  problems: string[];
  /** A PNG of the window at the end. */
  screenshot: Uint8Array;
  seconds: number;
}
