import { PITFALLS_TEMPLATE } from '../../../core/agent-folder';
import { code, inline, list } from '../../../lib/write-markdown';
import { partsOf, type Pitfall, timesOf } from '../schema/pitfall';
import { keyOf, type Ledger } from './ledger';
import { readPage } from './read-page';

/**
 * Returns PITFALLS.md updated to match the ledger, rewriting only the entries that changed. The text must have been
 * imported into the ledger first, or its new entries are dropped.
 */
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
    // Append the id to a handwritten entry, so that it is still recognised after it is edited.
    if (isCurrent && !id && idLine > 0) lines[idLine - 1] = `${lines[idLine - 1]?.trimEnd()} (${pitfall.id})`;
    else {
      const isBetweenBlanks = lines[to] === '' && !lines[from - 2];
      lines.fill(undefined, from - 1, !pitfall && isBetweenBlanks ? to + 1 : to);
      const written = pitfall && entryText(pitfall);
      // A heading needs blank lines around it when it replaces an item in a list.
      lines[from - 1] = written?.startsWith('#')
        ? `${lines[from - 2] ? '\n' : ''}${written}${lines[to] ? '\n' : ''}`
        : written;
    }
  }
  const kept = lines.filter((line) => line !== undefined).join('\n');
  if (missing.size === 0) return kept;
  return `${[kept.trimEnd() || PITFALLS_TEMPLATE.trimEnd(), ...[...missing.values()].map(entryText)].join('\n\n')}\n`;
}

/** Formats a plain note as a bullet if that parses back unchanged, and anything else as a section. */
function entryText(pitfall: Pitfall): string {
  const { id, title, caution, paths, command, count, promoted } = pitfall;
  const bullet = `- ${inline(caution)} (${id}${count > 1 ? `, seen ${count} times` : ''})`;
  const [read] = readPage(bullet);
  if (read && keyOf(read.entry) === keyOf(pitfall) && promoted.length === 0) return bullet;
  const fields = [
    // Escape a trailing "(PF3)" in the text, which would otherwise be parsed as this entry's id.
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
