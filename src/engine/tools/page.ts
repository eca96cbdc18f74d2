const MAX_LINE = 2000;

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
    const text = line.length > widest ? `${line.slice(0, widest)} [line cut here, of ${line.length} characters]` : line;
    room -= text.length + 1;
    if (room < 0 && shown.length > 0) break;
    shown.push(text);
  }
  const last = offset + shown.length - 1;
  if (offset === 1 && last >= totalLines) return shown.join('\n');
  const more = last < totalLines ? ` Go on with offset ${last + 1}.` : '';
  return `${shown.join('\n')}\n[Lines ${offset}-${last} of ${totalLines}.${more}]`;
}
