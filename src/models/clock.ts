import { setTimeout as sleep } from 'node:timers/promises';

export interface Clock {
  /** Rejects as soon as the signal is aborted. */
  sleep(seconds: number, signal: AbortSignal): Promise<void>;
  /** Ticks until the function that it returns is called. Ticks missed while the machine slept are not made up. */
  every(seconds: number, tick: () => void): () => void;
}

export const systemClock: Clock = {
  sleep: (seconds, signal) => sleep(seconds * 1000, undefined, { signal }),
  every(seconds, tick) {
    const timer = setInterval(tick, seconds * 1000);
    return () => clearInterval(timer);
  },
};
