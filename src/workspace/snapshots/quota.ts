import { lstatSync, readdirSync, readFileSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import type { Archive } from './archive';
import { idOf, sizesOf } from './objects';
import { obstacleTo, REASONS } from './stand-ins';

/** Source files are always stored, in the part of the quota that big files may not take. */
const BIG_BYTES = 128_000;
const SHARE_OF_BIG_FILES = 0.8;

/** Decides which files one snapshot stores. The store is measured only once a big file asks for room. */
export class Allowance {
  private used?: number;

  constructor(
    private readonly archive: Archive,
    private readonly quotaBytes = Infinity,
  ) {}

  /** Why the file gets a stand-in, if it does. Otherwise its room counts as taken. */
  async refusalOf(file: Buffer, found: Stats): Promise<string | undefined> {
    const obstacle = obstacleTo(file, found);
    if (obstacle || found.size <= BIG_BYTES || this.quotaBytes === Infinity) return obstacle;
    this.used ??= bytesIn(this.archive.dir);
    if (this.used + found.size <= this.quotaBytes * SHARE_OF_BIG_FILES) {
      this.used += found.size;
      return undefined;
    }
    const isStored = (await sizesOf(this.archive, [idOf('blob', readFileSync(file))])).size > 0;
    return isStored ? undefined : REASONS.quota;
  }
}

export function bytesIn(folder: string): number {
  return readdirSync(folder, { withFileTypes: true }).reduce((sum, entry) => {
    const path = join(folder, entry.name);
    return sum + (entry.isDirectory() ? bytesIn(path) : (lstatSync(path, { throwIfNoEntry: false })?.size ?? 0));
  }, 0);
}
