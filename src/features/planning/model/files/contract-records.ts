import { type Line, unwrapped } from '../../../../lib/read-markdown';
import { fieldIn } from './assertion-fields';
import { RANK, rankOf } from './assertion-id';

/**
 * Handles contracts written as records, in which `ID:` labels follow one another with no title line between them.
 * Rewrites each such label as a bold id, so that it starts an assertion.
 */
export function withIdsAsTitles(lines: Line[]): Line[] {
  const titles = new Map<Line, string>();
  let last: { line: Line; id: string } | undefined;
  for (const line of lines) {
    const field = fieldIn(line);
    const id = field?.name === 'id' && line.kind !== 'row' ? field.value.replace(/[*`]/g, '') : '';
    if (rankOf(id) >= RANK.dashed) {
      if (last && last.id !== id) titles.set(last.line, `**${last.id}**`).set(line, `**${id}**`);
      last = { line, id };
    } else if (last && !field && isTitleFor(last.line, line)) last = undefined;
  }
  return lines.map((line) => (titles.has(line) ? { ...line, text: titles.get(line) ?? '' } : line));
}

function isTitleFor(label: Line, { kind, text, depth }: Line): boolean {
  if (kind === 'item') return depth < label.depth;
  return kind === 'heading' || (kind === 'text' && unwrapped(text) !== text && !/[:：]\**$/.test(text));
}
