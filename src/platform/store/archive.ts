import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { MissionStore } from './layout';

/** Only the holder of the mission's lock may do this. */
export function setArchived({ archived }: MissionStore, isArchived: boolean): void {
  if (!isArchived) return rmSync(archived, { force: true });
  mkdirSync(dirname(archived), { recursive: true, mode: 0o700 });
  writeFileSync(archived, '');
}

/** It is moved away first, so that nobody who follows the mission finds half of it. */
export function removeStore({ folder }: MissionStore): void {
  if (!existsSync(folder)) return;
  const bin = mkdtempSync(join(dirname(dirname(folder)), 'deleted-'));
  renameSync(folder, join(bin, 'mission'));
  rmSync(bin, { recursive: true, force: true, maxRetries: 3 });
}
