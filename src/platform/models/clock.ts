import { setTimeout as sleep } from 'node:timers/promises';

export interface Clock {
  /** The wall-clock time in milliseconds, which keeps running while the machine sleeps. */
  now(): number;
  /** Waits, counting any time that the machine spends asleep. Rejects as soon as `signal` aborts. */
  sleep(seconds: number, signal: AbortSignal): Promise<void>;
  /** Calls `tick` until the returned function is called. Ticks missed while the machine slept are skipped. */
  every(seconds: number, tick: () => void): () => void;
}

/** Timers pause while the machine sleeps, so a long wait checks the time at this interval. */
const POLL_MS = 5000;
/**
 * Allows for drift between the wall clock and the monotonic one, in favour of the wall clock, which the journal uses.
 */
const SLACK_MS = 100;

export const systemClock: Clock = {
  now: () => Date.now(),
  async sleep(seconds, signal) {
    const [wall, steady] = [Date.now(), performance.now()];
    // The monotonic clock ends the wait if the wall clock is set back.
    const left = (): number => seconds * 1000 - Math.max(Date.now() - wall, performance.now() - steady - SLACK_MS);
    while (left() > 0) await sleep(Math.min(left(), POLL_MS), undefined, { signal });
  },
  every(seconds, tick) {
    const timer = setInterval(tick, seconds * 1000);
    return () => clearInterval(timer);
  },
};
