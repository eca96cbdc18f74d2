import { oneLine } from './text';

/** Chinese and Japanese have no spaces, and take about five characters for three English words. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}`;
const CHARACTER = new RegExp(`^[${UNSPACED}]`, 'u');
/** A run with no space in it is cut into words too, so that a count of words bounds the length. */
const UNIT = new RegExp(`[${UNSPACED}][\\u3001-\\u303f\\uff00-\\uff65]{0,3}|[^\\s${UNSPACED}]{1,40}`, 'gu');

export function countWords(text: string): number {
  return Math.ceil((text.match(UNIT) ?? []).reduce((sum, unit) => sum + fifthsOf(unit), 0) / 5);
}

/** At most `max` words. The body is cut to make room for `ending`, which says what needs a person. */
export function fitted(max: number, body: string, ending = ''): string {
  const end = cut(oneLine(ending), max);
  return [cut(oneLine(body), max - countWords(end)), end].filter(Boolean).join(' ');
}

/** At most `max` words, with the text's lines and paragraphs kept. */
export function fittedParagraphs(max: number, body: string): string {
  const lines = body.split('\n').map((line) => oneLine(line));
  return cut(
    lines
      .join('\n')
      .replace(/\n{3,}/g, '\n\n')
      .trim(),
    max,
  );
}

function cut(text: string, max: number): string {
  if (countWords(text) <= max) return text;
  // The mark of the cut may count as a word.
  let left = (max - 1) * 5;
  for (const { 0: unit, index } of text.matchAll(UNIT)) {
    left -= fifthsOf(unit);
    if (left < 0) return index === 0 ? '' : `${text.slice(0, index).trimEnd()}…`;
  }
  return text;
}

function fifthsOf(unit: string): number {
  return CHARACTER.test(unit) ? 3 : 5;
}
