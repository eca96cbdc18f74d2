/** The text on one line, cut to `max` characters. */
export function oneLine(text: string, max = Infinity): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > max ? `${line.slice(0, max - 1).replace(/[\ud800-\udbff]$/, '')}…` : line;
}

/** The start and, since failures are summed up there, more of the end. `gap` is told how much is left out. */
export function excerpt(text: string, max: number, gap: (characters: number) => string): string {
  if (text.length <= max) return text;
  const head = text.slice(0, Math.floor(max / 3)).replace(/\n[^\n]{0,200}$/, '');
  const tail = text.slice(-Math.floor((max * 2) / 3)).replace(/^[^\n]{0,200}\n/, '');
  return `${head}\n${gap(text.length - head.length - tail.length)}\n${tail}`;
}

export function plural(count: number, noun: string, t = english): string {
  return t(count === 1 ? `{0} ${noun}` : `{0} ${noun}s`, grouped(count));
}

/** As 12,345. The first `toLocaleString` of a process loads locale data, which is a tenth of a short command's time. */
export function grouped(count: number): string {
  return Number.isInteger(count) ? String(count).replace(/\B(?=(\d{3})+$)/g, ',') : count.toLocaleString('en-US');
}

/** The first few, and how many more there are. */
export function someOf(items: readonly string[], max: number, separator = ', ', t = english): string {
  return [...items.slice(0, max), ...(items.length > max ? [t('and {0} more', items.length - max)] : [])].join(
    separator,
  );
}

/** A short mark that tells texts apart. It is no defence against forgery. */
export function digestOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(36);
}

/** Puts a text into the reader's language, and its values in place of `{0}`, `{1}` and so on. */
export type Translate = (text: string, ...values: (string | number)[]) => string;

/** For the terminal, the files and the models. It makes one pass, so a `{0}` inside a value stays as it is. */
export const english: Translate = (text, ...values) =>
  text.replace(/\{(\d)\}/g, (blank, index: string) => String(values[Number(index)] ?? blank));
