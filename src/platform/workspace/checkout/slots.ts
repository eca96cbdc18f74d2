import { join } from 'node:path';
import * as z from 'zod';
import { attempt, readJsonFile } from '../files/attempt';
import { writeBytes } from '../files/bytes';

/** How many checkouts of one repository can be in use at once. */
export const SLOTS = 6;

const USE_FILE = 'checkout/records/use.json';

/** Who used a slot last. The snapshot store stands for the mission. */
const Use = z.object({ snapshotDir: z.string(), pid: z.number(), at: z.number() });

/** Returns the folders in a repository's `home` that each hold one checkout and its lock. */
export function slotsOf(home: string): string[] {
  return Array.from({ length: SLOTS }, (_, index) => join(home, String(index + 1)));
}

/**
 * Orders the slots so that installs stay warm: the mission's own, then those whose last user has ended, then empty
 * ones, and last those to which another running mission will return.
 */
export function slotsByPreference(home: string, snapshotDir: string): string[] {
  const rankOf = (slot: string): [number, number] => {
    const use = readJsonFile(Use, join(slot, USE_FILE));
    if (!use) return [2, 0];
    if (use.snapshotDir === snapshotDir) return [0, -use.at];
    const isRunning = use.pid !== process.pid && attempt(() => process.kill(use.pid, 0));
    return isRunning ? [3, use.at] : [1, -use.at];
  };
  return slotsOf(home)
    .map((slot) => ({ slot, rank: rankOf(slot) }))
    .sort(({ rank: a }, { rank: b }) => a[0] - b[0] || a[1] - b[1])
    .map(({ slot }) => slot);
}

export function recordUse(slot: string, snapshotDir: string): Promise<void> {
  return writeBytes(slot, USE_FILE, Buffer.from(JSON.stringify({ snapshotDir, pid: process.pid, at: Date.now() })));
}
