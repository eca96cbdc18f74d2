import { readFileSync, readlinkSync, type Stats } from 'node:fs';
import { codeOf } from '../../domain/refusal';
import { fenceOf, normalGlob, type Fence } from '../../domain/scope';
import type { Snapshot } from '../../domain/snapshot';
import { isDraft } from '../files/bytes';
import { isPattern } from '../files/globs';
import { isAgentPath, lineage } from '../files/paths';
import { fileOf, isBehindLink, lstatOf, rawOf, readableOf, stampOf, type RawPath } from '../files/raw-paths';
import { isGenerated, MAX_WALKED_ENTRIES, walk } from '../files/walk';
import type { Repository } from '../repository';
import type { Watch } from '../workspace';
import { GAPS, isSame, modeOf, MODES, type Entry } from './entry';
import { register, writeObject } from './objects';
import { placeOf, reservedPaths, type Place } from './places';
import type { Allowance } from './quota';
import { MAX_STORED_BYTES, standInFor } from './stand-ins';
import { markLatest, type Store } from './store';
import { graft } from './trees';

const MAX_FOLDER_BYTES = 50_000_000;
const MAX_RESERVED_ENTRIES = 20_000;
/** File systems keep coarse times, so a file this fresh can change again and keep its stamp. */
const SETTLING_MS = 50;
const HUGE = `it is an ignored folder with more than ${MAX_WALKED_ENTRIES} entries or ${MAX_FOLDER_BYTES / 1e6} MB`;

/** An entry beyond the plain snapshot. `why` says why its content is not stored. */
interface Extra extends Entry {
  stamp?: string;
  why?: string;
}

/** Adds to a plain snapshot what git ignores but a fence guards. It never touches the index of the plain ones. */
export class Watcher {
  private extras = new Map<RawPath, Extra>();
  private last?: { plain: Snapshot; tree: Snapshot };

  constructor(
    private readonly repository: Repository,
    private readonly store: Store,
  ) {}

  /** `ignored` are the outermost ignored paths, with a slash after each folder. */
  async extend(plain: Snapshot, ignored: RawPath[], watch: Watch, allowance: Allowance): Promise<Snapshot> {
    const { files, gaps } = this.guarded(ignored, watch.fence);
    const extras = new Map(gaps);
    for (const path of [...files, ...(watch.reserved ? this.reserved() : [])]) {
      const place = placeOf(this.repository, path);
      const extra = place && (await this.read(place, this.extras.get(path), allowance));
      if (extra) extras.set(path, extra);
    }
    const isAsBefore =
      extras.size === this.extras.size && [...extras].every(([path, extra]) => isSame(extra, this.extras.get(path)));
    if (this.last?.plain !== plain || !isAsBefore) {
      const tree = extras.size === 0 ? plain : await graft(this.store, plain, extras);
      await markLatest(this.store, 'watched', await register(this.store, tree, plain));
      this.last = { plain, tree };
    }
    this.extras = extras;
    return this.last.tree;
  }

  skipped(): [RawPath, string][] {
    return [...this.extras].flatMap(([path, { why }]) => (why ? [[path, why] as [RawPath, string]] : []));
  }

  private guarded(ignored: RawPath[], fence: Fence): { files: RawPath[]; gaps: Map<RawPath, Extra> } {
    const standingOf = fenceOf(fence);
    const isForbidden = (path: RawPath): boolean => standingOf(readableOf(path)) === 'forbidden';
    const files = ignored.filter((path) => !path.endsWith('/'));
    const gaps = new Map<RawPath, Extra>();
    const folders = ignored.filter((path) => path.endsWith('/')).map((path) => path.slice(0, -1));
    for (const folder of folders.filter((path) => !isAgentPath(path))) {
      for (const start of isForbidden(folder) ? [folder] : startsBelow(folder, fence)) {
        const found = this.filesOf(start, isForbidden);
        if (found) files.push(...found);
        else
          gaps.set(start, {
            ...GAPS[isForbidden(start) ? 'forbidden' : 'other'],
            why: HUGE,
            stamp: this.inodeOf(start),
          });
      }
    }
    return { files: files.filter(isForbidden), gaps };
  }

  /** Undefined when they are too many or too much. A folder that once was is not counted again. */
  private filesOf(start: RawPath, isForbidden: (path: RawPath) => boolean): RawPath[] | undefined {
    const { root } = this.store;
    const known = this.extras.get(start);
    if (known?.mode === MODES.gap && known.stamp === this.inodeOf(start)) return undefined;
    const files = isBehindLink(root, start) ? [] : walk(root, start)?.filter(isForbidden);
    const bytes = (files ?? []).reduce((sum, path) => sum + storableSize(lstatOf(root, path)), 0);
    return bytes > MAX_FOLDER_BYTES ? undefined : files;
  }

  private inodeOf(path: RawPath): string {
    const found = lstatOf(this.store.root, path);
    return `${found?.ino} ${found?.birthtimeMs}`;
  }

  private reserved(): RawPath[] {
    return reservedPaths(this.repository).flatMap((start) => {
      const place = placeOf(this.repository, start);
      const found = place && walk(place.base, place.path, MAX_RESERVED_ENTRIES);
      if (!place || !found) throw new Error(`${start} holds more than ${MAX_RESERVED_ENTRIES} files. Remove some.`);
      // `git gc` rewrites the list of refs whenever it runs.
      return found
        .map((path) => start + path.slice(place.path.length))
        .filter((path) => !isDraft(path) && path !== '.git/info/refs');
    });
  }

  private async read(place: Place, known: Extra | undefined, allowance: Allowance): Promise<Extra | undefined> {
    const found = lstatOf(place.base, place.path);
    if (!found?.isFile() && !found?.isSymbolicLink()) return undefined;
    if (known?.stamp === stampOf(found)) return known;
    const stamp = Date.now() - found.ctimeMs > SETTLING_MS ? stampOf(found) : undefined;
    const file = fileOf(place.base, place.path);
    try {
      const why = found.isFile() ? await allowance.refusalOf(file, found) : undefined;
      const bytes = why ? standInFor(found, why) : found.isFile() ? readFileSync(file) : readlinkSync(file, 'buffer');
      return { mode: modeOf(found), id: await writeObject(this.store, 'blob', bytes), stamp, why };
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return undefined;
      throw error;
    }
  }
}

/**
 * Where to look for forbidden files in an ignored folder that is not forbidden itself. A glob such as `*.sql` is
 * not followed into dependencies and build output, but one that names a place in them is.
 */
function startsBelow(folder: RawPath, { forbid, ignoresCase }: Fence): RawPath[] {
  const spell = (text: string): string => (ignoresCase ? text.toLowerCase() : text);
  const starts = forbid.map(normalGlob).flatMap((glob) => {
    const fixed = rawOf(lineage(glob).findLast((part) => !isPattern(part)) ?? '');
    if (lineage(spell(fixed)).includes(spell(folder))) return folder + fixed.slice(folder.length);
    const mayReach = isPattern(glob) && (fixed === '' || lineage(spell(folder)).includes(spell(fixed)));
    return mayReach && !isGenerated(folder) ? folder : [];
  });
  return [...new Set(starts)].filter((start) => !starts.some((other) => start.startsWith(`${other}/`)));
}

function storableSize(found: Stats | undefined): number {
  return found && found.size <= MAX_STORED_BYTES ? found.size : 0;
}
