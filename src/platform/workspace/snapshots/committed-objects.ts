import { join } from 'node:path';
import type { RawPath } from '../files/raw-paths';
import { git, GitFailure } from '../git';
import type { Repository } from '../repository';
import { BIG_BYTES } from './quota';
import type { Store } from './store';

/** Fewer files than this are stored sooner one by one. */
const MIN_FILES = 1000;

/**
 * Copies the committed versions of files that are about to be stored, and the folders of HEAD, from the repository into
 * one pack of the store. Git still hashes each file on disk, but then has to compress and write only those that differ.
 * The pack is the store's own, so nothing that the owner does to their repository affects it. Big files are left out,
 * since the quota may have no room for them.
 */
export async function copyCommitted({ root, commonDir }: Repository, store: Store, paths: RawPath[]): Promise<void> {
  if (paths.length < MIN_FILES) return;
  // The store reads the objects, because the repository itself would fetch missing ones if it is a partial clone.
  const env = { GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(commonDir, 'objects')) };
  try {
    const head = (await git(['rev-parse', '--verify', 'HEAD^{tree}'], { cwd: root })).toString().trim();
    if (!(await store.git(['cat-file', '--batch-check'], { input: `${head}\n` })).includes('missing')) return;
    const wanted = new Set(paths);
    const listing = (await store.git(['ls-tree', '-r', '-t', '-l', '-z', head], { env })).toString('latin1');
    const ids = [head];
    for (const [, kind, id = '', size, path = ''] of listing.matchAll(/\d+ (\w+) (\w+) +(\S+)\t([^\0]+)\0/gy)) {
      if (kind === 'tree' || (wanted.has(path) && Number(size) <= BIG_BYTES)) ids.push(id);
    }
    const pack = ['pack-objects', '-q', '--window=0', '--compression=1', join(store.dir, 'objects/pack/pack')];
    await store.git(pack, { env, input: `${ids.join('\n')}\n` });
  } catch (error) {
    // There may be no commit, or its objects may be missing or named by SHA-256. The files are then stored one by one.
    if (!(error instanceof GitFailure)) throw error;
  }
}
