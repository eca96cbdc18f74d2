import type { NewEvent } from '../../../core/events';
import { featuresOf, type Mission } from '../../../core/mission';
import type { Plan } from '../../../core/plan';
import { NoteKind } from '../schema/events';
import { notesPage } from '../view/notes-page';
import { entriesIn, type Entry, keyOf } from './notes-entries';

export type NoteEdit = Extract<NewEvent, { type: 'note_added' | 'note_struck' }>;

/**
 * Compares an edited NOTES.md with `base`, the possibly old version that the person started from, and returns the edits
 * that the mission does not have yet. With no base nothing counts as deleted, since a missing line may never have been
 * there.
 */
export function noteEdits(mission: Mission, edited: string, base: string | undefined): NoteEdit[] {
  const before = new Map<string, Entry[]>();
  for (const entry of entriesIn(base ?? notesPage(mission)))
    before.set(keyOf(entry.text), [...(before.get(keyOf(entry.text)) ?? []), entry]);
  const now = entriesIn(edited);
  const stayed = now.filter((entry) => isInPlace(entry, before));
  const kept = new Set(stayed.map(({ text }) => keyOf(text)));
  const ticked = new Set(now.filter(({ isTicked }) => isTicked).map(({ text }) => keyOf(text)));
  const current = [
    ...mission.notes.entries,
    ...mission.instructions.filter(({ kind }) => kind === 'message').map(({ text }) => ({ kind: undefined, text })),
  ];
  const removed = current.flatMap(({ kind, text }): NoteEdit[] => {
    const key = keyOf(text);
    const isDone = kind === 'todo' && ticked.has(key);
    return isDone || (base !== undefined && before.has(key) && !kept.has(key))
      ? [{ type: 'note_struck', kind, text, isDone }]
      : [];
  });
  const plan = { ...mission.plan, features: featuresOf(mission) };
  const known = new Set(current.map(({ kind, text }) => `${kind}:${keyOf(text)}`));
  const added = now
    .filter((entry) => !isInPlace(entry, before) && !(base === undefined && isDerived(entry, plan)))
    .map(noteOf)
    .filter(({ kind, text }) => known.size < known.add(`${kind}:${keyOf(text)}`).size);
  return [...removed, ...added.map((note): NoteEdit => ({ type: 'note_added', ...note }))];
}

/** False for a new entry, and for a note moved under another kind's heading, which becomes a note of that kind. */
function isInPlace(entry: Entry, before: Map<string, Entry[]>): boolean {
  const olds = before.get(keyOf(entry.text)) ?? [];
  return olds.some((old) => old.part === entry.part || !kindOf(entry) || !kindOf(old));
}

function kindOf({ part }: Entry): NoteKind | undefined {
  return NoteKind.safeParse(part).data;
}

/**
 * Converts an entry to a note. An entry under any other heading, such as "Never do", becomes a message (it has no
 * `kind`) that starts with the heading.
 */
export function noteOf(entry: Entry): { kind?: NoteKind; text: string } {
  const { part, heading, text, isTicked } = entry;
  if (part === 'todo' && isTicked) return { text: `Done already: ${text}` };
  const kind = kindOf(entry);
  return kind || part === 'owner' || !heading ? { kind, text } : { text: `${heading}: ${text}` };
}

/** Whether the entry looks like a line that Longhaul generated from the plan or the slices. */
export function isDerived({ part, text }: Entry, { contract, features }: Plan): boolean {
  const begins = (id: string): boolean => text.startsWith(`${id}:`);
  if (part === 'criteria') return contract.assertions.some(({ id }) => begins(id));
  if (part === 'todo') return features.some(({ id }) => begins(id));
  if (part === 'scope') return /^(Allowed|Forbidden|Exceptions): /.test(text);
  return part === 'slices' && /^(Earlier: )?S\d+ /.test(text);
}
