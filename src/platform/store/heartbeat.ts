import { existsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { MissionStore } from './layout';

const BEAT_MS = 200;
/** A command outlives the last beat by one beat at most, and by the time that it takes to end it. */
const MARGIN_MS = BEAT_MS + 500;

/** Leaves a trace of how long a command ran, in case the runner dies under it. Gives the function that stops it. */
export function startHeartbeat(store: MissionStore): () => void {
  const beat = (): void => {
    try {
      // Emptying a file first would make some file systems write it out at once.
      writeFileSync(join(store.folder, 'pulse'), '.', { flag: existsSync(join(store.folder, 'pulse')) ? 'r+' : 'w' });
    } catch {
      // A missed beat only makes a change look like the owner's.
    }
  };
  beat();
  const timer = setInterval(beat, BEAT_MS);
  return () => clearInterval(timer);
}

/** The time after which no command of this mission was running. */
export function lastHeartbeat(store: MissionStore): number {
  return (statSync(join(store.folder, 'pulse'), { throwIfNoEntry: false })?.mtimeMs ?? Infinity) + MARGIN_MS;
}
