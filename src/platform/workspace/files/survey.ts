import { type Dirent, lstatSync, readdirSync } from 'node:fs';
import { isGenerated } from '../../../core/generated-paths';
import { fieldsOf, git } from '../git';
import { attempt } from './attempt';
import { lineage } from './paths';
import { rawOf, readableOf, stampOf } from './raw-paths';
import { walk } from './walk';

/** Some file systems keep times in steps of two seconds, so a folder this fresh can change again and keep its stamp. */
const SETTLING_MS = 2000;

export type Selector = (path: string) => boolean;

/** What a work tree holds, as far as that is cheap to know. */
export interface Found {
  /** The selected files, ignored ones too, and ignored folders. What those hold is left out when they are huge or generated. */
  paths: string[];
  /** The folders of submodules and nested repositories. */
  repositories: string[];
}

interface Folder {
  stamp?: string;
  /** Of its `.gitignore`, if it has one. */
  rulesStamp?: string;
  isRepository: boolean;
  files: string[];
  folders: string[];
  selected: WeakMap<Selector, string[]>;
}

/**
 * Finds paths in a work tree by their names. A folder is read again only once it has changed, and git is asked only
 * about a new one, so looking again costs one system call for each folder.
 */
export class Survey {
  private folders = new Map<string, Folder | 'ignored'>();

  constructor(private readonly root: string) {}

  /** What a selector says of a folder's files is remembered, for as long as the same function is given. */
  async find(selects: Selector): Promise<Found> {
    if ([...this.folders].some(([path, folder]) => this.haveRulesChanged(path, folder))) this.folders = new Map();
    const [known, folders] = [this.folders, new Map<string, Folder | 'ignored'>()];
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

  private haveRulesChanged(path: string, folder: Folder | 'ignored'): boolean {
    return folder !== 'ignored' && !!folder.rulesStamp && folder.rulesStamp !== this.stampOf(`${path}/.gitignore`);
  }

  private read(path: string, before: Folder | undefined): Folder {
    const stamp = this.stampOf(path, SETTLING_MS);
    if (stamp && before?.stamp === stamp) return before;
    const entries = attempt((): Dirent[] => readdirSync(`${this.root}/${path}`, { withFileTypes: true })) ?? [];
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

  /** Undefined for what is not there, or has changed within `settlingMs`. */
  private stampOf(path: string, settlingMs = -Infinity): string | undefined {
    const found = attempt(() => lstatSync(`${this.root}/${path}`, { throwIfNoEntry: false }));
    return found && Date.now() - found.ctimeMs > settlingMs ? stampOf(found) : undefined;
  }
}

/** Whether a rule of the innermost of these repositories ignores a folder. Each is asked once. */
function ignoredFolders(root: string): (path: string, repositories: string[]) => Promise<boolean> {
  const answers = new Map<string, Set<string>>();
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  return async (path, repositories) => {
    const owner = lineage(path).findLast((folder) => repositories.includes(folder)) ?? '';
    if (!answers.has(owner)) {
      const listed = git(args, { cwd: `${root}/${owner}` }).then(fieldsOf);
      // A nested repository that git refuses is no reason to find nothing at all.
      const ignored = await (owner ? listed.catch(() => []) : listed);
      // Git also names a folder that only happens to hold nothing but ignored files, and then names those too.
      const entered = new Set(ignored.map((each) => each.replace(/[^/]+\/?$/, '')));
      answers.set(owner, new Set(ignored.filter((each) => !entered.has(each))));
    }
    return !!answers.get(owner)?.has(`${owner ? path.slice(owner.length + 1) : path}/`);
  };
}
