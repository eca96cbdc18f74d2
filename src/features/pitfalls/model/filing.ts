import { likeness } from '../../../lib/words';
import { type Entry, entryOf, type Occurrence, PARTS, type Pitfall, wordingOf } from '../schema/pitfall';
import { applyToLedger, keyOf, type Ledger, nextId, type OpenLedger, sightingKey } from './ledger';
import { commandsIn, pathsIn } from './relevance';

/** The similarity, from 0 to 1, at which two entries count as the same pitfall. */
const SAME_THRESHOLD = 0.7;
/** A lower threshold applies to two entries about the same command or file. */
const SAME_SUBJECT_THRESHOLD = 0.55;
/**
 * An entry in PITFALLS.md that is less similar than this to the pitfall with its id is not an edit. It is a different
 * pitfall that got the same id, for example in a colleague's clone.
 */
const EDIT_THRESHOLD = 0.4;
const MAX_PATHS = 12;

/** An entry as written in the project's PITFALLS.md. */
export interface PageEntry {
  id?: string;
  entry: Entry;
  count: number;
  promoted: string[];
}

/** Adds a pitfall or counts a repeat, and returns the pitfall's id. Filing the same sighting again changes nothing. */
export function filePitfall(
  { ledger, record }: OpenLedger,
  { entry, sighting, check, repeats = '', isRetold = false }: Occurrence,
): string {
  const filed = ledger.filed.get(sightingKey(sighting));
  if (filed) return filed;
  const known = ledger.pitfalls.get(repeats) ?? findDuplicate(ledger, entry);
  const id = known?.id ?? nextId(ledger);
  // Development's note (source `N…`) and Master's lesson (`L…`) about the same slice describe one mistake.
  const isAlreadyCounted = known?.sightings.some(
    ({ mission, slice, source }) =>
      mission === sighting.mission && (isRetold || (slice === sighting.slice && source[0] !== sighting.source[0])),
  );
  const count = (known?.count ?? 0) + (isAlreadyCounted ? 0 : 1);
  record({ type: 'pitfall_met', id, entry: known ? merged(known, entry) : entry, count, sighting, check });
  return id;
}

/** Finds the existing pitfall that this entry repeats, if any. */
export function findDuplicate({ pitfalls, wordings }: Ledger, entry: Entry): Pitfall | undefined {
  const places = new Set(subjectsOf(entry));
  const scored = [...pitfalls.values()].map((pitfall) => {
    const others = subjectsOf(pitfall);
    const isSameSubject = others.some((place) => places.has(place));
    // Similar wording about different commands or files is a different pitfall, unless both give a cause to compare.
    if (!isSameSubject && places.size > 0 && others.length > 0 && !(entry.cause && pitfall.cause))
      return { pitfall, margin: -1 };
    return { pitfall, margin: similarity(entry, pitfall) - (isSameSubject ? SAME_SUBJECT_THRESHOLD : SAME_THRESHOLD) };
  });
  const best = scored.filter(({ margin }) => margin >= 0).sort((a, b) => b.margin - a.margin)[0];
  return pitfalls.get(wordings.get(keyOf(entry)) ?? '') ?? best?.pitfall;
}

function subjectsOf(entry: Entry): string[] {
  return [...entry.paths, ...pathsIn(wordingOf(entry)), ...commandsIn(entry)];
}

/** Scores two entries from 0 to 1. A plain note has only a caution, so it is also compared with the other's caution. */
function similarity(a: Entry, b: Entry): number {
  const isNote = [a, b].some((entry) => entry.caution === wordingOf(entry));
  return Math.max(likeness(wordingOf(a), wordingOf(b)), isNote ? likeness(a.caution, b.caution) : 0);
}

/**
 * Fills the empty parts of `known` from `more`. Existing text is never replaced, since the owner may have written it.
 */
export function merged(known: Entry, more: Entry): Entry {
  const entry = entryOf(known);
  for (const part of [...PARTS.map(([name]) => name), 'command' as const]) entry[part] ||= more[part];
  const paths = [...new Set([...known.paths, ...more.paths])].slice(0, Math.max(MAX_PATHS, known.paths.length));
  return { ...entry, paths };
}

/**
 * Records the entries that people added to PITFALLS.md or edited in it. A pitfall that is missing from the file is not
 * deleted, because the file may come from an old branch.
 */
export function importEntries({ ledger, record }: OpenLedger, page: PageEntry[]): void {
  const onPage = new Set(page.map(({ entry }) => keyOf(entry)));
  // Import the entries that have ids first, so that a new entry is not given one of those ids.
  for (const { id = '', entry, count, promoted } of page.toSorted((a, b) => Number(!a.id) - Number(!b.id))) {
    const owner = ledger.wordings.get(keyOf(entry));
    const known = ledger.pitfalls.get(owner ?? id);
    if (owner) {
      if (known && count > known.count)
        record({ type: 'pitfall_written', id: owner, entry: entryOf(known), count, promoted: known.promoted });
    } else if (known && !onPage.has(keyOf(known)) && isEditOf(known, entry)) {
      record({ type: 'pitfall_written', id, entry, count: Math.max(count, known.count), promoted: known.promoted });
    } else {
      record({ type: 'pitfall_written', id: id && !ledger.ids.has(id) ? id : nextId(ledger), entry, count, promoted });
    }
  }
}

function isEditOf(known: Entry, entry: Entry): boolean {
  return (
    similarity(known, entry) >= EDIT_THRESHOLD ||
    PARTS.some(([part]) => known[part] !== '' && known[part] === entry[part])
  );
}

/** Applies PITFALLS.md to `ledger` in memory only, for readers that must not write to the journal. */
export function withPage(ledger: Ledger, page: PageEntry[]): Ledger {
  importEntries({ ledger, record: (event) => applyToLedger(ledger, { ...event, seq: 0, at: '' }) }, page);
  return ledger;
}
