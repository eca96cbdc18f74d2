import { type Dirent, readdirSync, readFileSync, realpathSync } from 'node:fs';
import type * as z from 'zod';

/**
 * Returns the call's result, or undefined if it throws. It is meant for synchronous file calls, which the hot paths use
 * because passing a call to the thread pool costs several times as much as the call itself.
 */
export function attempt<Result>(call: () => Result): Result | undefined {
  try {
    return call();
  } catch {
    return undefined;
  }
}

/** Returns a file's text, or '' if it cannot be read. */
export function textOrEmpty(file: string, encoding: BufferEncoding = 'utf8'): string {
  return attempt(() => readFileSync(file, encoding)) ?? '';
}

/** Reads a JSON file. Returns undefined if it is missing, damaged or of another shape. */
export function readJsonFile<T>(shape: z.ZodType<T>, file: string): T | undefined {
  return attempt(() => shape.parse(JSON.parse(readFileSync(file, 'utf8'))));
}

/** Lists a folder, or nothing if it cannot be read. */
export function folderEntries(folder: string): Dirent[] {
  return attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}

/** Resolves the links in a path. Returns undefined if it does not exist. */
export function realOf(path: string): string | undefined {
  return attempt(() => realpathSync.native(path));
}
