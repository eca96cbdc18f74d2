import * as z from 'zod';

export const MACHINE_NAME_RULE = 'up to 40 letters, digits, dashes and underscores';

export const MachineName = z.string().regex(/^[A-Za-z0-9][\w-]{0,39}$/, `A machine's name is ${MACHINE_NAME_RULE}.`);

/** The remote machine that has a mission's code. The paths are absolute there, and meaningless on the runner's. */
export const Machine = z.object({
  name: MachineName,
  repository: z.object({ root: z.string(), gitDir: z.string(), commonDir: z.string() }),
});
export type Machine = z.infer<typeof Machine>;

/** A machine did not answer. This is not a UserError, since the request was not refused: it may even have been done. */
export class Offline extends Error {
  constructor(
    machine: string,
    readonly reason: string,
  ) {
    super(`The machine ${machine} is offline: ${reason}`);
  }
}

/** Recognises an Offline error by its message, which is all that a host receives from a failed launch. */
export function isOfflineText(message: string): boolean {
  return /^The machine [\w-]+ is offline: /.test(message);
}

/** A `catch` handler that returns `fallback` but rethrows Offline, so an outage is not taken for a missing file. */
export function unlessOffline<Value>(fallback: Value): (error: unknown) => Value {
  return (error) => {
    if (error instanceof Offline) throw error;
    return fallback;
  };
}

/** Returns a `catch` handler that gives `fallback` for Offline, and rethrows any other error. */
export function ifOffline<Value>(fallback: Value): (error: unknown) => Value {
  return (error) => {
    if (error instanceof Offline) return fallback;
    throw error;
  };
}

/** Returns the wait before an attempt to reconnect. `attempt` counts from 0. */
export function backoffSeconds(attempt: number): number {
  return Math.min(30, 0.5 * 2 ** attempt);
}
