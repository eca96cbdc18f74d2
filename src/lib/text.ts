/** Collapses text to one line of at most `max` characters. */
export function oneLine(text: string, max = Infinity): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > max ? `${line.slice(0, max - 1).replace(/[\ud800-\udbff]$/, '')}…` : line;
}

/** Ends a commit message's subject with a full stop if a body follows, so that the two can be read on one line. */
export function asSentences(message: string): string {
  return message.trim().replace(/^(.*[^\s.!?:;,。！？：])[ \t]*(?=\r?\n)/, '$1.');
}

/**
 * Returns the leading sentences or lines that fit in `max` characters. Only a first sentence that is longer than twice
 * that is cut short.
 */
export function wholeSentences(text: string, max: number): string {
  const whole = text.trim();
  if (whole.length <= max) return whole;
  const ends = [...whole.slice(0, 2 * max + 1).matchAll(/(?<!\b(?:e\.g|i\.e))[.!?](?=\s)|[。！？]|.(?=\r?\n)/g)].map(
    ({ index }) => index + 1,
  );
  const end = ends.findLast((each) => each <= max) ?? ends[0];
  return end === undefined ? oneLine(whole, 2 * max) : whole.slice(0, end);
}

/** Shortens text from the middle, keeping more of the end, where failures are summed up. `gap` words the note there. */
export function excerpt(text: string, max: number, gap: (characters: number) => string): string {
  if (text.length <= max) return text;
  const head = text.slice(0, Math.floor(max / 3)).replace(/\n[^\n]{0,200}$/, '');
  const tail = text.slice(-Math.floor((max * 2) / 3)).replace(/^[^\n]{0,200}\n/, '');
  return `${head}\n${gap(text.length - head.length - tail.length)}\n${tail}`;
}

export function plural(count: number, noun: string, t = english): string {
  return t(count === 1 ? `{0} ${noun}` : `{0} ${noun}s`, grouped(count));
}

/** Formats a number as 12,345. It avoids `toLocaleString`, whose first call takes a tenth of a short command's time. */
export function grouped(count: number): string {
  return Number.isInteger(count) ? String(count).replace(/\B(?=(\d{3})+$)/g, ',') : count.toLocaleString('en-US');
}

/** Joins the first `max` items, and says how many more there are. */
export function someOf(items: readonly string[], max: number, separator = ', ', t = english): string {
  return [...items.slice(0, max), ...(items.length > max ? [t('and {0} more', items.length - max)] : [])].join(
    separator,
  );
}

/** Returns a short hash that tells texts apart. It is not cryptographic. */
export function digestOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(36);
}

/** Translates a text into the reader's language, and fills in `{0}`, `{1}` and so on with `values`. */
export type Translate = (text: string, ...values: (string | number)[]) => string;

/** The `Translate` for the terminal, files and models. It makes one pass, so a `{0}` inside a value is left alone. */
export const english: Translate = (text, ...values) =>
  text.replace(/\{(\d)\}/g, (blank, index: string) => String(values[Number(index)] ?? blank));

export function indentOf(line = ''): number {
  return line.length - line.trimStart().length;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** Quotes a text as one word of a POSIX shell. */
export function shellQuoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
