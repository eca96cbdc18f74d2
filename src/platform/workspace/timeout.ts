export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Resolves with the promise's value, or with undefined if the time runs out or `signal` aborts first. */
export function within<T>(milliseconds: number, promise: Promise<T>, signal?: AbortSignal): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const release = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', giveUp);
    };
    const giveUp = (): void => {
      release();
      resolve(undefined);
    };
    const timer = setTimeout(giveUp, signal?.aborted ? 0 : Math.min(milliseconds, LONGEST_TIMER_MS));
    signal?.addEventListener('abort', giveUp);
    promise.finally(release).then(resolve, reject);
  });
}
