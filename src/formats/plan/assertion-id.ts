import { unwrapped } from '../markdown';

/** How surely a word is an assertion's id, from none through `3.1` or `CART-TAX`, `A1` and `AC-1` to `VAL-AUTH-001`. */
export const RANK = { none: 0, weak: 1, lettered: 2, dashed: 3, full: 4 } as const;

export interface Named {
  id: string;
  rank: number;
  title: string;
  /** The id is set off by a colon, a dash, brackets or bold type. A sentence that starts with an id has none. */
  isSetOff: boolean;
}

const START =
  /^(?:[\p{So}\uFE0F]+\s*)?(?:(?:assertion|断言)\s+)?([*_`[(【]{0,4})([a-z\d]+(?:[-_.][a-z\d]+)*)(?![a-z\d])([*_`\])】]{0,4})/iu;
const SEPARATOR = /^(?:\s*[:：|·]|\s*[—–]+|\s+--?(?=\s)|[.)](?=\s|$))/;
const STANDARD =
  /^(utf|sha|md|iso|rfc|aes|rsa|cve|https?|tls|oauth|ipv|base|es|x|v|gpt|wcag|step|phase|milestone|part|area|group|tier)[-_]?\d/i;

/** The id that a text starts with, and the title after it. */
export function namedIn(text: string): Named | undefined {
  const inner = unwrapped(text);
  const [start = '', opening = '', id = '', closing = ''] =
    START.exec(inner.slice(0, 120).replace(/[\u2010\u2011]/g, '-')) ?? [];
  const rank = rankOf(id);
  const after = inner.slice(start.length);
  const separator = SEPARATOR.exec(after.slice(0, 20))?.[0] ?? '';
  // Lists and ranges of ids, as in `A-1, A-2` and `A-1..5`, only mention them.
  const isMention = separator === '' ? /^[^\s\p{Script=Han}]/u.test(after) : /^[—–]\d/.test(after);
  const isWords = rank === RANK.weak && !/\d/.test(id) && !/[:：]/.test(separator);
  if (rank === RANK.none || isMention || isWords) return trailingId(inner);
  const isStillBold = /^(\*\*|__)/.test(opening) && !/\*\*|__/.test(closing);
  const rest = after.slice(separator.length);
  const title = (isStillBold ? rest.replace(opening.slice(0, 2), '') : rest).trim();
  return { id, rank, title, isSetOff: separator !== '' || /[*_[【]/.test(opening) || inner !== text || title === '' };
}

export function rankOf(id: string): number {
  if (STANDARD.test(id) || id.length > 80) return RANK.none;
  if (/^(val|vc)[-_][a-z\d]/i.test(id)) return RANK.full;
  if (/^[A-Z][A-Z\d]*([-_][A-Z\d]+)+[-_]\d+[A-Za-z]?$/.test(id)) return RANK.full;
  if (/^[a-z][a-z\d]*([-_][a-z\d]+)*[-_][a-z]?\d+(\.\d+)*[a-z]?$/i.test(id)) return RANK.dashed;
  if (/^[A-Z][A-Z\d]*-[A-Z]*\d[A-Z\d]*(-[A-Z\d]+)+$/.test(id)) return RANK.dashed;
  if (/^([A-Z]{1,5}\.?\d+(\.\d+)*|[a-z]{1,3}\d+(\.\d+)+)[a-z]?$/.test(id)) return RANK.lettered;
  return /^(\d{1,3}(\.\d{1,3})+[a-z]?|[A-Z]{2,}(-[A-Z]{2,})+)$/.test(id) ? RANK.weak : RANK.none;
}

/** Ids of one family start with the same letters. */
export function familyOf(id: string): string {
  return /^[a-z]*/i.exec(id)?.[0].toUpperCase() ?? '';
}

/** `Totals are in cents (VAL-CART-001)` */
function trailingId(text: string): Named | undefined {
  const [end = '', id = ''] = /\s[([]`?([\w.-]+)`?[)\]]$/.exec(text.slice(-100)) ?? [];
  if (rankOf(id) !== RANK.full) return undefined;
  return { id, rank: RANK.full, title: text.slice(0, -end.length).trim(), isSetOff: false };
}
