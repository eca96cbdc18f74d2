import * as z from 'zod';
import { oneLine } from '../../../lib/text';

/** The five parts of a pitfall with their labels, in display order. */
export const PARTS = [
  ['symptom', 'Symptom'],
  ['cause', 'Root cause'],
  ['attempts', 'Wrong attempts'],
  ['fix', 'Fix'],
  ['caution', 'Caution'],
] as const;

const text = z.string();

/** The text of a pitfall. A plain note has only `caution`, only people write a `title`, and `paths` are globs. */
export const Entry = z.object({
  title: text,
  symptom: text,
  cause: text,
  attempts: text,
  fix: text,
  caution: text,
  paths: z.array(text),
  command: text,
});
export type Entry = z.infer<typeof Entry>;

/** A pattern that no added line may match, or a command that must pass. With `paths`, only changes to them count. */
export const Check = z.object({ kind: z.enum(['pattern', 'command']), text, paths: z.array(text) });
export type Check = z.infer<typeof Check>;

/** A check that is in force. `name` is its file's name, and `advice` is shown to whoever breaks it. */
export const Rule = Check.extend({ name: text, advice: text });
export type Rule = z.infer<typeof Rule>;

/**
 * The changed files in three versions: before the work, with the mistake, and with the fix. A version is undefined if
 * the file did not exist.
 */
export const Example = z.array(
  z.object({ path: text, before: text.optional(), mistake: text.optional(), fix: text.optional() }),
);
export type Example = z.infer<typeof Example>;

/** One occurrence of a pitfall. `source` is the id of the lesson or note, and is unique within the mission. */
export const Sighting = z.object({ mission: text, source: text, slice: text.optional(), evidence: z.array(text) });
export type Sighting = z.infer<typeof Sighting>;

export interface Pitfall extends Entry {
  id: string;
  count: number;
  sightings: Sighting[];
  /** A check that Master proposed, not enforced until the owner promotes it. `from` is the lesson that proposed it. */
  check?: Check & { from: Sighting };
  /** The paths of the rule files that this pitfall was promoted to. */
  promoted: string[];
}

/** A lesson or note to be filed. `repeats` is the id of an existing pitfall that Master judged to be the same. */
export interface Occurrence {
  entry: Entry;
  sighting: Sighting;
  check?: Check;
  repeats?: string;
  /** True for a note that sums up or corrects what happened earlier. It is no repeat within its own mission. */
  isRetold?: boolean;
}

export function entryOf(parts: Partial<Entry>): Entry {
  const {
    title = '',
    symptom = '',
    cause = '',
    attempts = '',
    fix = '',
    caution = '',
    paths = [],
    command = '',
  } = parts;
  return { title, symptom, cause, attempts, fix, caution, paths, command };
}

/** Returns the non-empty parts, each with its label. */
export function partsOf(entry: Entry): [label: string, text: string][] {
  return PARTS.flatMap(([part, label]): [string, string][] => (entry[part] ? [[label, entry[part]]] : []));
}

export function wordingOf(entry: Entry): string {
  return [entry.title, ...PARTS.map(([part]) => entry[part])].filter(Boolean).join(' ');
}

export function titleOf(entry: Entry, max = 100): string {
  return oneLine(entry.title || entry.symptom || entry.caution || wordingOf(entry), max);
}

/** Returns one line on how to avoid the pitfall. */
export function adviceOf(entry: Entry, max = 600): string {
  return oneLine(entry.caution || entry.fix || wordingOf(entry), max);
}

/** A pitfall is proposed as a rule once it has recurred, until it is promoted. */
export function isProposed({ count, promoted }: Pitfall): boolean {
  return count > 1 && promoted.length === 0;
}

/** Formats an entry's parts, paths and command, one per line. */
export function entryLines(entry: Entry, max?: number): string[] {
  const labelled = [...partsOf(entry), ['Paths', entry.paths.join(', ')], ['Command', entry.command]];
  return labelled.flatMap(([label, value]) => (value ? [`${label}: ${oneLine(value, max)}`] : []));
}

/** Formats a pitfall in full, with the mission, slice and evidence ids of its latest sightings. */
export function pitfallText(pitfall: Pitfall): string {
  const { id, title, count, check, promoted, sightings } = pitfall;
  const places = sightings
    .slice(-5)
    .map(({ mission, slice, evidence }) =>
      [`Met in mission ${mission}`, slice && `slice ${slice}`, evidence.length > 0 && `evidence ${evidence.join(' ')}`]
        .filter(Boolean)
        .join(', '),
    );
  return [
    `Pitfall ${id}, seen ${timesOf(count)}${title && `: ${title}`}`,
    ...entryLines(pitfall),
    ...(check ? [`Proposed check: ${describeCheck(check)}`] : []),
    ...promoted.map((path) => `Promoted: ${path}`),
    ...places,
  ].join('\n');
}

export function timesOf(count: number): string {
  return count === 1 ? 'once' : `${count} times`;
}

export function describeCheck({ kind, text: what, paths }: Check): string {
  const where = paths.join(', ');
  return kind === 'pattern'
    ? `no line added${where && ` to ${where}`} may match /${what}/`
    : `\`${what}\` must pass${where && ` when ${where} changed`}`;
}
