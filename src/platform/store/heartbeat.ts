import { existsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { MissionStore } from './layout';

const HEARTBEAT_MS = 200;
/** How long a command can outlive the last heartbeat: one interval, plus the time that it takes to kill it. */
const MARGIN_MS = HEARTBEAT_MS + 500;

/**
 * Keeps touching a file while a command runs, so that after a crash the next runner knows until when it ran. Returns a
 * function that stops the heartbeat.
 */
export function startHeartbeat(store: MissionStore): () => void {
  const beat = (): void => {
    try {
      // The file is overwritten in place, because truncating it forces a flush on some file systems.
      writeFileSync(join(store.folder, 'pulse'), '.', { flag: existsSync(join(store.folder, 'pulse')) ? 'r+' : 'w' });
    } catch {
      // A missed beat only makes a change look like the owner's.
    }
  };
  beat();
  const timer = setInterval(beat, HEARTBEAT_MS);
  return () => clearInterval(timer);
}

/** Returns the time after which no command of this mission was running, or Infinity if that is unknown. */
export function lastHeartbeat(store: MissionStore): number {
  return (statSync(join(store.folder, 'pulse'), { throwIfNoEntry: false })?.mtimeMs ?? Infinity) + MARGIN_MS;
}
