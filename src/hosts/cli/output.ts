import { printable } from '../../lib/write-markdown';

export const EXIT = { success: 0, notDone: 1, badInput: 2, waiting: 3 } as const;

const COLOURS = { plain: 0, dim: 2, bold: 1, good: 32, bad: 31, asks: 33 };

let hasStatusLine = false;

/** Shows a temporary last line, which the next output overwrites. */
export function showStatusLine(text: string): void {
  process.stdout.write(`\r\x1b[K${paint('dim', text)}`);
  hasStatusLine = true;
}

export function clearStatusLine(): void {
  if (hasStatusLine) process.stdout.write('\r\x1b[K');
  hasStatusLine = false;
}

/** Prints a line without its control characters, since much of the output comes from models and commands. */
export function print(text: string): void {
  printPainted(printable(text));
}

/** Prints one line of JSON. Also escapes the control characters that JSON allows but a terminal would interpret. */
export function printJson(value: unknown): void {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  process.stdout.write(`${JSON.stringify(value).replace(/[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, escaped)}\n`);
}

/** Prints to standard error, for messages that are not part of a command's result. */
export function tell(text: string): void {
  clearStatusLine();
  process.stderr.write(`${printable(text)}\n`);
}

export function isTerminal(): boolean {
  return process.stdout.isTTY && process.env.TERM !== 'dumb';
}

/** Removes control characters from the text, and colours it if the output is a colour terminal. */
export function paint(colour: keyof typeof COLOURS, text: string): string {
  const isColoured = colour !== 'plain' && isTerminal() && !process.env.NO_COLOR;
  return isColoured ? `\x1b[${COLOURS[colour]}m${printable(text)}\x1b[0m` : printable(text);
}

/** Prints text as it is. Every untrusted part of it must have gone through `paint`. */
export function printPainted(text: string): void {
  clearStatusLine();
  process.stdout.write(`${text}\n`);
}

/** Formats a timestamp as local HH:MM:SS, for the start of a log line. */
export function clockTime(at: string): string {
  // `toTimeString` would load the names of all time zones.
  const time = new Date(at);
  return [time.getHours(), time.getMinutes(), time.getSeconds()].map((part) => `${part}`.padStart(2, '0')).join(':');
}

/** Prints a patch: in colour on a terminal, and byte for byte to a pipe, where `git apply` may be reading. */
export function printPatch(patch: string | Uint8Array): void {
  process.stdout.write(isTerminal() ? paintedPatch(Buffer.from(patch).toString()) : patch);
}

export function paintedPatch(patch: string): string {
  const colourOf = (line: string): keyof typeof COLOURS => {
    if (/^(diff |index |--- |\+\+\+ |@@)/.test(line)) return 'dim';
    return line.startsWith('+') ? 'good' : line.startsWith('-') ? 'bad' : 'plain';
  };
  return patch
    .split('\n')
    .map((line) => paint(colourOf(line), line))
    .join('\n');
}
