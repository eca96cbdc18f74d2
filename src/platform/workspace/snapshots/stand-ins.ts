import { accessSync, constants, type Stats } from 'node:fs';
import type { RawPath } from '../files/raw-paths';
import type { Archive } from './archive';
import { type Entry, MODES } from './entry';
import { idOf, readObjects, sizesOf } from './objects';

export const MAX_STORED_BYTES = 20_000_000;

/** The start of the text that a snapshot holds in place of a file that it does not store. */
const STAND_IN = 'Longhaul did not store this file:';
const MAX_STAND_IN_BYTES = 200;

export const REASONS = {
  large: `it is larger than ${MAX_STORED_BYTES / 1e6} MB`,
  unreadable: 'it cannot be read',
  quota: 'the storage quota for snapshots is nearly used up',
};

/** Why a file cannot be stored, however much room there is. */
export function obstacleTo(file: Buffer, { size }: Stats): string | undefined {
  if (size > MAX_STORED_BYTES) return REASONS.large;
  try {
    accessSync(file, constants.R_OK);
    return undefined;
  } catch {
    return REASONS.unreadable;
  }
}

/**
 * It changes when the file does, so that the change still shows. Its time is in whole milliseconds, which a copy keeps.
 * Two files can share a size and a time, so it also has a digest of the path.
 */
export function standInFor(path: RawPath, { size, mtime }: Stats, why: string): Buffer {
  const name = idOf('blob', Buffer.from(path, 'latin1')).slice(0, 16);
  return Buffer.from(`${STAND_IN} ${why}. It has ${size} bytes, modified at ${mtime.getTime()} (${name})\n`);
}

export function isStandInFor(path: RawPath, found: Stats, id: string): boolean {
  return Object.values(REASONS).some((why) => idOf('blob', standInFor(path, found, why)) === id);
}

/** Such a file keeps its stand-in until it changes, because room that has come free must not make it seem changed. */
export function isWaitingForRoom(path: RawPath, found: Stats, id: string | undefined): boolean {
  return id !== undefined && id === idOf('blob', standInFor(path, found, REASONS.quota));
}

export function isStandIn(bytes: Buffer): boolean {
  return bytes.length < MAX_STAND_IN_BYTES && bytes.toString().startsWith(STAND_IN);
}

/** Why there is no copy of the file behind this stand-in. */
export function whyUncopied(reason: string): string {
  return reason === REASONS.large ? `${reason}, and the snapshots have no room for a copy` : reason;
}

export function reasonIn(standIn: Buffer | undefined): string {
  return Object.values(REASONS).find((why) => standIn?.includes(why)) ?? REASONS.large;
}

/** The ids of the entries that hold only a note about their file or folder. */
export async function standInsAmong(archive: Archive, entries: Entry[]): Promise<Set<string>> {
  const idsOf = (isGap: boolean): string[] =>
    entries.filter(({ mode }) => (mode === MODES.gap) === isGap).map(({ id }) => id);
  const short = [...(await sizesOf(archive, idsOf(false)))]
    .filter(([, size]) => size < MAX_STAND_IN_BYTES)
    .map(([id]) => id);
  const notes = [...(await readObjects(archive, short))].filter(([, bytes]) => isStandIn(bytes));
  return new Set([...idsOf(true), ...notes.map(([id]) => id)]);
}
