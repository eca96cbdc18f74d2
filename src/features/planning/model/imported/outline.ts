import { labelOf, type Line, linesOf, unwrapped } from '../../../../lib/read-markdown';
import type { Report } from '../../../../lib/source-file';
import { isSectionName } from '../files/scope-labels';

const NON_GOALS =
  /^(explicit(ly)? )?(non[- ]?goals?|out[- ]of[- ]scope|not in scope|won['’]t (do|have)|非目[标標]|不在[范範][围圍]|[范範][围圍]之?外|超出[范範][围圍]|(スコープ|対象)外|fuera del? alcance|fora d[eo] escopo)/i;
const DEMANDS =
  /^(?!future|deferred|removed|renamed|open)([\w-]+ ){0,2}(requirements|acceptance criteria|constraints)\s*($|[(（:*])|^(非?功能性?需求|[验驗]收[标標][准準])/i;
const SUMMARY =
  /^(intro|overview|(executive |product |project )?(summary|overview)|why|what changes|purpose|problem|background|goals?$|objectives?$|primary user story|[简簡]介|引言|概述|背景|[导導]入|はじめに)/i;

/** Reads a plan's lines without its comments and front matter, and without a `markdown` fence around the whole. */
export function planLines(text: string, report: Report): Line[] {
  const blanked = (part: string): string => part.replace(/[^\n]/g, '');
  const body = text.replace(/^---\n\w+:[^]*?\n---(?=\n)/, blanked);
  const opening = /^\s*`{3,}(markdown|md)\n/.exec(body)?.[0];
  const inner = opening
    ? blanked(opening) +
      body
        .slice(opening.length)
        .trimEnd()
        .replace(/\n`{3,}$/, '')
    : body;
  return linesOf(inner, report).filter(({ kind }) => kind !== 'comment');
}

/** Returns a line's text without bold type, or a section number or emoji at its start. */
export function nameOf({ text }: Line): string {
  return text
    .slice(0, 300)
    .replace(/\*\*|__/g, '')
    .replace(/^[^\p{L}]+/u, '')
    .trim();
}

/** Returns the lines under the heading at `at`, or the wrapped and indented lines of any other line. */
function linesUnder(lines: Line[], at: number, isNext: (line: Line) => boolean): Line[] {
  const head = lines[at];
  if (!head) return [];
  let end = at + 1;
  for (let line; (line = lines[end]) && continues(head, line, lines[end - 1]) && !isNext(line);) end++;
  return lines.slice(at + 1, end);
}

function continues(head: Line, line: Line, above: Line | undefined): boolean {
  if (head.kind === 'heading') return line.kind !== 'heading' || line.depth > head.depth;
  if (line.kind === 'heading' || head.kind === 'row') return false;
  if (line.kind === 'blank' || line.kind === 'code' || line.depth > head.depth) return true;
  if (line.kind === 'fence') return above?.kind !== 'blank';
  if (line.kind === 'item') return head.kind === 'text';
  return line.kind === 'text' && above?.kind !== 'blank' && (head.kind === 'text' || !labelOf(line.text));
}

/** Returns each item of the outermost list in these lines, with the lines that belong to it. */
export function itemsIn(lines: Line[], isItem = (line: Line): boolean => line.kind === 'item'): [Line, Line[]][] {
  const items: [Line, Line[]][] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at];
    if (!line || !isItem(line)) continue;
    const own = linesUnder(lines, at, (each) => (line.kind === 'heading' || each.depth <= line.depth) && isItem(each));
    items.push([line, own]);
    at += own.length;
  }
  return items;
}

/** Returns the lines as written, without their common indentation and any closing rule. */
export function textOf(lines: Line[]): string {
  const kept = lines.slice(0, lines.findLastIndex(({ kind }) => kind !== 'blank' && kind !== 'rule') + 1);
  const margin = kept.reduce((least, { raw }) => (raw.trim() ? Math.min(least, raw.search(/\S/)) : least), Infinity);
  return kept
    .map(({ raw }) => raw.slice(margin))
    .join('\n')
    .replace(/^\n+/, '');
}

