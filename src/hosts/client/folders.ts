import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Listing } from '../../features/scope/model/fence/scope-lookup';
import { listFiles } from '../../platform/workspace/repository';

const MAX_CANDIDATES = 3000;

/**
 * Lists the paths to offer for a scope: the folders with files that git does not ignore, each with a trailing slash,
 * and then the top-level files. If there are too many, the deepest are left out.
 */
export async function scopeCandidates(root: string): Promise<string[]> {
  const places = new Map<string, number>();
  for (const path of await filesIn(root)) {
    const folders = path.split('/').slice(0, -1);
    if (folders.length === 0) places.set(path, 0);
    for (let depth = 0; depth < folders.length; depth++) places.set(`${folders.slice(0, depth + 1).join('/')}/`, depth);
  }
  const kept = [...places]
    .sort(([, a], [, b]) => a - b)
    .slice(0, MAX_CANDIDATES)
    .map(([place]) => place)
    .sort();
  return [...kept.filter((place) => place.endsWith('/')), ...kept.filter((place) => !place.endsWith('/'))];
}

export function listingOf(root: string): Listing {
  return { entries: (folder) => readdir(join(root, folder)), files: () => filesIn(root) };
}

async function filesIn(root: string): Promise<string[]> {
  return (await listFiles(root)).filter((each) => !each.startsWith('.agent/'));
}
