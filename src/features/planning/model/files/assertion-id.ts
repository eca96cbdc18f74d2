import { unwrapped } from '../../../../lib/read-markdown';

/**
 * How likely a word is to be an assertion id. Examples: `3.1` and `CART-TAX` are weak, `A1` is lettered, `AC-1` is
 * dashed, and `VAL-AUTH-001` is full.
 */
export const RANK = { none: 0, weak: 1, lettered: 2, dashed: 3, full: 4 } as const;

export interface ParsedId {
  id: string;
  rank: number;
  title: string;
  /** True if a colon, a dash, brackets or bold type separates the id from the title, unlike in an ordinary sentence. */
  hasSeparator: boolean;
}

const START =
  /^(?:[\p{So}\uFE0F]+\s*)?(?:(?:assertion|断言)\s+)?([*_`[(【]{0,4})(val(?:[-/](?:[a-z]+|\p{sc=Han}+))+-\d+(?![-_.]?[a-z\d])|[a-z\d]+(?:[-_.][a-z\d]+)*)(?![a-z\d])([*_`\])】]{0,4})/iu;
/** Text to skip before a `VAL-` or `VC-` id: a section number, a word for "assertion", or a tag such as `[P0]`. */
const LEAD =
  /^(?:(?:assertion|test|id|断言)(?: #?\d{1,3})?|\d{1,3}(?:\.\d{1,3})*|\[(?!VAL|VC)[^\]-]{1,12}\])[\s:：.)—–-]{1,4}(?=[*`[]{0,3}(?:VAL|VC)-)/i;
const MARKUP = /<\/?(?:a|b|strong|code|details|summary)(?: [^<>]{0,100})?>/g;
const SEPARATOR = /^(?:\s*[:：|·]|\s*[—–]+|\s+--?(?=\s)|[.)](?=\s|$))/;
/** The second half of "VAL-A-1 to VAL-A-5". */
const RANGE_END = /^\s?(?:to|through|[-–—~～至到])\s?[A-Z]+-[\w-]{0,40}\d\s?(?:$|[:：(（])/;
/** Names of standards and numbered sections that look like ids, such as `UTF-8` and `Phase-1`. */
const STANDARD =
  /^(utf|sha|md|iso|rfc|aes|rsa|cve|https?|tls|oauth|ipv|base|es|x|gpt|wcag|step|phase|milestone|part|area|group|tier)[-_]?\d/i;

/** Parses the assertion id at the start of `text` and the title after it. Falls back to a bracketed id at the end. */
export function parseId(text: string): ParsedId | undefined {
  const plain = text.startsWith('<') ? `**${text.replace(MARKUP, '').trim()}**` : text;
  const inner = unwrapped(plain)
    .replace(LEAD, '')
    // Word processors export an id as `VAL\-A\-1`.
    .replace(/^\S{1,100}/, (word) => word.replace(/(?<=[a-z\d])\\(?=[-_.])/gi, ''))
    .replace(/^(\[[^\]]{1,80}\])\([^\s()]{1,200}\)/, '$1');
  const [start = '', opening = '', id = '', closing = ''] =
    START.exec(inner.slice(0, 120).replace(/[\u2010\u2011]/g, '-')) ?? [];
  const rank = rankOf(id);
  const after = inner.slice(start.length);
  const separator = SEPARATOR.exec(after.slice(0, 20))?.[0] ?? '';
  // A list or range of ids, such as `A-1, A-2` or `A-1..5`, refers to assertions and does not define one.
  const isMention = separator === '' ? /^[^\s（\p{Script=Han}]/u.test(after) : /^[—–]\d/.test(after);
  const isWords = rank === RANK.weak && !/\d/.test(id) && !/[:：]/.test(separator);
  const isVersion = /^V\d/.test(id) && separator === '' && opening === '';
  if (rank === RANK.none || isMention || RANGE_END.test(after) || isWords || isVersion) return trailingId(inner);
  const isStillBold = /^(\*\*|__)/.test(opening) && !/\*\*|__/.test(closing);
  const rest = after.slice(separator.length);
  const title = (isStillBold ? rest.replace(opening.slice(0, 2), '') : rest).trim();
  return {
    id,
    rank,
    title,
    hasSeparator: separator !== '' || /[*_[【]/.test(opening) || unwrapped(plain) !== plain || title === '',
  };
}

export function rankOf(id: string): number {
  // Versions, and placeholders such as VAL-AREA-NNN, are not ids.
  if (STANDARD.test(id) || /^v\d|-(NN+|XXX+)$/.test(id) || id.length > 80) return RANK.none;
  if (/^(val|vc)[-_][a-z\d\p{sc=Han}]/iu.test(id)) return RANK.full;
  if (/^[A-Z][A-Z\d]*([-_][A-Z\d]+)+[-_]\d+[A-Za-z]?$/.test(id)) return RANK.full;
  if (/^[a-z][a-z\d]*([-_][a-z\d]+)*[-_][a-z]?\d+(\.\d+)*[a-z]?$/i.test(id)) return RANK.dashed;
  if (/^[A-Z][A-Z\d]*-[A-Z]*\d[A-Z\d]*(-[A-Z\d]+)+$/.test(id)) return RANK.dashed;
  if (/^([A-Z]{1,5}\.?\d+(\.\d+)*|[a-z]{1,3}\d+(\.\d+)+)[a-z]?$/.test(id)) return RANK.lettered;
  return /^(\d{1,3}(\.\d{1,3})+[a-z]?|[A-Z]{2,}(-[A-Z]{2,})+)$/.test(id) ? RANK.weak : RANK.none;
}

/** Returns the leading letters of an id, such as `VAL`. Ids that share them belong to the same family. */
export function familyOf(id: string): string {
  return /^[a-z]*/i.exec(id)?.[0].toUpperCase() ?? '';
}

/** Parses an id that follows its title, as in `Totals are in cents (VAL-CART-001)`. */
function trailingId(text: string): ParsedId | undefined {
  const [end = '', id = ''] = /\s[([]`?([\w.-]+)`?[)\]]$/.exec(text.slice(-100)) ?? [];
  if (rankOf(id) !== RANK.full) return undefined;
  return { id, rank: RANK.full, title: text.slice(0, -end.length).trim(), hasSeparator: false };
}
