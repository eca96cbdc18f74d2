export const MAX_LINE = 2000;

/**
 * Returns as many lines as fit in `limit` characters, and says how to get the rest. `offset` is the first line's
 * number.
 */
export function page(lines: string[], offset: number, totalLines: number, limit: number): string {
  if (totalLines === 0) return '(empty)';
  if (lines.length === 0) return `(There is no line ${offset}. Give an offset from 1 to ${totalLines}.)`;
  const shown: string[] = [];
  const widest = Math.min(MAX_LINE, limit);
  let room = limit;
  for (const line of lines) {
    const text = partOfLine(line, offset + shown.length, 1, widest);
    room -= text.length + 1;
    if (room < 0 && shown.length > 0) break;
    shown.push(text);
  }
  const last = offset + shown.length - 1;
  if (offset === 1 && last >= totalLines) return shown.join('\n');
  const more = last < totalLines ? ` Go on with offset ${last + 1}.` : '';
  return `${shown.join('\n')}\n[Lines ${offset}-${last} of ${totalLines}.${more}]`;
}

/** Returns up to `width` characters of a line from `column` on, and says how to get the rest. Both count from 1. */
export function partOfLine(line: string, number: number, column: number, width: number): string {
  if (column - 1 + width >= line.length) return line.slice(column - 1);
  const part = line.slice(column - 1, column - 1 + width).replace(/[\ud800-\udbff]$/, '');
  return `${part} [line cut here, of ${line.length} characters. Go on with offset ${number}, column ${column + part.length}.]`;
}
