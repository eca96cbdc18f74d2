import { printable } from '../formats/record/markdown';

export const EXIT = { success: 0, notDone: 1, badInput: 2, waiting: 3 } as const;

const COLOURS = { plain: 0, dim: 2, bold: 1, good: 32, bad: 31, asks: 33 };

/** Control characters are dropped from what is printed, since much of it comes from models and commands. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}

/** For what is no part of a command's result. */
export function tell(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export function isTerminal(): boolean {
  return process.stdout.isTTY && process.env.TERM !== 'dumb';
}

/** The text made harmless, and coloured where a terminal wants it. */
export function paint(colour: keyof typeof COLOURS, text: string): string {
  const isColoured = colour !== 'plain' && isTerminal() && !process.env.NO_COLOR;
  return isColoured ? `\x1b[${COLOURS[colour]}m${printable(text)}\x1b[0m` : printable(text);
}

/** For text that is made of painted parts. */
export function printPainted(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** In colour for a terminal, and to the byte for a pipe, where `git apply` may be reading. */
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
