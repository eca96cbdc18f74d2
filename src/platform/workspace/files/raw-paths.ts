import { lstatSync, type Stats } from 'node:fs';
import { attempt } from './attempt';
import { lineage } from './paths';

/** A path as git printed it, one character for each byte, because a file's name need not be UTF-8. */
export type RawPath = string;

const NOT_ASCII = /[\x80-\uffff]/;

/** Whether a folder above the path is a symbolic link, in which case the path names a file somewhere else. */
export function isBehindLink(root: string, path: RawPath): boolean {
  return lineage(path)
    .slice(0, -1)
    .some((folder) => lstatOf(root, folder)?.isSymbolicLink());
}

export function lstatOf(root: string, path: RawPath): Stats | undefined {
  return attempt(() => lstatSync(fileOf(root, path), { throwIfNoEntry: false }));
}

/**
 * Returns a fingerprint of a file's metadata. Every change to the file alters it, since no program can set the ctime.
 */
export function stampOf(found: Stats | undefined): string {
  return [found?.ino, found?.mode, found?.size, found?.mtimeMs, found?.ctimeMs].join(' ');
}

/**
 * Like `stampOf`, but returns undefined for a file that has only just changed. Timestamps are coarse, so that file
 * could change again and keep its stamp.
 */
export function settledStampOf(found: Stats): string | undefined {
  // Some file systems keep times in steps of one or two seconds.
  const stepMs = found.ctimeMs % 1000 === 0 ? 2000 : 0;
  return Date.now() - found.ctimeMs > stepMs + 50 ? stampOf(found) : undefined;
}

export function fileOf(root: string, path: RawPath): Buffer {
  return Buffer.from(`${rawOf(root)}/${path}`, 'latin1');
}

export function rawOf(path: string): RawPath {
  return NOT_ASCII.test(path) ? Buffer.from(path).toString('latin1') : path;
}

export function readableOf(path: RawPath): string {
  return NOT_ASCII.test(path) ? Buffer.from(path, 'latin1').toString() : path;
}

/** Encodes records that contain raw paths as input for a git command with `-z`. */
export function inputOf(records: string[]): Buffer {
  return Buffer.from(records.map((record) => `${record}\0`).join(''), 'latin1');
}
