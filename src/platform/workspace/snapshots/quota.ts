import { lstatSync, readdirSync, readFileSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import type { RawPath } from '../files/raw-paths';
import { freeBytes } from '../free-bytes';
import type { Archive } from './archive';
import { hasCopy, makeCopy } from './copies';
import { idOf, sizesOf, writeObject } from './objects';
import { obstacleTo, REASONS, standInFor } from './stand-ins';

/** Files up to this size are always stored. Bigger ones may use only a share of the quota. */
export const BIG_BYTES = 128_000;
const SHARE_OF_BIG_FILES = 0.8;
/**
 * Copies of files too large for git get a smaller share, which leaves room for big files such as lock files and images.
 */
const SHARE_OF_COPIES = 0.5;

/**
 * Decides which files fit the quota during one snapshot. The store's size is measured only when a big file comes up.
 */
export class QuotaBudget {
  private used?: number;

  constructor(
    private readonly archive: Archive,
    private readonly quotaBytes = Infinity,
  ) {}

  /**
   * Returns the id of a stand-in if the file will not be stored in git, and keeps a plain copy of a large file if there
   * is room. Returns undefined if the file can go in git, and counts its size against the quota.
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
