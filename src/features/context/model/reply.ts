import { escapeRegExp } from '../../../lib/text';
import type { Answers } from '../schema/events';

const MAX_REPLY = 40_000;
const LABEL =
  /^[\s\d>#*_`"|{([.)、•+-]{0,12}(?:(criteria|(?:完成|验收)?标准)|(next|下一[步项个])|facts?|事实)(?: (?:feature|item|step|up)| ?\([^)]{0,80}\))?[*_`"\] ]{0,4}(?:[:：|—–]|- |$)(?:[*_]{1,3}(?=\s|$)|\*\*)?/i;
const LABEL_IN_LINE = /(?=(?<![*\w])\**(?:NEXT|FACT)\**[:：])/;

/** Splits a reply at the three labels, whatever Markdown is around them. A missing label gives an empty answer. */
export function answersIn(reply: string): Record<keyof Answers, string> {
  const answers = { criteria: '', next: '', fact: '' };
  const lines = (reply.split('</think>').at(-1) ?? '').slice(0, MAX_REPLY).split(/\r?\n/);
  let open: keyof Answers | undefined;
  for (const line of lines.flatMap((line) => (LABEL.test(line) ? line.split(LABEL_IN_LINE) : [line]))) {
    const label = LABEL.exec(line);
    if (label) open = label[1] ? 'criteria' : label[2] ? 'next' : 'fact';
    if (open && !line.startsWith('```')) answers[open] += `${line.slice(label?.[0].length)}\n`;
  }
  return { criteria: answers.criteria.trim(), next: answers.next.trim(), fact: answers.fact.trim() };
}

/** False if the text beside a reply's notes is empty, or only announces them, as in "Let me note these first." */
export function isSummary(text: string): boolean {
  return !/^$|[:：]$|^(let me|i['’]ll|i will|noting|recording)\b[^.\n]*\.*$/i.test(text.trim());
}

/** The ids that a text names, in order, in any letter case. `cart` is not found in `cart-2`, nor `f1` in `f10`. */
export function idsIn(text: string, ids: string[]): string[] {
  const plain = (id: string): string => id.normalize('NFKC').toLowerCase().replace(/[_ ]/g, '-');
  const known = new Map(ids.filter(Boolean).map((id) => [plain(id), id]));
  const spellings = [...known.keys()]
    .sort((a, b) => b.length - a.length)
    .map((id) => escapeRegExp(id).replaceAll('-', '[-_ ]'));
  const pattern = new RegExp(`(?<![a-z\\d][-_.]?)(?:${spellings.join('|')})(?![-_.]?[a-z\\d])`, 'gi');
  return (text.match(pattern) ?? []).flatMap((found) => known.get(plain(found)) ?? []);
}
