import { statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, isAbsolute } from 'node:path';
import type { Image } from '../../../core/image';
import { imageOf } from '../../../core/image-file';
import { hasImageExtension, readImageHeader } from '../../../lib/image-header';
import { realOf } from './attempt';
import { contains } from './paths';
import { diskAt, type Source } from './source';

/** A file up to this size is read, so that the error for one that is too large can give its size in pixels. */
const MAX_READ_BYTES = 50_000_000;

/** Returns undefined for anything but an image, such as a Git LFS pointer that is named like one. */
export async function readImage(source: Source, path: string): Promise<Image | undefined> {
  if (!hasImageExtension(path) || (await source.kindOf(path)) !== 'file') return undefined;
  const bytes = await source.bytes(path, MAX_READ_BYTES);
  return bytes && readImageHeader(bytes) && imageOf(path, bytes);
}

/** Implements `Workspace.temporaryImage`. Nothing is read inside `own`, the folders that have rules of their own. */
export async function temporaryImage(path: string, since: number, own: string[]): Promise<Image | undefined> {
  const file = isAbsolute(path) ? realOf(path) : undefined;
  const isIn = (folders: string[]): boolean =>
    folders.flatMap((folder) => realOf(folder) ?? []).some((folder) => contains(folder, file ?? ''));
  if (!file || !isIn([tmpdir(), '/tmp']) || isIn(own) || statSync(file).mtimeMs < since) return undefined;
  return readImage(diskAt(dirname(file)), basename(file));
}
