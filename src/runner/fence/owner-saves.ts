import { setTimeout as sleep } from 'node:timers/promises';
import type { Actor } from '../../domain/evidence';
import type { Snapshot } from '../../domain/snapshot';
import type { Session } from '../session';
import { SAVE_MARGIN_MS } from './authorship';

const POLL_MS = 20;

/**
 * The editor is about to save this file. While a command runs, that could overwrite the save before any snapshot has it,
 * so the file is stored as soon as it has changed. Resolves once the watch for that has begun.
 */
export async function reportSave(session: Session, path: string): Promise<void> {
  const { mission, workspace, authorship } = session;
  authorship.reportSave(path);
  if (mission.openCommands.size === 0) return;
  const timeOf = async (): Promise<number | undefined> => (await workspace.changedAt([path]))[0];
  const store = async (before: number | undefined): Promise<void> => {
    for (let waited = 0, last = before; waited < SAVE_MARGIN_MS; waited += POLL_MS) {
      await sleep(POLL_MS, undefined, { ref: false });
      const now = await timeOf();
      // An editor empties a file before it writes it, so this waits for the time to stand still.
      if (now !== before && now === last)
        return void authorship.savedVersions.set(path, (await workspace.storeFiles([path]))[0]?.version);
      last = now;
    }
  };
  authorship.savedVersions.delete(path);
  // The save itself must go ahead, also when the machine is offline or the file cannot be read.
  await timeOf().then(
    (before) => void store(before).catch(() => undefined),
    () => undefined,
  );
}

/** Backs up the saves that a command has overwritten by the time of this snapshot, and gives their paths. */
export async function backUpOverwrittenSaves(
  session: Session,
  by: Actor,
  now: Snapshot,
  changed: string[],
): Promise<string[]> {
  const { workspace, authorship } = session;
  const saves = changed.flatMap((path) => {
    const version = authorship.savedVersions.get(path);
    return version ? [{ path, version }] : [];
  });
  if (saves.length === 0) return [];
  for (const { path } of saves) authorship.savedVersions.delete(path);
  const present = await workspace.versionsIn(
    now,
    saves.map(({ path }) => path),
  );
  const files = saves.filter(({ version }, index) => version !== present[index]?.version);
  if (files.length > 0) session.record({ type: 'files_backed_up', by, files });
  return files.map(({ path }) => path);
}
