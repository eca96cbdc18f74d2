import { setTimeout as sleep } from 'node:timers/promises';
import type { Actor } from '../../../../core/evidence';
import { EMPTY_BLOB, type FileVersion, type Snapshot } from '../../../../core/snapshot';
import { type Save, SAVE_MARGIN_MS } from '../../../../engine/authorship';
import type { Session } from '../../../../engine/session';
import { editsBetween } from '../snapshots/edits';

const POLL_MS = 20;

/**
 * Handles the editor's report that it is about to save a file. A running command could overwrite the save before any
 * snapshot holds it, so the file is polled, and stored as soon as it has changed. Resolves once polling has begun.
 */
export async function reportSave(session: Session, path: string): Promise<void> {
  const { mission, workspace, authorship } = session;
  const save = authorship.reportSave(path);
  if (mission.jobs.openCommands.size === 0) return;
  // The save must go ahead even if the machine is offline or the file cannot be read.
  const times = await workspace.changedAt([path]).catch(() => undefined);
  if (times) storeOnceSaved(session, save, times[0]).catch(() => undefined);
}

async function storeOnceSaved({ workspace }: Session, save: Save, before: number | undefined): Promise<void> {
  for (let waited = 0, last = before; waited < SAVE_MARGIN_MS; waited += POLL_MS) {
    await sleep(POLL_MS, undefined, { ref: false });
    const [now] = await workspace.changedAt([save.path]);
    const [file] = now !== before && now === last ? await workspace.storeFiles([save.path]) : [];
    // An editor empties a file before it writes it.
    if (file?.version && !file.version.endsWith(EMPTY_BLOB)) {
      save.stored = { version: file.version, at: performance.now() };
      return;
    }
    last = now;
  }
}

/**
 * Returns the owner's saved versions that a command has overwritten by the time of this scan. A git-ignored file is not
 * in the scan's snapshots, so its saved version is recorded as a backup instead.
 */
export async function changedSaves(
  session: Session,
  by: Actor,
  scan: { before: Snapshot; after: Snapshot; beganAt: number },
): Promise<FileVersion[]> {
  const { workspace, authorship } = session;
  const saves = authorship.takeStoredSaves(scan.beganAt);
  if (saves.length === 0) return [];
  const paths = saves.map(({ path }) => path);
  const [edits, onDisk] = [
    await editsBetween(workspace, scan.before, scan.after, paths),
    await workspace.storeFiles(paths),
  ];
  const isInSnapshots = (index: number): boolean => (edits[index]?.before ?? edits[index]?.after) !== undefined;
  const files = saves.filter(({ version }, index) => !isInSnapshots(index) && version !== onDisk[index]?.version);
  if (files.length > 0) session.record({ type: 'files_backed_up', by, files });
  return saves.filter(({ version }, index) => isInSnapshots(index) && version !== edits[index]?.after);
}
