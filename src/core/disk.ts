/** Below this many free bytes a disk counts as full, because commands would fail with misleading errors. */
const LEAST_BYTES = 1 << 20;
/**
 * Above this many free bytes a disk is never blamed. The limit is generous because a tool that runs out of space
 * deletes its partial output, which frees some again.
 */
const AMPLE_BYTES = 500 << 20;

/** Matches the ways in which operating systems, runtimes and git report a full disk. */
const NO_ROOM =
  /ENOSPC|EDQUOT|no space left on device|disk quota exceeded|not enough space on the disk|out of diskspace/i;

export interface Disk {
  folder: string;
  freeBytes: number;
}

/** Returns a message if a full disk stops the mission. `failure` is the output of something that has just failed. */
export function lackOfRoom(disks: Disk[], failure = ''): string | undefined {
  const tight = disks.filter(({ freeBytes }) => freeBytes < AMPLE_BYTES).sort((a, b) => a.freeBytes - b.freeBytes)[0];
  if (!tight || (tight.freeBytes >= LEAST_BYTES && !saysNoRoom(failure))) return undefined;
  return `The disk of ${tight.folder} is full. Free some room on it.`;
}

export function saysNoRoom(text: string): boolean {
  return NO_ROOM.test(text);
}
