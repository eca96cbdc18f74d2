import { readFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import picomatch from 'picomatch';
import { pathIn } from '../files/paths';
import { fileOf, isBehindLink, lstatOf, rawOf, readableOf } from '../files/raw-paths';
import { walk } from '../files/walk';
import type { Mask } from '../secrets';
import type { Checkout } from './checkout';
import type { Layout } from './confine';

/** Implements `Checkout.readFiles`. It follows no link, since it runs outside the sandbox. */
export function readFiles(
  folders: Pick<Layout['folders'], 'files' | 'scratch'>,
  glob: string,
  mask: Mask,
): Awaited<ReturnType<Checkout['readFiles']>> {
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
