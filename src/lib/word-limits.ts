import { oneLine } from './text';

/** Chinese and Japanese have no spaces, and take about five characters for three English words. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}`;
const CHARACTER = new RegExp(`^[${UNSPACED}]`, 'u');
/**
 * Matches one word. Every 40 characters without a space count as a word, so that a word limit also bounds the length.
 */
const UNIT = new RegExp(`[${UNSPACED}][\\u3001-\\u303f\\uff00-\\uff65]{0,3}|[^\\s${UNSPACED}]{1,40}`, 'gu');

export function countWords(text: string): number {
  return Math.ceil((text.match(UNIT) ?? []).reduce((sum, unit) => sum + fifthsOf(unit), 0) / 5);
}

/**
 * Fits `body` and `ending` on one line of at most `max` words. The body is cut first, since the ending says what needs
 * a person.
 */
export function fitted(max: number, body: string, ending = ''): string {
  const end = cut(oneLine(ending), max);
  return [cut(oneLine(body), max - countWords(end)), end].filter(Boolean).join(' ');
}

/** Cuts text to at most `max` words, keeping its lines and paragraphs. */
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
  // One word is reserved for the ellipsis. Lengths are counted in fifths of a word.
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
