import { createHash } from 'node:crypto';
import { existsSync, utimesSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { UserError } from '../../../lib/user-error';
import { removeFolder } from '../branches/linked-worktree';
import { readJsonFile } from '../files/attempt';
import { isAmong } from '../files/paths';
import { lstatOf, readableOf } from '../files/raw-paths';
import { namesIn } from '../files/read-raw';
import { isUntracked } from '../python/environments';
import type { IgnoredSource } from './ignored-source';

/** A copy is removed when no checkout has used it for this long. */
const KEPT_DAYS = 30;

export const MANIFEST_FILE = 'manifest.json';

/**
 * Describes a mission's copy of the ignored files. Each file has its path, the stamp of the owner's file, and an id
 * that stays the same from one copy to the next while the content does.
 */
const Manifest = z.object({
  base: z.string(),
  isAll: z.boolean(),
  environments: z.array(z.object({ path: z.string(), origin: z.string() })),
  files: z.array(z.tuple([z.string(), z.string(), z.string()])),
});
export type Manifest = z.infer<typeof Manifest>;

/** Returns the folder of a mission's copy. It is in the mission's store, and so is hidden and deleted with that. */
export function copyFolderOf(snapshotDir: string): string {
  return join(dirname(snapshotDir), 'ignored');
}

export function filesFolderOf(copy: string): string {
  return join(copy, 'files');
}

export function readManifest(copy: string): Manifest | undefined {
  if (!existsSync(filesFolderOf(copy))) return undefined;
  return readJsonFile(Manifest, join(copy, MANIFEST_FILE));
}

/** Returns a hash of the saved files whose paths begin with `prefix`. */
export function digestOf({ files }: Manifest, prefix = ''): string {
  const hash = createHash('sha256');
  for (const [path, , id] of files) {
    // Python adds compiled modules whenever the owner runs it.
    if (path.startsWith(prefix) && !path.includes('/__pycache__/')) hash.update(`${path}\0${id}\0`);
  }
  return hash.digest('hex').slice(0, 16);
}

/** Opens the mission's copy, and marks it as used. */
export function savedIgnored(snapshotDir: string): IgnoredSource {
  const copy = copyFolderOf(snapshotDir);
  const manifest = readManifest(copy);
  if (!manifest) {
    throw new UserError(
      `The copy of the ignored files from before this mission is gone from ${copy}. ` +
        `It is removed after ${KEPT_DAYS} days unused. Start a new mission, which saves them again.`,
    );
  }
  utimesSync(join(copy, MANIFEST_FILE), new Date(), new Date());
  const environments = manifest.environments.map((environment) => ({
    ...environment,
    stamp: digestOf(manifest, `${environment.path}/`),
  }));
  const isInEnvironment = isAmong(environments.map(({ path }) => path));
  return {
    root: filesFolderOf(copy),
    files: new Map(manifest.files.filter(([path]) => !isInEnvironment(path)).map(([path, , id]) => [path, id])),
    environments: (tracked) => environments.filter(({ path }) => isUntracked(path, tracked)),
    isAll: manifest.isAll,
    savedWith: manifest.base,
  };
}

/** Lists the copies of all of the repository's missions, with the one used last first. */
export function copiesBeside(copy: string): { folder: string; usedAt: number }[] {
  const missions = dirname(dirname(copy));
  return namesIn(missions, '')
    .map((name) => join(missions, readableOf(name), basename(copy)))
    .flatMap((folder) => {
      const usedAt = lstatOf(folder, MANIFEST_FILE)?.mtimeMs;
      return usedAt === undefined ? [] : { folder, usedAt };
    })
    .sort((a, b) => b.usedAt - a.usedAt);
}

export async function removeUnusedCopies(copy: string): Promise<void> {
  for (const { folder, usedAt } of copiesBeside(copy)) {
    // Another mission's copy must not stop this one.
    if (Date.now() - usedAt > KEPT_DAYS * 86_400_000) await removeCopy(folder).catch(() => undefined);
  }
}

/** The manifest goes first, so that a removal that is interrupted leaves nothing that is trusted. */
export async function removeCopy(copy: string): Promise<void> {
  await rm(join(copy, MANIFEST_FILE), { force: true });
  await removeFolder(copy);
}
