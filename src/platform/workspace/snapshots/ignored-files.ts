import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDerived, isInGenerated } from '../../../core/generated-paths';
import { isDraft } from '../files/bytes';
import { isAgentPath, lineage } from '../files/paths';
import { fileOf, lstatOf, type RawPath, readableOf, settledStampOf, stampOf } from '../files/raw-paths';
import { walk } from '../files/walk';
import type { IgnoredScan, ReplacedFile } from '../workspace';
import { hasCopy } from './copies';
import { type Entry, GAPS, MODES, versionOf } from './entry';
import { register, writeObject, writeRef } from './objects';
import type { QuotaBudget } from './quota';
import { holds } from './replace-file';
import { latestRef } from './store';
import { entriesOf, graft } from './trees';
import { type StoreContext, storeFile } from './versions';

/** Limits the tracked files, since each costs a system call before and after every command. */
const MAX_FILES = 5000;

/** Up to this many files of one ignored folder are reported by name. Above that, the folder is reported instead. */
const MAX_NAMED = 20;

const TOO_MANY = 'git ignores it, and it has too many files to copy';
const NO_ROOM = 'git ignores it, and there is no room for a copy';

/** Files with which Cargo and other tools mark a folder that they can rebuild. */
const MARKERS = ['CACHEDIR.TAG', 'conda-meta', 'CMakeCache.txt'];

interface Tracked {
  stamp?: string;
  /** The stored version, if there is one. */
  entry?: Entry;
  /** The file was written while a command ran, so probably by that command. */
  isCommands?: boolean;
  isUncopied?: boolean;
}

/**
 * Keeps copies of the files that git ignores, which no snapshot holds, so that a command cannot destroy the owner's
 * `.env`, local database or notes. Installed packages, caches and a build's output are not copied.
 */
export class IgnoredFiles {
  private files?: Map<RawPath, Tracked>;
  /**
   * The folders with too many files to copy. `isOwners` is false if a command made one, or the baseline added to it.
   */
  private readonly large = new Map<RawPath, { isOwners: boolean; stamp?: string }>();

  /** The outermost ignored paths at the last scan. */
  private starts = new Set<RawPath>();

  constructor(private readonly storing: StoreContext) {}

  /**
   * Compares the disk with the last scan, and returns the stored versions that have since been changed or deleted.
   * `ignored` lists the outermost ignored paths; folders end in a slash.
   */
  async scan(ignored: RawPath[], { moment, saved }: IgnoredScan, budget: QuotaBudget): Promise<ReplacedFile[]> {
    const { root } = this.storing.store;
    const known = (this.files ??= await this.load());
    const commandsFolders = this.commandsFolders().join('\0');
    const files = new Map<RawPath, Tracked>();
    // A file stays tracked when a command has removed its ignore rule, or has filled its folder.
    for (const path of new Set([...known.keys(), ...this.list(ignored, moment)])) {
      const [found, last] = [lstatOf(root, path), known.get(path)];
      if (!found?.isFile()) continue;
      const stamp = settledStampOf(found);
      if (last?.stamp === stampOf(found)) files.set(path, last);
      else if (last?.entry && holds({ base: root, path }, last.entry))
        files.set(path, { ...last, stamp: last.isCommands ? stampOf(found) : stamp });
      else if (moment === 'before' || saved.includes(readableOf(path)))
        files.set(path, { stamp, ...(await this.copy(path, budget)) });
      else {
        // A file written during a command is still copied, since a person may have written it at that time.
        const { entry } = isInGenerated(readableOf(path)) ? {} : await this.copy(path, budget);
        files.set(path, { stamp: stampOf(found), entry, isCommands: true });
      }
    }
    const hasChanged = (from: typeof files, to: typeof files): [RawPath, Tracked][] =>
      [...from].filter(([path, { entry }]) => entry && entry !== to.get(path)?.entry);
    const replaced = hasChanged(known, files);
    this.files = files;
    if (replaced.length + hasChanged(files, known).length > 0 || commandsFolders !== this.commandsFolders().join('\0'))
      await this.save(files);
    return replaced.map(([path, { entry, isCommands = false }]) => ({
      path: readableOf(path),
      version: versionOf(entry),
      isCommands,
    }));
  }

  /** Returns the owner's files and folders that could not be copied, each with the reason. */
  uncopied(): [RawPath, string][] {
    const byStart = new Map<RawPath, RawPath[]>();
    for (const [path] of [...(this.files ?? [])].filter(([, each]) => each.isUncopied)) {
      const start = lineage(path).find((each) => this.starts.has(each)) ?? path;
      byStart.set(start, [...(byStart.get(start) ?? []), path].slice(0, MAX_NAMED + 1));
    }
    const files = [...byStart].flatMap(([start, paths]) => (paths.length > MAX_NAMED ? [start] : paths));
    const folders = [...this.large].filter(([, { isOwners }]) => isOwners).map(([path]) => path);
    return [
      ...folders.map((path): [RawPath, string] => [path, TOO_MANY]),
      ...files.map((path): [RawPath, string] => [path, NO_ROOM]),
    ];
  }

