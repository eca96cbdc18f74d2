import * as z from 'zod';

export const MACHINE_NAME_RULE = 'up to 40 letters, digits, dashes and underscores';

export const MachineName = z.string().regex(/^[A-Za-z0-9][\w-]{0,39}$/, `A machine's name is ${MACHINE_NAME_RULE}.`);

/** The machine that has a mission's code. The paths are absolute there, and mean nothing on the runner's own. */
export const Machine = z.object({
  name: MachineName,
  repository: z.object({ root: z.string(), gitDir: z.string(), commonDir: z.string() }),
});
export type Machine = z.infer<typeof Machine>;

/** A machine gave no answer. This is no UserError: it says nothing of what was asked, which may even have been done. */
export class Offline extends Error {
  constructor(
    machine: string,
    readonly reason: string,
  ) {
    super(`The machine ${machine} is offline: ${reason}`);
  }
}

/** Tells such an error by its message, which is all that a host gets of a launch that failed. */
export function isOfflineText(message: string): boolean {
  return /^The machine [\w-]+ is offline: /.test(message);
}

/** For `catch`, where a failure to read means that there is nothing to read. A lost machine does not mean that. */
export function unlessOffline<Value>(fallback: Value): (error: unknown) => Value {
  return (error) => {
    if (error instanceof Offline) throw error;
    return fallback;
  };
}

/** For `catch`, where something can be done without while the machine is offline. */
export function ifOffline<Value>(fallback: Value): (error: unknown) => Value {
  return (error) => {
    if (error instanceof Offline) return fallback;
    throw error;
  };
}

/** The wait before an attempt to reach a machine, counting from 0. */
export function backoffSeconds(attempt: number): number {
  return Math.min(30, 0.5 * 2 ** attempt);
}
