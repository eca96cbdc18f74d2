import type { Hunk } from '../../schema/hunk';

export const splitLines = (text: string): string[] => text.split(/\r?\n/);

/** Returns the line at which a hunk is in a later version of its file, or undefined if it was edited or removed. */
export function lineOfHunk(file: string[], { line, lines, above }: Hunk): number | undefined {
  const places = placesOf(file, [...above, ...lines]).map((at) => at + above.length + 1);
  return places.sort((a, b) => Math.abs(a - line) - Math.abs(b - line))[0];
}

export function placesOf(file: string[], lines: string[]): number[] {
  return file.flatMap((_, at) => (lines.every((line, offset) => file[at + offset] === line) ? [at] : []));
}

export function withoutHunk(text: string, { line, lines, reverted }: Hunk): string {
  return splitLines(text)
    .toSpliced(line - 1, lines.length, ...reverted)
    .join(text.includes('\r\n') ? '\r\n' : '\n');
}

export function placeOfHunk({ path, line, lines }: Hunk): string {
  return `${path}:${line}${lines.length > 1 ? `-${line + lines.length - 1}` : ''}`;
}
