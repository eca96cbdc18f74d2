import { plainName, quote, type Report } from './source-file';

/** A JSON or YAML value with its line number. Numbers and booleans are kept as the text typed; null is `none`. */
export type Data =
  | { kind: 'none'; line: number }
  | { kind: 'text'; line: number; text: string }
  | { kind: 'list'; line: number; items: Data[] }
  | { kind: 'map'; line: number; entries: Entry[] };

export interface Entry {
  key: string;
  line: number;
  value: Data;
}

/** Builds a map, and reports each repeated key, since either value might be the one that was meant. */
export function mapOf(line: number, written: Entry[], report: Report): Data {
  const entries = new Map<string, Entry>();
  for (const entry of written) {
    const first = entries.get(entry.key);
    if (!first) entries.set(entry.key, entry);
    // JSON has no comments, so people repeat keys such as "//".
    else if (!/^(\/\/|#|[_$]?comment$)/.test(entry.key)) {
      report(entry.line, `${quote(entry.key)} is already set on line ${first.line}. Keep one of the two.`);
    }
  }
  return { kind: 'map', line, entries: [...entries.values()] };
}

export function entriesOf(data: Data | undefined): Entry[] {
  return data?.kind === 'map' ? data.entries : [];
}

/** Returns the non-null entries whose key is one of `names` (compared by `plainName`), in the order of `names`. */
export function fieldsOf(data: Data | undefined, names: readonly string[]): Entry[] {
  const filled = entriesOf(data).filter(({ value }) => value.kind !== 'none');
  const keys = filled.map(({ key }) => plainName(key));
  return names.map(plainName).flatMap((name) => filled.filter((_, index) => keys[index] === name));
}

/** Returns the entries whose key is none of `names` (compared by `plainName`). */
export function unknownEntries(data: Data, names: readonly string[]): Entry[] {
  const known = names.map(plainName);
  return entriesOf(data).filter(({ key }) => !known.includes(plainName(key)));
}

/** Returns the text of the first of these fields that is set. Reports it if it is a list or a map. */
export function textField(data: Data | undefined, names: readonly string[], report: Report): string | undefined {
  const [field] = fieldsOf(data, names);
  if (!field || field.value.kind === 'text') return field && textOf(field.value);
  report(field.line, `${quote(field.key)} must be one piece of text. Put it in quotes.`);
  return undefined;
}

export function textOf(data: Data): string | undefined {
  return data.kind === 'text' ? data.text : undefined;
}

/** Returns a list's non-null items. A single value counts as a list of one. */
export function itemsOf(data: Data): Data[] {
  return (data.kind === 'list' ? data.items : [data]).filter((item) => item.kind !== 'none');
}

/** Reads ids or names from a list, or from comma-separated text. */
export function namesOf({ key, value }: Entry, report: Report): string[] {
  const texts = value.kind === 'text' ? value.text.split(/[,，、]/) : itemsOf(value).map(textOf);
  if (texts.includes(undefined)) report(value.line, `${quote(key)} must be a list of names, such as ["a", "b"].`);
  return texts.flatMap((text) => text?.trim() || []);
}

export function isEmpty(data: Data): boolean {
  return data.kind === 'map' ? data.entries.length === 0 : itemsOf(data).length === 0;
}

const SECONDS_IN: Record<string, number> = { s: 1, m: 60, h: 3600 };

/** Parses a duration such as `90`, `90s`, `2 min` or `1h` into seconds. Returns NaN for anything else. */
export function secondsIn(text = ''): number {
  const [, count, unit = 's'] = /^([\d.]+) ?(s|secs?|seconds?|m|mins?|minutes?|h|hours?)?$/i.exec(text.trim()) ?? [];
  return Number(count) * (SECONDS_IN[unit.charAt(0).toLowerCase()] ?? NaN);
}
