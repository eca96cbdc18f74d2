import { readdirSync, readFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import picomatch from 'picomatch';
import { attempt } from '../files/attempt';
import { pathIn } from '../files/paths';
import { fileOf, isBehindLink, lstatOf, rawOf, type RawPath, readableOf } from '../files/raw-paths';
import { walk } from '../files/walk';
import type { Mask } from '../secrets';
import type { Checkout } from './checkout';
import type { Layout } from './confine';

/** Implements `Checkout.readFiles`. It follows no link, since it runs outside the sandbox. */
export function readFiles({ folders }: Layout, glob: string, mask: Mask): Awaited<ReturnType<Checkout['readFiles']>> {
  const base = isAbsolute(glob) ? folders.scratch : folders.files;
  const pattern = pathIn(base, isAbsolute(glob) ? glob : join(base, glob), process.platform);
  if (pattern === undefined) return [];
  const matches = picomatch(pattern, { dot: true });
  const start = rawOf(picomatch.scan(pattern).base);
  if (isBehindLink(base, start)) return [];
  const skips = (path: string): boolean => path.endsWith('/node_modules');
  return (walk(base, start || '.', { limit: Infinity, skips }) ?? [])
    .map((path) => path.replace(/^\.\//, ''))
    .filter((path) => readableOf(path) === pattern || matches(readableOf(path)))
    .sort()
    .flatMap((path) => {
      const found = lstatOf(base, path);
      if (!found?.isFile()) return [];
      const text = mask(readFileSync(fileOf(base, path), 'utf8'));
      return {
        path: isAbsolute(glob) ? join(base, readableOf(path)) : readableOf(path),
        text,
        modifiedAt: found.mtimeMs,
      };
    });
}

/** Lists a folder, or nothing if there is none. */
export function namesIn(root: string, folder: RawPath): RawPath[] {
  return attempt(() => readdirSync(fileOf(root, folder), 'latin1')) ?? [];
}

/** Reads a regular file. Anything else gives '', since reading a named pipe would wait for ever. */
export function textIn(root: string, path: RawPath): string {
  return lstatOf(root, path)?.isFile() ? readFileSync(fileOf(root, path), 'utf8') : '';
}
