import { createInterface } from 'node:readline/promises';
import { setTimeout as sleep } from 'node:timers/promises';

/** Long enough for input that is already waiting to be read. */
const DRAIN_MS = 50;

export function canAsk(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** The line that the person typed. Undefined when they ended the input, pressed Ctrl-C, or `signal` withdrew the question. */
export async function prompt(question: string, signal?: AbortSignal): Promise<string | undefined> {
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<undefined>((resolve) => lines.once('close', () => resolve(undefined)));
  try {
    return (await Promise.race([lines.question(question, { signal }), closed]))?.trim();
  } catch {
    return undefined;
  } finally {
    lines.close();
  }
}

/** The terminal keeps what is typed while nothing reads it, which would answer the next question unseen. */
export async function dropTypedInput(): Promise<void> {
  // A reader with no output shows nothing, and its raw mode also gets a line that lacks its Enter.
  const lines = createInterface({ input: process.stdin, terminal: true });
  lines.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  await sleep(DRAIN_MS);
  lines.close();
}

export async function confirm(question: string): Promise<boolean> {
  return /^y(es)?$/i.test((await prompt(`${question} [y/N] `)) ?? '');
}
