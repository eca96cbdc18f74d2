import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

/** Long enough for input that is already waiting to be read. */
const DRAIN_MS = 50;

export function canAsk(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** Shared by all questions, so that the Up key brings back an answer that was refused. */
let history: string[] = [];

/**
 * Returns the line that the person typed, or all the lines that they pasted at once. Returns undefined if they end the
 * input or press Ctrl-C, or if `signal` aborts.
 */
export function prompt(question: string, signal?: AbortSignal): Promise<string | undefined> {
  const lines = createInterface({ input: process.stdin, output: process.stderr, prompt: question, history, signal });
  const typed: string[] = [];
  return new Promise<string | undefined>((resolve) => {
    lines.once('close', () => resolve(undefined));
    lines.on('history', (entries) => (history = entries));
    lines.on('line', (line) => {
      typed.push(line);
      lines.setPrompt('');
      // Let the rest of a paste arrive first. If its last line has no line break, keep waiting for Enter.
      setImmediate(() => lines.line === '' && resolve(typed.join('\n').trim()));
    });
    lines.prompt();
  }).finally(() => lines.close());
}

/** Discards input that was typed before the prompt, which would otherwise answer a question not yet seen. */
export async function dropTypedInput(): Promise<void> {
  // An interface without output echoes nothing, and its raw mode also consumes an unfinished line.
  const lines = createInterface({ input: process.stdin, terminal: true });
  lines.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  await sleep(DRAIN_MS);
  lines.close();
}

export async function confirm(question: string): Promise<boolean> {
  return /^y(es)?$/i.test((await prompt(`${question} [y/N] `)) ?? '');
}
