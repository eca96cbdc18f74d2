import { lstatSync, readdirSync, readFileSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import type { RawPath } from '../files/raw-paths';
import { freeBytes } from '../free-bytes';
import type { Archive } from './archive';
import { hasCopy, makeCopy } from './copies';
import { idOf, sizesOf, writeObject } from './objects';
import { obstacleTo, REASONS, standInFor } from './stand-ins';

/** Source files are always stored, in the part of the quota that big files may not take. */
const BIG_BYTES = 128_000;
const SHARE_OF_BIG_FILES = 0.8;
/** Copies of files that are too large for git stop earlier, so that they leave room for a lock file or a picture. */
const SHARE_OF_COPIES = 0.5;

/** Decides which files one snapshot stores. The store is measured only once a big file asks for room. */
export class Allowance {
  private used?: number;

  constructor(
    private readonly archive: Archive,
    private readonly quotaBytes = Infinity,
  ) {}

  /**
   * The id of the file's stand-in, if git is not to store its content. That content is then copied beside git's
   * objects, if there is room. Otherwise the file's room in git counts as taken.
   */
  async standInOf(path: RawPath, file: Buffer, found: Stats): Promise<string | undefined> {
    const why = obstacleTo(file, found) ?? ((await this.fitsInGit(file, found)) ? undefined : REASONS.quota);
    if (!why) return undefined;
    const standIn = await writeObject(this.archive, 'blob', standInFor(path, found, why));
    const isWanted = why === REASONS.large && !hasCopy(this.archive, standIn);
    if (isWanted && found.size * 2 < freeBytes(this.archive.dir) && this.takeRoom(found, SHARE_OF_COPIES)) {
      // A file that is still being written is copied by a later snapshot.
      await makeCopy(this.archive, standIn, file, found).catch(() => undefined);
    }
    return standIn;
  }

  private async fitsInGit(file: Buffer, found: Stats): Promise<boolean> {
    if (found.size <= BIG_BYTES || this.takeRoom(found, SHARE_OF_BIG_FILES)) return true;
    return (await sizesOf(this.archive, [idOf('blob', readFileSync(file))])).size > 0;
  }

  private takeRoom({ size }: Stats, share: number): boolean {
    if (this.quotaBytes === Infinity) return true;
    this.used ??= bytesIn(this.archive.dir);
    if (this.used + size > this.quotaBytes * share) return false;
    this.used += size;
    return true;
  }
}

export function bytesIn(folder: string): number {
  return readdirSync(folder, { withFileTypes: true }).reduce((sum, entry) => {
    const path = join(folder, entry.name);
    return sum + (entry.isDirectory() ? bytesIn(path) : (lstatSync(path, { throwIfNoEntry: false })?.size ?? 0));
  }, 0);
}
