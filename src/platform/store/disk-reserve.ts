import { randomBytes } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { saysNoRoom } from '../../core/disk';
import { messageOf } from '../../lib/user-error';
import type { MissionStore } from './layout';

const RESERVE_BYTES = 128 << 10;

/** Holds some room on the disk, so that a runner can still record why it stops when the rest is gone. */
export function keepReserve(store: MissionStore): void {
  try {
    // Zeros would take no room on a disk that compresses.
    writeFileSync(fileOf(store), randomBytes(RESERVE_BYTES));
  } catch {
    // The disk is full already, and the journal may as well have what is left.
    dropReserve(store);
  }
}

export function dropReserve(store: MissionStore): void {
  rmSync(fileOf(store), { force: true });
}

/** `write` must leave nothing behind when it fails. */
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
