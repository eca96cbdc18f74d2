import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { MissionStore } from './layout';

/** Archives or unarchives a mission. The caller must hold the mission's lock. */
export function setArchived({ archived }: MissionStore, isArchived: boolean): void {
  if (!isArchived) return rmSync(archived, { force: true });
  mkdirSync(dirname(archived), { recursive: true, mode: 0o700 });
  writeFileSync(archived, '');
}

/** Deletes a mission's store. The folder is renamed first, so that no reader finds it half deleted. */
export function removeStore({ folder }: MissionStore): void {
  if (!existsSync(folder)) return;
  const trash = mkdtempSync(join(dirname(dirname(folder)), 'deleted-'));
  renameSync(folder, join(trash, 'mission'));
  rmSync(trash, { recursive: true, force: true, maxRetries: 3 });
}
