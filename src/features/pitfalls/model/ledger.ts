import * as z from 'zod';
import { event, type Unstamped } from '../../../core/event';
import { assertDefined } from '../../../core/mission';
import { Check, Entry, entryOf, PARTS, type Pitfall, Rule, Sighting } from '../schema/pitfall';

/** Increase this, and migrate older journals, whenever a change would alter how a stored event is read. */
export const LEDGER_VERSION = 1;

const id = z.string();

/** The events of the project's journal, and of the owner's journal of shared pitfalls. */
export const LedgerEvent = z.discriminatedUnion('type', [
  /** Adds a pitfall or replaces its text. */
  event('pitfall_written', { id, entry: Entry, count: z.number(), promoted: z.array(z.string()) }),
  /** Like `pitfall_written`, for a pitfall that a mission ran into. */
  event('pitfall_met', { id, entry: Entry, count: z.number(), sighting: Sighting, check: Check.optional() }),
  event('pitfall_deleted', { id }),
  event('pitfall_promoted', { id, path: z.string(), rule: Rule.optional() }),
  /** `id` is absent for a rule that was written by hand and not promoted from a pitfall. */
  event('rule_removed', { id: id.optional(), path: z.string() }),
]);
export type LedgerEvent = z.infer<typeof LedgerEvent>;

export type NewLedgerEvent = Unstamped<LedgerEvent>;

/** The pitfalls and rules that outlast any one mission: the fold of a project's journal. */
export interface Ledger {
  pitfalls: Map<string, Pitfall>;
  /**
   * Maps every current or past wording (`keyOf`) to its pitfall's id, to tell a stale PITFALLS.md from an edited one.
   */
  wordings: Map<string, string>;
  /** Every id ever assigned, so that none is reused. */
  ids: Set<string>;
  /** Maps each sighting (`sightingKey`) to the id of the pitfall that it was filed under. */
  filed: Map<string, string>;
  /** The owner's promotions and rule removals, oldest first. */
  ruleChanges: Extract<LedgerEvent, { type: 'pitfall_promoted' | 'rule_removed' }>[];
  /** Deleted pitfalls, whose rules stay in force until they are removed too. */
  deleted: Map<string, Pitfall>;
  /** By `ruleKey`: the wording that each rule was written from, and whether the owner has edited the pitfall since. */
  ruleSources: Map<string, { entry: Entry; isOutdated: boolean }>;
}

/** A ledger opened for writing. `record` applies an event to `ledger` and stores it. */
export interface OpenLedger {
  ledger: Ledger;
  record: (event: NewLedgerEvent) => void;
}

export function emptyLedger(): Ledger {
  return {
    pitfalls: new Map(),
    wordings: new Map(),
    ids: new Set(),
    filed: new Map(),
    ruleChanges: [],
    deleted: new Map(),
    ruleSources: new Map(),
  };
}

export function applyToLedger(ledger: Ledger, event: LedgerEvent): void {
  const known = ledger.pitfalls.get(event.id ?? '');
  switch (event.type) {
    case 'pitfall_written':
      for (const path of event.promoted) {
        const source = ledger.ruleSources.get(ruleKey(event.id, path)) ?? { entry: event.entry, isOutdated: false };
        if (known && keyOf(known) !== keyOf(event.entry)) source.isOutdated = true;
        ledger.ruleSources.set(ruleKey(event.id, path), source);
      }
      return put(ledger, { sightings: [], ...known, ...event.entry, ...countOf(event), promoted: event.promoted });
    case 'pitfall_met': {
      const sightings = [...(known?.sightings ?? []), event.sighting];
      ledger.filed.set(sightingKey(event.sighting), event.id);
      const check = event.check ? { ...event.check, from: event.sighting } : known?.check;
      return put(ledger, { ...event.entry, ...countOf(event), promoted: known?.promoted ?? [], sightings, check });
    }
    case 'pitfall_deleted':
      if (known) ledger.deleted.set(event.id, known);
      return void ledger.pitfalls.delete(event.id);
    case 'pitfall_promoted': {
      const pitfall = assertDefined(known, `pitfall ${event.id}`);
      pitfall.promoted = [...new Set([...pitfall.promoted, event.path])];
      ledger.ruleSources.set(ruleKey(event.id, event.path), { entry: entryOf(pitfall), isOutdated: false });
      return void ledger.ruleChanges.push(event);
    }
    case 'rule_removed': {
      const pitfall = known ?? ledger.deleted.get(event.id ?? '');
      if (pitfall) pitfall.promoted = pitfall.promoted.filter((path) => path !== event.path);
      return void ledger.ruleChanges.push(event);
    }
  }
}

function countOf({ id, count }: { id: string; count: number }): { id: string; count: number } {
  return { id, count };
}

function put(ledger: Ledger, pitfall: Pitfall): void {
  ledger.pitfalls.set(pitfall.id, pitfall);
  ledger.wordings.set(keyOf(pitfall), pitfall.id);
  ledger.ids.add(pitfall.id);
}

/** Returns a comparison key that ignores what Markdown and editors may change: escapes, spaces and line breaks. */
export function keyOf(entry: Entry): string {
  const fields = [entry.title, ...PARTS.map(([part]) => entry[part]), entry.paths.join(), entry.command];
  return JSON.stringify(fields.map((field) => field.replace(/[\\\s↵\p{Cc}\p{Cf}]/gu, '')));
}

/** Returns the pitfalls that have a rule in force, including deleted ones. */
export function promotedPitfalls({ pitfalls, deleted }: Ledger): Pitfall[] {
  return [...pitfalls.values(), ...deleted.values()].filter(({ promoted }) => promoted.length > 0);
}

/** A rule whose pitfall the owner has edited since. `earlier` is the wording that its file was written from. */
export interface OutdatedRule {
  pitfall: Pitfall;
  path: string;
  earlier: Entry;
}

export function outdatedRules(ledger: Ledger): OutdatedRule[] {
  return [...ledger.pitfalls.values()].flatMap((pitfall) =>
    pitfall.promoted.flatMap((path) => {
      const source = ledger.ruleSources.get(ruleKey(pitfall.id, path));
      return source?.isOutdated ? [{ pitfall, path, earlier: source.entry }] : [];
    }),
  );
}

function ruleKey(id: string, path: string): string {
  return `${id} ${path}`;
}

export function sightingKey({ mission, source }: Sighting): string {
  return `${mission}/${source}`;
}

/** Returns an unused id. Project pitfalls have ids like PF3, and shared pitfalls like SP3. */
export function nextId({ ids }: Ledger, prefix = 'PF'): string {
  return `${prefix}${[...ids].reduce((highest, each) => Math.max(highest, Number(each.slice(2))), 0) + 1}`;
}

export function isShared(id: string): boolean {
  return /^SP/i.test(id);
}
