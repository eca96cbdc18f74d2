import { likeness } from '../../../lib/words';
import { type Entry, entryOf, type Met, PARTS, type Pitfall, wordingOf } from '../schema/pitfall';
import { applyToLedger, keyOf, type Ledger, nextId, type OpenLedger, sightingKey } from './ledger';
import { commandsIn, pathsIn } from './relevance';

const SAME = 0.7;
/** Less will do for two that are about the same command or file. */
const SAME_IN_ONE_PLACE = 0.55;
/** Below this, an entry of the page is another pitfall that has the same id, as from a colleague's clone. */
const EDITED = 0.4;
const MAX_PATHS = 12;

/** An entry as it stands in the project's page. */
export interface PageEntry {
  id?: string;
  entry: Entry;
  count: number;
  promoted: string[];
}

/** Adds a pitfall, or counts a repeat. The same sighting changes nothing a second time. Gives the pitfall's id. */
export function file({ ledger, record }: OpenLedger, { entry, sighting, check, repeats = '' }: Met): string {
  const filed = ledger.filed.get(sightingKey(sighting));
  if (filed) return filed;
  const known = ledger.pitfalls.get(repeats) ?? sameAs(ledger, entry);
  const id = known?.id ?? nextId(ledger);
  // Development's note and Master's lesson on one slice tell of one mistake.
  const isRetold = known?.sightings.some(
    ({ mission, slice, source }) =>
      mission === sighting.mission && slice === sighting.slice && source[0] !== sighting.source[0],
  );
  const count = (known?.count ?? 0) + (isRetold ? 0 : 1);
  record({ type: 'pitfall_met', id, entry: known ? merged(known, entry) : entry, count, sighting, check });
  return id;
}

/** The pitfall that this entry only repeats, if there is one. */
export function sameAs({ pitfalls, wordings }: Ledger, entry: Entry): Pitfall | undefined {
  const places = new Set(placesOf(entry));
  const scored = [...pitfalls.values()].map((pitfall) => {
    const others = placesOf(pitfall);
    const isOnePlace = others.some((place) => places.has(place));
    // The same words about another command or file are another pitfall.
    if (!isOnePlace && places.size > 0 && others.length > 0 && !(entry.cause && pitfall.cause))
      return { pitfall, margin: -1 };
    return { pitfall, margin: alike(entry, pitfall) - (isOnePlace ? SAME_IN_ONE_PLACE : SAME) };
  });
  const best = scored.filter(({ margin }) => margin >= 0).sort((a, b) => b.margin - a.margin)[0];
  return pitfalls.get(wordings.get(keyOf(entry)) ?? '') ?? best?.pitfall;
}

function placesOf(entry: Entry): string[] {
  return [...entry.paths, ...pathsIn(wordingOf(entry)), ...commandsIn(entry)];
}

/** A plain note has only a caution, so it is also compared with the other's caution alone. */
function alike(a: Entry, b: Entry): number {
  const isNote = [a, b].some((entry) => entry.caution === wordingOf(entry));
  return Math.max(likeness(wordingOf(a), wordingOf(b)), isNote ? likeness(a.caution, b.caution) : 0);
}

/** What is written stays, since it may be the owner's. A repeat only fills the gaps. */
export function merged(known: Entry, more: Entry): Entry {
  const entry = entryOf(known);
  for (const part of [...PARTS.map(([name]) => name), 'command' as const]) entry[part] ||= more[part];
  const paths = [...new Set([...known.paths, ...more.paths])].slice(0, Math.max(MAX_PATHS, known.paths.length));
  return { ...entry, paths };
}

/** Records what people added to the page or changed in it. What it lacks is not deleted: it may be an old branch's. */
export function takeIn({ ledger, record }: OpenLedger, page: PageEntry[]): void {
  const onPage = new Set(page.map(({ entry }) => keyOf(entry)));
  // Those with an id go first, so that a new one does not take it.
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
  return alike(known, entry) >= EDITED || PARTS.some(([part]) => known[part] !== '' && known[part] === entry[part]);
}

/** The ledger as it will be once the page is taken in, for a reader that may not write. */
export function withPage(ledger: Ledger, page: PageEntry[]): Ledger {
  takeIn({ ledger, record: (event) => applyToLedger(ledger, { ...event, seq: 0, at: '' }) }, page);
  return ledger;
}
