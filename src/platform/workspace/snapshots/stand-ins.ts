import { accessSync, constants, type Stats } from 'node:fs';
import type { RawPath } from '../files/raw-paths';
import type { Archive } from './archive';
import { type Entry, MODES } from './entry';
import { idOf, readObjects, sizesOf } from './objects';

export const MAX_STORED_BYTES = 20_000_000;

/**
 * A stand-in is a short note that a snapshot holds in place of a file that it cannot store. Each starts with this text.
 */
const STAND_IN = 'Longhaul did not store this file:';
const MIN_STAND_IN_BYTES = 80;
const MAX_STAND_IN_BYTES = 200;

export const REASONS = {
  large: `it is larger than ${MAX_STORED_BYTES / 1e6} MB`,
  unreadable: 'it cannot be read',
  quota: 'the storage quota for snapshots is nearly used up',
};

/** Returns why a file cannot be stored regardless of the quota, or undefined if it can be. */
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
 * Builds a file's stand-in. It has the size and time, so that a change to the file still shows in a diff; the time is
 * in whole milliseconds, which a copy preserves. A digest of the path tells apart files that share both.
 */
export function standInFor(path: RawPath, { size, mtime }: Stats, why: string): Buffer {
  const name = idOf('blob', Buffer.from(path, 'latin1')).slice(0, 16);
  return Buffer.from(`${STAND_IN} ${why}. It has ${size} bytes, modified at ${mtime.getTime()} (${name})\n`);
}

export function isStandInFor(path: RawPath, found: Stats, id: string): boolean {
  return Object.values(REASONS).some((why) => idOf('blob', standInFor(path, found, why)) === id);
}

/**
 * Whether an unchanged file has a stand-in because of the quota. It keeps the stand-in until it changes, so that freed
 * space does not make it look modified.
 */
export function isWaitingForRoom(path: RawPath, found: Stats, id: string | undefined): boolean {
  return id !== undefined && id === idOf('blob', standInFor(path, found, REASONS.quota));
}

export function isStandIn(bytes: Buffer): boolean {
  return bytes.length < MAX_STAND_IN_BYTES && bytes.toString().startsWith(STAND_IN);
}

/** Explains why there is no copy of a file, given the reason in its stand-in. */
export function whyUncopied(reason: string): string {
  return reason === REASONS.large ? `${reason}, and the snapshots have no room for a copy` : reason;
}

export function reasonIn(standIn: Buffer | undefined): string {
  return Object.values(REASONS).find((why) => standIn?.includes(why)) ?? REASONS.large;
}

/** Returns the ids of the entries that are stand-ins or gaps. */
export async function standInsAmong(archive: Archive, entries: Entry[]): Promise<Set<string>> {
  const idsOf = (isGap: boolean): string[] =>
    entries.filter(({ mode }) => (mode === MODES.gap) === isGap).map(({ id }) => id);
  const short = [...(await sizesOf(archive, idsOf(false)))]
    .filter(([, size]) => size >= MIN_STAND_IN_BYTES && size < MAX_STAND_IN_BYTES)
    .map(([id]) => id);
  const notes = [...(await readObjects(archive, short))].filter(([, bytes]) => isStandIn(bytes));
  return new Set([...idsOf(true), ...notes.map(([id]) => id)]);
}
