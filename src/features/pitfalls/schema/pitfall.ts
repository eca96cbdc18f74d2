import * as z from 'zod';
import { oneLine } from '../../../lib/text';

/** The five parts, in the order in which they are shown. */
export const PARTS = [
  ['symptom', 'Symptom'],
  ['cause', 'Root cause'],
  ['attempts', 'Wrong attempts'],
  ['fix', 'Fix'],
  ['caution', 'Caution'],
] as const;

const text = z.string();

/** What a pitfall says. A plain note has only its caution, and only a person gives a title. `paths` are globs. */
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

/** A check in force. `name` is that of its file, and `advice` is for whoever breaks it. */
export const Rule = Check.extend({ name: text, advice: text });
export type Rule = z.infer<typeof Rule>;

/** The files that the work had changed: before it, with the mistake, and with the fix. Undefined means absent. */
export const Example = z.array(
  z.object({ path: text, before: text.optional(), mistake: text.optional(), fix: text.optional() }),
);
export type Example = z.infer<typeof Example>;

/** Where a pitfall was met. `source` is the lesson or the note, and is unique within the mission. */
export const Sighting = z.object({ mission: text, source: text, slice: text.optional(), evidence: z.array(text) });
export type Sighting = z.infer<typeof Sighting>;

export interface Pitfall extends Entry {
  id: string;
  count: number;
  sightings: Sighting[];
  /** Master's proposal. It is in force only once the owner promotes it. `from` is the lesson that it came with. */
  check?: Check & { from: Sighting };
  /** The files that hold it as a rule. */
  promoted: string[];
}

/** What a mission has learnt. `repeats` is the id of the pitfall that Master takes it for. */
export interface Met {
  entry: Entry;
  sighting: Sighting;
  check?: Check;
  repeats?: string;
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

/** The parts that say something, each with its label. */
export function partsOf(entry: Entry): [label: string, text: string][] {
  return PARTS.flatMap(([part, label]): [string, string][] => (entry[part] ? [[label, entry[part]]] : []));
}

export function wordingOf(entry: Entry): string {
  return [entry.title, ...PARTS.map(([part]) => entry[part])].filter(Boolean).join(' ');
}

export function titleOf(entry: Entry, max = 100): string {
  return oneLine(entry.title || entry.symptom || entry.caution || wordingOf(entry), max);
}

/** What to do about it, on one line. */
export function adviceOf(entry: Entry, max = 600): string {
  return oneLine(entry.caution || entry.fix || wordingOf(entry), max);
}

/** It has recurred, and is no rule yet. */
export function isProposed({ count, promoted }: Pitfall): boolean {
  return count > 1 && promoted.length === 0;
}

/** Its parts, paths and command, a line each. */
export function entryLines(entry: Entry, max?: number): string[] {
  const labelled = [...partsOf(entry), ['Paths', entry.paths.join(', ')], ['Command', entry.command]];
  return labelled.flatMap(([label, value]) => (value ? [`${label}: ${oneLine(value, max)}`] : []));
}

/** All that is known of it, with the ids that lead further. */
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
