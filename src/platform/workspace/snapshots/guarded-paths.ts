import { isGenerated } from '../../../core/generated-paths';
import { type Fence, fenceOf, isPattern, normalGlob } from '../../../core/scope';
import type { Snapshot } from '../../../core/snapshot';
import { isDraft } from '../files/bytes';
import { isAgentPath, lineage } from '../files/paths';
import { isBehindLink, lstatOf, rawOf, type RawPath, readableOf } from '../files/raw-paths';
import { MAX_WALKED_ENTRIES, walk } from '../files/walk';
import type { Repository } from '../repository';
import type { Archive } from './archive';
import { differences } from './compare';
import { placeOf, reservedPaths } from './places';
import { MAX_STORED_BYTES } from './stand-ins';
import { entriesOf } from './trees';

const MAX_FOLDER_BYTES = 50_000_000;
const MAX_RESERVED_ENTRIES = 20_000;

export const HUGE = `it is an ignored folder with more than ${MAX_WALKED_ENTRIES} entries or ${MAX_FOLDER_BYTES / 1e6} MB`;

/** A path, and the files at or below it. `files` is undefined if there are too many to store. */
export type Found = [start: RawPath, files: RawPath[] | undefined];

/** Finds the files that one fence forbids, and caches enough to make repeated calls cheap. */
export class GuardedPaths {
  readonly isForbidden: (path: RawPath) => boolean;
  private plain?: { tree: Snapshot; files: Set<RawPath> };
  /** The folders that were too large. One is not counted again unless another folder replaces it. */
  private readonly huge = new Set<string>();

  constructor(
    private readonly root: string,
    readonly fence: Fence,
  ) {
    const accessOf = fenceOf(fence);
    this.isForbidden = (path) => accessOf(readableOf(path)) === 'forbidden';
  }

  /** Returns the forbidden files in a plain snapshot. */
  async within(archive: Archive, tree: Snapshot): Promise<RawPath[]> {
    if (this.fence.forbid.length === 0) return [];
    const { plain } = this;
    // The previous tree may have been pruned, in which case all files are listed again.
    const since = plain && (await differences(archive, plain.tree, tree).catch(() => undefined));
    const files = since ? plain.files : new Set([...(await entriesOf(archive, tree)).keys()].filter(this.isForbidden));
    for (const { path, after } of since ?? []) {
      if (!after) files.delete(path);
      else if (this.isForbidden(path)) files.add(path);
    }
    this.plain = { tree, files };
    return [...files];
  }

  /**
   * Returns the forbidden files that git ignores. `ignored` lists the outermost ignored paths; folders end in a slash.
   */
  among(ignored: RawPath[]): Found[] {
    return ignored.flatMap((path): Found[] => {
      if (!path.endsWith('/')) return this.isForbidden(path) ? [[path, [path]]] : [];
      const folder = path.slice(0, -1);
      if (isAgentPath(folder)) return [];
      const starts = this.isForbidden(folder) ? [folder] : startsBelow(folder, this.fence);
      return starts.map((start) => [start, this.filesOf(start)]);
    });
  }

  private filesOf(start: RawPath): RawPath[] | undefined {
    const { root } = this;
    const found = lstatOf(root, start);
    const identity = `${found?.ino} ${found?.birthtimeMs} ${start}`;
    if (this.huge.has(identity)) return undefined;
    const files = isBehindLink(root, start) ? [] : walk(root, start)?.filter(this.isForbidden);
    const sizes = (files ?? [])
      .map((path) => lstatOf(root, path)?.size ?? 0)
      .filter((size) => size <= MAX_STORED_BYTES);
    if (files && sizes.reduce((sum, size) => sum + size, 0) <= MAX_FOLDER_BYTES) return files;
    this.huge.add(identity);
    return undefined;
  }
}

export function reservedFiles(repository: Repository): Found[] {
  // `.git/info/refs` is left out because every `git gc` rewrites it.
  const counts = (path: RawPath): boolean => !isDraft(path) && path !== '.git/info/refs';
  return reservedPaths(repository).flatMap((start): Found[] => {
    const place = placeOf(repository, start);
    if (!place) return [];
    const files = walk(place.base, place.path, { limit: MAX_RESERVED_ENTRIES });
    return [[start, files?.map((path) => start + path.slice(place.path.length)).filter(counts)]];
  });
}

/**
 * Returns where to look for forbidden files in an ignored folder that is not itself forbidden. A glob such as `*.sql`
 * is not followed into dependencies and build output, but a glob that names a place in them is.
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
