import { cellsOf, type Line } from '../../../../lib/read-markdown';
import { headingsAbove, isNonGoals, itemsIn, nameOf, numberOf, wordsOf } from './outline';
import type { Requirement } from './parts';

const ID = String.raw`[A-Z]{1,6}(?:[-_][A-Z][A-Z\d]{0,15}){0,2}[-_]?\d{1,4}(?:[-.]\d{1,3}){0,3}(?:[a-z]{1,2}\d?|-[A-Za-z]{1,8}\d{0,2})?`;
/** An id, then bold type, brackets or punctuation that set it off from its text. A remark may come between them. */
const LABEL = new RegExp(
  String.raw`^(?:[\d.]{1,9}\s)?[\p{So}\uFE0F\s]{0,4}([*_\x60[【]{0,3})(${ID})(?![\w-]|\.\d)([*_\x60\]】]{0,3})\s*([*_]?[(（[][^)）\]]{1,80}[)）\]][*_]{0,2})?\s*([:：.—–-](?:\*\*|__)?)?\s*`,
  'u',
);
/** The rest of "FR-1 to FR-5" or "FR-1, FR-2", which refers to requirements and defines none. */
const MORE_IDS = /^(to|through|and|[,&/~、])?\s*[*`]{0,2}[A-Z]+-?\d+[*`]{0,2}\s*($|[:：,()])/;
const KNOWN_FAMILY = /^(N?FR|REQ|RN?F)[-_\d]/;
const SUCCESS_FAMILY = /^SC[-_\d]/;
/** The ids of user stories, tasks, edge cases, questions and priorities. */
const OTHER_FAMILY = /^(US|T|EC|O?Q|P|M)[-_]?\d/;
const REQUIREMENTS =
  /requirements?\b|business rules|constraints|acceptance criteria|需求|要件|要求|requisitos|requerimientos|требования|요구/i;
const LATER = /^(future|deferred|removed|open questions|clarifications|change ?log|traceability)/i;

interface Labelled {
  id: string;
  text: string;
}

/** Reads the requirements and success criteria that have ids, such as `FR-001`, from bullets, headings or a table. */
export function labelledRequirements(lines: Line[]): Requirement[] {
  const above = headingsAbove(lines);
  const isUnder = (line: Line, test: (heading: Line) => boolean): boolean =>
    above.get(line)?.some((heading) => heading.depth > 1 && test(heading)) ?? false;
  const isListed = (line: Line): boolean => isUnder(line, (heading) => REQUIREMENTS.test(heading.text));
  const candidates = new Map(
    lines.flatMap((line) => {
      const label = labelIn(line);
      if (!label || isUnder(line, (heading) => isNonGoals(heading) || LATER.test(nameOf(heading)))) return [];
      return isKnown(label.id) || (isListed(line) && !OTHER_FAMILY.test(label.id)) ? [[line, label] as const] : [];
    }),
  );
  const isInFamily = familyTest([...candidates.values()].map(({ id }) => id));
  const labels = new Map(
    [...candidates].filter(
      ([, { id, text }]) => isKnown(id) || isInFamily(id) || (/-0/.test(id) && /\b(MUST|SHALL)\b/.test(text)),
    ),
  );
  // An id is often repeated in a table or another section. Its definition is the one that ranks highest.
  const rankOf = (line: Line): number => (line.kind === 'row' ? 0 : 2) + Number(isListed(line));
  const best = new Map<string, number>();
  for (const [line, { id }] of labels) best.set(id, Math.max(best.get(id) ?? 0, rankOf(line)));
  const groups = new Set([...best.keys()].map((id) => /^(.*\d)\.\d+$/.exec(id)?.[1]));
  const isDefinition = (line: Line): boolean => {
    const label = labels.get(line);
    if (!label || (line.kind === 'heading' && groups.has(label.id))) return false;
    return rankOf(line) === best.get(label.id);
  };
  const definitions = (within: Line[]): Requirement[] =>
    itemsIn(within, isDefinition).flatMap(([head, under]) => {
      const { id = '', text = '' } = labels.get(head) ?? {};
      const nested = under.findIndex(isDefinition);
      const words = wordsOf(head, text, nested < 0 ? under : under.slice(0, nested));
      const type = SUCCESS_FAMILY.test(id) ? 'success' : 'requirement';
      const own: Requirement[] = words.title || words.description ? [{ id, ...words, type, line: head.number }] : [];
      return [...own, ...(nested < 0 ? [] : definitions(under.slice(nested)))];
    });
  return definitions(lines);
}

