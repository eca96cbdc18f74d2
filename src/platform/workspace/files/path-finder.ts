import { lstatSync } from 'node:fs';
import { isGenerated } from '../../../core/generated-paths';
import { fieldsOf, git } from '../git';
import { attempt, folderEntries } from './attempt';
import { lineage } from './paths';
import { rawOf, readableOf, stampOf } from './raw-paths';
import { walk } from './walk';

/**
 * A folder changed this recently is not cached: with two-second timestamps, it could change again and keep its stamp.
 */
const SETTLING_MS = 2000;

export type Selector = (path: string) => boolean;

/** The result of `PathFinder.find`. */
export interface FoundPaths {
  /** The selected files (ignored ones too) and ignored folders. A huge or generated ignored folder is not entered. */
  paths: string[];
  /** The folders of submodules and nested repositories. */
  repositories: string[];
}

interface CachedFolder {
  stamp?: string;
  /** The stamp of the folder's `.gitignore`, if it has one. */
  rulesStamp?: string;
  isRepository: boolean;
  files: string[];
  folders: string[];
  selected: WeakMap<Selector, string[]>;
}

/**
 * Finds paths in a work tree by name. A folder is read again only after it changes, and git is asked only about new
 * folders, so a repeated search costs one system call per folder.
 */
export class PathFinder {
  private folders = new Map<string, CachedFolder | 'ignored'>();

  constructor(private readonly root: string) {}

  /** Results are cached per folder by the identity of `selects`, so pass the same function each time. */
  async find(selects: Selector): Promise<FoundPaths> {
    if ([...this.folders].some(([path, folder]) => this.haveRulesChanged(path, folder))) this.folders = new Map();
    const [known, folders] = [this.folders, new Map<string, CachedFolder | 'ignored'>()];
    const isIgnored = ignoredFolders(this.root);
    const paths: string[][] = [];
    const repositories: string[] = [];
    const queue = [''];
    for (const path of queue) {
      const before = known.get(path);
      if (before === 'ignored' || (!before && path !== '' && (await isIgnored(path, repositories)))) {
        folders.set(path, 'ignored');
        const below = isGenerated(path) ? [] : (walk(this.root, rawOf(path)) ?? []).map(readableOf);
        paths.push([path, ...below].filter(selects));
        continue;
      }
      const folder = this.read(path, before);
      folders.set(path, folder);
      if (before && before.rulesStamp !== folder.rulesStamp) known.clear();
      if (folder.isRepository && path !== '') repositories.push(path);
      if (!folder.selected.has(selects)) folder.selected.set(selects, folder.files.filter(selects));
      paths.push(folder.selected.get(selects) ?? []);
      for (const below of folder.folders) queue.push(below);
    }
    this.folders = folders;
    return { paths: paths.flat(), repositories };
  }

  private haveRulesChanged(path: string, folder: CachedFolder | 'ignored'): boolean {
    return folder !== 'ignored' && !!folder.rulesStamp && folder.rulesStamp !== this.stampOf(`${path}/.gitignore`);
  }

  private read(path: string, before: CachedFolder | undefined): CachedFolder {
    const stamp = this.stampOf(path, SETTLING_MS);
    if (stamp && before?.stamp === stamp) return before;
    const entries = folderEntries(`${this.root}/${path}`);
    const has = (name: string): boolean => entries.some((entry) => entry.name === name);
    const pathsOf = (areFolders: boolean): string[] =>
      entries
        .filter((entry) => entry.name !== '.git' && entry.isDirectory() === areFolders)
        .map(({ name }) => (path ? `${path}/${name}` : name));
    const files = pathsOf(false);
    const isSame = before?.files.length === files.length && files.every((file, index) => file === before.files[index]);
    return {
      stamp,
      rulesStamp: has('.gitignore') ? this.stampOf(`${path}/.gitignore`) : undefined,
      isRepository: has('.git'),
      files,
      folders: pathsOf(true),
      selected: isSame ? before.selected : new WeakMap(),
    };
  }

  /** Returns undefined if the path is missing, or has changed within the last `settlingMs`. */
  private stampOf(path: string, settlingMs = -Infinity): string | undefined {
    const found = attempt(() => lstatSync(`${this.root}/${path}`, { throwIfNoEntry: false }));
    return found && Date.now() - found.ctimeMs > settlingMs ? stampOf(found) : undefined;
  }
}

/**
 * Returns a test for whether a folder is ignored by the innermost repository around it. Git runs once per repository.
 */
function ignoredFolders(root: string): (path: string, repositories: string[]) => Promise<boolean> {
  const listings = new Map<string, Set<string>>();
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  return async (path, repositories) => {
    const owner = lineage(path).findLast((folder) => repositories.includes(folder)) ?? '';
    if (!listings.has(owner)) {
      const listed = git(args, { cwd: `${root}/${owner}` }).then(fieldsOf);
      // If git cannot read a nested repository, nothing in it counts as ignored.
      const ignored = await (owner ? listed.catch(() => []) : listed);
      // Git also lists a folder that merely holds only ignored files. Its files are then listed too, which gives it
      // away.
      const entered = new Set(ignored.map((each) => each.replace(/[^/]+\/?$/, '')));
      listings.set(owner, new Set(ignored.filter((each) => !entered.has(each))));
    }
    return !!listings.get(owner)?.has(`${owner ? path.slice(owner.length + 1) : path}/`);
  };
}
