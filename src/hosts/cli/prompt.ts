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
 * The line that the person typed, or all the lines that they pasted at once. Undefined when they ended the input,
 * pressed Ctrl-C, or `signal` withdrew the question.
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
      // By then the rest of a paste has been read. If its last line has no line break, Enter is waited for.
      setImmediate(() => lines.line === '' && resolve(typed.join('\n').trim()));
    });
    lines.prompt();
  }).finally(() => lines.close());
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