/** A word such as HL7, or a ticket's number, looks like an id. Real ones have siblings, or begin at 1 after a dash. */
function familyTest(ids: string[]): (id: string) => boolean {
  const familyOf = (id: string): string => id.replace(/\d.*/, '');
  const members = new Map<string, Set<string>>();
  for (const id of ids) members.set(familyOf(id), (members.get(familyOf(id)) ?? new Set<string>()).add(id));
  return (id) => {
    const family = members.get(familyOf(id)) ?? new Set<string>();
    return (
      (family.size >= 3 && !/^\D*[1-9]\d\d/.test(id)) ||
      [...family].some((each) => (family.size > 1 ? /^\D*0*1(?!\d)/ : /^\D*-0*1$/).test(each))
    );
  };
}

function isKnown(id: string): boolean {
  return KNOWN_FAMILY.test(id) || SUCCESS_FAMILY.test(id);
}

function labelIn({ kind, text }: Line): Labelled | undefined {
  if (!['item', 'text', 'heading', 'row'].includes(kind)) return undefined;
  const [first = '', ...cells] = kind === 'row' ? cellsOf(text) : [text];
  const [start, opening = '', id = '', closing = '', remark = '', separator] = LABEL.exec(first) ?? [];
  if (!start) return undefined;
  const isSetOff = kind === 'heading' || opening !== '' || separator !== undefined || start === first;
  const isStillBold = /^(\*\*|__)/.test(opening) && !/\*\*|__/.test(closing + remark + (separator ?? ''));
  const rest = isStillBold ? first.slice(start.length).replace(/\*\*|__/, '') : first.slice(start.length);
  if ((!isSetOff && (kind !== 'item' || !isKnown(id))) || MORE_IDS.test(rest) || /^~~.*~~/.test(rest)) return undefined;
  const words = [remark.replace(/^[*_]|[*_]+$/g, ''), rest].join(' ').trim();
  return { id, text: [words, ...cells].filter(Boolean).join(' | ') };
}

/** Reads the numbered lists under a heading "Functional Requirements", for a document whose requirements have no ids. */
export function numberedRequirements(lines: Line[]): Requirement[] {
  const isSection = (line: Line): boolean =>
    line.kind === 'heading' && /^((non-? ?)?functional requirements|非?功能性?需求)\s*($|[(（:])/i.test(nameOf(line));
  const counts = { FR: 0, NFR: 0 };
  return itemsIn(lines, isSection).flatMap(([heading, section]) => {
    const family = /^(non|非)/i.test(nameOf(heading)) ? 'NFR' : 'FR';
    const items = itemsIn(section, (line) => ['item', 'text'].includes(line.kind) && numberOf(line) !== undefined);
    return items.map(([head, under]): Requirement => {
      const number = numberOf(head) ?? '';
      const id = `${family}-${number.includes('.') ? number : ++counts[family]}`;
      return { id, ...wordsOf(head, withoutNumber(head), under), type: 'requirement', line: head.number };
    });
  });
}

/** Returns an item's text without a number such as "2.1", which Markdown does not take for a list marker. */
export function withoutNumber({ text }: Line): string {
  return text.replace(/^(\*\*)?\d+((\.\d+)+[a-z]?\.?|[a-z]\.)\1:?\s+/, '');
}
