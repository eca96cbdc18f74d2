import { isUtf8 } from 'node:buffer';
import { readFileSync, readlinkSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { replacePath } from '../../../lib/paths';
import { copyFiles } from '../branches/copy-work-tree';
import { isAmong } from '../files/paths';
import { fileOf, isBehindLink, lstatOf, type RawPath } from '../files/raw-paths';
import { environmentsAmong } from '../python/environments';
import { isMounted, type Layout } from './confine';

/** Larger files are taken for data, and are not searched for the owner's path. */
const MAX_SETTINGS_BYTES = 1_000_000;

/** Leaves out the packages that the checkout gets in another way, since the owner's may have been patched. */
export function withoutPackages(included: RawPath[], hasInstall: boolean): RawPath[] {
  const isInEnvironment = isAmong(environmentsAmong(included));
  return included.filter((path) => !isInEnvironment(path) && !(hasInstall && isNodePackage(path)));
}

export function isNodePackage(path: RawPath): boolean {
  return /(^|\/)node_modules\//.test(path);
}

/**
 * Copies ignored files into the checkout. Without a mount, a path into the owner's folder is changed to the
 * checkout's, so that a setting in `.env` does not lead tests to the owner's database.
 */
export async function copyIncluded(layout: Layout, from: string, paths: RawPath[]): Promise<void> {
  const [owner, root] = [layout.repository.root, layout.folders.files];
  await copyFiles(from, root, paths);
  if (isMounted(layout)) return;
  for (const path of paths.filter((each) => !isBehindLink(root, each))) {
    const [file, found] = [fileOf(root, path), lstatOf(root, path)];
    if (!found || found.isDirectory() || found.size > MAX_SETTINGS_BYTES) continue;
    const bytes = found.isSymbolicLink() ? readlinkSync(file, 'buffer') : readFileSync(file);
    if (!bytes.includes(owner) || bytes.includes(0) || !isUtf8(bytes)) continue;
    const moved = replacePath(bytes.toString(), owner, root);
    rmSync(file);
    if (found.isSymbolicLink()) symlinkSync(moved, file);
    else writeFileSync(file, moved, { mode: found.mode });
  }
}
