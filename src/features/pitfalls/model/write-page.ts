import { PITFALLS_TEMPLATE } from '../../../core/agent-folder';
import { code, inline, list } from '../../../lib/write-markdown';
import { partsOf, type Pitfall, timesOf } from '../schema/pitfall';
import { keyOf, type Ledger } from './ledger';
import { readPage } from './read-page';

/** The page, which the ledger has taken in, brought up to date. Only the entries that have news are written anew. */
export function updatedPage(text: string, { pitfalls, wordings }: Ledger): string {
  const lines: (string | undefined)[] = text.split('\n');
  const missing = new Map(pitfalls);
  for (const { id, entry, count, promoted, from, to, idLine } of readPage(text)) {
    const pitfall = missing.get(wordings.get(keyOf(entry)) ?? '');
    missing.delete(pitfall?.id ?? '');
    const isCurrent =
      pitfall &&
      keyOf(pitfall) === keyOf(entry) &&
      pitfall.count === count &&
      pitfall.promoted.join() === promoted.join();
    if (isCurrent && id === pitfall.id) continue;
    // With its id, a person's entry is known again after they edit it.
    if (isCurrent && !id && idLine > 0) lines[idLine - 1] = `${lines[idLine - 1]?.trimEnd()} (${pitfall.id})`;
    else {
      const isBetweenBlanks = lines[to] === '' && !lines[from - 2];
      lines.fill(undefined, from - 1, !pitfall && isBetweenBlanks ? to + 1 : to);
      const written = pitfall && entryText(pitfall);
      // A heading cannot stand in the middle of a list.
      lines[from - 1] = written?.startsWith('#')
        ? `${lines[from - 2] ? '\n' : ''}${written}${lines[to] ? '\n' : ''}`
        : written;
    }
  }
  const kept = lines.filter((line) => line !== undefined).join('\n');
  if (missing.size === 0) return kept;
  return `${[kept.trimEnd() || PITFALLS_TEMPLATE.trimEnd(), ...[...missing.values()].map(entryText)].join('\n\n')}\n`;
}

/** A plain note is a bullet, unless that would read as something else. */
function entryText(pitfall: Pitfall): string {
  const { id, title, caution, paths, command, count, promoted } = pitfall;
  const bullet = `- ${inline(caution)} (${id}${count > 1 ? `, seen ${count} times` : ''})`;
  const [read] = readPage(bullet);
  if (read && keyOf(read.entry) === keyOf(pitfall) && promoted.length === 0) return bullet;
  const fields = [
    // A part that ends in another's id must not be taken for that one's.
    ...partsOf(pitfall).map(([label, text]) => [
      label,
      inline(text).replace(/(PF\d[^()（）]{0,30})([)）])$/i, '$1\\$2'),
    ]),
    ['Paths', paths.map(code).join(', ')],
    ['Command', command.trim() && code(command)],
    ['Seen', timesOf(count)],
    ['Promoted', promoted.map(code).join(', ')],
  ];
  const filled = fields.filter(([, value]) => value).map(([label, value]) => `${label}: ${value}`);
  return `## ${id}${title && `: ${inline(title)}`}\n\n${list(filled)}`;
}
