import { statfsSync } from 'node:fs';

/** Returns the bytes that this user can still write on the folder's disk, or a huge number if that is unknown. */
export function freeBytes(folder: string): number {
  try {
    const { blocks, bsize, bfree, bavail } = statfsSync(folder);
    return blocks === 0 ? Number.MAX_SAFE_INTEGER : bsize * (process.getuid?.() === 0 ? bfree : bavail);
  } catch {
    return Number.MAX_SAFE_INTEGER;
  }
}
