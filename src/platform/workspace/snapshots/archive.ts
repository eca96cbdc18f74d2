import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Snapshot } from '../../../core/snapshot';
import { UserError } from '../../../lib/user-error';
import { git, type GitCall } from '../git';

/** A snapshot store opened without a work tree. The store is a private git directory. */
export interface Archive {
  dir: string;
  git(args: string[], call?: Omit<GitCall, 'cwd'>): Promise<Buffer>;
}

export const NO_CONFIGURATION = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
export const SNAPSHOT_REFS = 'refs/snapshots';

/** Opens a store without writing to it or taking a lock. */
export function openArchive(snapshotDir: string): Archive {
  const dir = resolve(snapshotDir);
  const env = environmentOf(dir);
  return { dir, git: (args, call) => git(['-c', 'core.quotePath=false', ...args], { ...call, cwd: dir, env }) };
}

export function environmentOf(dir: string): NodeJS.ProcessEnv {
  return { ...NO_CONFIGURATION, GIT_DIR: dir };
}

export function requireSnapshots({ dir }: Archive, ...snapshots: Snapshot[]): void {
  const isStored = (id: string): boolean => /^[0-9a-f]{40}$/.test(id) && existsSync(join(dir, refOf(id)));
  const lost = snapshots.find((snapshot) => !isStored(snapshot));
  if (lost !== undefined) throw new UserError(`There is no snapshot ${lost} in ${dir}.`);
}

export function refOf(snapshot: Snapshot): string {
  return `${SNAPSHOT_REFS}/${snapshot}`;
}
