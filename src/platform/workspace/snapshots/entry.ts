import type { Stats } from 'node:fs';
import type { Version } from '../../../core/snapshot';

/** What a snapshot holds at a path. */
export interface Entry {
  mode: string;
  id: string;
}

export const MODES = { file: '100644', executable: '100755', link: '120000', folder: '40000', gap: '160000' };

/**
 * A gap is a snapshot entry for an ignored folder whose files were not stored, so that they never look added or
 * deleted. It uses git's submodule mode, which needs no object. Only a forbidden gap is itself reported as a change.
 */
export const GAPS = {
  forbidden: { mode: MODES.gap, id: 'f'.repeat(40) },
  other: { mode: MODES.gap, id: 'e'.repeat(40) },
};

export function isSame(a: Entry | undefined, b: Entry | undefined): boolean {
  return a?.id === b?.id && a?.mode === b?.mode;
}

export function isRegular(entry: Entry | undefined): entry is Entry {
  return entry?.mode === MODES.file || entry?.mode === MODES.executable;
}

export function modeOf(found: Stats): string {
  return found.isSymbolicLink() ? MODES.link : found.mode & 0o100 ? MODES.executable : MODES.file;
}

export function versionOf(entry: Entry | undefined): Version | undefined {
  return entry && `${entry.mode} ${entry.id}`;
}

export function entryOf(version: Version | undefined): Entry | undefined {
  const [mode, id] = version?.split(' ') ?? [];
  return mode && id ? { mode, id } : undefined;
}