/** Splits an item into its first paragraph, on one line, and the rest. `first` is the text of its first line. */
export function wordsOf(head: Line, first: string, under: Line[]): { title: string; description: string } {
  const end = head.kind === 'heading' ? 0 : under.findIndex(({ kind, text }) => kind !== 'text' || labelOf(text));
  const wrapped = end < 0 ? under : under.slice(0, end);
  return {
    title: [first, ...wrapped.map(({ text }) => text)].join(' ').trim(),
    description: textOf(under.slice(wrapped.length)),
  };
}

/** Maps each line to the headings that it is under, outermost first. */
export function headingsAbove(lines: Line[]): Map<Line, Line[]> {
  const above = new Map<Line, Line[]>();
  let open: Line[] = [];
  for (const line of lines) {
    if (line.kind === 'heading') open = open.filter(({ depth }) => depth < line.depth);
    above.set(line, open);
    if (line.kind === 'heading') open = [...open, line];
  }
  return above;
}

/** Returns the number that a list item or a line such as "2.1 Text" begins with. */
export function numberOf({ raw }: Line): string | undefined {
  return /^[\s>]*(?:[-*+]\s+)?(?:\*\*)?(\d+(?:\.\d+)+[a-z]?|\d+[a-z]?(?=[.)、．]))/.exec(raw)?.[1];
}

export function titleIn(lines: Line[]): string | undefined {
  const heading = lines.find(({ kind }) => kind === 'heading') ?? lines.find(({ kind }) => kind === 'text');
  const isTitle = heading && (heading.kind === 'text' || heading.depth === 1) && !isSectionName(heading.text);
  return isTitle ? unwrapped(heading.text) : undefined;
}

/** Returns the sections that say what the work is for, or else whatever stands between the title and the next heading. */
export function summaryIn(lines: Line[]): string {
  const prose = (at: number): string => {
    const next = lines.findIndex(({ kind }, index) => index > at && kind === 'heading');
    return textOf(lines.slice(at + 1, next < 0 ? undefined : next));
  };
  const headings = lines.flatMap((line, at) => (line.kind === 'heading' ? { line, at } : [])).slice(0, 12);
  const named = headings.filter(({ line }) => line.depth > 1 && SUMMARY.test(nameOf(line)));
  const texts = named.map(({ at }) => prose(at)).filter(Boolean);
  return texts.length > 0 ? texts.join('\n\n') : prose(headings[0]?.line.depth === 1 ? headings[0].at : -1);
}

/** Returns the sections whose headings promise requirements, but which have none of the lines that were `read` as one. */
export function unreadSections(lines: Line[], read: number[]): { line: number; name: string; text: string }[] {
  const [above, taken] = [headingsAbove(lines), new Set(read)];
  const isRead = ({ number }: Line): boolean => taken.has(number);
  const filled = new Set(lines.filter(isRead).flatMap((line) => [line, ...(above.get(line) ?? [])]));
  const isUnread = (line: Line): boolean =>
    line.kind === 'heading' &&
    line.depth > 1 &&
    DEMANDS.test(nameOf(line)) &&
    !filled.has(line) &&
    !above.get(line)?.some((each) => isRead(each) || isNonGoals(each));
  const inside = new Set<Line>();
  return lines.flatMap((line, at) => {
    if (inside.has(line) || !isUnread(line)) return [];
    const under = linesUnder(lines, at, isNonGoals);
    for (const each of under) inside.add(each);
    const text = textOf(
      under.map((each) => (each.kind === 'heading' ? { ...each, raw: `**${nameOf(each)}**` } : each)),
    );
    return text ? { line: line.number, name: nameOf(line), text } : [];
  });
}

export function isNonGoals(line: Line): boolean {
  if (line.kind === 'heading') return NON_GOALS.test(nameOf(line));
  if (line.kind !== 'text' && line.kind !== 'item') return false;
  return NON_GOALS.test(labelOf(line.text)?.name ?? '');
}

/** Returns the items under each heading or label such as "Non-Goals", or its text if it has no list. */
export function nonGoalsIn(lines: Line[]): string[] {
  return itemsIn(lines, isNonGoals).flatMap(([head, under]) => {
    const own = head.kind === 'heading' ? '' : labelOf(head.text)?.value;
    const items = itemsIn(under).map(([item, rest]) => [item.text, textOf(rest)].join('\n').trim());
    return [own ?? '', ...(items.length > 0 ? items : [textOf(under)])].filter(Boolean);
  });
}