  /** Whether a command was the last to write the file. */
  isCommands(path: RawPath): boolean {
    const last = this.files?.get(path);
    if (!last)
      return lineage(path).some((each) => isDerived(readableOf(each)) || this.large.get(each)?.isOwners === false);
    return last.isCommands === true && last.stamp === stampOf(lstatOf(this.storing.store.root, path));
  }

  private commandsFolders(): RawPath[] {
    return [...this.large].filter(([, { isOwners }]) => !isOwners).map(([path]) => path);
  }

  private list(ignored: RawPath[], moment: IgnoredScan['moment']): RawPath[] {
    const { root } = this.storing.store;
    for (const [folder, last] of this.large) {
      const stamp = stampOf(lstatOf(root, folder));
      if (!ignored.includes(`${folder}/`)) this.large.delete(folder);
      else
        this.large.set(folder, {
          stamp,
          isOwners: last.isOwners && !(moment === 'after baseline' && stamp !== last.stamp),
        });
    }
    const starts = ignored
      .map((path) => path.replace(/\/$/, ''))
      .filter((path) => !isAgentPath(path) && !isDraft(path));
    this.starts = new Set(starts);
    const files: RawPath[] = [];
    for (const start of starts.filter((path) => !this.large.has(path) && !isRebuildable(root, path))) {
      const below = filesBelow(root, start)?.files;
      if (below && (below.length === 1 || files.length + below.length <= MAX_FILES)) files.push(...below);
      else this.large.set(start, { isOwners: moment === 'before', stamp: stampOf(lstatOf(root, start)) });
    }
    return files;
  }

  private async copy(path: RawPath, budget: QuotaBudget): Promise<Tracked> {
    const { store } = this.storing;
    const found = lstatOf(store.root, path);
    const standIn = found && (await budget.standInOf(path, fileOf(store.root, path), found));
    if (standIn) return hasCopy(store, standIn) ? { entry: { mode: MODES.file, id: standIn } } : { isUncopied: true };
    // The file may vanish while it is read.
    const entry = await storeFile(this.storing, path).catch(() => undefined);
    return entry ? { entry } : { isUncopied: true };
  }

  /**
   * Saves the stored versions as a snapshot of their own, so that they survive pruning and a crash during a command.
   */
  private async save(files: Map<RawPath, Tracked>): Promise<void> {
    const { store } = this.storing;
    const entries = new Map([...files].flatMap(([path, { entry }]) => (entry ? [[path, entry] as const] : [])));
    const isFilled = (folder: RawPath): boolean =>
      [...files].some(([path, { entry }]) => entry && path.startsWith(`${folder}/`));
    for (const folder of this.commandsFolders()) if (!isFilled(folder)) entries.set(folder, GAPS.other);
    const tree = await graft(store, await writeObject(store, 'tree', Buffer.alloc(0)), entries);
    await writeRef(store, latestRef(store, 'ignored'), await register(store, tree));
  }

  private async load(): Promise<Map<RawPath, Tracked>> {
    const { store } = this.storing;
    const ref = join(store.dir, latestRef(store, 'ignored'));
    const entries = existsSync(ref) ? await entriesOf(store, readFileSync(ref, 'utf8').trim()) : [];
    const files = new Map<RawPath, Tracked>();
    for (const [path, entry] of entries) {
      if (entry.mode === MODES.gap) this.large.set(path, { isOwners: false });
      else files.set(path, { entry });
    }
    return files;
  }
}

/** Whether an ignored path holds installed packages, a cache or a compiler's output. */
export function isRebuildable(root: string, path: RawPath): boolean {
  // Git lists the parts of a virtual environment, and not the folder, if only its own `.gitignore` ignores it.
  const isInEnvironment = lineage(path).some((folder) => lstatOf(root, `${folder}/pyvenv.cfg`));
  return isInEnvironment || isDerived(readableOf(path)) || MARKERS.some((name) => lstatOf(root, `${path}/${name}`));
}

/**
 * Lists the files at or below an ignored path, with rebuildable paths apart. Returns undefined if there are too many.
 */
export function filesBelow(
  root: string,
  start: RawPath,
  limit?: number,
): { files: RawPath[]; rebuildable: RawPath[] } | undefined {
  const rebuildable: RawPath[] = [];
  // Inside a data folder, a folder named `target`, `deps` or `vendor` is unlikely to belong to a build tool.
  const skips = (path: RawPath): boolean =>
    isDerived(readableOf(path)) && !/\/(target|deps|vendor)$/.test(path) && rebuildable.push(path) > 0;
  const files = walk(root, start, { limit, skips });
  return files && { files, rebuildable };
}
