/** With less than this, work would only fail in ways that look like its own fault. */
const LEAST_BYTES = 1 << 20;
/** A tool that runs out of room takes back what it had written, so the disk need not be full afterwards. */
const AMPLE_BYTES = 500 << 20;

/** How systems, runtimes and git say it. */
const NO_ROOM =
  /ENOSPC|EDQUOT|no space left on device|disk quota exceeded|not enough space on the disk|out of diskspace/i;

export interface Disk {
  folder: string;
  freeBytes: number;
}

/** Why the mission cannot go on for want of room, if so. `failure` is the output of something that has just failed. */
export function lackOfRoom(disks: Disk[], failure = ''): string | undefined {
  const tight = disks.filter(({ freeBytes }) => freeBytes < AMPLE_BYTES).sort((a, b) => a.freeBytes - b.freeBytes)[0];
  if (!tight || (tight.freeBytes >= LEAST_BYTES && !saysNoRoom(failure))) return undefined;
  return `The disk of ${tight.folder} is full. Free some room on it.`;
}

export function saysNoRoom(text: string): boolean {
  return NO_ROOM.test(text);
}
