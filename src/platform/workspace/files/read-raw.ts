import { readdirSync, readFileSync } from 'node:fs';
import { attempt } from './attempt';
import { fileOf, lstatOf, type RawPath } from './raw-paths';

/** Lists a folder, or nothing if there is none. */
export function namesIn(root: string, folder: RawPath): RawPath[] {
  return attempt(() => readdirSync(fileOf(root, folder), 'latin1')) ?? [];
}

/** Reads a regular file. Anything else gives '', since reading a named pipe would wait for ever. */
export function textIn(root: string, path: RawPath): string {
  return lstatOf(root, path)?.isFile() ? readFileSync(fileOf(root, path), 'utf8') : '';
}
