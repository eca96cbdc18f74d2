import { randomBytes } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { saysNoRoom } from '../../core/disk';
import { messageOf } from '../../lib/user-error';
import type { MissionStore } from './layout';

const RESERVE_BYTES = 128 << 10;

/** Reserves some disk space, so that a runner can still record why it stops when the disk is full. */
export function keepReserve(store: MissionStore): void {
  try {
    // Random bytes are used because zeros would take no space on a compressing file system.
    writeFileSync(fileOf(store), randomBytes(RESERVE_BYTES));
  } catch {
    // The disk is already full, so what little space is left goes to the journal.
    dropReserve(store);
  }
}

export function dropReserve(store: MissionStore): void {
  rmSync(fileOf(store), { force: true });
}

/** Runs `write`, and if the disk is full, frees the reserve and retries. A failed `write` must leave nothing behind. */
export function withReserve<Result>(store: MissionStore, write: () => Result): Result {
  try {
    return write();
  } catch (error) {
    if (!saysNoRoom(messageOf(error))) throw error;
    dropReserve(store);
    return write();
  }
}

function fileOf({ folder }: MissionStore): string {
  return join(folder, 'reserve');
}
