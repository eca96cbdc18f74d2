import { setTimeout as sleep } from 'node:timers/promises';

export interface Clock {
  /** In milliseconds. It goes on while the machine sleeps. */
  now(): number;
  /** The machine's own sleep counts towards it. Rejects as soon as the signal is aborted. */
  sleep(seconds: number, signal: AbortSignal): Promise<void>;
  /** Ticks until the function that it returns is called. Ticks missed while the machine slept are not made up. */
  every(seconds: number, tick: () => void): () => void;
}

/** A timer stands still while the machine sleeps, so a long wait looks at the time this often. */
const GLANCE_MS = 5000;
/** The two clocks differ by this much, and the wall clock is the one that a wait is recorded by. */
const SLACK_MS = 100;

export const systemClock: Clock = {
  now: () => Date.now(),
  async sleep(seconds, signal) {
    const [wall, steady] = [Date.now(), performance.now()];
    // The wall clock may be set back meanwhile.
    const left = (): number => seconds * 1000 - Math.max(Date.now() - wall, performance.now() - steady - SLACK_MS);
    while (left() > 0) await sleep(Math.min(left(), GLANCE_MS), undefined, { signal });
  },
  every(seconds, tick) {
    const timer = setInterval(tick, seconds * 1000);
    return () => clearInterval(timer);
  },
};
