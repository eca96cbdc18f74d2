import { open } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';

/** Long enough for a program that has the old file open to finish its write. */
const GRACE_MS = 2;

/** Runs `replace`, and returns the old file's final content, so that a person's concurrent write to it is not lost. */
export async function displacedBy(file: string, replace: () => Promise<void>): Promise<Uint8Array | undefined> {
  // Windows cannot replace a file that is open.
  const old = process.platform === 'win32' ? undefined : await open(file).catch(() => undefined);
  try {
    await replace();
    await sleep(GRACE_MS);
    return await old?.readFile();
  } finally {
    await old?.close();
  }
}
